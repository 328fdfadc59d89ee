// Where a thing came or went, the outline of what differs is an edge in the image that has it, and nothing in the other.
// Surveillance tells an abandoned object from a removed one so (Connell and others, 2004).
import { quantile } from "../../collections.ts";
import { channelGap } from "../../image/color.ts";
import type { Side } from "../edit.ts";
import type { Difference } from "./difference.ts";

/** Most of an outline must be this many times as steep in one image as in the other. */
const STEEPER = 3;
/** An image that has a greater step there has a thing of its own, however pale. */
const BARE = 28;

/** The image that alone has a thing in a place, if one does. */
export function holderOf(difference: Difference): Side | undefined {
  const { points, box, stride } = difference, leads: number[] = [];
  // A few strokes that differ are parts of a figure, and no thing.
  if (Math.min(box.width, box.height) < 6 || points.length * stride ** 2 < 0.6 * box.width * box.height) return;
  for (const { x, y } of points) {
    for (const [u, v] of [[1, 0], [-1, 0], [0, 1], [0, -1]]) {
      if (difference.differs(x + u * stride, y + v * stride)) continue;
      const [own, other] = (["source", "target"] as const).map((side) =>
        Math.max(
          ...[0, 1].map((depth) =>
            channelGap(
              difference.pixel(side, x - depth * u, y - depth * v),
              difference.pixel(side, x + u * stride, y + v * stride),
            )
          ),
        )
      );
      leads.push(Math.min(own, other) > BARE + difference.noise.levels ? 0 : Math.log((own + 4) / (other + 4)));
    }
  }
  const least = Math.log(STEEPER);
  return quantile(leads, 0.35) > least ? "source" : quantile(leads, 0.65) < -least ? "target" : undefined;
}
