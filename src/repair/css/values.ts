/** Numbers and colours in CSS values: reading them, and writing others in the same way. */
import { rgb, toHex } from "../../image/color.ts";
import type { Rgba } from "../../page/layout.ts";

/** A number in a component, such as the 4 of `calc(var(--spacing) * 4)`. */
export interface Quantity {
  value: number;
  unit: string;
  /** The component with another number in its place. */
  write(value: number): string;
}

const NUMBER = /(?<![\w.#-])(-?(?:\d*\.)?\d+)(%|[a-z]*)(?![\w.])/gi;
const KEYWORDS: Record<string, Record<string, string>> = {
  "font-weight": { normal: "400", bold: "700" },
  "letter-spacing": { normal: "0" },
};

export function quantitiesIn(component: string, property: string): Quantity[] {
  const text = KEYWORDS[property]?.[component] ?? component;
  if (!/^(-?[\d.]|(calc|min|max|clamp|minmax|repeat)\()/.test(text)) return [];
  return [...text.matchAll(NUMBER)].flatMap(({ 0: whole, 1: number, 2: written, index }) => {
    if (text.slice(0, index).endsWith("repeat(")) return [];
    const isZero = text === "0", unit = isZero && property !== "line-height" ? "px" : written;
    const write = (value: number): string =>
      value === 0 && text === whole
        ? "0"
        : text.slice(0, index) + Number(value.toFixed(4)) + unit + text.slice(index + whole.length);
    return [{ value: Number(number), unit, write }];
  });
}

/** From CSS Color 4, section 7.2. */
function toHsl([red, green, blue]: Rgba): string {
  const max = Math.max(red, green, blue), range = max - Math.min(red, green, blue), lightness = (max - range / 2) / 255;
  const sector = range === 0
    ? 0
    : max === red
    ? (green - blue) / range + 6
    : max === green
    ? (blue - red) / range + 2
    : (red - green) / range + 4;
  const saturation = range && range / 255 / (1 - Math.abs(2 * lightness - 1));
  return `${Math.round(60 * sector) % 360}, ${Math.round(100 * saturation)}%, ${Math.round(100 * lightness)}%`;
}

/** A colour in the notation of the one that it replaces, if that is `rgb()` or `hsl()`, and else in hexadecimal. */
export function writeColor(color: Rgba, like: string): string {
  const [red, green, blue] = color.map((channel) => Math.max(0, Math.min(255, Math.round(channel)))),
    alpha = Number(color[3].toFixed(2));
  if (alpha === 1 && !/^(rgb|hsl)/.test(like)) return toHex(rgb(red, green, blue));
  const [name, channels] = like.startsWith("hsl")
    ? ["hsl", toHsl([red, green, blue, 1])]
    : ["rgb", `${red}, ${green}, ${blue}`];
  return alpha === 1 ? `${name}(${channels})` : `${name}a(${channels}, ${alpha})`;
}
