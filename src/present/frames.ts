/** What is said only of a page that is matched with several designs. */
import type { PageStanding } from "../results/match.ts";

export const UNMERGED_NOTE: string =
  "No fixes are given, since together they made a frame worse than it is. Match one design at a time, and check the others after each.";

/** Says of each cause which frame it is in. `frames` has each cause's, from 0, and `widths` each frame's window. */
export function inFrames(standing: PageStanding, frames: number[], widths: number[]): PageStanding {
  const causes = standing.causes.map((cause, i) => ({
    ...cause,
    description: `At ${widths[frames[i]]} px, ${cause.description}`,
    frame: frames[i] + 1,
  }));
  return { ...standing, causes };
}
