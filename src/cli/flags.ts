import { parseArgs } from "node:util";
import { errorMessage, OnionskinError } from "../errors.ts";

export interface Flag {
  type: "boolean" | "string";
  multiple?: boolean;
  /** What the value stands for in the help, such as `DIR`. */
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

/** Reads a command's arguments. For `--help` it prints the help and returns nothing. */
export function parseFlags<const Flags extends Record<string, Flag>>(
  args: string[],
  command: Command<Flags>,
): Parsed<Flags> | undefined {
  try {
    const options = { ...command.flags, help: { type: "boolean", short: "h" } } as const;
    const parsed = parseArgs({ args, options, allowPositionals: command.positionals ?? false });
    if (!("help" in parsed.values)) return parsed as Parsed<Flags>;
  } catch (error) {
    const name = command.usage.split(" ")[0];
    throw new OnionskinError(`${errorMessage(error).split(/\.\s/)[0]}. See \`onionskin ${name} --help\`.`);
  }
  console.log(formatHelp(command));
  return undefined;
}
