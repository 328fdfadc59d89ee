/** Suites that run on several machines. A shard only captures, and one report merges what they all took. */
import { join } from "node:path";
import * as z from "zod";
import { FORMAT_VERSION, jsonText, makeUntrackedFolder, readJson, remove, writeWhole } from "./files.ts";
import type { Project } from "./project.ts";

/** Ours, and TestivAI's. No snapshot can have the first name, since none may start with a dot. */
export const SHARD_FILES = [".shard.json", "testivai-shard.json"] as const;

const placeSchema = z.object({ current: z.int().min(1), total: z.int().min(1).max(10_000) })
  .refine(({ current, total }) => current <= total, "current is greater than total");

export interface Shard extends z.infer<typeof placeSchema> {
  finished: boolean;
  /** Some of TestivAI's adapters never learn that a run has ended, so theirs may be finished and not say so. */
  isUnsure?: boolean;
}

const ourSchema = placeSchema.and(z.object({ finished: z.boolean() }));

const theirSchema = z.object({
  shard: placeSchema.nullish(),
  complete: z.boolean().optional(),
  status: z.string().optional(),
}).transform(({ shard, complete = false, status }): Shard | undefined => {
  const isStopped = status === "interrupted" || status === "timedout";
  return shard ? { ...shard, finished: complete && !isStopped, isUnsure: !complete && !isStopped } : undefined;
});

export function shardIn(folder: string): Shard | undefined {
  const [ours, theirs] = SHARD_FILES.map((file) => join(folder, file));
  return readJson(ourSchema, ours) ?? readJson(theirSchema, theirs);
}

/** Says which shard the captures are, or that they are not one. */
export function markShard({ capturesDir }: Project, shard: Shard | undefined): void {
  makeUntrackedFolder(capturesDir);
  const [ours, theirs] = SHARD_FILES.map((file) => join(capturesDir, file));
  remove(theirs);
  if (shard) writeWhole(ours, jsonText({ formatVersion: FORMAT_VERSION, ...shard }));
  else remove(ours);
}

/** Why these captures get no report of their own, if they are one shard's. */
export function shardNotice({ capturesDir }: Project): string | undefined {
  const shard = shardIn(capturesDir);
  if (!shard || shard.total === 1) return undefined;
  return `${capturesDir} holds only shard ${shard.current} of ${shard.total}. A shard makes no report, since the ` +
    "others' baselines would all look missing. Collect that folder from every shard and run " +
    "`onionskin report --captures DIR…`, or run the tests without --shard.";
}
