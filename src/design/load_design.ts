import type { Picture } from "../../codecs/decode.ts";
import { type ImageInput, loadImage } from "../compare/inputs.ts";
import { OnionskinError, shownPath } from "../errors.ts";
import { fullBox, intersect } from "../image/box.ts";
import { extent, scaled, toBox } from "../image/edges.ts";
import { crop } from "../image/image.ts";
import type { NodeFile } from "./figma/file.ts";
import { findFrame } from "./figma/find_frame.ts";
import { type LayerTree, moveLayers, tidy } from "./layers.ts";
import { FRAME_WIDTHS } from "./scales.ts";

/**
 * A design's picture, and its frame among some node files if there are any. `scale` is the one that the caller gave, and
 * `name` stands for a picture that has no path.
 */
export async function loadDesign(
  input: ImageInput,
  files: NodeFile[],
  scale: number | undefined,
  name: string,
): Promise<{ name: string; picture: Picture; tree?: LayerTree }> {
  const picture = await loadImage(input, name);
  if (typeof input === "string" && !input.startsWith("data:")) name = shownPath(input);
  if (files.length === 0) return { name, picture };
  const tree = findFrame(files, picture, name), { edges } = tree.root, width = extent(edges, 0);
  if (scale !== undefined && Math.abs(scale / tree.scale - 1) > 0.01) {
    throw new OnionskinError(
      `Bad scale: by its node tree, ${name} is at ${tidy(tree.scale)}x, not ${scale}x. Leave it out.`,
    );
  }
  // What a page's frame draws outside itself, such as its shadow, is no part of the page.
  const frame = intersect(toBox(scaled(edges, tree.scale)), fullBox(picture));
  const hasMargin = Math.max(picture.width - frame.width, picture.height - frame.height) > Math.max(1, tree.scale);
  if (!hasMargin || !(width >= 1000 || FRAME_WIDTHS.includes(width))) return { name, picture, tree };
  moveLayers(tree.root, -frame.x / tree.scale, -frame.y / tree.scale);
  return { name, picture: { ...picture, ...crop(picture, frame) }, tree };
}
