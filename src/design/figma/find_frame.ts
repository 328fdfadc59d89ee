/** Which node of some Figma files a picture is an export of. */
import type { Picture } from "../../../codecs/decode.ts";
import { OnionskinError } from "../../errors.ts";
import type { Box, Size } from "../../image/box.ts";
import { listFirst, quote } from "../../text.ts";
import { checkLayers, type LayerCheck } from "../check_layers.ts";
import { type LayerTree, tidy } from "../layers.ts";
import type { NodeFile } from "./file.ts";
import type { FigmaNode } from "./schema.ts";
import { toLayers } from "./to_layers.ts";

type FrameTrial = LayerTree & LayerCheck & { node: FigmaNode };

/** These only hold frames, though the last two can be exported as well. */
const HOLDERS = /^(DOCUMENT|CANVAS|SECTION|COMPONENT_SET)$/;
/** A design may have been edited a little since its export. */
const MOST_MISFIT = 0.2;
/** Frames that are nearer than this cannot be told apart. */
const TIE = 0.001;
/** A node inside a frame must have this many layers that the picture bears out. */
const LEAST_CHECKED = 2;
/** Each costs a pass over the picture. */
const MOST_TRIED = 200;

function describe({ name, id, absoluteBoundingBox: box }: FigmaNode): string {
  return `${quote(name, 40)} (${id ? `${quote(id, 40)}, ` : ""}${tidy(box!.width)}×${tidy(box!.height)})`;
}

/** An export's sides are rounded up to whole pixels, and its scale is most often a number of quarters. */
function scaleFor(box: Box, picture: Size): number | undefined {
  const longer = box.width > box.height ? "width" : "height", exact = picture[longer] / box[longer];
  return [Math.round(4 * exact) / 4, exact].find((scale) =>
    scale >= 0.125 && scale <= 8 &&
    (["width", "height"] as const).every((side) => Math.abs(box[side] * scale - picture[side]) <= Math.max(1, scale))
  );
}

/** Figma exports all that a node draws, shadows included, unless it is asked for the node's own box. */
function exportOf(node: FigmaNode, picture: Size): { node: FigmaNode; box: Box; scale: number }[] {
  return [node.absoluteBoundingBox, node.absoluteBoundingBox && node.absoluteRenderBounds].flatMap((box) => {
    const scale = box && scaleFor(box, picture);
    return scale ? { node, box, scale } : [];
  });
}

function framesIn(node: FigmaNode): FigmaNode[] {
  return [...node.absoluteBoundingBox ? [node] : [], ...HOLDERS.test(node.type) ? node.children.flatMap(framesIn) : []];
}

/** `name` is the picture's. */
export function findFrame(files: NodeFile[], picture: Picture, name: string): LayerTree {
  const source = files.map((file) => file.name).join(" or "), tried: FrameTrial[] = [];
  const frames = files.flatMap(({ roots }) => roots.flatMap(framesIn));
  const refusal = (cause: string): OnionskinError => new OnionskinError(`Cannot use ${source} for ${name}: ${cause}.`);
  const advice = "Save the reply of GET /v1/files/:key/nodes?ids= with the id of the frame that was exported";
  const seen = new Set(frames);
  // An export of a part of a frame is looked for only if no whole frame fits, and so on inward.
  for (
    let level = frames;
    level.length > 0;
    level = level.flatMap(({ children }) => children.filter((each) => !seen.has(each)))
  ) {
    const sized = level.flatMap((node) => exportOf(node, picture));
    if (tried.length + sized.length > MOST_TRIED) {
      throw refusal(`more than ${MOST_TRIED} nodes have the picture's shape. ${advice}`);
    }
    const trials = sized.map(({ node, box, scale }): FrameTrial => {
      const root = toLayers(node, box);
      return { node, root, scale, ...checkLayers(root, picture, scale) };
    });
    tried.push(...trials);
    const fitting = trials.filter(({ misfit, checked }) =>
      misfit <= MOST_MISFIT && (level === frames || checked >= LEAST_CHECKED)
    )
      .sort((a, b) => a.distance - b.distance);
    // Two files may hold one frame, and a frame may fit with and without its shadow.
    const best = fitting.filter(({ node, distance }, i) =>
      distance <= fitting[0].distance + TIE &&
      !fitting.slice(0, i).some((other) => (other.node.id ?? other.node) === (node.id ?? node))
    );
    if (best.length === 1) return best[0];
    if (best.length > 1) {
      throw refusal(`${best.length} frames fit it, ${listFirst(best.map(({ node }) => describe(node)), 5)}. ${advice}`);
    }
  }
  const alike = tried.filter(({ node }) => seen.has(node)).sort((a, b) => a.distance - b.distance)[0];
  throw refusal(
    alike
      ? `the frame ${
        describe(alike.node)
      } has the picture's shape, but other content. Export it again, or save the right frame's nodes`
      : `no frame has the shape of ${picture.width}×${picture.height} pixels. ${
        frames.length > 0
          ? `It has ${listFirst(frames.slice(0, 5).map(describe), 5, ", ", frames.length)}`
          : "It has none that is visible"
      }. ${advice}`,
  );
}
