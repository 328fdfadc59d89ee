/** The commit status, which is what a branch rule should require. */
import { oneLine, plural } from "../../src/text.ts";
import type { GitHub } from "./github.ts";

const MAX_DESCRIPTION = 140;

export interface Status {
  state: "success" | "failure" | "error";
  description: string;
}

export function reviewStatus(waiting: number, missing: number): Status {
  const faults = [
    waiting > 0 && `${plural(waiting, "snapshot")} to review`,
    missing > 0 && `${plural(missing, "baseline")} missing`,
  ].filter(Boolean);
  return { state: faults.length > 0 ? "failure" : "success", description: faults.join(", ") || "Nothing to review" };
}

export function setStatus(
  github: GitHub,
  commit: string,
  { name, url, state, description }: Status & { name: string; url: string },
): Promise<void> {
  return github.write("POST", `/statuses/${commit}`, {
    state,
    description: oneLine(description, MAX_DESCRIPTION),
    context: `onionskin/${name}`,
    target_url: url,
  });
}
