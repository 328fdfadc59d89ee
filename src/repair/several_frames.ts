/** Tries the edits of each frame in the tabs of the others, so that one patch can serve them all. */
import { blockText } from "../css/syntax.ts";
import { harmsFrame, newProblems } from "../page/problems.ts";
import { Draft, type Slot } from "./css/draft.ts";
import type { Declaration, Rule, Styles } from "./css/rules.ts";
import { editedDeclarations } from "./fixes.ts";
import type { ConfirmedShot, Frame } from "./frame.ts";
import type { Assessment } from "./objective/assess.ts";
import { isWrong, type Objective } from "./objective/term.ts";
import { ALL_CHANNELS, type LivePage } from "./page/live_page.ts";
import type { Readings } from "./page/session.ts";
import { type FrameEdit, type Judge, mergeEdits, type MergeProblem } from "./search/merge_edits.ts";
import { isSetBack } from "./search/search.ts";

/** Slight errors alone can add this much to a loss. */
const TOLERANCE = 0.15;

/** A tab and the rules that apply in it. */
export interface Tab extends Pick<Styles, "rules" | "sheets"> {
  live: LivePage;
}

/** The edits to make, and each frame with them. */
export interface Solution {
  edits: FrameEdit[];
  /** `edits` has the one that each declaration of the draft stands for. */
  outcomes: (ConfirmedShot & { edits: Map<Declaration, FrameEdit> })[];
}

/** What a written rule is known by in every tab. */
function keysOf(rules: Rule[]): Map<Rule, string> {
  const counts = new Map<string, number>();
  return new Map(rules.map((rule) => {
    const key = JSON.stringify([
      rule.written?.[0]?.sheet.file.name,
      rule.media,
      rule.selector,
      blockText(rule.declarations),
    ]);
    return [rule, `${counts.set(key, (counts.get(key) ?? 0) + 1).get(key)} ${key}`];
  }));
}

function addedKey({ home, swap, media, selector }: Rule): string {
  return JSON.stringify([home?.file.name, swap?.from, media, selector]);
}

/** One change of class may stand for several edits, whichever frames they were found for. It is the first one's. */
export function withSharedSwaps(edits: FrameEdit[]): FrameEdit[] {
  const firsts = new Map<string, FrameEdit>();
  return edits.map((edit) => {
    const { rule } = edit.declaration, key = addedKey(rule);
    if (!rule.swap) return edit;
    const first = firsts.get(key) ?? firsts.set(key, edit).get(key)!;
    return first.declaration.rule === rule
      ? edit
      : { ...edit, frame: first.frame, declaration: { ...edit.declaration, rule: first.declaration.rule } };
  });
}

/** No gain makes up for a measure that was right and is not. To a strict judge, any change is for the worse. */
export function isWorse(objective: Objective, before: Float64Array, after: Float64Array, isStrict: boolean): boolean {
  return objective.loss(after) > objective.loss(before) + TOLERANCE ||
    objective.terms.some((term, i) =>
      isStrict ? Math.abs(after[i] - before[i]) > term.slack / 10 : isWrong(term, after[i]) && !isWrong(term, before[i])
    );
}

class TabJudge implements Judge {
  readonly width: number;
  isStrict: boolean = false;
  readonly #rules: Map<string, Rule>;

  /** `keys` are those of every tab's rules. A tab with no design has no `assessment`, and judges only harm. */
  constructor(
    private readonly tab: Tab,
    private readonly tabs: Tab[],
    private readonly keys: Map<Rule, string>,
    private readonly assessment?: Assessment,
  ) {
    this.width = tab.live.viewport.width;
    this.#rules = new Map(tab.rules.map((rule) => [keys.get(rule)!, rule]));
  }

