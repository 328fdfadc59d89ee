// The evidence for each edit that the engine finds in some cases, and whether a fault that was made bears it out.
import { Credence } from "../../src/changes/credence/credence.ts";
import type { Edit, Side } from "../../src/changes/edit.ts";
import { valuesOf } from "../../src/present/edits.ts";
import { type CauseCase, type Expectation, hasValues, isPlaced, type Stated } from "../accuracy/judge.ts";
import { compareWith, type Sample } from "./samples.ts";

const FALSE = 0, TRUE = 1;

/** Kinds that can be as true a story of a fault as its own. */
const AKIN: Record<string, string[]> = {
  space: ["size", "moved"],
  size: ["space"],
  moved: ["space"],
  alignment: ["space", "moved"],
  "line-height": ["space"],
  shadow: ["color", "removed"],
  removed: ["color"],
};

function statedOf(edit: Edit): Stated {
  const { what, of, axis, places } = edit;
  return {
    what,
    of,
    axis: axis === undefined ? axis : (["x", "y"] as const)[axis],
    ...valuesOf(edit, 1),
    places: places.map(({ target }) => target),
  };
}

/** Whether a length changed as a fault's did, whichever side of it that is told by. */
function hasGrowth({ what, axis, from, to }: Stated, wanted: Expectation): boolean {
  const lengths = wanted.what === "space"
    ? [[wanted.from, wanted.to]]
    : wanted.what === "size" && wanted.axis === "y"
    ? wanted.lengths
    : [];
  return (what === "space" || what === "size") && "axis" in wanted && (axis ?? wanted.axis) === wanted.axis &&
    lengths.some(([a, b]) => Math.abs(Number(to) - Number(from) - b + a) <= 1.5);
}

/** Undefined if it is not known. A rule also styles things whose boxes the case does not list. */
export function labelOf(edit: Edit, expect: Expectation[], isLossy: boolean): number | undefined {
  const stated = statedOf(edit),
    isAt = (wanted: Expectation): boolean => stated.places.some((place) => isPlaced(place, wanted));
  const isRight = (wanted: Expectation): boolean =>
    hasGrowth(stated, wanted) ||
    stated.what === wanted.what && hasValues({ ...stated, ..."of" in wanted && { of: wanted.of } }, wanted, isLossy) &&
      (isAt(wanted) || "from" in wanted || wanted.what === "font");
  const isAkin = (wanted: Expectation): boolean =>
    isAt(wanted) &&
    (stated.what === wanted.what ||
      AKIN[wanted.what]?.includes(stated.what) && !(wanted.what === "size" && wanted.axis === "x"));
  return expect.some(isRight) ? TRUE : edit.what === "other" || expect.some(isAkin) ? undefined : FALSE;
}

/** What an edit would be if the images changed parts. */
export function undone(edit: Edit): Edit {
  return {
    ...edit,
    what: edit.what === "added" ? "removed" : edit.what === "removed" ? "added" : edit.what,
    from: edit.to,
    to: edit.from,
    places: edit.places.map(({ source, target }) => ({ source: target, target: source })),
  };
}

async function samplesFrom(item: CauseCase, side: Side): Promise<Sample[]> {
  const samples: Sample[] = [], { weigh } = Credence.prototype;
  Credence.prototype.weigh = (features, edit) => {
    const label = labelOf(side === "target" ? edit : undone(edit), item.expect, item.source.endsWith(".jpg"));
    if (label !== undefined) samples.push({ features, label });
    // What is likely is not checked again.
    return 1;
  };
  await compareWith(item, side).finally(() => Credence.prototype.weigh = weigh);
  return samples;
}

/** No fault adds a thing, so a case that removes one is also read backwards. */
export async function editSamplesOf(item: CauseCase): Promise<Sample[]> {
  const removes = item.expect.some(({ what }) => what === "removed");
  return [...await samplesFrom(item, "target"), ...removes ? await samplesFrom(item, "source") : []];
}
