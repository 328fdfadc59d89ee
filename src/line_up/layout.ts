/** What the page tells its script about the pictures. It is written for every snapshot, so it is terse. */

export type Rect = [x: number, y: number, width: number, height: number];

/** A part of a picture: where it lies on the sheet, and where it starts in the picture. */
export type Piece = [...Rect, fromX: number, fromY: number];

/** Where one thing is on the sheet: in each of the two panes, and when one side lies over the other. The pane that lacks it has where it would be. */
export type SheetPlace = [first: Rect, second: Rect, overlaid: Rect, lacking?: "first" | "second"];

/** One way to lay out both pictures on sheets of one size. A page has the raw one, and then any that is lined up. */
export interface SheetLayout {
  width: number;
  height: number;
  /** The earlier picture, in its own pane. */
  before: Piece[];
  /** The earlier picture under the later. A piece covers those before it. */
  beneath: Piece[];
  after: Piece[];
  masks: Rect[];
}
