import { parseArgs } from "node:util";
import { errorMessage, OnionskinError } from "../errors.ts";
import { localPath } from "../given_path.ts";
import { oneLine } from "../text.ts";

export interface Flag {
  type: "boolean" | "string";
  multiple?: boolean;
  /** What the value stands for in the help, such as `N`. A `DIR`, `FILE` or `PATH` is read as a path. */
  value?: string;
  help: string;
}

export interface Command<Flags extends Record<string, Flag>> {
  /** As in `diff SOURCE TARGET [options]`. */
  usage: string;
  about: string;
  flags: Flags;
  /** Whether it takes arguments other than flags. */
  positionals?: boolean;
}

type FlagValue<Kind extends Flag> = Kind["type"] extends "boolean" ? boolean
  : Kind["multiple"] extends true ? string[]
  : string;

export interface Parsed<Flags extends Record<string, Flag>> {
  values: { [Name in keyof Flags]?: FlagValue<Flags[Name]> };
  positionals: string[];
}

function formatHelp({ usage, about, flags }: Command<Record<string, Flag>>): string {
  const rows = Object.entries(flags).map(([name, { value, help }]) => [`--${name}${value ? ` ${value}` : ""}`, help]);
  const width = Math.max(0, ...rows.map(([left]) => left.length));
  const lines = rows.map(([left, help]) => `  ${left.padEnd(width)}  ${help}`);
  return [`Usage: onionskin ${usage}`, "", about, "", ...lines].join("\n");
}

function readArguments(
  args: string[],
  { flags, usage, positionals = false }: Command<Record<string, Flag>>,
): { values: Record<string, unknown>; positionals: string[] } {
  try {
    // Left to itself, parseArgs keeps the last of a flag's values without a word.
    const lists = Object.entries(flags).map(([name, { type }]) => [name, { type, multiple: type === "string" }]);
    const options = { ...Object.fromEntries(lists), help: { type: "boolean", short: "h" } };
    const parsed = parseArgs({ args, options, allowPositionals: positionals });
    const values: Record<string, unknown> = parsed.values;
    for (const [name, given] of Object.entries(values)) {
      if (!Array.isArray(given) || flags[name].multiple) continue;
      if (new Set(given).size > 1) throw new Error(`Option '--${name}' takes one value, and was given several`);
      values[name] = given[0];
    }
    return parsed;
  } catch (error) {
    const fault = oneLine(errorMessage(error).split(/\.\s/)[0], 160);
    throw new OnionskinError(`${fault}. See \`onionskin ${usage.split(" ")[0]} --help\`.`);
  }
}

/** Reads a command's arguments. For `--help` it prints the help and returns nothing. */
export function parseFlags<const Flags extends Record<string, Flag>>(
  args: string[],
  command: Command<Flags>,
): Parsed<Flags> | undefined {
  const { values, positionals } = readArguments(args, command);
  if ("help" in values) {
    console.log(formatHelp(command));
    return undefined;
  }
  for (const [name, given] of Object.entries(values)) {
    // No shell reads the arguments in an MCP client's settings, and none expands `--root=~/app`.
    if (!/^(DIR|FILE|PATH)…?$/.test(command.flags[name].value ?? "")) continue;
    values[name] = Array.isArray(given) ? given.map(localPath) : localPath(String(given));
  }
  return { values, positionals } as Parsed<Flags>;
}
