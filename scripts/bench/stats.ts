export function quantile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const place = share * (sorted.length - 1);
  const below = sorted[Math.floor(place)];
  return below + (sorted[Math.ceil(place)] - below) * (place % 1);
}

export function median(values: number[]): number {
  return quantile(values, 0.5);
}

/** Half the range of the middle half. */
export function spread(values: number[]): number {
  return (quantile(values, 0.75) - quantile(values, 0.25)) / 2;
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export async function elapsedMs(run: () => unknown): Promise<number> {
  const started = performance.now();
  await run();
  return performance.now() - started;
}

/** Prints rows as a Markdown table; the first is the heading. */
export function printTable([heading, ...rows]: string[][]): void {
  const widths = heading.map((title, i) => Math.max(3, title.length, ...rows.map((row) => row[i].length)));
  const line = (row: string[]): string => `| ${row.map((cell, i) => cell.padEnd(widths[i])).join(" | ")} |`;
  console.log([heading, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n") + "\n");
}
