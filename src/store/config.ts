/** `config.json`. */
import { realpathSync } from "node:fs";
import * as z from "zod";
import { errorCode, fileError } from "../errors.ts";
import { nearest, quote } from "../text.ts";
import { parseJson, readIfPresent, validate } from "./files.ts";
import { maskSchema } from "./mask_schema.ts";

const percentage = z.number().min(0).max(100);

export const ignoredSchema = z.union([
  z.string().min(1),
  z.object({ selector: z.string().min(1), mode: z.enum(["mask", "collapse"]).optional() }),
], 'expected a CSS selector, or {"selector": …, "mode": "collapse"}');

const regionsSchema = z.object({
  minSize: z.int().nonnegative().default(10),
  mergeDistance: z.int().nonnegative().default(12),
});

const configSchema = z.object({
  formatVersion: z.int().positive().optional(),
  threshold: z.number().min(0).max(1).default(0.1),
  reportDir: z.string().min(1).default("visual-report"),
  baselinesDir: z.string().min(1).optional(),
  // Unset, a change fails and a new snapshot does not.
  failOnDiff: z.boolean().optional(),
  failOnMissing: z.boolean().default(true),
  maxDiffPercent: percentage.default(0),
  maxDiffPixels: z.number().nonnegative().default(0),
  noiseAutoPass: z.boolean().default(false),
  noiseMaxDiffPercent: percentage.default(1),
  shiftTolerance: z.number().nonnegative().default(0),
  mask: z.array(maskSchema).default([]),
  ignoreSelectors: z.array(ignoredSchema).default([]),
  expand: z.array(z.string().min(1)).default([]),
  volatileAttributes: z.array(z.string()).default([]),
  diffRegions: regionsSchema.prefault({}),
  stabilize: z.boolean().default(true),
  // Checked by `capture` alone. TestivAI has a key of this name too, which must not stop a report.
  pages: z.unknown().optional(),
  autoOpen: z.boolean().default(false),
  mcpApprovalPrompt: z.boolean().default(true),
});

export type Config = z.infer<typeof configSchema>;

export function defaultConfig(): Config {
  return configSchema.parse({});
}

function unknownKeys(json: unknown, schema: z.ZodObject, path: string, prefix: string = ""): string[] {
  const known = Object.keys(schema.shape);
  return Object.keys(json ?? {}).filter((key) => !known.includes(key) && key !== "$schema").map((key) =>
    `${path}: the unknown key ${quote(prefix + key)} is ignored. The nearest is "${prefix}${nearest(key, known)}".`
  );
}

/** The config at a path; with no file there, the defaults. */
export function readConfig(path: string): { config: Config; warnings: string[] } {
  let bytes: Uint8Array | undefined;
  try {
    // Unlike a snapshot's files, a config may be a link: packages of one repository often share one.
    bytes = readIfPresent(realpathSync(path));
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw fileError("read", path, error);
  }
  const json = bytes ? parseJson(bytes, path) : {};
  const config = validate(configSchema, json, path, { once: true });
  const { diffRegions } = json as { diffRegions?: unknown };
  return {
    config,
    warnings: [
      ...unknownKeys(json, configSchema, path),
      ...unknownKeys(diffRegions, regionsSchema, path, "diffRegions."),
    ],
  };
}
