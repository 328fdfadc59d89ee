/**
 * The `onionskin` command. Importing this module runs it.
 *
 * @module
 */
import process from "node:process";
import { errorCode, explained, OnionskinError } from "../errors.ts";
import { quote } from "../text.ts";
import { VERSION } from "../version.ts";
import { EXIT } from "./exit_codes.ts";

interface Entry {
  about: string;
  /** Each command is loaded only when it runs, so that `diff` never pays for the MCP SDK. */
  load: () => Promise<{ run: (args: string[]) => number | Promise<number> }>;
}

const COMMANDS: Record<string, Entry> = {
  diff: { about: "Compare two images and say what changed", load: () => import("./diff.ts") },
  inspect: { about: "Outline a design: its boxes, texts, gaps and colours", load: () => import("./inspect.ts") },
  match: { about: "Find the CSS edits that make a page match a design", load: () => import("./match.ts") },
  capture: { about: "Take screenshots of URLs, files or a Storybook, and report", load: () => import("./capture.ts") },
  report: { about: "Compare a test run's captures with the baselines", load: () => import("./report.ts") },
  approve: { about: "Make reviewed captures the baselines", load: () => import("./approve.ts") },
  triage: { about: "Sort a report's changes into glitches, intended ones and bugs", load: () => import("./triage.ts") },
  prune: { about: "Remove the baselines that no test captures any more", load: () => import("./prune.ts") },
  init: { about: "Set a project up for visual review", load: () => import("./init.ts") },
  mcp: { about: "Serve the Model Context Protocol over stdio", load: () => import("./mcp.ts") },
};

const HELP = [
  "Usage: onionskin COMMAND [options]",
  "",
  ...Object.entries(COMMANDS).map(([name, { about }]) => `  ${name.padEnd(9)}${about}`),
  "",
  "Each command has its own --help. --version prints the version.",
].join("\n");

async function main(args: string[]): Promise<number> {
  const [first = ""] = args;
  if (Object.hasOwn(COMMANDS, first)) return await (await COMMANDS[first].load()).run(args.slice(1));
  const asked = ["--version", "-v"].includes(first) ? VERSION : ["--help", "-h", "help"].includes(first) && HELP;
  if (asked) {
    console.log(asked);
    return EXIT.ok;
  }
  // MCP clients start a server with no command, or with its flags alone.
  if ((first === "" || first.startsWith("--")) && !process.stdin.isTTY) return await main(["mcp", ...args]);
  throw new OnionskinError(first === "" ? HELP : `There is no command ${quote(first)}.\n\n${HELP}`);
}

// A reader that stops early, as `head` does, changes neither the work nor the exit code.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: unknown) => {
    if (!["EPIPE", "ECONNRESET", "EOF"].includes(errorCode(error) ?? "")) throw error;
  });
}

main(process.argv.slice(2)).catch((thrown: unknown) => {
  const error = explained(thrown);
  console.error(error instanceof OnionskinError ? error.message : error);
  return EXIT.failed;
}).then((code) => process.exitCode = code);
