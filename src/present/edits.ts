// Puts edits into words. `step` is the number of pixels in the given image to each one that was compared.
import type { Cause } from "../changes/cause.ts";
import type { Bound, Edit } from "../changes/edit.ts";
import { colorName, ownHex } from "../changes/see_through.ts";
import { type Box, formatBox, type Point } from "../image/box.ts";

const ALIGNMENTS = ["left", "center", "right"];

const NAMED_PLACES = 3;
const MAX_SENTENCES = 4;

const THINGS: Record<Edit["subject"], [one: string, many: string]> = {
  box: ["A box", "boxes"],
  text: ["Text", "pieces of text"],
  picture: ["A picture", "pictures"],
  rule: ["A line", "lines"],
  content: ["Content", "blocks of content"],
  area: ["Something", "things"],
  page: ["The image", "images"],
};

/** As in "3 px down and 4 px right". */
export function describeShift({ x, y }: Point): string {
  const vertical = y === 0 ? [] : [`${Math.abs(y)} px ${y > 0 ? "down" : "up"}`];
  return [...vertical, ...x === 0 ? [] : [`${Math.abs(x)} px ${x > 0 ? "right" : "left"}`]].join(" and ");
}

function rounded(value: number, decimals: number): number {
  return Number(value.toFixed(decimals)) + 0;
}

export function scaled({ x, y }: Point, step: number): Point {
  return { x: rounded(x * step, 0), y: rounded(y * step, 0) };
}

/** An edit's values as users get them. */
export function valuesOf({ what, from, to }: Edit, step: number): Pick<Cause, "from" | "to"> {
  if (from === undefined || to === undefined) return {};
  if (what === "color") return { from: ownHex(from), to: ownHex(to) };
  if (what === "alignment") return { from: ALIGNMENTS[2 * from], to: ALIGNMENTS[2 * to] };
  if (what === "opacity") return { from: rounded(from, 2), to: rounded(to, 2) };
  const decimals = what === "text-weight" || what === "letter-spacing"
    ? 2
    : what === "text-size" || what === "line-height"
    ? 1
    : 0;
  return { from: rounded(from * step, decimals), to: rounded(to * step, decimals) };
}

function nameBound(bound: Bound, edge: string): string {
  return bound === "page"
    ? `the image's ${edge}`
    : bound === "edge"
    ? `its box's ${edge}`
    : THINGS[bound][0].toLowerCase();
}

function tellGap(
  { between: [before, after] = ["page", "page"], axis }: Edit,
  from: number,
  to: number,
  where: string,
  count: number,
): string {
  const [start, end] = axis === 0 ? ["left side", "right side"] : ["top", "bottom"],
    isInside = (bound: Bound): boolean => bound === "edge" || bound === "page";
  const change = `${Math.abs(to - from)} px ${to > from ? "wider" : "narrower"}`;
  if (axis === undefined) {
    return `${count} gaps around content are ${change}, as with another padding; one, ${where}, is ${to} px, not ${from}`;
  }
  const ends = isInside(before) && !isInside(after)
    ? `${axis === 0 ? "left of" : "above"} ${nameBound(after, end)}, to ${nameBound(before, start)},`
    : isInside(after) && !isInside(before)
    ? `${axis === 0 ? "right of" : "below"} ${nameBound(before, start)}, to ${nameBound(after, end)},`
    : before === "text" && after === "text"
    ? axis === 0 ? "between two pieces of text or icons in a row" : "between two lines of text"
    : `between ${nameBound(before, start)} and ${nameBound(after, end)} ${axis === 0 ? "right of" : "below"} it`;
  const one = `gap ${ends} is ${to} px, not ${from}, ${where}`;
  return count > 1 ? `${count} gaps are ${change}: the ${one}` : `The ${one}`;
}

