/** CSS colours in any notation, as sRGB. */
// @ts-types="@types/culori/fn"
import * as culori from "culori/fn";
import parseValue from "postcss-value-parser";

/** Red, green and blue up to 255, and alpha up to 1. */
export type Rgba = [number, number, number, number];

const toRgb = culori.useMode(culori.modeRgb), toHsl = culori.useMode(culori.modeHsl);
const toOklch = culori.useMode(culori.modeOklch);
for (const mode of [culori.modeHwb, culori.modeLab, culori.modeLch, culori.modeOklab, culori.modeLrgb, culori.modeP3]) {
  culori.useMode(mode);
}

function toByte(channel: number = 0): number {
  return Math.max(0, Math.min(255, Math.round(channel)));
}

/** A colour outside sRGB is clipped, as on a screenshot. */
export function parseColor(text: string): Rgba | undefined {
  const lower = text.toLowerCase();
  // culori also takes hexadecimal digits with no `#`, such as `100` or `fade`.
  if (!/^(#\w+|[a-z]+\([^()]*\)|transparent)$/.test(lower) && !Object.hasOwn(culori.colorsNamed, lower)) {
    return undefined;
  }
  try {
    const color = toRgb(lower);
    return color && [toByte(255 * color.r), toByte(255 * color.g), toByte(255 * color.b), color.alpha ?? 1];
  } catch {
    // It throws on some malformed functions, and on a colour space that was not loaded.
    return undefined;
  }
}

/** As `#rrggbb`, or `#rrggbbaa`. */
export function formatHex([red, green, blue, alpha]: Rgba): string {
  const bytes = [red, green, blue, ...toByte(255 * alpha) < 255 ? [255 * alpha] : []];
  return `#${bytes.map((byte) => toByte(byte).toString(16).padStart(2, "0")).join("")}`;
}

/** A value with each colour function in hexadecimal, as people and design tools write them. */
export function withHexColors(value: string): string {
  if (!value.includes("(")) return value;
  return parseValue.stringify(parseValue(value).nodes, (node) => {
    const color = node.type === "function" ? parseColor(parseValue.stringify(node)) : undefined;
    return color && formatHex(color).replace("#00000000", "transparent");
  });
}

/** A colour in the notation of the one that it replaces, if that is `rgb()`, `hsl()` or `oklch()`, and else in hexadecimal. */
export function writeColor(color: Rgba, like: string): string {
  const [red, green, blue] = color.map(toByte), alpha = Number(color[3].toFixed(2));
  const exact = { mode: "rgb", r: red / 255, g: green / 255, b: blue / 255 } as const;
  if (like.startsWith("oklch")) {
    const { l, c, h = 0 } = toOklch(exact);
    return `oklch(${Number(l.toFixed(4))} ${Number(c.toFixed(4))} ${Number(h.toFixed(2))}${
      alpha < 1 ? ` / ${alpha}` : ""
    })`;
  }
  if (alpha === 1 && !/^(rgb|hsl)/.test(like)) return formatHex([red, green, blue, 1]);
  const { h = 0, s, l } = toHsl(exact);
  const [name, channels] = like.startsWith("hsl")
    ? ["hsl", `${Math.round(h) % 360}, ${Math.round(100 * s)}%, ${Math.round(100 * l)}%`]
    : ["rgb", `${red}, ${green}, ${blue}`];
  return alpha === 1 ? `${name}(${channels})` : `${name}a(${channels}, ${alpha})`;
}

/** A value with another colour wherever it has one, each time with the opacity that it had. */
export function replaceColor(value: string, from: string, to: string): string {
  const [old, now] = [from, to].map((color) => parseColor(color)?.slice(0, 3).join(" "));
  return value.replace(/#\w+|rgb\((\d+ \d+ \d+)/g, (text, channels?: string) => {
    const color = channels ? undefined : parseColor(text);
    if (!now || (channels ?? color?.slice(0, 3).join(" ")) !== old) return text;
    return channels ? `rgb(${now}` : `rgb(${now} / ${color![3]})`;
  });
}

/** Whether {@linkcode replaceColor} would find a colour in a value. */
export function hasColor(value: string, color: string): boolean {
  return replaceColor(value, color, "#010203") !== value;
}
