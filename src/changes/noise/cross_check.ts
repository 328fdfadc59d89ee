// The forward-backward check of optical flow (Sundaram, Brox and Keutzer, 2010). Only the source is segmented whole, so an
// accident of cutting up one program's picture does not repeat when the two change parts, and a real edit does.
import { bottomEdge, type Box, grow, overlaps, translate } from "../../image/box.ts";
import { type Image, readOnlyCrop } from "../../image/image.ts";
import type { BoxPair, Edit, Side } from "../edit.ts";
import { PARAMETERS } from "../parameters.ts";

/** A band starts where a JPEG's blocks do. */
const BLOCK = 16;
/** How far apart the two directions may put one edit. */
const NEAR = 8;
/** No edge is measured further off than this. */
const SLIGHT = 3;

/** The edits between two bands of rows: one of the target, and then one of the source. */
export type Backward = (target: Image, source: Image) => Edit[];

function isSeenBackward(images: Record<Side, Image>, { source, target }: BoxPair, backward: Backward): boolean {
  // Hinting alone moves a line by a pixel or two.
  const drop = Math.abs(target.y - source.y) > 2 ? target.y - source.y : 0, rows = PARAMETERS.crossCheckRows;
  const top = Math.max(0, -drop, Math.floor((source.y - rows) / BLOCK) * BLOCK);
  const height = Math.min(bottomEdge(source) + rows, images.source.height, images.target.height - drop) - top;
  if (top > source.y || top + height < bottomEdge(source)) return true;
  const band = (side: Side, y: number): Image =>
    readOnlyCrop(images[side], { x: 0, y, width: images[side].width, height });
  const isAt = (box: Box, place: Box): boolean => overlaps(grow(box, NEAR), place);
  return backward(band("target", top + drop), band("source", top)).some(({ places }) =>
    places.some((place) =>
      isAt(translate(place.source, 0, top + drop), target) || isAt(translate(place.target, 0, top), source)
    )
  );
}

/**
 * Whether an edit may be an accident. A changed dot is too slight to be asked to show twice, a typeface is told by all the
 * glyphs of a line together, and what differs in a box or an area has been compared pixel by pixel.
 */
function isDoubtful({ what, subject, from, to, places, shift, isOfGlyphs }: Edit): boolean {
  if (places.length > PARAMETERS.accidentPlaces || shift || isOfGlyphs || what === "font") return false;
  return what === "space" || what === "size" || what === "radius"
    ? Math.round(Math.abs(to! - from!)) <= SLIGHT
    : subject === "text" || subject === "picture";
}

/** Those of some merged edits that show in one direction only. */
export function findOneWay(edits: Edit[], images: Record<Side, Image>, backward: Backward): Edit[] {
  const doubtful = edits.filter(isDoubtful);
  // So many edits are no accidents, and checking them would take longer than finding them did.
  if (doubtful.length > PARAMETERS.mostAccidents) return [];
  return doubtful.filter(({ places }) => !places.some((place) => isSeenBackward(images, place, backward)));
}