/** An edit in one sentence, with no full stop. The boxes are some of its `count` places. */
export function describeEdit(edit: Edit, [box, ...others]: Box[], count: number, step: number): string {
  const { what, of, subject, axis, color } = edit,
    values = valuesOf(edit, step),
    [from, to] = [Number(values.from), Number(values.to)];
  const corners = [box, ...others].slice(0, NAMED_PLACES).map(({ x, y }) => `(${x}, ${y})`).join(", ");
  const at = `at (${box.x}, ${box.y})`,
    where = count > 1
      ? `in ${count} places, at ${corners}${count > NAMED_PLACES ? " and others" : ""}`
      : `in ${formatBox(box)}`;
  const [one, many] = THINGS[subject], shift = edit.shift && describeShift(scaled(edit.shift, step));
  switch (what) {
    case "color":
      return `${
        of === "text" ? "Text" : of === "fill" ? "A fill" : subject === "rule" ? "A line" : "A border"
      } went from ${colorName(edit.from!)} to ${colorName(edit.to!)}, ${where}`;
    case "text-size":
      return `Text is ${(edit.to! / edit.from!).toFixed(2)} times as large, ${where}`;
    case "text-weight":
      return `Text is ${edit.to! > edit.from! ? "heavier" : "lighter"}, ${where}`;
    case "letter-spacing":
      return `Letters are about ${Math.max(0.1, rounded(Math.abs(to - from), 1))} px ${
        edit.to! > edit.from! ? "further apart" : "closer together"
      }, ${where}`;
    case "line-height":
      return `Lines are ${Math.round(to)} px apart, not ${Math.round(from)}, ${where}`;
    case "font":
      return `Text is set in another font, ${where}`;
    case "text":
      return `Words differ, ${where}`;
    case "space":
      return tellGap(edit, from, to, at, count);
    case "size": {
      if (of === "border") {
        return `${subject === "rule" ? "A line" : "A border"} is ${to} px thick, not ${from}, ${where}`;
      }
      const size = `${to} px ${axis === 0 ? "wide" : "tall"}, not ${from}`;
      if (subject === "page") return `The target is ${size}`;
      return count > 1
        ? `${count} ${many} are ${Math.abs(to - from)} px ${
          axis === 0 ? to > from ? "wider" : "narrower" : to > from ? "taller" : "shorter"
        }: the one ${at} is ${size}`
        : `${one} ${at} is ${size}`;
    }
    case "radius":
      return Number.isNaN(from)
        ? `The corners of a picture differ, ${where}`
        : `The corners of a box are about ${to} px round, not ${from}, ${where}`;
    case "shadow":
      return `A shadow or glow differs, ${where}`;
    case "alignment":
      return `Content is aligned ${values.to}, not ${values.from}, ${where}`;
    case "opacity":
      return `The opacity is ${to}, not ${from}, ${where}`;
    case "gradient":
      return `A gradient differs, ${where}`;
    case "picture":
      return `An icon or a picture differs, ${where}`;
    case "added":
    case "removed": {
      if (edit.isUnderline) return `A line under or through text was ${what}, ${where}`;
      const thing = color === undefined ? one : `A ${colorName(color)} box`, size = `${box.width}×${box.height}`;
      return `${count > 1 ? `${count} ${many}, ${size} each, were` : `${thing}, ${size}, was`} ${what} ${
        count > 1 ? "as " : ""
      }${at}${shift ? `, and what follows moved ${shift}` : ""}`;
    }
    case "moved":
      return count === 2
        ? `Two things changed places, one to (${box.x}, ${box.y})`
        : `Content moved ${shift}, ${where}`;
    case "other":
      return `Something differs that has no better name, ${where}`;
  }
}

/** The first causes in their own words, and a count of the rest. */
export function summarizeCauses(listed: Cause[], total: number): string {
  const rest = total - Math.min(MAX_SENTENCES, listed.length);
  const more = rest === 0 ? [] : [rest === 1 ? "There is 1 more cause." : `There are ${rest} more causes.`];
  return [...listed.slice(0, MAX_SENTENCES).map(({ description }) => description), ...more].join(" ");
}
