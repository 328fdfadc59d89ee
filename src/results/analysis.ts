import type { Overlay } from "../align/overlay.ts";
import type { Edit } from "../changes/edit.ts";
import type { Match } from "../changes/match.ts";
import type { Image } from "../image/image.ts";
import type { Heat } from "../pixels/heat.ts";
import type { Mark } from "../render/marks.ts";
import type { Findings } from "./comparison.ts";

/** The findings, and what it takes to draw them. Its pixels last as long as the allocator of its comparison. */
export interface Analysis {
  findings: Findings;
  overlay: Overlay;
  heat: Heat;
  /** What the composite shows under the heat. */
  base: Image;
  /** The places of the listed causes. These three are in the pixels of the overlay's views. */
  marks: Mark[];
  /** The causes in full and in their order, the omitted ones too. */
  edits: Edit[];
  /** What both images have. None if they are the same. */
  matches: Match[];
}
