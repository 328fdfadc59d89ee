// The options of a comparison as flags. Their ranges, defaults and help come from the schemas.
import { type CompareOptions, OPTION_SCHEMAS, parseOptions, type Settings, spell } from "../compare/options.ts";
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

const NAMES = Object.keys(OPTION_SCHEMAS) as Name[];

function flagsFor(name: Name): [string, Flag][] {
  const schema = OPTION_SCHEMAS[name], flag = spell(name, "-"), value = VALUES[name];
  const usual = schema.parse(undefined), multiple = Array.isArray(usual);
  const remark = multiple ? " (repeatable)" : usual ? ` (default: ${usual})` : "";
  const own: Flag = { type: value ? "string" : "boolean", multiple, value, help: schema.description + remark };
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
export function settingsFrom(values: Record<string, unknown>): Settings {
  const options = NAMES.map((name) => {
    const flag = spell(name, "-"), given = values[`no-${flag}`] ? false : values[flag];
    if (Array.isArray(given)) return [name, given.map((text) => read(name, text))];
    return [name, typeof given === "string" ? read(name, given) : given];
  });
  return parseOptions(Object.fromEntries(options), (name) => `--${spell(name, "-")}`);
}
