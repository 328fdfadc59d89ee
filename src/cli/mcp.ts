import { realFolder } from "../allowed_paths.ts";
import { OnionskinError } from "../errors.ts";
import { serve } from "../mcp/server.ts";
import { BROWSER_FLAG, SANDBOX_FLAG } from "./browser_flags.ts";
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
      help: "Read a client's images, pages and source only from this folder, links resolved (repeatable)",
    },
    "no-approval-prompt": { type: "boolean", help: "Do not have the client ask a person before each approval" },
    browser: { type: "boolean", help: "Offer the tools that start a browser" },
    "allow-origin": {
      type: "string",
      multiple: true,
      value: "ORIGIN",
      help: "Let that browser reach this origin, besides loopback (repeatable)",
    },
    ...BROWSER_FLAG,
    ...SANDBOX_FLAG,
  },
} as const;

export async function run(args: string[]): Promise<number> {
  const values = parseFlags(args, COMMAND)?.values;
  if (!values) return EXIT.ok;
  const { root = ".", "allow-origin": allowOrigins, "browser-path": browserPath } = values;
  const noSandbox = values["no-browser-sandbox"];
  if (!values.browser && (allowOrigins || browserPath || noSandbox)) {
    throw new OnionskinError(
      "--allow-origin, --no-browser-sandbox and --browser-path do nothing without --browser. Add it, or leave them out.",
    );
  }
  const allowDirs = values["allow-dir"]?.map(realFolder);
  serve({
    root,
    outDir: values["out-dir"],
    allowDirs,
    approvalPrompt: values["no-approval-prompt"] ? false : undefined,
    registerBrowserTools: values.browser
      ? (await import("../mcp/browser_tools.ts")).browserTools({
        root,
        browserPath,
        noSandbox,
        allowDirs,
        allowOrigins,
      })
      : undefined,
  });
  return EXIT.ok;
}
