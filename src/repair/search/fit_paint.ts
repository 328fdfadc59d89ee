/** Colours and corners. Computed styles say which declaration reaches the right elements, and a screenshot judges it. */
import { minBy } from "../../collections.ts";
import { componentsOf, type Draft, type Slot } from "../css/draft.ts";
import type { Declaration } from "../css/rules.ts";
import { quantitiesIn, writeColor } from "../css/values.ts";
import type { Look, PlacedEdit } from "../look.ts";
import { type Edges, onBench, type Rgba } from "../page/bench.ts";
import { type Layout, type Paint, watchPaint } from "../page/in_page_layout.ts";
import type { LivePage } from "../page/live_page.ts";
import { extent, lineage } from "../page/tree.ts";
import { distance, prominence } from "./distance.ts";
import { kindOf, PaintedPage, wantedColors } from "./painted_page.ts";
import { isParameter } from "./parameters.ts";
import { pixelGain } from "./pixel_gain.ts";
import type { Workshop } from "./workshop.ts";

const PROPERTIES: Record<Paint["of"], RegExp> = {
  text: /^(color|fill|stroke)$/,
  fill: /^background(-color)?$/,
  border: /^(border(-(top|right|bottom|left|inline|block))?(-color)?|color)$/,
  radius: /^border(-\w+-\w+)?-radius$/,
};

/** How many of the likeliest declarations for a cause get a screenshot. */
const SLOTS_TRIED = 2;
/** The causes must say that an edit helped, and the pixels must not say the opposite, unless they alone leave no doubt. */
const LEAST_PIXEL_GAIN = -0.03, SURE_PIXEL_GAIN = 0.6;

/** The components of a declaration that hold each colour or radius. */
function slotsOf(declaration: Declaration, kind: Paint["of"]): Slot[] {
  const components = componentsOf(declaration), isWhole = /^(color|.*-color|fill|stroke)$/.test(declaration.property);
  const texts = components.filter((part) =>
    kind === "radius" ? quantitiesIn(part.resolved, "").length > 0 : part.color || isWhole
  ).map(({ text }) => text);
  return [...new Set(texts)].map((text) => ({
    declaration,
    places: components.flatMap((part, place) => part.text === text ? place : []),
  }));
}

async function findSlots({ rules, parameters, overrides }: Workshop, layout: Layout, wanted: Paint[]): Promise<Slot[]> {
  const kind = wanted[0].of, around = new Set(wanted.flatMap(({ element }) => lineage(layout, element)));
  const written = rules.toReversed().flatMap(({ elements, declarations }) => {
    const own = elements.filter((element) => around.has(element));
    return (own.length > 0 ? declarations : []).filter(({ property }) => PROPERTIES[kind].test(property))
      .flatMap((user) => [user, ...parameters.variablesOf(user)]).map((declaration) =>
        overrides.editable(declaration, layout, own)
      );
  });
  const added = wanted.filter(({ pseudo }) => !pseudo).slice(0, 12).map(
    async ({ element, property, color, radius }) => {
      const text = color ? writeColor(color, "") : `${radius}px`;
      return await overrides.missing(layout, element, kind === "border" ? "border-color" : property, {
        text,
        resolved: text,
        color,
      }) ?? [];
    },
  );
  return [...new Set((await Promise.all([...written, ...added])).flat())].flatMap((declaration) =>
    slotsOf(declaration, kind)
  );
}

function writeRadius(
  { values }: Workshop,
  layout: Layout,
  { declaration, places }: Slot,
  radius: number,
  box: Edges,
): string {
  const [quantity] = quantitiesIn(componentsOf(declaration)[places[0]].resolved, ""),
    [width, height] = [extent(box, 0), extent(box, 1)];
  const isRound = radius > 0.46 * Math.min(width, height);
  if (isRound && Math.abs(width - height) <= 1) return "50%";
  const unit = quantity?.unit === "rem" ? "rem" : "px", pixels = unit === "rem" ? layout.elements[0].fontSize : 1;
  const estimate = isRound ? Math.ceil(Math.min(width, height) / 2) : radius;
  const { value } = minBy(
    values.near(estimate / pixels, "border-radius", unit, pixels),
    ({ value, price }) => (value * pixels - estimate) ** 2 / 6 + price,
  )!;
  return value === 0 ? "0" : value + unit;
}

/** By the name of a custom property that has the colour, if there is one. */
function writePaint({ rules, live }: Workshop, { declaration, places }: Slot, color: Rgba): string {
  const isFor = (other: Declaration): boolean =>
    /^--(?!tw-)/.test(other.property) && other.rule.elements[0] <= 1 &&
    String(other.parts[0]?.color) === String(color) && live.draft.slotsOf(other).length === 0;
  const variable = declaration.property.startsWith("--")
    ? undefined
    : rules.flatMap(({ declarations }) => declarations).find(isFor);
  const like = declaration.rule.added && !declaration.overrides ? "" : componentsOf(declaration)[places[0]].resolved;
  return variable ? `var(${variable.property})` : writeColor(color, like);
}

