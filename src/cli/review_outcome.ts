/** How `report` and `capture` end: with the results in the form that was asked for, and an exit code. */
import process from "node:process";
import type { Results } from "../results/review.ts";
import { failsOnChange, hasUncompared } from "../report/gate.ts";
import type { Config } from "../store/config.ts";
import type { Project } from "../store/project.ts";
import { EXIT } from "./exit_codes.ts";
import type { Parsed } from "./flags.ts";
import { REPORT_FLAGS } from "./report_flags.ts";
import { deliver } from "./report_output.ts";

export const OUTCOME_FLAGS = {
  "fail-on-diff": {
    type: "boolean",
    help: "Also exit 2 on a new snapshot, and 1 on a change whatever the config says",
  },
  "allow-new": { type: "boolean", help: "Do not fail on new snapshots" },
  "allow-missing": { type: "boolean", help: "Do not fail on missing baselines" },
  "fail-on-missing": { type: "boolean", help: "Exit 3 on any baseline with no capture, even after a partial run" },
  json: { type: "boolean", help: "Print results.json" },
  ...REPORT_FLAGS,
} as const;

type OutcomeFlags = Parsed<typeof OUTCOME_FLAGS>["values"];

function chooseExitCode(results: Results, values: OutcomeFlags, config: Config): number {
  const { summary: { total, missing, newSnapshots }, notRun, passedAssertions } = results;
  const failOnDiff = values["fail-on-diff"] || config.failOnDiff;
  const failOnMissing = values["fail-on-missing"] || config.failOnMissing && !values["allow-missing"];
  if (failsOnChange(results, { failOnDiff })) return EXIT.changed;
  if (failOnMissing && missing > 0 || values["fail-on-missing"] && notRun) return EXIT.missing;
  if (hasUncompared(results)) return EXIT.failed;
  if (failOnDiff && newSnapshots > 0 && !values["allow-new"]) return EXIT.new;
  return total > 0 || passedAssertions ? EXIT.ok : EXIT.failed;
}

export async function conclude(
  project: Project,
  results: Results,
  summary: string,
  values: OutcomeFlags,
): Promise<number> {
  // A config is shared with CI and scripts, where nobody is there to look.
  const open = values.open || project.config.autoOpen && process.stdout.isTTY;
  await deliver({ reportDir: project.reportDir, kind: "review" }, results, summary, { ...values, open });
  return chooseExitCode(results, values, project.config);
}
