import process from "node:process";
import { OnionskinError } from "../errors.ts";
import { showingProgress } from "../present/progress.ts";
import { summarize } from "../present/summary.ts";
import type { ResultsSummary } from "../results/review.ts";
import type { Config } from "../store/config.ts";
import { openProject } from "../store/project.ts";
import { report } from "../workers/report.ts";
import { EXIT } from "./exit_codes.ts";
import { type Parsed, parseFlags } from "./flags.ts";
import { failingAsJson, ROOT_FLAG } from "./project_flags.ts";
import { REPORT_FLAGS } from "./report_flags.ts";
import { checkOutputs, deliver } from "./report_output.ts";

const COMMAND = {
  usage: "report [options]",
  about: "Compares the captures of the last test run with the baselines, and writes the report.",
  positionals: true,
  flags: {
    ...ROOT_FLAG,
    captures: { type: "string", multiple: true, value: "DIR…", help: "Merge the capture folders of all shards first" },
    "fail-on-diff": { type: "boolean", help: "Exit 1 if a snapshot changed, or 2 if one is new" },
    "allow-new": { type: "boolean", help: "Do not fail on new snapshots" },
    "allow-missing": { type: "boolean", help: "Do not fail on baselines with no capture, as in a filtered run" },
    "fail-on-missing": { type: "boolean", help: "Exit 3 on baselines with no capture, whatever the config says" },
    json: { type: "boolean", help: "Print results.json" },
    ...REPORT_FLAGS,
  },
} as const;

type Values = Parsed<typeof COMMAND.flags>["values"];

function chooseExitCode(
  { total, changed, missing, newSnapshots }: ResultsSummary,
  values: Values,
  config: Config,
): number {
  const failOnDiff = values["fail-on-diff"] || config.failOnDiff;
  const failOnMissing = values["fail-on-missing"] || config.failOnMissing && !values["allow-missing"];
  if (failOnDiff && changed > 0) return EXIT.changed;
  if (failOnMissing && missing > 0) return EXIT.missing;
  if (failOnDiff && newSnapshots > 0 && !values["allow-new"]) return EXIT.new;
  return total > 0 ? EXIT.ok : EXIT.failed;
}

export async function run(args: string[]): Promise<number> {
  const parsed = parseFlags(args, COMMAND);
  if (!parsed) return EXIT.ok;
  const { values, positionals } = parsed;
  return await failingAsJson(values.json, async () => {
    if (positionals.length > 0 && !values.captures) {
      throw new OnionskinError(`Unexpected argument '${positionals[0]}'. See \`onionskin report --help\`.`);
    }
    checkOutputs(values);
    const project = openProject(values);
    const captures = values.captures?.concat(positionals);
    const results = await showingProgress((onProgress) => report({ root: project.root, captures, onProgress }));
    // A config is shared with CI and scripts, where nobody is there to look.
    const open = values.open || project.config.autoOpen && process.stdout.isTTY;
    const summary = summarize(results, project, { reader: "person" });
    await deliver({ reportDir: project.reportDir, kind: "review" }, results, summary, { ...values, open });
    return chooseExitCode(results.summary, values, project.config);
  });
}
