/** What it takes to show two pictures against each other: where things are in both, and how they line up. */
import type { Side } from "../changes/edit.ts";
import type { Box } from "../image/box.ts";

export type { Side };

/** Where one thing is in each picture. */
export interface Sides {
  /** Its box in the earlier picture; absent if that lacks it. */
  source?: Box;
  /** Its box in the later picture; absent if that lacks it. */
  target?: Box;
}

/** Blank rows put into one picture, to face rows that only the other has. */
export interface Gap {
  /** The picture that gets them. */
  side: Side;
  /** How many. */
  height: number;
  /** From column `x` on, they go in above row `y`. More than one step takes a gap round what stayed, such as a sidebar. */
  steps: [x: number, y: number][];
}

/** Content that moved past its neighbours. */
export interface Move {
  /** Where it is in the later picture. */
  box: Box;
  /** Pixels to the right. */
  dx: number;
  /** Pixels down. */
  dy: number;
}

/** How to set what moved against its earlier self. */
export interface LineUp {
  /** What keeps the page's flow level, from the top. */
  gaps: Gap[];
  /** What is still out of line then, the largest first. */
  moves: Move[];
}
