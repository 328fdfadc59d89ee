/** What a reader should know of a snapshot whatever its verdict. */
import type { FailedLoad } from "../results/review.ts";
import { listFirst } from "../text.ts";
import { describeLoad } from "./wording.ts";

export function warnOfUnread(selectors: string[]): string {
  return `What is inside ${listFirst(selectors, 3)} is not in both records, so only its pixels were compared.`;
}

export function warnOfLoad(load: FailedLoad): string {
  return describeLoad(load).replace(/^the/, "The") + ".";
}
