// Several colours that all went the same share of the way to what is behind them are one opacity.
import { minBy } from "../collections.ts";
import { area, contains, grow } from "../image/box.ts";
import { channelGap } from "../image/color.ts";
import type { Edit } from "./edit.ts";
import type { NoiseModel } from "./noise/model.ts";
import { toVector } from "./text/strokes.ts";

/** How much of its contrast with a backdrop a colour kept, if that is all that happened to it. Over 1 if it gained. */
function keptShare({ from, to, of }: Edit, backdrop: number, noise: NoiseModel): number | undefined {
  const [a, b] = [from!, to!].map((color) => toVector(color).map((value, c) => value - toVector(backdrop)[c]));
  const [strong, weak] = Math.hypot(...a) > Math.hypot(...b) ? [a, b] : [b, a],
    share = weak.reduce((dot, value, c) => dot + value * strong[c], 0) / Math.hypot(...strong) ** 2;
  const limit = noise.colorFloor + 1 + (of === "fill" ? 0 : 3 + 3 * noise.loss + (noise.foreign ? 6 : 0));
  if (share < 0.08 || share > 0.95 || weak.some((value, c) => Math.abs(value - share * strong[c]) > limit)) {
    return undefined;
  }
  return strong === a ? share : 1 / share;
}

/** Whether a colour lies off the line from a backdrop to black or white, so that another on its own line is no chance. */
function hasHue(color: number, backdrop: number): boolean {
  const offsets = toVector(color).map((value, c) => value - toVector(backdrop)[c]);
  return Math.max(...offsets) - Math.min(...offsets) >= 48;
}

/** `inkIn` gives the colours of the unedited text in a place of the source. */
export function withOpacity(edits: Edit[], noise: NoiseModel, inkIn: (edit: Edit) => number[]): Edit[] {
  const colors = edits.filter(({ what }) => what === "color"), absorbed = new Set<Edit>(), found: Edit[] = [];
  for (
    const outer of colors.filter(({ of, backdrop }) => of !== "text" && backdrop !== undefined).sort((a, b) =>
      area(b.places[0].target) - area(a.places[0].target)
    )
  ) {
    const share = absorbed.has(outer) ? undefined : keptShare(outer, outer.backdrop!, noise),
      room = grow(outer.places[0].target, 3);
    if (share === undefined && channelGap(outer.from!, outer.backdrop!) > 12) continue;
    const inner = edits.filter((edit) =>
      edit !== outer && !absorbed.has(edit) && /color|picture|shadow|gradient/.test(edit.what) &&
      contains(room, edit.places[0].target)
    );
    const shares = [outer, ...inner].flatMap((edit) =>
      edit.what === "color" && channelGap(edit.from!, outer.backdrop!) > 24
        ? { edit, share: keptShare(edit, outer.backdrop!, noise) }
        : []
    );
    const usual = minBy(shares, ({ edit, share }) => share ? -(edit.weight ?? 1) : Infinity)?.share;
    if (
      usual === undefined || shares.some(({ share }) => share === undefined || Math.abs(Math.log(share / usual)) > 0.25)
    ) continue;
    const isShown = shares.some(({ edit }) => channelGap(edit.from!, shares[0].edit.from!) > 24) ||
      (outer.of === "fill" && hasHue(outer.from!, outer.backdrop!) && inkIn(outer).length + inner.length > 0);
    if (!isShown || inkIn(outer).some((ink) => channelGap(ink, outer.backdrop!) > 48)) continue;
    for (const edit of [outer, ...inner]) absorbed.add(edit);
    found.push({
      what: "opacity",
      subject: "box",
      from: Math.min(1, 1 / usual),
      to: Math.min(1, usual),
      places: outer.places,
    });
  }
  return [...edits.filter((edit) => !absorbed.has(edit)), ...found];
}
