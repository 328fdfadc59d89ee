// An edit that says little more than that pixels differ may have a plainer story, which the pixels alone bear out.
import { union } from "../../image/box.ts";
import { type Edit, RESTYLING_KINDS } from "../edit.ts";
import type { Correspondence } from "../motion/correspondence.ts";
import type { NoiseModel } from "../noise/model.ts";
import { isTextured } from "../segment/object.ts";
import { barEdit } from "./bars.ts";
import { radiusChange } from "./corners.ts";
import { findDecoration } from "./decoration.ts";
import { Difference } from "./difference.ts";
import { findHighlight } from "./highlight.ts";
import { holderOf } from "./outline.ts";
import { isRamp } from "./ramp.ts";
import { recoloring } from "./recoloring.ts";

/** Whatever interrupts a surface is cut up as text, but a mark of a few rows is no word. */
function isLegible({ what, places: [{ source, target }], isOfGlyphs }: Edit): boolean {
  return !/^(text|added|removed)$/.test(what) || Math.max(source.height, target.height) > 5 ||
    (isOfGlyphs === true && source.width <= 2 * source.height + 4);
}

/** Undefined if the edit's place has another size in each image. */
function differenceAt(found: Correspondence, { leftover, places }: Edit, noise: NoiseModel): Difference | undefined {
  const { source, target } = leftover ?? places[0];
  if (Math.max(Math.abs(source.width - target.width), Math.abs(source.height - target.height)) > 2) return;
  const both = union(source, target), isStill = both.width <= source.width + 2 && both.height <= source.height + 2;
  return new Difference(found, isStill ? { source: both, target: both } : { source, target }, noise);
}

function fromVague(difference: Difference, leftover: Edit["leftover"]): Edit | undefined {
  const places = [difference.place], radii = radiusChange(difference);
  if (radii) return { what: "radius", subject: "box", ...radii, places, leftover };
  const recolored = recoloring(difference);
  if (recolored) {
    const { from, to, of } = recolored;
    return { what: "color", of, subject: "area", from, to, places, leftover };
  }
  const holder = holderOf(difference);
  return holder && { what: holder === "source" ? "removed" : "added", subject: "content", places, leftover };
}

/** Strokes on a photograph, or a ring around one, are cut up otherwise when they have another colour. */
function fromOutline(difference: Difference, { what, leftover }: Edit): Edit | undefined {
  const recolored = recoloring(difference);
  if (!recolored) return;
  const { from, to, of, isFrame } = recolored, places = [difference.place];
  if (what === "radius") return isFrame ? { what: "color", of, subject: "area", from, to, places } : undefined;
  const isText = of === "text" || (what !== "added" && what !== "removed");
  return isText ? { what: "color", of: "text", subject: "text", from, to, places, leftover } : undefined;
}

/**
 * A word's colour is measured over all of it. Its pixels say more where only a part of it has another, or where it is no
 * word but a ring or a dot.
 */
function fromPixels(difference: Difference, edit: Edit): Edit | undefined {
  const { width, height } = difference.box, isPart = width < 0.6 * edit.places[0].source.width;
  const recolored = (isPart || width === height) && recoloring(difference);
  if (!recolored || !(isPart || recolored.isHollow || edit.of === recolored.of && edit.of === "fill")) return undefined;
  const { from, to, of } = recolored;
  return { ...edit, of, from, to, subject: of === "text" ? "text" : "area", places: [difference.place] };
}

export function retold(found: Correspondence, edit: Edit, noise: NoiseModel): Edit {
  const { what, leftover, subject, places } = edit;
  if (subject === "text" && !isLegible(edit)) {
    return retold(found, { ...edit, what: what === "text" ? "other" : what, subject: "area" }, noise);
  }
  const isOfType = what === "text" || RESTYLING_KINDS.has(what) || edit.of === "text";
  const highlight = isOfType && findHighlight(found, edit, noise);
  if (highlight) return highlight;
  const decoration = !noise.isInexact && isOfType && findDecoration(found, edit, noise);
  if (decoration && (what !== "color" || decoration.subject === "rule")) return decoration;
  // What is `other` with no leftover had a kind, and lost it among things that were pushed along.
  const isVague = what === "picture" || (what === "other" && leftover !== undefined);
  const isOfOutline = !noise.isInexact && (what === "radius" || what === "text" ||
    (subject === "text" && found.source.grid.overlapping(places[0].source).some(isTextured)));
  // A line that has another colour can have other ends too, where it runs into its neighbours.
  const line = subject === "rule" && /added|removed/.test(what) && !edit.shift && !edit.isUnderline &&
    differenceAt(found, edit, noise);
  const repainted = line && recoloring(line);
  if (repainted) return { what: "color", of: repainted.of, subject, from: repainted.from, to: repainted.to, places };
  const mayBeRamp = isVague || (what === "color" && subject !== "box");
  const difference = (mayBeRamp || isOfOutline) && differenceAt(found, edit, noise);
  if (!difference) return edit;
  const bar = barEdit(difference);
  if (bar) return bar;
  const plainer = isVague
    ? fromVague(difference, leftover)
    : (!noise.isInexact && what === "color" && /text|picture/.test(subject)
      ? fromPixels(difference, edit)
      : undefined) ??
      (isOfOutline ? fromOutline(difference, edit) : undefined);
  return plainer ?? (mayBeRamp && isRamp(difference) ? { what: "gradient", subject: "box", places, leftover } : edit);
}
