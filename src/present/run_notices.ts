/** What is said of a test run: of its parts that did not run, and of names. */
import { oneLine, plural, quote } from "../text.ts";
import { quoteNames } from "./store_notices.ts";

export const FAILED_BY_RUNNER = "its test failed on it, though no change is found and no pixel is over the threshold";

function describeAge(ms: number): string {
  const minutes = Math.floor(ms / 60_000), hours = Math.floor(minutes / 60);
  if (hours >= 48) return plural(Math.floor(hours / 24), "day");
  return hours > 0 ? plural(hours, "hour") : minutes > 0 ? plural(minutes, "minute") : "under a minute";
}

export function describeKeptCapture(ageMs: number): string {
  return `Kept from an earlier run: captured ${describeAge(ageMs)} before this report.`;
}

export function describePartialRun(kept: number, notRun: string[]): string {
  return [
    "Only part of the tests ran, so no baseline counts as missing.",
    kept > 0 && `${plural(kept, "capture is", "captures are")} kept from earlier runs.`,
    notRun.length > 0 && `Not checked: ${quoteNames(notRun)}.`,
  ].filter(Boolean).join(" ");
}

export function describeOtherSources(notRun: string[]): string {
  return `Not checked, since the tests or the target that they come from did not run in full: ${quoteNames(notRun)}.`;
}

export function describeNotCaptured(names: string[]): string {
  return `Not compared, since a page of their target could not be captured: ${quoteNames(names)}. ` +
    "Capture it again, or prune by name what is gone.";
}

export function describeFailedTests(failed: number): string {
  return `${plural(failed, "test")} failed, so a baseline may be missing only because its test stopped early.`;
}

export function describeUnportableName(portable: string): string {
  return `Windows cannot check out a folder of this name. Before approving it, rename it to ${quote(portable, 200)}.`;
}

export function describeRename(from: string, samePicture: boolean): string {
  const evidence = samePicture ? "with the same picture" : "with the same DOM but another picture: look at both";
  return `renamed from ${quote(from, 120)}, ${evidence}. Approve it, and prune the old name`;
}

/** What a report was made `against`. */
export function nameReference(against: string): string {
  return against === "last" ? "the last capture" : oneLine(against, 200);
}

export function describeLackingReference(against: string): string {
  return against === "last"
    ? "this is its first capture; capture it again after an edit"
    : `there is no capture of it from ${nameReference(against)}`;
}

export function describeUnapprovable(against: string): string {
  return `The report compares with ${nameReference(against)}, not with the baselines, so it cannot change them. ` +
    "For one that can, run `onionskin report` or call run_report.";
}
