/**
 * Which of `capture`'s targets have run, in a file beside the captures. Each baseline names its own sources, so one that
 * has no capture is missing only if they ran in full.
 */
import { join } from "node:path";
import * as z from "zod";
import { FORMAT_VERSION, jsonText, makeUntrackedFolder, readJson, writeWhole } from "./files.ts";
import type { Metadata } from "./metadata.ts";

/** No snapshot can have this name, since none may start with a dot. */
export const SOURCES_FILE = ".sources.json";

/** Stands for all of the config's `pages`, and so for a target that has been taken out of them. */
export const CONFIG_SOURCE = "config";

const sourceRunSchema = z.object({
  /** Whether every page had its turn. */
  full: z.boolean(),
  /** What could not be captured, and so may have hidden the links to other pages. */
  failed: z.array(z.string()),
});

export type SourceRun = z.infer<typeof sourceRunSchema>;

export type SourceRuns = Map<string, SourceRun>;

const fileSchema = z.object({ sources: z.record(z.string(), sourceRunSchema) });

export function readSources(capturesDir: string): SourceRuns {
  return new Map(Object.entries(readJson(fileSchema, join(capturesDir, SOURCES_FILE))?.sources ?? {}));
}

export function writeSources(capturesDir: string, runs: SourceRuns): void {
  makeUntrackedFolder(capturesDir);
  const sources = Object.fromEntries(runs);
  writeWhole(join(capturesDir, SOURCES_FILE), jsonText({ formatVersion: FORMAT_VERSION, sources }));
}

/** The narrowest first, and none for a test's snapshot. With none on record, this browser flag shows that `capture` took it. */
export function sourcesOf({ sources, environment }: Metadata): string[] {
  return sources ?? (environment?.flags?.includes("--disable-partial-raster") ? [CONFIG_SOURCE] : []);
}
