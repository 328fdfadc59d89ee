// An edit that says little more than that pixels differ may have a plainer story, which the pixels alone bear out.
import { union } from "../../image/box.ts";
import type { Edit } from "../edit.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { radiusChange } from "./corners.ts";
import { Difference } from "./difference.ts";
import { holderOf } from "./outline.ts";
import { isRamp } from "./ramp.ts";
import { recoloring } from "./recoloring.ts";

/** Whatever interrupts a surface is cut up as text, but a mark of a few rows is no word. */
function isLegible({ what, places: [{ source, target }], isOfGlyphs }: Edit): boolean {
  return !/^(text|added|removed)$/.test(what) || Math.max(source.height, target.height) > 5 ||
    (isOfGlyphs === true && source.width <= 2 * source.height + 4);
}

export function retold(found: Correspondence, edit: Edit, noise: NoiseModel): Edit {
  const { what, leftover, subject } = edit, { source, target } = leftover ?? edit.places[0];
  if (subject === "text" && !isLegible(edit)) {
    return retold(found, { ...edit, what: what === "text" ? "other" : what, subject: "area" }, noise);
  }
  // What is `other` with no leftover had a kind, and lost it among things that were pushed along.
  const isVague = what === "picture" || (what === "other" && leftover !== undefined);
  const isInPlace = Math.max(Math.abs(source.width - target.width), Math.abs(source.height - target.height)) <= 2;
  // A thin thing in another colour can be cut up as another shape, or not at all.
  const isOfOutline = !noise.isInexact &&
    (what === "radius" || what === "text" || (subject === "text" && (what === "added" || what === "removed")));
  if (!isInPlace || !(isVague || isOfOutline || (what === "color" && subject !== "box"))) return edit;
  const both = union(source, target), isStill = both.width <= source.width + 2 && both.height <= source.height + 2;
  const place = isStill ? { source: both, target: both } : { source, target };
  const difference = new Difference(found, place, noise), places = [difference.place];
  const radii = isVague && radiusChange(difference);
  if (radii) return { what: "radius", subject: "box", ...radii, places, leftover };
  const recolored = (isVague || isOfOutline) && recoloring(difference);
  if (recolored && (isVague || (what === "radius" ? recolored.isFrame : recolored.of === "text"))) {
    const { from, to, of } = recolored;
    return { what: "color", of, subject: "area", from, to, places, leftover };
  }
  if (isOfOutline) return edit;
  const holder = isVague && holderOf(difference);
  if (holder) return { what: holder === "source" ? "removed" : "added", subject: "content", places, leftover };
  return isRamp(difference) ? { what: "gradient", subject: "box", places: edit.places, leftover } : edit;
}
