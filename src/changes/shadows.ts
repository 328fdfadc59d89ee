// A shadow darkens whatever it falls on by one factor. Its thin parts and its steep edge pass for lines and borders.
import { grow } from "../image/box.ts";
import { BoxGrid } from "../image/box_grid.ts";
import { unpack } from "../image/canvas.ts";
import { channelGap } from "../image/color.ts";
import type { Edit } from "./edit.ts";
import type { Correspondence } from "./motion/correspondence.ts";
import { SOFT } from "./side_effects.ts";

/** At its edge, a shadow leaves at least this share of the light. */
const DARKEST = 0.8;
/** How far a channel may be from that one share of the lighter colour, in levels. */
const SLACK = 3;
/** The parts of one shadow lie this near to each other. */
const REACH = 24;

/** Whether one of a border's two colours is the other in the shade. */
function isShaded({ of, from, to }: Edit): boolean {
  if (of !== "border") return false;
  const [dark, light] = [unpack(from!), unpack(to!)].sort((a, b) => Math.max(...a) - Math.max(...b));
  const share = Math.max(...dark) / Math.max(...light);
  return share >= DARKEST && dark.every((value, c) => Math.abs(value - share * light[c]) <= SLACK);
}

/** A test of whether an edit is a soft leftover beside one of some others. */
function softBeside(others: Edit[], found: Correspondence): (edit: Edit) => boolean {
  const reach = BoxGrid.of(
    found.target.image,
    others.flatMap(({ places }) => places.map(({ target }) => ({ box: grow(target, REACH) }))),
  );
  return ({ what, subject, leftover, shift }) =>
    /added|removed|other|picture/.test(what) && subject !== "text" && !shift && leftover !== undefined &&
    leftover.strength <= SOFT && reach.overlapping(leftover.target).length > 0;
}

/** Where a shadow differs, tells as that shadow the borders that it shades and the soft leftovers beside either. */
export function withShadows(edits: Edit[], found: Correspondence): Edit[] {
  // A border ends, and leaves nothing over.
  const faint = edits.filter(({ of, from, to }) => of === "border" && channelGap(from!, to!) <= SOFT / 2);
  const casts = [
    ...edits.filter(({ what }) => what === "shadow"),
    ...faint.length > 0 && edits.some(softBeside(faint, found)) ? faint : [],
  ];
  if (casts.length === 0) return edits;
  const parts = new Set([...casts, ...edits.filter(isShaded)]), isSoftBeside = softBeside([...parts], found);
  return edits.map((edit) =>
    parts.has(edit) || isSoftBeside(edit) ? { what: "shadow", subject: "box", places: edit.places } : edit
  );
}
