/** CSS values in one spelling, so that what a line of a diff says can be set against what the browser computed. */
import { valueParts } from "../css/values.ts";

/** The browser's default, which few sites change. */
const REM = 16;

/** The colours, lengths, numbers and keywords of a value, which may stand in a script or in markup. */
export function computedParts(value: string): string[] {
  return valueParts(value.replace(/["'`<>[\]=!|?]/g, " ")).map((part) =>
    /^-?[\d.]+rem$/.test(part) ? `${Number((parseFloat(part) * REM).toFixed(3))}px` : part
  );
}

export function isColor(part: string): boolean {
  return part.startsWith("#");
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
