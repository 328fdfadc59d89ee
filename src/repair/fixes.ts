/** A draft as the result's fixes, each with its file and the terms that it mends. */
import { type Layout, selectorOf } from "../page/layout.ts";
import type { Fix } from "../results/match.ts";
import { isUtility } from "./css/declarations.ts";
import { Draft } from "./css/draft.ts";
import { type Declaration, soleClass } from "./css/rules.ts";
import { nameOf } from "./findings.ts";
import type { Assessment } from "./objective/assess.ts";
import { isWrong } from "./objective/term.ts";
import { ALL_CHANNELS, type LivePage } from "./page/live_page.ts";
import type { Readings } from "./page/session.ts";

/** Edits in place come first. New rules follow in the order of the cascade in which they were tried. */
export function editedDeclarations(draft: Draft): Declaration[] {
  const rank = ({ rule }: Declaration): number => rule.added ? rule.id! : 0;
  return draft.declarations().filter((declaration) =>
    declaration.rule.added || draft.valueOf(declaration) !== declaration.value
  ).sort((a, b) => rank(a) - rank(b));
}

/** For each term that was wrong at first and is right with a draft: the declarations without which it would not be, the most needed first. */
export async function mendersOf(live: LivePage, first: Assessment, draft: Draft): Promise<Map<number, Declaration[]>> {
  const { objective, errors } = first,
    declarations = editedDeclarations(draft),
    menders = new Map<number, Declaration[]>();
  await live.apply(new Draft());
  await live.watch(first.gauges.watch);
  const drafts = [draft, ...declarations.map((declaration) => draft.without(...draft.slotsOf(declaration)))];
  const [fixed, ...without] = (await live.try(drafts.map((draft) => ({ draft, channels: ALL_CHANNELS })))).map((
    readings,
  ) => objective.errors(readings as Readings));
  objective.terms.forEach((term, i) => {
    if (!isWrong(term, errors[i]) || isWrong(term, fixed[i])) return;
    const needed = [...declarations.keys()].filter((k) => isWrong(term, without[k][i])).sort((a, b) =>
      Math.abs(without[b][i]) - Math.abs(without[a][i])
    );
    if (needed.length > 0) menders.set(i, needed.map((k) => declarations[k]));
  });
  return menders;
}

export function toFix(declaration: Declaration, draft: Draft, layout: Layout, causes: number[]): Fix {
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
    ...rule.added && rule.media && { media: rule.media },
    causes,
    ...!rule.selector && { inline: true },
    ...utility && { class: utility },
    ...(utility || !file || !rule.selector) && { element: nameOf(layout, element) },
  };
}
