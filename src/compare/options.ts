// Checks a comparison's options, for every face.
import * as z from "zod";
import { OnionskinError } from "../errors.ts";
import { type CompareOptions, DEFAULTS, OPTION_HELP as HELP, type Settings } from "./settings.ts";

const point = { x: z.number(), y: z.number() };

export const OPTION_SCHEMAS: { [Name in keyof Required<Settings>]: z.ZodType<Settings[Name], CompareOptions[Name]> } = {
  threshold: z.number().min(0).max(1).default(DEFAULTS.threshold).describe(HELP.threshold),
  includeAa: z.boolean().default(DEFAULTS.includeAa).describe(HELP.includeAa),
  minClusterSize: z.number().min(0).default(DEFAULTS.minClusterSize).describe(HELP.minClusterSize),
  clusterGap: z.number().min(0).optional().describe(HELP.clusterGap),
  includeFaint: z.boolean().default(DEFAULTS.includeFaint).describe(HELP.includeFaint),
  ignore: z.array(z.object({ ...point, width: z.number().min(0), height: z.number().min(0) })).max(10_000)
    .default(DEFAULTS.ignore).describe(HELP.ignore),
  mode: z.enum(["auto", "locate", "page"]).default(DEFAULTS.mode).describe(HELP.mode),
  scale: z.number().min(0.125).max(8).optional().describe(HELP.scale),
  near: z.object(point).optional().describe(HELP.near),
  maxClusters: z.int().min(0).default(DEFAULTS.maxClusters).describe(HELP.maxClusters),
  images: z.boolean().default(DEFAULTS.images).describe(HELP.images),
  brief: z.boolean().default(DEFAULTS.brief).describe(HELP.brief),
  zoom: z.object({ ...point, width: z.number().min(1), height: z.number().min(1) }).optional().describe(HELP.zoom),
  outDir: z.string().min(1).optional().describe(HELP.outDir),
};

const schema = z.strictObject(OPTION_SCHEMAS);

/** Checks options and fills in the defaults. `spellName` spells an option as the caller knows it. */
export function parseOptions(options: unknown, spellName: (name: string) => string = (name) => name): Settings {
  const { data, error } = schema.safeParse(options);
  if (data) return data;
  const [{ path: [name, ...within], message }] = error.issues;
  const subject = name === undefined ? "options" : [spellName(String(name)), ...within].join(".");
  throw new OnionskinError(`Bad ${subject}: ${message}.`);
}
