import { prune } from "../approval/prune.ts";
import { EXIT } from "./exit_codes.ts";
import { parseFlags } from "./flags.ts";
import { failingAsJson, ROOT_FLAG } from "./project_flags.ts";

const COMMAND = {
  usage: "prune [NAME…] [options]",
  about:
    "Removes the baselines that the report calls missing, or those named. `onionskin approve --undo` restores them.",
  positionals: true,
  flags: {
    "dry-run": { type: "boolean", help: "Say what would happen, and change nothing" },
    json: { type: "boolean", help: "Print the outcome as JSON" },
    ...ROOT_FLAG,
  },
} as const;

export async function run(args: string[]): Promise<number> {
  const parsed = parseFlags(args, COMMAND);
  if (!parsed) return EXIT.ok;
  const { values: { json, root, "dry-run": dryRun = false }, positionals: names } = parsed;
  return await failingAsJson(json, async () => {
    const outcome = await prune(names.length > 0 ? names : "missing", { root, dryRun });
    if (json) {
      console.log(JSON.stringify(outcome, null, 2));
      return EXIT.ok;
    }
    for (const warning of outcome.warnings ?? []) console.error(warning);
    for (const name of outcome.pruned) console.log(`${dryRun ? "Would remove" : "Removed"} ${name}`);
    if (outcome.pruned.length === 0) console.log("No baseline is missing.");
    else if (!dryRun) console.log("Commit that. `onionskin approve --undo` brings them back.");
    return EXIT.ok;
  });
}
