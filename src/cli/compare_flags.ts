// The options of a comparison as flags.
import { type CompareOptions, DEFAULTS, OPTION_HELP, type Settings, spell } from "../compare/settings.ts";
import { OnionskinError } from "../errors.ts";
import { quote } from "../text.ts";
import type { Flag } from "./flags.ts";

type Name = keyof CompareOptions;

/** What each option that is not a switch takes. */
const VALUES: Partial<Record<Name, string>> = {
  threshold: "N",
  minClusterSize: "N",
  clusterGap: "N",
  ignore: "X,Y,WIDTH,HEIGHT",
  mode: "auto|locate|page",
  scale: "N",
  near: "X,Y",
  maxClusters: "N",
  zoom: "X,Y,WIDTH,HEIGHT",
  outDir: "DIR",
};

const NAMES = Object.keys(OPTION_HELP) as Name[];

function flagsFor(name: Name): [string, Flag][] {
  const flag = spell(name, "-"), value = VALUES[name];
  const usual = (DEFAULTS as CompareOptions)[name], multiple = Array.isArray(usual);
  const remark = multiple ? " (repeatable)" : usual ? ` (default: ${usual})` : "";
  const own: Flag = { type: value ? "string" : "boolean", multiple, value, help: OPTION_HELP[name] + remark };
  return usual === true ? [[flag, own], [`no-${flag}`, { type: "boolean", help: "Turn that off" }]] : [[flag, own]];
}

export const COMPARE_FLAGS: Record<string, Flag> = Object.fromEntries(NAMES.flatMap(flagsFor));

function read(name: Name, text: string): unknown {
  const shape = VALUES[name]!;
  if (shape !== "N" && !shape.includes(",")) return text;
  const keys = shape.toLowerCase().split(",");
  const numbers = text.split(",").map((part) => part.trim() === "" ? NaN : Number(part));
  if (numbers.length !== keys.length || numbers.some(Number.isNaN)) {
    throw new OnionskinError(
      `Bad --${spell(name, "-")}: wanted ${shape === "N" ? "a number" : shape}, not ${quote(text)}.`,
    );
  }
  return shape === "N" ? numbers[0] : Object.fromEntries(keys.map((key, i) => [key, numbers[i]]));
}

/** The settings that parsed flags stand for. */
export async function settingsFrom(values: Record<string, unknown>): Promise<Settings> {
  const options = NAMES.map((name): [Name, unknown] => {
    const flag = spell(name, "-"), given = values[`no-${flag}`] ? false : values[flag];
    if (Array.isArray(given)) return [name, given.map((text) => read(name, text))];
    return [name, typeof given === "string" ? read(name, given) : given];
  }).filter(([, given]) => given !== undefined);
  // A switch and a path have no range to check.
  const isPlain = options.every(([name, given]) => !VALUES[name] || (VALUES[name] === "DIR" && given !== ""));
  if (isPlain) return { ...DEFAULTS, ...Object.fromEntries(options) };
  const { parseOptions } = await import("../compare/options.ts");
  return parseOptions(Object.fromEntries(options), (name) => `--${spell(name, "-")}`);
}
