/**
 * One list of edits for several frames, from the list that was found for each. An edit is made for all widths unless it
 * spoils another frame or harms a width between them. Then it goes under a media query that leaves those out.
 */
import type { Declaration } from "../css/rules.ts";
import { breakpointBetween } from "./scope.ts";

/** A new value for a declaration, and the number of the frame that it was found for. */
export interface FrameEdit {
  frame: number;
  declaration: Declaration;
  value: string;
}

/** The page at one width. */
export interface Judge {
  width: number;
  /** Whether the page is no worse with `after` than with `before`. Of two edits of one declaration, the later holds. */
  accepts(before: FrameEdit[], after: FrameEdit[]): Promise<boolean>;
  /** The first of some edits among `after` without which that would be so. */
  acceptsWithout(before: FrameEdit[], after: FrameEdit[], spare: FrameEdit[]): Promise<FrameEdit | undefined>;
}

export interface MergeProblem {
  /** Each frame's own edits. */
  edits: FrameEdit[][];
  /** One for each frame, in order, and then those of the widths that have none. */
  judges: Judge[];
  /** The page's media queries. */
  queries: string[];
  /** The same edit in a new rule under a media query, if it can be put there. */
  scoped(edit: FrameEdit, media: string): FrameEdit | undefined;
  isSameDeclaration(a: FrameEdit, b: FrameEdit): boolean;
  hasTime(): boolean;
}

/** A query that holds where an edit's own does, at the widths of `kept`, and at none of `excluded`. */
export function narrowedQuery(own: string | undefined, kept: number[], excluded: number[], queries: string[]): string {
  const [lowest, highest] = [Math.min(...kept), Math.max(...kept)];
  const below = Math.max(...excluded.filter((width) => width < lowest)),
    above = Math.min(...excluded.filter((width) => width > highest));
  const bounds = [
    ...below > 0 ? [`(min-width: ${breakpointBetween(below, lowest, queries)}px)`] : [],
    ...above < Infinity ? [`(max-width: ${breakpointBetween(highest, above, queries) - 1}px)`] : [],
  ];
  const isReplaced = (term: string): boolean => bounds.some((bound) => term.startsWith(bound.split(":")[0]));
  // A list or a negation cannot be narrowed by one more term.
  const terms = !own || /,|\b(not|or)\b/.test(own) ? [] : own.split(" and ").filter((term) => !isReplaced(term));
  return [...terms, ...bounds].join(" and ");
}

/** The frames in the order in which their edits get to be made in place: narrow first on a page that is written so. */
function precedence({ edits, judges, queries }: MergeProblem): number[] {
  const count = (pattern: RegExp): number => queries.filter((query) => pattern.test(query)).length;
  const way = count(/min-width|width\s*>/) > count(/max-width|width\s*</) ? 1 : -1;
  return [...edits.keys()].sort((a, b) => way * (judges[a].width - judges[b].width));
}

/** In the order in which to apply them: the scoped ones last, so that they win where they hold. */
export async function mergeEdits(problem: MergeProblem): Promise<FrameEdit[]> {
  const { judges, queries, scoped, isSameDeclaration, hasTime } = problem;
  // Until its turn, an edit is seen only by its own frame.
  const pending = judges.map((_, i) => [...problem.edits[i] ?? []]);
  let general: FrameEdit[] = [], narrow: FrameEdit[] = [];
  const adding = (edits: FrameEdit[], edit: FrameEdit): FrameEdit[] => [
    ...edits.filter((other) => !isSameDeclaration(other, edit)),
    edit,
  ];

  const settle = async (edit: FrameEdit): Promise<void> => {
    const own = judges[edit.frame], objectors: number[] = [], superseded = new Map<number, FrameEdit>();
    for (const [i, judge] of judges.entries()) {
      if (judge === own) continue;
      const before = [...general, ...narrow, ...pending[i]];
      // What cannot be scoped when its turn comes cannot shield its frame from this edit.
      const shields = pending[i].filter((each) => scoped(each, "all"));
      const after = [...general, ...pending[i].filter((each) => !shields.includes(each)), edit, ...narrow, ...shields];
      if (hasTime() && await judge.accepts(before, after)) continue;
      // Two frames may have mended one fault in two ways, as by the margins on either side of a gap.
      const spare = hasTime() ? await judge.acceptsWithout(before, after, pending[i]) : undefined;
      if (spare) superseded.set(i, spare);
      else objectors.push(judge.width);
    }
    const reached = [...problem.edits.keys()].filter((i) =>
      objectors.every((width) => (width - own.width) * (width - judges[i].width) > 0)
    );
    if (objectors.length === 0) general = adding(general, edit);
    else {
      const widths = reached.map((i) => judges[i].width);
      const moved = scoped(edit, narrowedQuery(edit.declaration.rule.media, widths, objectors, queries));
      const without = [...general, ...narrow, ...pending[edit.frame]];
      // At the end of its file, a declaration may come to override a rule that it gave way to.
      const isSound = moved && (await own.accepts([...without, edit], [...without, moved]) ||
        await own.accepts(without, [...without, moved]));
      if (!isSound) return;
      narrow = adding(narrow, moved);
    }
    for (const i of reached) pending[i] = pending[i].filter((each) => each !== superseded.get(i));
  };
  for (const frame of precedence(problem)) while (pending[frame].length > 0) await settle(pending[frame].shift()!);

  let merged = [...general, ...narrow];
  for (const edit of merged.toReversed()) {
    const rest = merged.filter((each) => each !== edit);
    let isNeeded = false;
    for (const judge of [judges[edit.frame], ...judges.filter((_, i) => i !== edit.frame)]) {
      isNeeded ||= !hasTime() || !await judge.accepts(merged, rest);
    }
    if (!isNeeded) merged = rest;
  }
  return merged;
}
