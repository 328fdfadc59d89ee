import { serve } from "../mcp/server.ts";
import { EXIT } from "./exit_codes.ts";
import { parseFlags } from "./flags.ts";

const COMMAND = {
  usage: "mcp [options]",
  about: "Serves the Model Context Protocol on standard input and output.",
  flags: {
    root: { type: "string", value: "DIR", help: "The project to review (default: the working directory)" },
    "out-dir": {
      type: "string",
      value: "DIR",
      help: "Folder for heatmaps and composites (default: in the temp folder)",
    },
    "allow-dir": {
      type: "string",
      multiple: true,
      value: "DIR",
      help: "Read a client's images only from this folder, links resolved (repeatable)",
    },
    "no-approval-prompt": { type: "boolean", help: "Do not have the client ask a person before each approval" },
  },
} as const;

export function run(args: string[]): number {
  const values = parseFlags(args, COMMAND)?.values;
  if (!values) return EXIT.ok;
  serve({
    root: values.root ?? ".",
    outDir: values["out-dir"],
    allowDirs: values["allow-dir"],
    approvalPrompt: values["no-approval-prompt"] ? false : undefined,
  });
  return EXIT.ok;
}
