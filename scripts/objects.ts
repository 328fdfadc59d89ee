// Draws the objects of two images and how they were paired: the first thing to look at when a cause is wrong.
// Boxes are green, text blue, pictures magenta and rules orange. What has no partner is red, and a pair shares a number.
import { readFileSync, writeFileSync } from "node:fs";
import { decodeImage } from "../codecs/decode.ts";
import { encodePng } from "../codecs/png_writer.ts";
import { relate } from "../src/align/relate.ts";
import type { ChangeKind } from "../src/changes/change.ts";
import { pairScenes } from "../src/changes/pair/pair_scenes.ts";
import { type ObjectKind, segment } from "../src/changes/segment/scene.ts";
import { fullBox, grow } from "../src/image/box.ts";
import { cloneImage, copyBox, createImage } from "../src/image/image.ts";
import { differingSpans } from "../src/pixels/row_spans.ts";
import { drawMarks } from "../src/render/marks.ts";

const DRAWN_AS: Record<ObjectKind, ChangeKind> = { box: "added", text: "moved", picture: "recolored", rule: "changed" };

if (Deno.args.length !== 3) throw new Error("Usage: deno task objects SOURCE TARGET OUT.png");
const [a, b] = await Promise.all(Deno.args.slice(0, 2).map((path) => decodeImage(readFileSync(path), path)));
const { source, target } = relate(a, b, { mode: "auto" });
const loss = { source: a.loss / source.step, target: b.loss / target.step }, worse = Math.max(loss.source, loss.target);
const pairing = pairScenes(
  segment(source.image, loss.source, worse),
  segment(target.image, loss.target, worse),
  differingSpans(source.image, target.image),
  {
    loss,
    converted: false,
    resampled: source.step > target.step ? "source" : target.step > source.step ? "target" : undefined,
  },
  () => {},
);
const sheet = createImage(source.image.width + target.image.width, Math.max(source.image.height, target.image.height));
for (const side of ["source", "target"] as const) {
  const panel = cloneImage(pairing[side].image);
  const paired = pairing.pairs.flatMap((pair, i) =>
    pair[side].map(({ kind, box }) => ({ kind: DRAWN_AS[kind], box, number: i + 1 }))
  );
  const alone = pairing.unpaired(side).map(({ box }) => ({ kind: "removed" as const, box, number: 0 }));
  drawMarks(panel, [...alone, ...paired].map((mark) => ({ ...mark, box: grow(mark.box, -2) })), () => true);
  copyBox(panel, fullBox(panel), sheet, side === "source" ? 0 : source.image.width, 0);
}
writeFileSync(Deno.args[2], encodePng(sheet));
