export type Mode = "side" | "swipe" | "onion" | "heat";

/** What stays as it is from one snapshot to the next. */
export interface ViewSettings {
  mode: Mode;
  /** From 0 to 100: the swipe's place, or the later side's share of the blend. */
  mix: number;
  boxes: boolean;
  linedUp: boolean;
}
