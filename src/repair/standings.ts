/** How the page compares with its designs, before and after the edits, as the result gives it. */
import type { ObjectCount } from "../changes/cause.ts";
import { sum } from "../collections.ts";
import { inFrames } from "../present/frames.ts";
import { toStanding } from "../present/page_causes.ts";
import type { FrameStanding, PageFinding, PageStanding } from "../results/match.ts";
import { countObjects, explain } from "./findings.ts";
import type { ConfirmedShot, Frame } from "./frame.ts";
import { withLayers } from "./name_layers.ts";
import type { Assessment } from "./objective/assess.ts";
import type { FrameEdit } from "./search/merge_edits.ts";

interface FrameFinding {
  frame: number;
  finding: PageFinding;
  /** Those without which it would be left. */
  edits: FrameEdit[];
}

export interface FramesExplanation {
  before: PageStanding;
  after: PageStanding;
  standings: FrameStanding[];
  /** The numbers of the causes that an edit answers. */
  causesOf(edit: FrameEdit): number[];
  /** For each frame: what `after` lists of it, each with its number. */
  remaining: [PageFinding, number][][];
}

/** `menders` gives, for each frame, the edits that mend each term of its first assessment. */
export function explainFrames(
  frames: Frame[],
  outcomes: ConfirmedShot[],
  menders: Map<number, FrameEdit[]>[],
): FramesExplanation {
  const widths = frames.map(({ viewport }) => viewport.width);
  const stand = (
    assessments: Assessment[],
    menders: Map<number, FrameEdit[]>[] = [],
  ): { whole: PageStanding; parts: Pick<PageStanding, "verdict" | "objects">[]; listed: FrameFinding[] } => {
    const counts = assessments.map(countObjects);
    const lists = assessments.map((assessment, frame) => {
      const { tree } = frames[frame].design, mending = (term: number): FrameEdit[] => menders[frame]?.get(term) ?? [];
      return explain(
        assessment,
        widths[frame],
        (term) => mending(term).map((edit) => ({ key: edit, property: edit.declaration.property }))[0],
      )
        .map(({ finding, terms }): FrameFinding => ({
          frame,
          finding: tree ? withLayers(finding, tree, assessment.survey) : finding,
          edits: terms.flatMap(mending),
        }));
    });
    // The frames take turns, so that the first few causes have the most visible of each.
    const all = lists.flatMap((list) => [...list.entries()]).sort(([a], [b]) => a - b).map(([, each]) => each);
    const objects: ObjectCount = {
      total: sum(counts, ({ total }) => total),
      matching: sum(counts, ({ matching }) => matching),
    };
    const whole = toStanding(all.map(({ finding }) => finding), objects), listed = all.slice(0, whole.causes.length);
    return {
      whole: frames.length > 1 ? inFrames(whole, listed.map(({ frame }) => frame), widths) : whole,
      parts: lists.map((list, i) => ({ verdict: list.length > 0 ? "changed" : "noise", objects: counts[i] })),
      listed,
    };
  };
  const before = stand(frames.map(({ untouched }) => untouched.assessment), menders);
  const after = stand(outcomes.map(({ assessment }) => assessment));
  return {
    before: before.whole,
    after: after.whole,
    standings: frames.map(({ viewport, scale }, i) => ({ viewport, scale, ...before.parts[i], after: after.parts[i] })),
    causesOf: (edit) => before.listed.flatMap(({ edits }, i) => edits.includes(edit) ? i + 1 : []),
    remaining: frames.map((_, own) =>
      after.listed.flatMap(({ frame, finding }, i): [PageFinding, number][] => frame === own ? [[finding, i + 1]] : [])
    ),
  };
}