/** The edits that could answer a cause, the likeliest first: those that reach most of its places and least else. */
async function proposeDrafts(workshop: Workshop, { layout }: Look, edit: PlacedEdit): Promise<Draft[][]> {
  const { live, palette } = workshop, painted = new PaintedPage(layout, await onBench(live.page, watchPaint));
  const found = [...new Set(edit.places.flatMap(({ target }) => painted.at(edit, target)))];
  const typical = minBy(
    found,
    (paint) => -found.filter((other) => other.of === paint.of && String(other.color) === String(paint.color)).length,
  );
  if (!typical) return [];
  const wanted = found.filter(({ of }) => of === typical.of), slots = await findSlots(workshop, layout, wanted);
  const colors = typical.color ? wantedColors(edit, typical, painted, palette) : [undefined];
  const write = (slot: Slot, color?: Rgba): Draft =>
    live.draft.with(
      slot,
      color
        ? writePaint(workshop, slot, color)
        : writeRadius(workshop, layout, slot, edit.from!, layout.elements[typical.element].edges),
    );
  const proposals = slots.map((slot) => {
    const { declaration, places } = slot, isVariable = componentsOf(declaration)[places[0]].text.startsWith("var(");
    const price = (declaration.rule.added && !declaration.overrides ? 0.8 : 0) + (isVariable ? 0.2 : 0) -
      (live.draft.slotsOf(declaration).length > 0 ? 0.3 : 0);
    return { slot, draft: write(slot, colors[0]), price };
  });
  const results = await live.try(proposals.map(({ draft }) => draft));
  const ranked = proposals.map(({ slot, price }, k) => {
    const reached = [...results[k].keys()].map((i) => painted.paints[i]);
    const count = (paints: Paint[]): number => new Set(paints.map(({ element }) => element)).size;
    const hits = count(reached.filter((paint) => wanted.includes(paint)));
    // The comparison may have missed a small place, so one that is not listed counts for less.
    return { slot, hits, reach: String([...results[k].keys()]), score: hits - 0.3 * (count(reached) - hits) - price };
  }).filter(({ hits }) => hits > 0).sort((a, b) => b.score - a.score);
  const distinct = ranked.filter(({ reach }, k) => ranked.findIndex((other) => other.reach === reach) === k);
  return distinct.slice(0, SLOTS_TRIED).map(({ slot }) => colors.map((color) => write(slot, color)));
}

/** A later edit of a shared rule can leave an earlier one with nothing to do. */
async function dropIdleEdits(live: LivePage): Promise<void> {
  await onBench(live.page, watchPaint);
  for (const slot of [...live.draft.edits.keys()].filter((slot) => !isParameter(slot))) {
    const [changes] = await live.try([live.draft.without(slot)]);
    if (changes.size === 0) await live.apply(live.draft.without(slot));
  }
}

/** Returns a look at the page with the edits that helped. `tried` holds the causes that have had their turn. */
export async function fitPaint(workshop: Workshop, first: Look, tried: Set<string>): Promise<Look> {
  const { live } = workshop;
  const keyOf = ({ what, of, from, to, places }: PlacedEdit): string =>
    [
      what,
      of,
      ...[from!, to!].map((value) => what === "radius" ? Math.round(value / 2) : value & 0xf8f8f8),
      places.length,
      places[0].source.map((edge) => Math.round(edge / 16)),
    ].join();
  let look = first;
  for (;;) {
    // What lies on a fill is measured against it, so fills come first.
    const edit = minBy(
      look.edits.filter((edit) => kindOf(edit) && !tried.has(keyOf(edit))),
      ({ of }) => Number(of !== "fill"),
    );
    if (!edit || !live.hasTime()) break;
    tried.add(keyOf(edit));
    const before = distance(look), least = 0.15 * prominence(edit) / edit.places.length;
    let best = { draft: live.draft, look, gain: 0 };
    for (const drafts of await proposeDrafts(workshop, look, edit)) {
      for (const draft of drafts) {
        await live.apply(draft);
        const next = await workshop.look(), fall = before - distance(next);
        const share = pixelGain(look.analysis, next.analysis, [...look.analysis.matches, ...next.analysis.matches]);
        // Where two values end a cause alike, the pixels choose.
        const helps = share > SURE_PIXEL_GAIN || (share > LEAST_PIXEL_GAIN && fall > least),
          gain = Math.max(0, fall) + share;
        if (helps && gain > best.gain) best = { draft, look: next, gain };
      }
      if (best.gain > 0.7 * prominence(edit) + 0.2 || !live.hasTime()) break;
    }
    await live.apply(best.draft);
    look = best.look;
  }
  if (look !== first) await dropIdleEdits(live);
  return look;
}
