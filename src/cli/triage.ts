import { readFileSync } from "node:fs";
import { fileError } from "../errors.ts";
import { describeTriage, triageText } from "../present/triage.ts";
import { triage } from "../triage/triage.ts";
import { type DiffLine, parseUnifiedDiff } from "../triage/unified_diff.ts";
import { EXIT } from "./exit_codes.ts";
import { parseFlags } from "./flags.ts";
import { failingAsJson, ROOT_FLAG } from "./project_flags.ts";

const COMMAND = {
  usage: "triage [options]",
  about: "Sorts each changed snapshot and missing baseline into glitch, intended, bug or possible-bug.",
  flags: {
    diff: { type: "string", value: "FILE", help: "The change's unified diff, to link causes to; - for standard input" },
    json: { type: "boolean", help: "Print the verdicts as JSON" },
    ...ROOT_FLAG,
  },
} as const;

function readDiff(path: string): DiffLine[] {
  const name = path === "-" ? "standard input" : path;
  try {
    const bytes = readFileSync(path === "-" ? 0 : path);
    // Windows PowerShell saves a command's output as UTF-16.
    return parseUnifiedDiff(new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes), name);
  } catch (error) {
    throw fileError("read", name, error);
  }
}

export async function run(args: string[]): Promise<number> {
  const values = parseFlags(args, COMMAND)?.values;
  if (!values) return EXIT.ok;
  return await failingAsJson(values.json, () => {
    const diff = values.diff === undefined ? undefined : readDiff(values.diff);
    const verdicts = describeTriage(triage({ root: values.root, diff }));
    console.log(values.json ? JSON.stringify(verdicts, null, 2) : triageText(verdicts));
    return Promise.resolve(EXIT.ok);
  });
}
