/** CSS values in one spelling, so that what a stylesheet says can be set against what the browser computed. */
import namedColors from "color-name";

/** The browser's default, which few sites change. */
const REM = 16;

const PART = /#[\da-f]{3,8}\b|(?:rgb|hsl|oklch|oklab)a?\([^()]*\)|-?(?:\d*\.)?\d+[a-z%]*|[\p{L}_-][\p{L}\d_-]*/gu;

const KEYWORDS = new Map([
  ...Object.entries<number[]>(namedColors).map(([name, channels]) => [name, hex(channels)] as const),
  ["bold", "700"],
]);

function hex(channels: number[]): string {
  return "#" + channels.map((channel) => Math.round(channel).toString(16).padStart(2, "0")).join("");
}

/** From CSS Color 4, section 7.1. */
function hslToRgb(hue: number, saturation: number, lightness: number): number[] {
  const amplitude = saturation * Math.min(lightness, 1 - lightness);
  return [0, 8, 4].map((offset) => (offset + hue / 30) % 12)
    .map((sector) => 255 * (lightness - amplitude * Math.max(-1, Math.min(sector - 3, 9 - sector, 1))));
}

function normalizeFunction(name: string, inside: string): string {
  const parts = inside.trim().split(/[\s,/]+/);
  const fraction = (part: string): number => Number((parseFloat(part) / (part.endsWith("%") ? 100 : 1)).toFixed(4));
  if (name.startsWith("ok")) return `${name}(${parts.map(fraction).join(" ")})`;
  const [first, second, third] = parts.map(parseFloat);
  const channels = name.startsWith("hsl") ? hslToRgb(first, second / 100, third / 100) : [first, second, third];
  return normalize(hex([...channels, 255 * fraction(parts[3] ?? "1")]));
}

function normalize(part: string): string {
  const call = /^(\w+)\((.*)\)$/.exec(part);
  if (call) return normalizeFunction(call[1], call[2]);
  if (part.startsWith("#")) {
    const long = part.length <= 5 ? part.replace(/\w/g, "$&$&") : part;
    return long.replace(/^(#\w{6})ff$/, "$1");
  }
  const [, number, unit] = /^(-?[\d.]+)(.*)$/.exec(part) ?? [];
  if (number === undefined) return KEYWORDS.get(part) ?? part;
  if (Number(number) === 0) return "0";
  return unit === "rem" ? `${Number((Number(number) * REM).toFixed(3))}px` : Number(number) + unit;
}

/** The colours, lengths, numbers and keywords of a value. */
export function valueParts(value: string): string[] {
  return (value.toLowerCase().match(PART) ?? []).map(normalize);
}

export function isColor(part: string): boolean {
  return /^#|^ok\w+\(/.test(part);
}

/** Whether the browser computes these parts as they are written, which it does not for `em`, `%` or a variable. */
export function isLiteral(parts: string[]): boolean {
  return parts.every((part) => isColor(part) || /^0$|px$/.test(part));
}

/** The factors by which the lengths of a value grew, each against the one in its place and unit. */
export function growthFactors(old: string[], now: string[]): number[] {
  const unit = (part: string = ""): string | undefined => /^-?[\d.]+([a-z%]+)$/.exec(part)?.[1];
  return now.flatMap((part, at) =>
    part !== old[at] && unit(part) && unit(part) === unit(old[at]) ? parseFloat(part) / parseFloat(old[at]) : []
  );
}
