// An accident of one comparison does not repeat in another, and a real edit does. Only the source is segmented whole, so
// one is with the images' parts changed: the forward-backward check of optical flow (Sundaram, Brox and Keutzer, 2010).
// Against a JPEG, another is with the lossless image smeared as that is, so that like is compared with like.
import { bottomEdge, type Box, grow, overlaps, translate } from "../../image/box.ts";
import { contrast, hueOf } from "../../image/canvas.ts";
import { type Image, readOnlyCrop } from "../../image/image.ts";
import { type BoxPair, type Edit, isLength, RESTYLING_KINDS, type Side } from "../edit.ts";
import { PARAMETERS } from "../parameters.ts";
import { type Provenance, reversed } from "./model.ts";
import { smeared } from "./smear.ts";

/** A band starts where a JPEG's blocks do. */
const BLOCK = 16;
/** How far apart two comparisons may put one edit. */
const NEAR = 8;
/** No edge is measured further off than this. */
const SLIGHT = 3;
/** No accident takes a hue this many levels off. */
const OTHER_HUE = 96;

/** The edits between two bands of rows. */
export type Finder = (source: Image, target: Image, provenance: Provenance) => Edit[];

interface Check {
  isDoubtful(edit: Edit): boolean;
  editsIn(source: Image, target: Image): Edit[];
}

function isSeenAgain(images: Record<Side, Image>, edit: Edit, { source, target }: BoxPair, check: Check): boolean {
  // Hinting alone moves a line by a pixel or two.
  const drop = Math.abs(target.y - source.y) > 2 ? target.y - source.y : 0, rows = PARAMETERS.crossCheckRows;
  const top = Math.max(0, -drop, Math.floor((source.y - rows) / BLOCK) * BLOCK);
  const height = Math.min(bottomEdge(source) + rows, images.source.height, images.target.height - drop) - top;
  if (top > source.y || top + height < bottomEdge(source)) return true;
  const band = (side: Side, y: number): Image =>
    readOnlyCrop(images[side], { x: 0, y, width: images[side].width, height });
  const isAt = (box: Box, place: Box): boolean => overlaps(grow(box, NEAR), place);
  // Other pixels in a gap do not make it longer.
  const again = check.editsIn(band("source", top), band("target", top + drop))
    .filter((other) => !isLength(edit) || isLength(other) || other.shift);
  return again.flatMap(({ places }) => places).some((place) =>
    isAt(translate(place.target, 0, top + drop), target) || isAt(translate(place.source, 0, top), source)
  );
}

function backwardCheck(find: Finder, provenance: Provenance): Check {
  return {
    // A changed dot is too slight to be asked to show twice. A restyling is measured against the page's other text, which
    // a band lacks. What differs in a box or an area has been compared pixel by pixel.
    isDoubtful: ({ what, subject, from, to, isOfGlyphs }) =>
      !isOfGlyphs && !RESTYLING_KINDS.has(what) &&
      (/^(space|size|radius|line-height)$/.test(what)
        ? Math.round(Math.abs(to! - from!)) <= SLIGHT
        : (subject === "text" || subject === "picture") &&
          !(what === "color" && hueOf(contrast(from!, to!)) > OTHER_HUE)),
    editsIn: (source, target) =>
      find(target, source, reversed(provenance)).map((edit) => ({
        ...edit,
        places: edit.places.map((place) => ({ source: place.target, target: place.source })),
      })),
  };
}

function smearedCheck(find: Finder, provenance: Provenance): Check {
  const { loss } = provenance;
  return {
    // A border that was summed all round has been compared with its smeared self already.
    isDoubtful: (edit) => loss.source > 0 !== loss.target > 0 && !isLength(edit) && !edit.isSummed,
    editsIn: (source, target) =>
      find(loss.source > 0 ? source : smeared(source), loss.target > 0 ? target : smeared(target), provenance),
  };
}

/** Those of some merged edits that do not show again. */
export function findAccidents(
  edits: Edit[],
  images: Record<Side, Image>,
  provenance: Provenance,
  find: Finder,
): Edit[] {
  const accidents: Edit[] = [];
  for (const check of [backwardCheck, smearedCheck].map((each) => each(find, { ...provenance, isCheck: true }))) {
    const doubtful = edits.filter((edit) =>
      edit.places.length <= PARAMETERS.accidentPlaces && !edit.shift && check.isDoubtful(edit) &&
      !accidents.includes(edit)
    );
    // So many edits are no accidents, and checking them would take longer than finding them did.
    if (doubtful.length > PARAMETERS.mostAccidents) continue;
    accidents.push(...doubtful.filter((edit) => !edit.places.some((place) => isSeenAgain(images, edit, place, check))));
  }
  return accidents;
}
