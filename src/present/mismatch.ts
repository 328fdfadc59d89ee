/** A comparison as the message of a failed assertion. */
import type { Size } from "../image/box.ts";
import type { Findings } from "../results/comparison.ts";
import { listFirst } from "../text.ts";

const LISTED = 10;

export function describeMismatch({ causes, causesOmitted = 0 }: Findings, sizes: [Size, Size]): string {
  const [old, now] = sizes.map(({ width, height }) => `${width}×${height}`);
  const lines = causes.map(({ description }, at) => `${at + 1}. ${description}`);
  return [
    old !== now && `The size changed: ${old} → ${now}.`,
    listFirst(lines, LISTED, "\n", lines.length + causesOmitted),
  ].filter(Boolean).join("\n");
}
