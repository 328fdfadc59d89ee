import type { Overlay } from "../align/overlay.ts";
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
  /** The listed changes, in the pixels of the overlay's views. */
  marks: Mark[];
}
