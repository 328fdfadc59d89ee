/** Pairs the rules of a stylesheet that a build made with the ones that a person wrote. */
import { append, sum } from "../collections.ts";
import { splitSelectors } from "../css/selectors.ts";
import type { WrittenBlock, WrittenDeclaration } from "../css/syntax.ts";
import { conditionsOf, isComputed, isSame, keptIn, type RuleIndex, type WrittenRule } from "./rule_index.ts";
import type { Stylesheet } from "./stylesheets.ts";

export interface TracedDeclaration extends WrittenRule {
  declaration: WrittenDeclaration;
}

export interface Trace {
  /** For each served block, the written rules that it is most like. More than one is a tie. */
  rules: Map<WrittenBlock, WrittenRule[]>;
  declarations: Map<WrittenDeclaration, TracedDeclaration>;
}

export interface BuildEvidence {
  /** Whether a sheet is known to be in the build. Any other must show that by its rules. */
  isSource(sheet: Stylesheet): boolean;
  /** Whether it is the served sheet itself. */
  isExcluded?(sheet: Stylesheet): boolean;
  /** The written rule that a source map gives for a served block. */
  mapped?(served: WrittenBlock): WrittenRule | undefined;
}

/** A file is taken to be in a build if the build has this share of its declarations. */
const LEAST_SHARE = 0.5;

function sharesOf(candidates: Map<WrittenBlock, WrittenRule[]>): Map<Stylesheet, number> {
  const kept = new Map<Stylesheet, WrittenDeclaration[][]>();
  for (const [served, rules] of candidates) for (const rule of rules) append(kept, rule.sheet, keptIn(served, rule));
  return new Map([...kept].map(([sheet, lists]) => {
    const total = sum(sheet.blocks, ({ selector, declarations }) => selector ? declarations.length : 0);
    return [sheet, total ? new Set(lists.flat()).size / total : 1];
  }));
}

/** The items that score highest, with each score settling only the ties of the one before. */
function best<Item>(items: Item[], ...scores: ((item: Item) => number | boolean)[]): Item[] {
  return scores.reduce((left, score) => {
    if (left.length < 2) return left;
    const points = left.map((item) => Number(score(item))), most = points.reduce((a, b) => Math.max(a, b));
    return left.filter((_, i) => points[i] === most);
  }, items);
}

/** A build keeps the order of a file's rules, so a tie goes to the rule beside the one that a neighbour came from. */
function settleTies(blocks: WrittenBlock[], rules: Map<WrittenBlock, WrittenRule[]>): void {
  for (const step of [1, -1]) {
    let before: WrittenRule[] = [];
    for (const served of step > 0 ? blocks : blocks.toReversed()) {
      const tied = rules.get(served)!;
      if (tied.length > 1 && before.length === 1) {
        const [{ sheet, block }] = before, beside = sheet.blocks[sheet.blocks.indexOf(block) + step];
        const found = tied.find((rule) => rule.block === beside);
        if (found) rules.set(served, [found]);
      }
      before = rules.get(served)!;
    }
  }
  // Like rules of one file are paired in order. Where a minifier merged them, the last one counts.
  const twins = new Map<WrittenBlock, WrittenBlock[]>();
  for (const [served, tied] of rules) {
    if (tied.length > 1 && tied.every(({ sheet }) => sheet === tied[0].sheet)) append(twins, tied[0].block, served);
  }
  for (const group of twins.values()) {
    group.forEach((served, i) => rules.set(served, [rules.get(served)!.at(i - group.length) ?? []].flat()));
  }
}

export function trace(
  blocks: WrittenBlock[],
  index: RuleIndex,
  { isSource, isExcluded, mapped }: BuildEvidence,
): Trace {
  const candidates = new Map(
      blocks.map((served) => [served, index.candidates(served).filter(({ sheet }) => !isExcluded?.(sheet))]),
    ),
    shares = sharesOf(candidates);
  const rules = new Map<WrittenBlock, WrittenRule[]>();
  for (const [served, all] of candidates) {
    const given = mapped?.(served),
      possible = all.filter(({ sheet }) => isSource(sheet) || shares.get(sheet)! >= LEAST_SHARE);
    // Only a map leads from a rule to the mixin or the loop that made it.
    const isMade = possible.length === 0 && given && keptIn(served, given).length > 0 &&
      splitSelectors(served.selector).length <= splitSelectors(given.block.selector).length;
    candidates.set(served, isMade ? [given] : possible);
    rules.set(
      served,
      best(
        candidates.get(served)!,
        (rule) => keptIn(served, rule).length > 0,
        ({ block }) => conditionsOf(block) === conditionsOf(served),
        ({ block }) => block === given?.block,
        (rule) => 2 * keptIn(served, rule).length - rule.block.declarations.length,
        ({ sheet }) => shares.get(sheet) ?? 0,
      ),
    );
  }
  settleTies(blocks, rules);

  const claimed = new Set([...rules.values()].flatMap((found) => found.length === 1 ? found[0].block : []));
  const declarations = new Map<WrittenDeclaration, TracedDeclaration>();
  for (const [served, [own, tie]] of rules) {
    if (!own || tie) continue;
    // A minifier joins the rules that have one selector, and a library the styles that are given together.
    const joined = candidates.get(served)!.filter(({ sheet, block }) =>
      block === own.block || sheet.kind === "script" ||
      !claimed.has(block) && conditionsOf(block) === conditionsOf(served)
    );
    for (const each of served.declarations) {
      const found = joined.flatMap((rule) => {
        const declaration = rule.block.declarations.findLast(({ property }) => property === each.property);
        return declaration && (isSame(declaration, each) || isComputed(declaration, rule.sheet))
          ? { ...rule, declaration }
          : [];
      });
      const last = found.findLast(({ sheet }) => sheet === own.sheet) ?? (found.length === 1 ? found[0] : undefined);
      if (last) declarations.set(each, last);
    }
  }
  return { rules, declarations };
}

/** The trace of a sheet that is served as it was written. */
export function identity(blocks: WrittenBlock[], sheet: Stylesheet): Trace {
  const rules = blocks.map((served, i): [WrittenBlock, WrittenRule] => [served, { sheet, block: sheet.blocks[i] }]);
  return {
    rules: new Map(rules.map(([served, rule]) => [served, [rule]])),
    declarations: new Map(
      rules.flatMap(([served, rule]) =>
        served.declarations.map((each, i) => [each, { ...rule, declaration: rule.block.declarations[i] }])
      ),
    ),
  };
}
