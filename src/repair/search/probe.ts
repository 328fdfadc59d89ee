/** Nudges each parameter, to learn how it moves the constraints. One that loses the cascade moves none. */
import type { LivePage } from "../page/live_page.ts";
import type { Dial } from "./dial.ts";
import type { Parameter } from "./parameters.ts";
import type { Line, Readings } from "./readings.ts";

/** A nudge of a pixel that moves something further than this may have made a line wrap. */
const STEEP = 4;

export async function probe(live: LivePage, now: Readings, dials: Dial[]): Promise<Map<Parameter, Line>> {
  const plans = dials.map((dial) => {
    const { from, by } = dial.nudge(), { declaration } = dial.parameter;
    // A new declaration changes the page by being there.
    const isAsNow = from === dial.value && (!declaration.rule.added || live.draft.slotsOf(declaration).length > 0);
    return { dial, at: from, by, drafts: (isAsNow ? [from + by] : [from + by, from]).map((value) => dial.set(value)) };
  });
  const results = await live.try(plans.flatMap(({ drafts }) => drafts));
  const lines = plans.map(({ dial, at, by, drafts }) => {
    const [nudged, readings = new Map()] = results.splice(0, drafts.length);
    return { dial, by, at, readings, slopes: now.slopes(readings, nudged, by) };
  }).filter(({ slopes }) => slopes.size > 0);

  // A line that wraps makes a jump, which passes for a steep slope. A true slope is the same on the other side.
  const steep = lines.filter(({ dial, slopes, by }) =>
    dial.parameter.role !== "font-weight" &&
    [...slopes].some(([i, slope]) => now.constraints[i].side % 2 === 1 && Math.abs(slope * by) > STEEP)
  );
  const opposites = await live.try(steep.map(({ dial, at, by }) => dial.set(at - by)));
  steep.forEach(({ readings, slopes, by }, k) => {
    const others = now.slopes(readings, opposites[k], -by);
    for (const [i, slope] of slopes) {
      const other = others.get(i) ?? 0;
      if (Math.abs(slope * by) > STEEP && Math.abs(other) < Math.abs(slope)) slopes.set(i, other);
    }
  });
  return new Map(lines.map(({ dial, at, readings, slopes }) => [dial.parameter, { at, readings, slopes }]));
}
