/** Layout and paint by turns, until the page matches or nothing helps. */
import type { Draft, Slot } from "../css/draft.ts";
import type { Look } from "../look.ts";
import { onBench } from "../page/bench.ts";
import { watchLayout } from "../page/in_page_layout.ts";
import { Anchoring } from "./anchors.ts";
import { findConstraints, type Frame } from "./constraints.ts";
import { isNearer, isWorse } from "./distance.ts";
import { LayoutFit } from "./fit_layout.ts";
import { fitPaint } from "./fit_paint.ts";
import { isParameter } from "./parameters.ts";
import { Readings } from "./readings.ts";
import type { Workshop } from "./workshop.ts";

/** Each round pairs the two pictures anew, which is surer the nearer they are. */
const MOST_ROUNDS = 5;

function frameOf({ framing, edits }: Look): Frame {
  const placesOf = (kind: string, side: "source" | "target"): Frame["missing"] =>
    edits.filter(({ what, subject }) => what === kind && subject !== "page" && subject !== "area").flatMap((
      { places },
    ) => places.map((place) => place[side]));
  return {
    isPinned: framing.shows === "page",
    missing: placesOf("removed", "source"),
    extra: placesOf("added", "target"),
  };
}

function differs({ analysis }: Look): boolean {
  return analysis.findings.verdict === "changed";
}

/** Edits the page's lengths. One that already matches only has its edits made more exact. */
async function fitLayout(workshop: Workshop, look: Look): Promise<LayoutFit> {
  const { layout, matches, framing } = look, anchoring = new Anchoring(layout);
  const items = matches.flatMap((match) => anchoring.tie(match) ?? []);
  if (framing.shows === "element" && !framing.margin) items.push(...anchoring.tieWhole(look.clip, look.design));
  const page = framing.shows === "page" ? anchoring.tiePage(look.clip, look.design) : [];
  const constraints = findConstraints(layout, items, page, frameOf(look));
  const watched = { subjects: anchoring.subjects, gauges: constraints.map(({ gauge }) => gauge) };
  const now = new Readings(constraints, await onBench(workshop.live.page, watchLayout, watched));
  const wrong = constraints.filter(({ of }, i) => differs(look) && of !== "place" && now.isWrong(i));
  const fit = new LayoutFit(workshop, layout, now);
  await fit.run(await workshop.parameters.find(layout, wrong));
  return fit;
}

/**
 * Leaves out each edit in turn, and takes a screenshot. A doubtful one stays out unless that shows a loss, and another
 * if it shows a gain. Those others need no such test once the page matches.
 */
async function confirm(workshop: Workshop, first: Look, doubtful: Slot[]): Promise<Look> {
  const { live } = workshop;
  let look = first;
  const others = differs(look) ? [...live.draft.edits.keys()].filter(isParameter).reverse() : [];
  for (const slot of new Set([...doubtful, ...others])) {
    const { draft } = live;
    if (!draft.edits.has(slot) || !live.hasTime()) continue;
    await live.apply(draft.without(slot));
    const without = live.draft.edits.size === 0 ? workshop.before : await workshop.look();
    if (isNearer(look, without) || (!doubtful.includes(slot) && !isNearer(without, look))) await live.apply(draft);
    else look = without;
  }
  return look;
}

/** Where a round's edits did harm together, takes them one at a time, and keeps those that a screenshot shows to help. */
async function salvage(workshop: Workshop, first: Look, start: Draft): Promise<Look> {
  const { live } = workshop, edits = [...live.draft.edits].filter(([slot, text]) => start.edits.get(slot) !== text);
  let [draft, look] = [start, first];
  for (const [slot, text] of edits.length > 1 ? edits : []) {
    if (!live.hasTime()) break;
    await live.apply(draft.with(slot, text));
    const next = await workshop.look();
    if (isNearer(next, look) && !isNearer(look, next)) [draft, look] = [live.draft, next];
  }
  await live.apply(draft);
  return look;
}

/** Leaves the page with the best draft, and returns a look at it. */
export async function search(workshop: Workshop): Promise<Look> {
  const { live } = workshop, tried = new Set<string>();
  let look = workshop.before, doubtful: Slot[] = [];
  for (let round = 0; round < MOST_ROUNDS && live.hasTime(); round++) {
    const start = live.draft, hasChanged = (): boolean => live.draft.restyling(start).length > 0;
    const fit = await fitLayout(workshop, look), own = await fit.doubtful();
    const next = hasChanged() ? await workshop.look() : look;
    if (!isWorse(next, look)) [look, doubtful] = [next, own];
    else look = await salvage(workshop, look, start);
    const hasMoved = hasChanged();
    look = await fitPaint(workshop, look, tried);
    if (!hasChanged() || (!differs(look) && !hasMoved)) break;
  }
  return await confirm(workshop, look, doubtful);
}
