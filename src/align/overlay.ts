import { type Box, type Point, scaleBox, translate } from "../image/box.ts";
import type { Image } from "../image/image.ts";

/** An image, or a part of one, at the scale at which it is compared. */
export interface View {
  image: Image;
  /** Where the view starts, in the original's pixels. */
  origin: Point;
  /** Pixels of the original to one of the view. */
  step: number;
}

/** A place in the scene, and how well the template fits there. */
export interface Place extends Point {
  /** (ZNCC + 1) / 2: 1 is a perfect fit and 0.5 is no relation. */
  confidence: number;
}

/** How two images of different sizes relate. `x` and `y` are in the scene's own pixels. */
export interface Placement extends Place {
  /** `locate`: a component in a page. `scale`: the same content at another scale. `page`: two versions of a page. */
  strategy: "locate" | "scale" | "page";
  /** Which image was placed in the other. */
  templateImage: "source" | "target";
  /** Template pixels per scene pixel. */
  scale: number;
  /** Another place that fits nearly as well. */
  runnerUp?: Place;
}

/** A count of rows for each image. */
export type Skipped = Record<"source" | "target", number>;

/** Two images laid over each other, with their top left corners together. */
export interface Overlay {
  source: View;
  target: View;
  /** Absent when the images have one size. */
  placement?: Placement;
  /** For two versions of a page that match best with their bottoms together: the rows that the taller has above the other. */
  skipped?: Skipped;
  /** They are taken for two versions of a page, though the smaller could be a part of the larger. */
  couldBePart?: boolean;
  /** False when the placement is only the least bad one. */
  found: boolean;
}

export function wholeView(image: Image): View {
  return { image, origin: { x: 0, y: 0 }, step: 1 };
}

/** A box of a view, in the original's pixels. */
export function toOriginal(box: Box, { origin, step }: View): Box {
  return translate(scaleBox(box, step), origin.x, origin.y);
}

/** A box of the original, in a view's pixels. */
export function toView(box: Box, { origin, step }: View): Box {
  return scaleBox(translate(box, -origin.x, -origin.y), 1 / step);
}
