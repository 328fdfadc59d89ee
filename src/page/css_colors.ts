/** Computed colours as people and design tools write them. */
import { linearToSrgb } from "../image/color.ts";

/** Björn Ottosson's matrices, as CSS Color 4 gives them. Channels run from 0 to 1, and past that outside sRGB. */
function oklabToSrgb(lightness: number, a: number, b: number): number[] {
  const long = (lightness + 0.3963377774 * a + 0.2158037573 * b) ** 3;
  const medium = (lightness - 0.1055613458 * a - 0.0638541728 * b) ** 3;
  const short = (lightness - 0.0894841775 * a - 1.291485548 * b) ** 3;
  return [
    4.0767416621 * long - 3.3077115913 * medium + 0.2309699292 * short,
    -1.2684380046 * long + 2.6097574011 * medium - 0.3413193965 * short,
    -0.0041960863 * long - 0.7034186147 * medium + 1.707614701 * short,
  ].map(linearToSrgb);
}

function channelsOf(space: string, [first, second, third]: number[]): number[] {
  if (space === "color(srgb ") return [first, second, third];
  if (space === "oklab(") return oklabToSrgb(first, second, third);
  const hue = third * Math.PI / 180;
  if (space === "oklch(") return oklabToSrgb(first, second * Math.cos(hue), second * Math.sin(hue));
  return [first / 255, second / 255, third / 255];
}

/** Each colour in a value as `#rrggbb` or `#rrggbbaa`. A colour outside sRGB is clipped, as on a screenshot. */
export function withHexColors(value: string): string {
  return value.replace(
    /(rgba?\(|oklab\(|oklch\(|color\(srgb )([\d.e\s,/-]+)\)/g,
    (whole, space: string, list: string) => {
      const numbers = list.trim().split(/[\s,/]+/).map(Number);
      if (numbers.length < 3 || numbers.some(Number.isNaN)) return whole;
      const hex = [...channelsOf(space, numbers), ...numbers.slice(3, 4)]
        .map((channel) => Math.round(255 * Math.min(1, Math.max(0, channel))).toString(16).padStart(2, "0")).join("");
      return hex === "00000000" ? "transparent" : `#${hex}`;
    },
  );
}
