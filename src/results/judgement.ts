/** What the review decides about a snapshot, before it is put into words. */
import type { NamedElement, ReviewVerdict } from "./review.ts";

/** The rule that let a snapshot pass. */
export type PassRule =
  | { rule: "same-bytes" | "same-pixels" | "under-threshold" | "noise" }
  | { rule: "threshold"; pixels: number }
  | { rule: "shift"; tolerance: number };

/** The verdicts of a pair that was compared and did not pass. */
export type ChangedVerdict = Exclude<ReviewVerdict, "passed" | "new" | "unreadable">;

export type Judgement = { verdict: "passed"; pass: PassRule } | { verdict: "new" | ChangedVerdict };

/** One way in which a capture's environment differs from its baseline's. */
export type EnvironmentDifference =
  | { facet: "browser" | "os" | "deviceScale" | "viewport" | "method"; from: string; to: string }
  | { facet: "addedFlags" | "removedFlags"; flags: string[] }
  | { facet: "textRendering" };

/** A picture that was replaced, or a row that is only there while it is scrolled to and has other words or another look. */
export interface ContentEdit {
  what: "picture" | "text" | "other";
  element: NamedElement;
  /** The row's words. */
  from?: string;
  to?: string;
}
