/** Chromium draws a frame of another origin only while it is in view, so a screenshot of the whole page has it blank. */
import { decodeImage } from "../../codecs/decode.ts";
import { encodePng } from "../../codecs/png_writer.ts";
import { area, bottomEdge, boxBetween, fullBox, intersect, rightEdge, translate } from "../image/box.ts";
import { copyBox } from "../image/image.ts";
import { scrollToFrame } from "./in_page_frames.ts";
import type { FramePlace } from "./in_page_view.ts";
import { type CapturablePage, inPage } from "./page.ts";

/** The screenshot with these frames drawn in. `shootView` takes the viewport once the frame in it holds still. */
export async function drawFarFrames(
  page: CapturablePage,
  screenshot: Uint8Array,
  frames: (FramePlace & { index: number })[],
  shootView: (index: number) => Promise<Uint8Array>,
): Promise<Uint8Array> {
  const whole = await decodeImage(screenshot, "the screenshot");
  const [across, down] = await inPage(page, () => [innerWidth, innerHeight]);
  for (const { index, corner, shown, scale } of frames) {
    const { x: left, y: top } = shown!, [right, bottom] = [rightEdge(shown!), bottomEdge(shown!)];
    const pixels = (at: number): number => Math.round(at * scale);
    const target = intersect(boxBetween(pixels(left), pixels(top), pixels(right), pixels(bottom)), fullBox(whole));
    for (let y = top; y < bottom; y += down - 1) {
      for (let x = left; x < right; x += across - 1) {
        const now = await inPage(page, scrollToFrame, { index, x: x - corner.x, y: y - corner.y });
        const view = await decodeImage(await shootView(index), "the screenshot");
        const [dx, dy] = [pixels(corner.x - now.x), pixels(corner.y - now.y)];
        const part = intersect(target, translate(fullBox(view), dx, dy));
        if (area(part) > 0) copyBox(view, translate(part, -dx, -dy), whole, part.x, part.y);
      }
    }
  }
  return encodePng(whole);
}
