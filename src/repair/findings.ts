/** A look and a draft as the result's data: causes with their elements, and fixes with their files. */
import type { Cause, CauseKind } from "../changes/cause.ts";
import { toEdges } from "../changes/measure/match.ts";
import { minBy } from "../collections.ts";
import { translate } from "../image/box.ts";
import type { ElementName, Fix, PageCause, PageStanding } from "../results/match.ts";
import { oneLine } from "../text.ts";
import type { Draft } from "./css/draft.ts";
import { isUtility, selectorOf } from "./css/overrides.ts";
import { type Declaration, soleClass } from "./css/rules.ts";
import type { Look } from "./look.ts";
import type { Edges } from "./page/bench.ts";
import type { Layout } from "./page/in_page_layout.ts";
import { areaOf, holds, likeness, overlap, wordsIn } from "./page/tree.ts";
import { isParameter } from "./search/parameters.ts";

const MOST_ELEMENTS = 3;

function nameOf(layout: Layout, element: number, words?: string): ElementName {
  const { role, label } = layout.elements[element], text = oneLine(words ?? label, words ? 200 : 40);
  return { selector: oneLine(selectorOf(layout, element), 160), role: oneLine(role, 40), ...text && { text } };
}

function elementAt(layout: Layout, { what, of }: Cause, place: Edges): ElementName | undefined {
  const words = of === "text" || /^(text|font|letter|line|added|moved)/.test(what) ? wordsIn(layout, place) : [];
  if (words.length > 0) {
    return nameOf(
      layout,
      words[0].element,
      what === "text" ? words.map(({ text }) => text).join(" ") : undefined,
    );
  }
  const { elements } = layout, all = [...elements.keys()].reverse();
  const alike = minBy(all, (i) => -likeness(elements[i].edges, place))!;
  const around = minBy(all.filter((i) => holds(elements[i].edges, place, 2)), (i) => areaOf(elements[i].edges));
  const element = what !== "space" && what !== "removed" && likeness(elements[alike].edges, place) > 0.6
    ? alike
    : around;
  return element === undefined ? undefined : nameOf(layout, element);
}

export function standingOf({ analysis: { findings }, layout, clip }: Look): PageStanding {
  const { verdict, summary: { description }, objects, causesOmitted } = findings;
  const causes = findings.causes.map((cause): PageCause => {
    const places = cause.places.map((place) => translate(place, clip.x, clip.y));
    const named = places.flatMap((place) => elementAt(layout, cause, toEdges(place)) ?? []);
    const elements = [
      ...new Map(named.map((each) => [cause.what === "text" ? each.text : each.selector, each])).values(),
    ];
    return { ...cause, places, elements: elements.slice(0, MOST_ELEMENTS) };
  });
  return { verdict, description, objects, causes, ...causesOmitted && { causesOmitted } };
}

/** The kinds of cause that an edit of a property shows as. */
const SHOWS_AS: [RegExp, CauseKind[]][] = [
  [/^font-size$/, ["text-size"]],
  [/^font-weight$/, ["text-weight"]],
  [/^letter-spacing$/, ["letter-spacing"]],
  [/^line-height$/, ["line-height", "space", "size"]],
  [/^radius$/, ["radius"]],
  [/^color$/, ["color"]],
  [/./, ["space", "size", "moved"]],
];

/** The causes of the right kind that lie on or beside what a declaration styles. */
function causesOf(declaration: Declaration, draft: Draft, layout: Layout, causes: PageCause[]): number[] {
  const roles = draft.slotsOf(declaration).map((slot) =>
    isParameter(slot) ? slot.role : /^[\d.]/.test(draft.edits.get(slot)!) ? "radius" : "color"
  );
  const kinds = roles.flatMap((role) => SHOWS_AS.find(([pattern]) => pattern.test(role))![1]);
  const touches = (place: Edges): boolean =>
    declaration.rule.elements.some((element) => {
      const { edges, margin } = layout.elements[element];
      return [0, 1].every((axis) => overlap(edges, place, axis) >= -8 - Math.max(margin[axis], margin[axis + 2]));
    });
  const painted = /^background/.test(declaration.property)
    ? "fill"
    : /^border/.test(declaration.property)
    ? "border"
    : declaration.property === "color"
    ? "text"
    : undefined;
  return causes.flatMap(({ what, of, places }, i) =>
    kinds.includes(what) && (!of || !painted || of === painted) && places.map(toEdges).some(touches) ? i + 1 : []
  );
}

/** Edits in place come first. New rules follow in the order of the cascade in which they were tried. */
export function editedDeclarations(draft: Draft): Declaration[] {
  const rank = ({ rule }: Declaration): number => rule.added ? rule.id : 0;
  const place = (declaration: Declaration): number =>
    declaration.rule.added ? declaration.rule.declarations.indexOf(declaration) : 0;
  return draft.declarations().filter((declaration) =>
    declaration.rule.added || draft.valueOf(declaration) !== declaration.value
  )
    .sort((a, b) => rank(a) - rank(b) || place(a) - place(b));
}

export function toFix(declaration: Declaration, draft: Draft, { layout }: Look, causes: PageCause[]): Fix {
  const { rule, property, value, important, overrides } = declaration,
    origin = declaration.origin(),
    flag = important ? " !important" : "";
  const file = origin?.file ?? (rule.added ? rule.file : undefined), written = (overrides ?? declaration).rule;
  const utility = isUtility(written) ? soleClass(written.selector) : undefined, [element] = rule.elements;
  return {
    selector: rule.added ?? origin?.selector ?? (rule.selector || selectorOf(layout, element)),
    property,
    from: value + flag,
    to: draft.valueOf(declaration) + flag,
    ...file && { file: file.name },
    ...origin && { line: origin.line },
    causes: causesOf(declaration, draft, layout, causes),
    ...!rule.selector && { inline: true },
    ...utility && { class: utility },
    ...(utility || !file || !rule.selector) && { element: nameOf(layout, element) },
  };
}
