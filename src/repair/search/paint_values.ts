/** The colours and shadows to try for a measurement, those that the page already has first. */
import { minBy, sum } from "../../collections.ts";
import { type Rgba, writeColor } from "../../css/colors.ts";
import { colorGap, type Rgb } from "../../image/canvas.ts";
import type { Part, Rule } from "../css/rules.ts";
import { darknessOf } from "../objective/gauges.ts";

export type PricedValue = [text: string, price: number];

/** For a colour that the page does not have yet, and for spelling out one that a variable holds. */
const NEW_COLOR = 0.12, SPELLED = 0.02;
const OFFSETS = [0, 1, 2, 4, 8, 10, 12, 16, 20, 24, 40], BLURS = [2, 3, 4, 6, 8, 12, 16, 20, 24, 32, 40, 48];

export class PaintValues {
  /** The opaque colours of the rules that apply, as each can be written. */
  readonly #colors = new Map<string, Rgba>([["#fff", [255, 255, 255, 1]], ["#000", [0, 0, 0, 1]]]);
  readonly #shadows = new Set<string>();

  constructor(rules: Rule[]) {
    for (const { property, value, parts, rule } of rules.flatMap(({ declarations }) => declarations)) {
      if (property === "box-shadow") this.#shadows.add(value);
      for (const { text, color } of parts) {
        const isToken = property.startsWith("--") && parts.length === 1 && rule.elements[0] <= 1;
        if (color?.[3] === 1 && !text.startsWith("var(")) this.#colors.set(isToken ? `var(${property})` : text, color);
      }
    }
  }

  /** `like` is the value that it replaces. A variable is given no other variable, which could be itself. */
  colors(wanted: Rgb, doubt: number, like: Part | undefined, isVariable: boolean, backdrop: Rgb): PricedValue[] {
    const known = [...this.#colors].filter(([text, color]) =>
      colorGap(color, wanted) <= doubt && !(isVariable && text.startsWith("var("))
    )
      .map((
        [text, color],
      ): PricedValue => [text, (text.startsWith("var(") ? 0 : SPELLED) + 0.05 * colorGap(color, wanted) / doubt]).sort((
        a,
        b,
      ) => a[1] - b[1]);
    const values: PricedValue[] = [...known.slice(0, 2), [
      writeColor([wanted[0], wanted[1], wanted[2], 1], like?.text ?? ""),
      NEW_COLOR,
    ]];
    const own = like?.color;
    if (!own || own[3] === 1 || own[3] === 0) return values;
    const channel = minBy([0, 1, 2], (c) => -Math.abs(own[c] - backdrop[c]))!,
      alpha = Math.round(20 * (wanted[channel] - backdrop[channel]) / (own[channel] - backdrop[channel])) / 20;
    return alpha > 0 && alpha < 1 ? [[writeColor([own[0], own[1], own[2], alpha], like.text), 0], ...values] : values;
  }

  /** `wanted` is how much darker the design is around a box. */
  shadows(wanted: number[]): PricedValue[] {
    const seen = [...wanted.keys()].filter((i) => !Number.isNaN(wanted[i]));
    const fits = OFFSETS.flatMap((y) =>
      BLURS.map((blur) => {
        const shape = darknessOf([[0, y, blur, 0, 0, 1]], 255);
        const alpha = Math.round(50 * sum(seen, (i) => shape[i] * wanted[i]) / sum(seen, (i) => shape[i] ** 2)) / 50;
        return { y, blur, alpha, error: sum(seen, (i) => (alpha * shape[i] - wanted[i]) ** 2) };
      })
    );
    const best = minBy(fits.filter(({ alpha }) => alpha > 0 && alpha <= 0.6), ({ error }) => error);
    return [
      ...[...this.#shadows].slice(0, 12).map((text): PricedValue => [text, 0]),
      ...best
        ? [[`0 ${best.y ? `${best.y}px` : 0} ${best.blur}px rgba(0, 0, 0, ${best.alpha})`, NEW_COLOR] as PricedValue]
        : [],
    ];
  }
}
