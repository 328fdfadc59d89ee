/** A draft as the result's fixes, each with its file and the terms that it mends. */
import { append } from "../collections.ts";
import { soleClass } from "../css/selectors.ts";
import type { Layout } from "../page/layout.ts";
import { Selectors } from "../page/selectors.ts";
import type { Fix } from "../results/match.ts";
import { placeOf, spanOf } from "../source/class_lists.ts";
import { type FileLine, placeAt } from "../source/files.ts";
import { addRules, makePatch, type NewDeclaration, type TextEdit } from "../source/patch.ts";
import type { Stylesheet } from "../source/stylesheets.ts";
import { isUtility } from "./css/declarations.ts";
import { Draft } from "./css/draft.ts";
import type { Declaration, Swap } from "./css/rules.ts";
import { nameOf } from "./findings.ts";
import type { Assessment } from "./objective/assess.ts";
import { isWrong } from "./objective/term.ts";
import { ALL_CHANNELS, type LivePage } from "./page/live_page.ts";
import type { Readings } from "./page/session.ts";

/** Edits in place come first. New rules follow in the order of the cascade in which they were tried. */
export function editedDeclarations(draft: Draft): Declaration[] {
  const rank = ({ rule }: Declaration): number => rule.added ? rule.id! : 0;
  const isChanged = (declaration: Declaration): boolean => {
    const { swap, added } = declaration.rule;
    if (swap) return Boolean(swap.write(draft.declarationsOf(declaration.rule)).settings?.length);
    return added !== undefined || draft.valueOf(declaration) !== declaration.value;
  };
  return draft.declarations().filter(isChanged).sort((a, b) => rank(a) - rank(b));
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

/** A new value for a declaration, the layout that it was found in, and the numbers of the causes that it answers. */
export interface FoundEdit {
  declaration: Declaration;
  value: string;
  layout: Layout;
  causes: number[];
}

/** What a fix is, besides its values, and what a patch does for it. */
interface Sourced {
  fields: Partial<Fix>;
  edit?: TextEdit;
  home?: Stylesheet;
}

const MAX_CANDIDATES = 10;

function located({ file, line }: FileLine): { file: string; line: number } {
  return { file: file.name, line };
}

function unplaced(candidates: FileLine[]): Partial<Fix> {
  return candidates.length > 1
    ? { unpatched: "ambiguous", candidates: candidates.slice(0, MAX_CANDIDATES).map(located) }
    : { unpatched: "no-source" };
}

function swapped(group: FoundEdit[], { lists, from, owner, write }: Swap): Sourced {
  const [{ declaration: { overrides }, layout }] = group, [list, other] = lists;
  const { classes } = write(group.map(({ declaration: { property }, value }) => ({ property, value })));
  const subject = overrides?.givenBy?.list
    ? { selector: overrides.rule.written![0].block.selector }
    : { selector: Selectors.like(layout.elements[owner]), element: nameOf(layout, owner) };
  const fields = { ...subject, class: from, newClass: classes?.join(" ") };
  if (!list || other) return { fields: { ...fields, ...unplaced(lists.map((each) => placeOf(each, from))) } };
  // Where classes are only added, another fix may still replace the one that is there.
  const [start, end] = spanOf(list, from), added = classes?.filter((name) => name !== from) ?? [];
  const isReplaced = from !== undefined && added.length === classes?.length;
  return {
    fields: { ...fields, ...located(placeOf(list, from)), unpatched: classes ? list.file.obstacle : "no-class" },
    edit: { file: list.file, span: [isReplaced ? start : end, end], text: (isReplaced ? "" : " ") + added.join(" ") },
  };
}

function sourced(declaration: Declaration, to: string, layout: Layout): Sourced {
  const { rule, origin, overrides } = declaration, { added, home, written = [], elements: [first] } = rule;
  const { rule: giver } = overrides ?? declaration, utility = isUtility(giver) ? soleClass(giver.selector) : undefined;
  const place = origin
    ? { ...located(origin), unpatched: origin.obstacle ?? origin.file.obstacle }
    : rule.extends
    ? { ...located(rule.extends), unpatched: rule.extends.file.obstacle }
    : home
    ? { file: home.file.name, unpatched: home.file.obstacle }
    : unplaced(written.map(({ sheet, block }) => placeAt(sheet.file, block.start)));
  const isNamed = added ? home : origin?.selector || written[0]?.sheet.kind === "global";
  return {
    fields: {
      selector: added ?? (origin?.selector || rule.selector || Selectors.like(layout.elements[first])),
      ...place,
      ...!rule.selector && { inline: true },
      class: utility,
      ...(utility || !isNamed) && { element: nameOf(layout, first) },
    },
    edit: origin?.edit(to) ?? rule.extends?.append?.(declaration.property, to),
    home,
  };
}

export function toFixes(found: FoundEdit[]): { fixes: Fix[]; patch: string } {
  // One change of class may stand for several declarations.
  const groups = new Map<Declaration | Swap, FoundEdit[]>();
  for (const edit of found) append(groups, edit.declaration.rule.swap ?? edit.declaration, edit);
  const edits: TextEdit[] = [], additions = new Map<Stylesheet, NewDeclaration[]>();
  const fixes = [...groups.values()].map((group): Fix => {
    const [{ declaration, value: wanted, layout }] = group, { rule, property, value, important } = declaration;
    const flag = important ? " !important" : "", to = wanted + flag, media = rule.added && rule.media;
    const { fields, edit, home } = rule.swap ? swapped(group, rule.swap) : sourced(declaration, to, layout);
    const { selector = "", file, line, ...rest } = fields;
    const causes = [...new Set(group.flatMap(({ causes }) => causes))].sort((a, b) => a - b);
    if (edit && !rest.unpatched) edits.push(edit);
    if (home && !rest.unpatched) append(additions, home, { selector, media, property, value: to });
    const fix: Fix = { selector, property, from: value + flag, to, file, line, media, causes, ...rest };
    return Object.fromEntries(Object.entries(fix).filter(([, value]) => value !== undefined)) as unknown as Fix;
  });
  return { fixes, patch: makePatch([...edits, ...[...additions].map(([home, added]) => addRules(home, added))]) };
}
