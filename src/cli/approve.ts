import { OnionskinError } from "../errors.ts";
import { type Approval, approve } from "../approval/approve.ts";
import { oneLine } from "../text.ts";
import { undoApproval } from "../workers/report.ts";
import { EXIT } from "./exit_codes.ts";
import { parseFlags } from "./flags.ts";
import { failingAsJson, ROOT_FLAG } from "./project_flags.ts";

const COMMAND = {
  usage: "approve NAME… | --all | --undo [options]",
  about: "Makes the captures that you have reviewed the baselines.",
  positionals: true,
  flags: {
    all: { type: "boolean", help: "Approve every changed or new snapshot in the report" },
    undo: { type: "boolean", help: "Restore the baselines that the last approval replaced, or `prune` removed" },
    seen: {
      type: "string",
      value: "DIGESTS",
      help: "Refuse what is not as the report's page showed it. The page's commands have this",
    },
    "dry-run": { type: "boolean", help: "Say what would happen, and change nothing" },
    json: { type: "boolean", help: "Print the outcome as JSON" },
    ...ROOT_FLAG,
  },
} as const;

function print({ approved, failed, warnings = [] }: Approval, dryRun: boolean): void {
  for (const warning of warnings) console.error(warning);
  for (const name of approved) console.log(`${dryRun ? "Would approve" : "Approved"} ${name}`);
  for (const { name, error } of failed) console.error(`Refused ${oneLine(name, 120)}: ${error}`);
  if (approved.length + failed.length === 0) console.log("Nothing in the report is waiting for approval.");
  else if (approved.length > 0 && !dryRun) {
    console.log("Commit the baselines. `onionskin approve --undo` takes back the last change to them.");
  }
}

export async function run(args: string[]): Promise<number> {
  const parsed = parseFlags(args, COMMAND);
  if (!parsed) return EXIT.ok;
  const { values: { all, undo, json, root, seen, "dry-run": dryRun = false }, positionals: names } = parsed;
  return await failingAsJson(json, async () => {
    if ([names.length > 0, all, undo].filter(Boolean).length !== 1) {
      throw new OnionskinError("Give one of: names, --all, or --undo. See `onionskin approve --help`.");
    }
    if (seen !== undefined && (undo || !/^[\da-f]+(,[\da-f]+)*$/.test(seen))) {
      throw new OnionskinError(
        "--seen goes with names or --all, and takes the digests of a command copied from the report.",
      );
    }
    if (undo) {
      const outcome = await undoApproval({ root, dryRun });
      if (!json) outcome.warnings?.forEach((warning) => console.error(warning));
      const lines = outcome.restored.map((name) => `${dryRun ? "Would undo" : "Undid"} the change to ${name}`);
      console.log(json ? JSON.stringify(outcome, null, 2) : lines.join("\n"));
      return EXIT.ok;
    }
    const approval = await approve(all ? "all" : names, { root, dryRun, seen: seen?.split(",") });
    if (json) console.log(JSON.stringify(approval, null, 2));
    else print(approval, dryRun);
    return approval.failed.length > 0 ? EXIT.failed : EXIT.ok;
  });
}
