// What counts as a right list of causes.
import type { Box, Verdict } from "../../mod.ts";
import type { Cause } from "../../src/changes/cause.ts";
import { area, gapBetween, grow, intersect, union } from "../../src/image/box.ts";
import { colorGap } from "./cases.ts";

/** The cause that a fault calls for. `from` and `to` are CSS values, and `boxes` what the fault styles in the target. */
export type Expectation =
  & { boxes: Box[] }
  & (
    | { what: "color"; of: "text" | "fill" | "border"; from: string; to: string }
    | { what: "text-size" | "text-weight" | "letter-spacing" | "line-height" | "radius"; from: number; to: number }
    | { what: "space"; axis: "x" | "y"; from: number; to: number }
    | { what: "size"; axis: "x" | "y"; lengths: number[][] }
    | { what: "text" | "font" | "shadow" | "removed" | "opacity" | "gradient" | "alignment" | "picture" | "moved" }
  );

/** A design, a page, and the faults in the page. Paths are relative to the folder of the cases. */
export interface CauseCase {
  name: string;
  family: string;
  group: string;
  source: string;
  target: string;
  expect: (Expectation & { edit: string })[];
}

/** As much of a cause as is judged. */
export type Stated = Pick<Cause, "of" | "axis" | "from" | "to" | "places"> & { what: string };

/** As much of a comparison as is judged. */
export interface Answer {
  verdict: Verdict;
  causes?: Stated[];
  causesOmitted?: number;
}

/** How far from a styled box a place may lie: a gap is beside its box, and leading keeps it from the glyphs. */
const REACH = 20;

export function hasValues(cause: Stated, wanted: Expectation, isLossy: boolean): boolean {
  const [from, to] = [Number(cause.from), Number(cause.to)];
  const isNear = (a: number, b: number, slack: number): boolean => Math.abs(a - b) <= slack;
  switch (wanted.what) {
    case "color": {
      // A thin stroke may have no pixel of its full colour, and JPEG halves the resolution of colour.
      const [fromSlack, toSlack] = wanted.of === "fill" ? [5, 5] : [isLossy ? 40 : 24, 24];
      return cause.of === wanted.of && typeof cause.from === "string" && typeof cause.to === "string" &&
        colorGap(cause.from, wanted.from) <= fromSlack && colorGap(cause.to, wanted.to) <= toSlack;
    }
    case "text-size":
      return isNear(to / from, wanted.to / wanted.from, 0.05);
    case "text-weight":
      return Math.sign(to - from) === Math.sign(wanted.to - wanted.from);
    case "letter-spacing":
      return isNear(to - from, wanted.to - wanted.from, 0.5);
    case "line-height":
      return isNear(from, wanted.from, 1) && isNear(to, wanted.to, 1);
    case "radius":
      return isNear(from, wanted.from, 3) && isNear(to, wanted.to, 3);
    case "space":
      // A gap as seen includes leading and other margins, so only its growth is known.
      return cause.axis === wanted.axis && isNear(to - from, wanted.to - wanted.from, 1.5);
    case "size":
      return cause.axis === wanted.axis && wanted.lengths.some(([a, b]) => isNear(from, a, 2) && isNear(to, b, 2));
    default:
      return true;
  }
}

export function isPlaced(place: Box, { what, boxes }: Expectation): boolean {
  // A box round half the page points at nothing. A gap, though, may be any size.
  const isTight = what === "space" || area(place) <= 4 * area(grow(boxes.reduce(union), REACH));
  return isTight && boxes.some((box) => gapBetween(place, box) <= REACH);
}

function summarize({ what, of, axis, from, to }: Omit<Stated, "places">): string {
  return [what, of, axis, from === undefined ? "" : `${from} to ${to}`].filter(Boolean).join(" ");
}

function recount({ causes = [] }: Answer): string {
  return `said: ${causes.map(summarize).join("; ") || "no causes"}`;
}

/** How many causes the answer has, listed or not. */
export function countCauses({ causes = [], causesOmitted = 0 }: Answer): number {
  return causes.length + causesOmitted;
}

/** Why the answer is wrong, if it is: every fault must be a cause, with its values and in its place, with little else. */
export function causeFault({ source, expect }: CauseCase, answer: Answer): string | undefined {
  const { verdict, causes = [] } = answer;
  const said = recount(answer);
  if (verdict !== (expect.length > 0 ? "changed" : "noise")) return `the verdict is ${verdict} (${said})`;
  for (const wanted of expect) {
    // More padding is also a larger box.
    const named = causes.filter(({ what }) => what === wanted.what || what === "size" && wanted.what === "space");
    const valued = named.filter((cause) => hasValues(cause, wanted, source.endsWith(".jpg")));
    if (valued.some(({ places }) => places.some((place) => isPlaced(place, wanted)))) continue;
    const reason = valued.length > 0 ? "wrong place for" : named.length > 0 ? "wrong values for" : "missed";
    return `${reason} ${summarize(wanted)}, from ${wanted.edit} (${said})`;
  }
  const count = countCauses(answer);
  if (count > 2 * expect.length + 1) {
    return `${count} causes for ${expect.map(({ edit }) => edit).join(", ")} (${said})`;
  }
}

/** A reference, drawn in one of several ways, and a page on which one character may be another. */
export interface TextCase {
  name: string;
  way: string;
  source: string;
  target: string;
  /** Whether the reference's text lies lower than the page's, which the answer may then say. */
  isShifted: boolean;
  /** The edit, and the box of its words in the target. */
  edit?: { from: string; to: string; box: Box };
}

/**
 * An edit is `found` if a cause lies on it, and `named` if each cause there speaks of content, not of style. With no
 * edit, an answer is `quiet` if it has no cause but the shift.
 */
export function judgeText(
  { edit, isShifted }: TextCase,
  answer: Answer,
): { checks: Record<string, boolean>; fault?: string } {
  const causes = (answer.causes ?? []).filter(({ what }) => !isShifted || what !== "space" && what !== "moved");
  const here = causes.filter(({ places }) => edit && places.some((place) => area(intersect(place, edit.box)) > 0));
  const found = here.length > 0,
    named = found && here.every(({ what }) => ["text", "added", "removed", "other"].includes(what));
  const checks: Record<string, boolean> = edit ? { found, named } : { quiet: causes.length === 0 };
  const failed = Object.keys(checks).find((name) => !checks[name]);
  return {
    checks,
    fault: failed && `not ${failed}${edit ? `: "${edit.from}" to "${edit.to}"` : ""} (${recount(answer)})`,
  };
}
