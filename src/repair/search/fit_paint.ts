/** Colours and corners. Computed styles say which declaration reaches the right elements, and a screenshot judges it. */
import { minBy } from "../../collections.ts";
import { toVector } from "../../changes/measure/strokes.ts";
import { componentsOf, type Draft, type Slot } from "../css/draft.ts";
import type { Declaration } from "../css/rules.ts";
import { colorGap, composite, quantitiesIn, writeColor } from "../css/values.ts";
import type { Look, PlacedEdit } from "../look.ts";
import { type Edges, onBench, type Rgba } from "../page/bench.ts";
import { type Layout, type Paint, watchPaint } from "../page/in_page_layout.ts";
import { areaOf, drawerOf, extent, holds, likeness, lineage, sharedArea, wordsIn } from "../page/tree.ts";
import { distance, prominence } from "./distance.ts";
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
/** A colour that the page uses is taken if it is this near. Thin strokes hide their true colour. */
const SNAP = { fill: 3, text: 16, border: 16 };
/** The causes and the pixels must both say that an edit helped. */
const LEAST_PIXEL_GAIN = 0.02;
const WHITE: Rgba = [255, 255, 255, 1];

function kindOf({ what, of, from }: PlacedEdit): Paint["of"] | undefined {
  return from === undefined ? undefined : what === "radius" ? what : what === "color" ? of : undefined;
}

function opaque(word: number): Rgba {
  return [...toVector(word), 1];
}

class PaintedPage {
  constructor(readonly layout: Layout, readonly paints: Paint[]) {}

  /** The colour that a paint lies on. */
  backdrop({ element, of, pseudo }: Paint): Rgba {
    const below = lineage(this.layout, element).slice(of === "fill" && !pseudo ? 1 : 0);
    const fills = this.paints.filter((paint) =>
      paint.of === "fill" && !paint.pseudo && paint.color && below.includes(paint.element)
    );
    return fills.reduce((under, { color }) => composite(color!, under), WHITE);
  }

  shown(paint: Paint): Rgba {
    return composite(paint.color ?? WHITE, this.backdrop(paint));
  }

