import { OnionskinError, shownPath } from "../errors.ts";
import { localPath } from "../given_path.ts";
import { showingProgress } from "../present/progress.ts";
import { summarize } from "../report/summary.ts";
import { openProject } from "../store/project.ts";
import { report } from "../workers/report.ts";
import { EXIT } from "./exit_codes.ts";
import { parseFlags } from "./flags.ts";
import { failingAsJson, ROOT_FLAG } from "./project_flags.ts";
import { checkOutputs } from "./report_output.ts";
import { conclude, OUTCOME_FLAGS } from "./review_outcome.ts";

const COMMAND = {
  usage: "report [options]",
  about: "Compares the captures of the last test run with the baselines, and writes the report.",
  positionals: true,
  flags: {
    ...ROOT_FLAG,
    captures: { type: "string", multiple: true, value: "DIR…", help: "Merge the capture folders of all shards first" },
    ...OUTCOME_FLAGS,
  },
} as const;

export async function run(args: string[]): Promise<number> {
  const parsed = parseFlags(args, COMMAND);
  if (!parsed) return EXIT.ok;
  const { values, positionals } = parsed;
  return await failingAsJson(values.json, async () => {
    if (positionals.length > 0 && !values.captures) {
      throw new OnionskinError(`Unexpected argument '${shownPath(positionals[0])}'. See \`onionskin report --help\`.`);
    }
    checkOutputs(values);
    const project = openProject(values);
    const captures = values.captures?.concat(positionals.map(localPath));
    const results = await showingProgress((onProgress) => report({ root: project.root, captures, onProgress }));
    return await conclude(project, results, summarize(results, project, { reader: "person" }), values);
  });
}