  /** Undefined if it does not apply at this width. A new rule is made anew, and so comes after all before it. */
  #declarationFor({ declaration, frame }: FrameEdit, swaps: Map<string, Rule>): Declaration | undefined {
    const { rule } = declaration;
    if (!rule.added) return this.#rules.get(this.keys.get(rule)!)?.declarations[rule.declarations.indexOf(declaration)];
    const sheet = rule.sheet === undefined ? undefined : this.tab.sheets.indexOf(this.tabs[frame].sheets[rule.sheet]);
    if (sheet === -1) return undefined;
    const key = addedKey(rule), own = swaps.get(key) ?? { ...rule, id: undefined, sheet };
    if (rule.swap) swaps.set(key, own);
    return { ...declaration, rule: own };
  }

  draftOf(edits: FrameEdit[]): { draft: Draft; slots: Map<FrameEdit, Slot> } {
    const slots = new Map<FrameEdit, Slot>(), swaps = new Map<string, Rule>();
    let draft = new Draft();
    for (const edit of edits) {
      const declaration = this.#declarationFor(edit, swaps);
      if (declaration) draft = draft.with(slots.set(edit, { declaration, places: [] }).get(edit)!, edit.value);
    }
    return { draft, slots };
  }

  /** The first of some drafts with which the page is no worse than with `before`, or -1. */
  async #firstAccepted(before: FrameEdit[], drafts: Draft[]): Promise<number> {
    const { live } = this.tab, { objective } = this.assessment ?? {};
    await live.apply(this.draftOf(before).draft);
    const problems = await live.problems();
    const trials = objective ? [live.draft, ...drafts].map((draft) => ({ draft, channels: ALL_CHANNELS })) : [];
    const [was, ...errors] = (await live.try(trials)).map((readings) => objective!.errors(readings as Readings));
    for (const [i, draft] of drafts.entries()) {
      if (objective && isWorse(objective, was, errors[i], this.isStrict)) continue;
      await live.apply(draft);
      const now = await live.problems();
      if (objective ? !harmsFrame(problems, now) : newProblems(problems, now).length === 0) return i;
    }
    return -1;
  }

  async accepts(before: FrameEdit[], after: FrameEdit[]): Promise<boolean> {
    return await this.#firstAccepted(before, [this.draftOf(after).draft]) === 0;
  }

  async acceptsWithout(before: FrameEdit[], after: FrameEdit[], spare: FrameEdit[]): Promise<FrameEdit | undefined> {
    if (spare.length === 0) return undefined;
    return spare[
      await this.#firstAccepted(
        before,
        spare.map((edit) => this.draftOf(after.filter((each) => each !== edit)).draft),
      )
    ];
  }
}

export function editsOf({ best: { draft } }: Frame, frame: number): FrameEdit[] {
  return editedDeclarations(draft).map((declaration) => ({ frame, declaration, value: draft.valueOf(declaration) }));
}

/**
 * Merges the frames' best drafts, and takes a screenshot of each with the result.
 * `others` are tabs at the widths that have no design. A frame that its screenshot shows to be worse than at first
 * is kept as its own draft left it, in another merge. Undefined if that does not help.
 */
export async function mergeFrames(
  frames: Frame[],
  others: Tab[],
  hasTime: () => boolean,
): Promise<Solution | undefined> {
  const styles = await Promise.all(frames.map((frame) => frame.styles()));
  const tabs = [...frames.map(({ live }, i) => ({ live, ...styles[i] })), ...others];
  const keys = new Map(tabs.flatMap(({ rules }) => [...keysOf(rules)]));
  const judges = tabs.map((tab, i) => new TabJudge(tab, tabs, keys, frames[i]?.best.assessment));
  const keyOf = ({ declaration }: FrameEdit): string => {
    const { rule, property } = declaration;
    return JSON.stringify(
      rule.added ? [addedKey(rule), property] : [keys.get(rule), rule.declarations.indexOf(declaration)],
    );
  };

  const problem: MergeProblem = {
    edits: frames.map(editsOf),
    judges,
    queries: styles[0].queries,
    scoped(edit, media) {
      const declaration = styles[edit.frame].declarations.scoped(edit.declaration, media);
      return declaration && { ...edit, declaration };
    },
    isSameDeclaration: (a, b) => keyOf(a) === keyOf(b),
    hasTime,
  };
  while (true) {
    for (const { live, best } of frames) await live.watch(best.assessment.gauges.watch);
    const edits = withSharedSwaps(await mergeEdits(problem)), outcomes: Solution["outcomes"] = [];
    for (const [i, { live, assessor }] of frames.entries()) {
      const { draft, slots } = judges[i].draftOf(edits);
      await live.apply(draft);
      const own = new Map([...slots].map(([edit, { declaration }]) => [declaration, edit]));
      outcomes.push({ draft, assessment: await assessor.assess(), shot: assessor.shot!, edits: own });
    }
    const setBack = judges.filter((_, i) =>
      frames[i] && isSetBack(frames[i].untouched.assessment, outcomes[i].assessment)
    );
    if (setBack.length === 0) return { edits, outcomes };
    if (setBack.every(({ isStrict }) => isStrict)) return undefined;
    for (const judge of setBack) judge.isStrict = true;
  }
}
