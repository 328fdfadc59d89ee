/** Whether a report's changes hold a run back. */
import type { Results } from "../results/review.ts";
import type { Config } from "../store/config.ts";

export function failsOnChange({ summary }: Results, { failOnDiff = true }: Pick<Config, "failOnDiff">): boolean {
  return failOnDiff && summary.changed > 0;
}

/** No setting passes a snapshot that could not be read, or a baseline whose page could not be captured. */
export function hasUncompared({ snapshots, notCaptured = [] }: Results): boolean {
  return notCaptured.length > 0 || snapshots.some(({ verdict }) => verdict === "unreadable");
}
