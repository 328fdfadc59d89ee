// A border or a rule that is thicker has its colour where its ground was, and pushes what is beside it. That is one edit.
import { type Cut, profileOf } from "../../align/rims.ts";
import { minBy, sum } from "../../collections.ts";
import { type Box, gapBetween } from "../../image/box.ts";
import { Canvas, colorGap, type Rgb } from "../../image/canvas.ts";
import { channelGap } from "../../image/color.ts";
import { outward, SIDES, toEdges } from "../../image/edges.ts";
import type { Axis, Edit } from "../edit.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { FAINT } from "../side_effects.ts";

/** How far to each side of an edge a line is looked for, and how long it must be. */
const REACH = 7, SHORTEST = 24;
/** A line covers some pixel by this share at least, or else it may as well be paler. */
const SOLID = 0.8;

/** The colours across the middle of one side of a box. */
function across(canvas: Canvas, box: Box, side: number): Rgb[] {
  const edges = toEdges(box), [from, to] = [edges[1 - side % 2], edges[3 - side % 2]], third = (to - from) / 3;
  // A profile starts three pixels out by itself.
  const cut: Cut = { side, at: edges[side] + outward(side) * (REACH - 3), span: [from + third, to - third] };
  return profileOf(canvas, cut, 2 * REACH - 3).colors;
}

function distinctness(color: Rgb, profile: Rgb[]): number {
  return Math.min(colorGap(color, profile[0]), colorGap(color, profile.at(-1)!));
}

/** How many pixels of a profile a colour covers, or 0 if it has none to itself. */
function thicknessIn(profile: Rgb[], color: Rgb): number {
  const core = minBy(profile.keys(), (k) => colorGap(profile[k], color))!;
  const covers = profile.map((own, k) => 1 - colorGap(own, color) / colorGap(profile.at(k < core ? 0 : -1)!, color));
  const thickness = Math.round(sum(covers, (cover) => Math.max(0, cover)));
  // A shadow or a photograph fades into its ground, and a line ends.
  const isCrisp = covers.filter((cover) => Math.abs(cover) > 0.08).length <= thickness + 1;
  return covers[core] >= SOLID && isCrisp ? thickness : 0;
}

function asThickness(edit: Edit, canvases: Canvas[], noise: NoiseModel): Edit | undefined {
  const { what, of, subject, places } = edit, boxes = [places[0].source, places[0].target];
  if (of !== "border" && !(subject === "rule" && /added|removed/.test(what) && !edit.isUnderline)) return undefined;
  const [, { width, height }] = boxes, isLine = Math.min(width, height) <= REACH;
  const sides = (isLine ? [Number(width > height)] : SIDES).filter((side) => (side % 2 ? width : height) >= SHORTEST);
  const measured = sides.map((side) => {
    const profiles = canvases.map((canvas, i) => across(canvas, boxes[i], side)),
      sharp = profiles[Number(noise.sharper === "target")];
    const color = minBy(sharp, (each) => -distinctness(each, sharp))!;
    const isSeen = profiles.every((profile) => distinctness(color, profile) > 2 * noise.levels);
    return profiles.map((profile) => isSeen ? thicknessIn(profile, color) : 0);
  });
  const [from, to] = measured[0] ?? [0, 0];
  if (from * to === 0 || from === to || measured.some(([own, other]) => own !== from || other !== to)) return undefined;
  const axis = isLine ? sides[0] as Axis : undefined;
  return { what: "size", of: "border", subject: isLine ? "rule" : "box", axis, from, to, places };
}

/** How far a border may have pushed things: on both sides if it is thicker, and on one if it has taken the place of its ground. */
function growthOf({ what, of, from, to, backdrops, places }: Edit): number {
  if (of !== "border") return 0;
  if (what === "size") return 2 * Math.abs(to! - from!);
  const thickness = Math.min(places[0].target.width, places[0].target.height);
  return thickness <= REACH && [from!, to!].some((color, i) => backdrops && channelGap(color, backdrops[i]) <= FAINT)
    ? thickness
    : 0;
}

/** Tells each line that has its colour and another thickness as that, in place of the gaps that it changed. */
export function withThickness(edits: Edit[], found: Correspondence, noise: NoiseModel): Edit[] {
  const canvases = [found.source, found.target].map(({ image }) => new Canvas(image, 1));
  const told = edits.map((edit) => asThickness(edit, canvases, noise) ?? edit);
  const lines = told.map((edit) => ({ box: edit.places[0]?.target, growth: growthOf(edit) })).filter(({ growth }) =>
    growth > 0
  );
  const isPushed = ({ from, to, places }: Edit): boolean =>
    lines.some(({ box, growth }) =>
      Math.abs(to! - from!) <= growth && places.some(({ target }) => gapBetween(target, box) <= 2)
    );
  return told.filter((edit) => edit.what !== "space" || !isPushed(edit));
}
