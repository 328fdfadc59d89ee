/** Which of the page's paints a cause shows, and which colour they should have. */
import { toVector } from "../../changes/measure/strokes.ts";
import { minBy } from "../../collections.ts";
import { colorGap, composite } from "../css/values.ts";
import type { PlacedEdit } from "../look.ts";
import type { Edges, Rgba } from "../page/bench.ts";
import type { Layout, Paint } from "../page/in_page_layout.ts";
import { areaOf, drawerOf, extent, holds, likeness, lineage, sharedArea, wordsIn } from "../page/tree.ts";

/** A colour that the page uses is taken if it is this near. Thin strokes hide their true colour. */
const SNAP = { fill: 3, text: 16, border: 16 };
const WHITE: Rgba = [255, 255, 255, 1];

export function kindOf({ what, of, from }: PlacedEdit): Paint["of"] | undefined {
  return from === undefined ? undefined : what === "radius" ? what : what === "color" ? of : undefined;
}

function opaque(word: number): Rgba {
  return [...toVector(word), 1];
}

export class PaintedPage {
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
      (sharedArea(this.#edgesOf(paint), place) >= 0.25 * areaOf(place) || layout.elements[paint.element].parent <= 0)
    );
    const best = minBy(
      fills,
      (paint) => misfit(paint) / 8 - likeness(this.#edgesOf(paint), place) + (paint.color?.[3] ? 0 : 1.2),
    );
    return best && misfit(best) < 40 ? [best] : [];
  }
}

/** The colours that a paint may want. What the measurement of the page gets wrong, it gets wrong in the design too. */
export function wantedColors(edit: PlacedEdit, paint: Paint, painted: PaintedPage, palette: Rgba[]): Rgba[] {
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
