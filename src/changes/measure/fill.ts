// Whether two boxes differ in their fill.
import { type Box, intersect, translate } from "../../image/box.ts";
import { channelGap } from "../../image/color.ts";
import { pixelWords } from "../../image/image.ts";
import type { Edit, Place } from "../edit.ts";
import type { NoiseModel } from "../noise/model.ts";
import { type PatchJudge, withinGamutRounding } from "../noise/patches.ts";
import type { SceneObject } from "../segment/scene.ts";
import { followsBackground, strength } from "./strokes.ts";

export function differInColor(a: number, b: number, noise: NoiseModel, spread = 0): boolean {
  // Hue is the first thing that JPEG rounds away.
  const gap = noise.loss > 0
    ? 0.6 * channelGap(a, b) + 0.4 * strength([0, 8, 16].map((at) => (a >> at & 255) - (b >> at & 255)))
    : channelGap(a, b);
  return gap > noise.colorFloor + 0.5 * spread && !(noise.converted && withinGamutRounding(a, b));
}

/** Under shadows a surface has several colours, and which is commonest depends on how much of it they cover. */
function sharesColors(a: SceneObject, b: SceneObject): boolean {
  const has = ({ samples = [], spread }: SceneObject, color: number): boolean =>
    samples.filter((sample) => channelGap(sample, color) <= 1 + Math.max(0, spread - 3)).length >=
      0.08 * samples.length && samples.length > 0;
  return has(a, b.color) || has(b, a.color);
}

/** A gradient's typical colour depends on how much of it a surface takes in, so its pixels are asked too. */
function hasSameFill(judge: PatchJudge, a: Box, b: Box): boolean {
  const [dx, dy] = [b.x - a.x, b.y - a.y], [own, other] = [pixelWords(judge.own), pixelWords(judge.other)];
  const shared = intersect(b, translate(a, dx, dy)), { noise } = judge;
  const alike = Array.from({ length: 61 }, (_, i) => {
    const x = shared.x + Math.floor(shared.width * (i * 23 % 61 + 0.5) / 61),
      y = shared.y + Math.floor(shared.height * (i + 0.5) / 61);
    return !differInColor(other[(y - dy) * judge.other.width + x - dx], own[y * judge.own.width + x], noise);
  }).filter(Boolean);
  return alike.length >= 0.8 * 61;
}

export function fillEdit(a: SceneObject, b: SceneObject, place: Place, judge: PatchJudge): Edit | undefined {
  const { noise } = judge, [behindA, behindB] = [a.parent!, b.parent!];
  if (!differInColor(a.color, b.color, noise, Math.max(a.spread, b.spread, 0.4 * behindA.spread))) return undefined;
  // A translucent fill changes with the one behind it.
  const follows = behindA.parent && behindB.parent &&
    followsBackground(a.color, b.color, behindA.color, behindB.color, noise.colorFloor + 1);
  if (follows || sharesColors(a, b) || hasSameFill(judge, a.box, b.box)) return undefined;
  return { what: "color", of: "fill", subject: "box", from: a.color, to: b.color, weight: 1e6, places: [place] };
}