  #edgesOf({ element, property, of }: Paint): Edges {
    const { edges, border } = this.layout.elements[element],
      side = ["left", "top", "right", "bottom"].findIndex((name) => property.includes(name));
    return of === "border"
      ? edges.with((side + 2) % 4, edges[side] + (side < 2 ? border[side] : -border[side])) as Edges
      : edges;
  }

  /** The paints that a place of an edit shows. */
  at(edit: PlacedEdit, place: Edges): Paint[] {
    const kind = kindOf(edit)!,
      { layout } = this,
      misfit = (paint: Paint): number => colorGap(this.shown(paint), opaque(edit.to!));
    const nearest = (paints: Paint[]): Paint[] => {
      const least = Math.min(...paints.map(misfit));
      return paints.filter((paint) => misfit(paint) <= least + 24);
    };
    if (kind === "radius") {
      const fits = this.paints.filter((paint) =>
        paint.of === kind && !paint.pseudo && likeness(this.#edgesOf(paint), place) > 0.75
      );
      const best = minBy(
        fits,
        (paint) => Math.abs(paint.radius! - edit.to!) + (layout.elements[paint.element].draws ? 0 : 3),
      );
      return best ? [best] : [];
    }
    if (kind === "text") {
      const drawer = drawerOf(layout, place), words = wordsIn(layout, place).map(({ element }) => element);
      const isThere = ({ element, pseudo }: Paint): boolean =>
        words.includes(element) ||
        (words.length === 0 && drawer !== undefined && lineage(layout, element).includes(drawer)) ||
        (Boolean(pseudo) &&
          3 * sharedArea(layout.elements[element].edges, place) >=
            Math.min(areaOf(place), areaOf(layout.elements[element].edges)));
      const inks = this.paints.filter((paint) => paint.of === "text" && isThere(paint));
      if (inks.length > 0) return nearest(inks);
    }
    const borders = this.paints.filter((paint) => paint.of === "border" && holds(place, this.#edgesOf(paint), 3));
    if (borders.length > 0 && (kind === "border" || Math.min(extent(place, 0), extent(place, 1)) <= 8)) {
      return nearest(borders);
    }
    const fills = this.paints.filter((paint) =>
      paint.of === "fill" &&
      (sharedArea(this.#edgesOf(paint), place) >= 0.7 * areaOf(place) || layout.elements[paint.element].parent <= 0)
    );
    const best = minBy(
      fills,
      (paint) => misfit(paint) / 8 - likeness(this.#edgesOf(paint), place) + (paint.color?.[3] ? 0 : 1.2),
    );
    return best && misfit(best) < 40 ? [best] : [];
  }
}

/** The colours that a paint may want. What the measurement of the page gets wrong, it gets wrong in the design too. */
function wantedColors(edit: PlacedEdit, paint: Paint, painted: PaintedPage, palette: Rgba[]): Rgba[] {
  const [from, to] = [opaque(edit.from!), opaque(edit.to!)],
    backdrop = painted.backdrop(paint),
    shown = painted.shown(paint);
  const away = (color: Rgba): number[] => [0, 1, 2].map((channel) => color[channel] - backdrop[channel]);
  const shortfall = paint.of === "fill"
    ? 1
    : Math.max(0.8, Math.min(1.5, Math.hypot(...away(shown)) / (Math.hypot(...away(to)) || 1)));
  const wanted = [
    ...away(from).map((value, channel) => Math.max(0, Math.min(255, backdrop[channel] + shortfall * value))),
    1,
  ] as Rgba;
  const reach = SNAP[paint.of as keyof typeof SNAP], outside = painted.backdrop({ ...paint, of: "fill" });
  // An edge that is drawn a part of a pixel further in or out mixes that much fill or surroundings into a border.
  const slides = paint.of === "border" ? [-0.5, -0.4, -0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3, 0.4, 0.5] : [0];
  const gap = (color: Rgba): number =>
    Math.min(
      ...slides.map((slide) =>
        colorGap(
          composite(color, backdrop).map((value, channel) => value + slide * (outside[channel] - backdrop[channel])),
          wanted,
        ) + 12 * Math.abs(slide)
      ),
    );
  const own = paint.color ?? WHITE,
    fainter = own[3] < 1 && own[3] > 0 ? Array.from({ length: 20 }, (_, i) => own.with(3, (i + 1) / 20) as Rgba) : [];
  const known = [...palette.filter((color) => color[3] === 1 || color[3] === own[3]), ...fainter].filter((color) =>
    gap(color) <= reach && colorGap(composite(color, backdrop), shown) > 1
  );
  const uses = (color: Rgba): number => known.filter((other) => String(other) === String(color)).length;
  const best = minBy(known, (color) => gap(color) / reach - 0.15 * Math.log(uses(color))) ?? wanted;
  // Beside a strong fill, the blurred edge of a box that has no border reads as one.
  const mayLackBorder = paint.of === "border" && colorGap(backdrop, outside) > 4 * reach &&
    colorGap(backdrop, best) > 1;
  return mayLackBorder ? [backdrop, best] : [best];
}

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
  const written = rules.flatMap(({ elements, declarations }) => {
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
  return variable ? `var(${variable.property})` : writeColor(color, componentsOf(declaration)[places[0]].resolved);
}

/** The edits that could answer a cause, the likeliest first: those that reach most of its places and least else. */
async function proposeDrafts(workshop: Workshop, { layout }: Look, edit: PlacedEdit): Promise<Draft[]> {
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
    const price = (declaration.rule.added && !declaration.overrides ? 0.6 : 0) + (isVariable ? 0.2 : 0) -
      (live.draft.slotsOf(declaration).length > 0 ? 0.3 : 0);
    return { slot, draft: write(slot, colors[0]), price };
  });
  const results = await live.try(proposals.map(({ draft }) => draft));
  const ranked = proposals.map(({ slot, price }, k) => {
    const reached = [...results[k].keys()].map((i) => painted.paints[i]),
      hits = reached.filter((paint) => wanted.includes(paint)).length;
    // The comparison may have missed a small place, so one that is not listed counts for less.
    return { slot, hits, reach: String([...results[k].keys()]), score: hits - 0.3 * (reached.length - hits) - price };
  }).filter(({ hits }) => hits > 0).sort((a, b) => b.score - a.score);
  const distinct = ranked.filter(({ reach }, k) => ranked.findIndex((other) => other.reach === reach) === k);
  return distinct.slice(0, SLOTS_TRIED).flatMap(({ slot }) => colors.map((color) => write(slot, color)));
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
    ].join();
  let look = first;
  for (;;) {
    // What lies on a fill is measured against it, so fills come first.
    const edit = minBy(
      look.edits.filter((edit) => kindOf(edit) && !tried.has(keyOf(edit))),
      ({ of }) => Number(of !== "fill"),
    );
    if (!edit || !live.hasTime()) return look;
    tried.add(keyOf(edit));
    const before = distance(look);
    let best = { draft: live.draft, look, gain: 0.15 * prominence(edit) / edit.places.length };
    for (const draft of await proposeDrafts(workshop, look, edit)) {
      await live.apply(draft);
      const next = await workshop.look(), matches = [...look.analysis.matches, ...next.analysis.matches];
      const gain = pixelGain(look.analysis, next.analysis, matches) > LEAST_PIXEL_GAIN ? before - distance(next) : 0;
      if (gain > best.gain) best = { draft, look: next, gain };
      if (gain > 0.7 * prominence(edit) || !live.hasTime()) break;
    }
    await live.apply(best.draft);
    look = best.look;
  }
}
