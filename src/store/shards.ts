/** Suites that run on several machines. A shard only captures, and one report merges what they all took. */
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { fileError, OnionskinError } from "../errors.ts";
import { overlaps, protectInputs } from "../paths.ts";
import { listFirst, quote } from "../text.ts";
import { FORMAT_VERSION, jsonText, makeUntrackedFolder, readJson, remove, rename, writeWhole } from "./files.ts";
import { withLock } from "./lock.ts";
import { clashMessage, findClashes, listNames, snapshotFolder } from "./names.ts";
import type { Project } from "./project.ts";
import { readFiles, writeFiles } from "./snapshot_files.ts";

/** No snapshot can have this name, since none may start with a dot. */
const SHARD_FILE = ".shard.json";

const shardSchema = z.object({ current: z.int().min(1), total: z.int().min(1).max(10_000), finished: z.boolean() })
  .refine(({ current, total }) => current <= total, "current is greater than total");

export type Shard = z.infer<typeof shardSchema>;

function shardIn(folder: string): Shard | undefined {
  return readJson(shardSchema, join(folder, SHARD_FILE));
}

export function markShard({ capturesDir }: Project, shard: Shard): void {
  makeUntrackedFolder(capturesDir);
  writeWhole(join(capturesDir, SHARD_FILE), jsonText({ formatVersion: FORMAT_VERSION, ...shard }));
}

/** Why these captures get no report of their own, if they are one shard's. */
export function shardNotice({ capturesDir }: Project): string | undefined {
  const shard = shardIn(capturesDir);
  if (!shard || shard.total === 1) return undefined;
  return `${capturesDir} holds only shard ${shard.current} of ${shard.total}. A shard makes no report, since the ` +
    "others' baselines would all look missing. Collect that folder from every shard and run " +
    "`onionskin report --captures DIR…`, or run the tests without --shard.";
}

function checkFolder(folder: string, { capturesDir, reportDir }: Project): void {
  protectInputs([folder], [join(reportDir, "images")]);
  if (overlaps(capturesDir, folder)) {
    throw new OnionskinError(
      `Cannot merge ${folder}: it overlaps ${capturesDir}, which the merge replaces. Keep each shard's folder elsewhere.`,
    );
  }
  try {
    if (!statSync(folder).isDirectory()) throw new OnionskinError(`Cannot merge ${folder}: it is not a folder.`);
  } catch (error) {
    throw fileError("read", `the captures in ${folder}`, error);
  }
}

/** Folders with no shard file, as other adapters write them, are taken as they are, unless one is empty. */
function checkComplete(folders: string[]): void {
  const shards = folders.map(shardIn);
  const total = shards.find(Boolean)?.total;
  const seen = new Map<number, string>();
  folders.forEach((folder, at) => {
    const shard = shards[at];
    const refuse = (cause: string): OnionskinError => new OnionskinError(`Cannot merge ${folder}: ${cause}.`);
    if (!shard) {
      if (total) throw refuse(`it has no ${SHARD_FILE}, though another folder does. Copy it with its hidden files`);
      const names = listNames(folder);
      if (names.length === 0) throw refuse("it holds no capture. Check that its shard ran, and was copied whole");
      const nested = names.map((name) => join(folder, name.split("/")[0])).find(shardIn);
      if (nested) throw refuse(`it holds shards, such as ${nested}. Give each shard's own folder`);
      return;
    }
    const { current, finished } = shard;
    if (shard.total !== total) throw refuse(`it is one of ${shard.total} shards, and another is one of ${total}`);
    if (seen.has(current)) throw refuse(`it is shard ${current}, and so is ${seen.get(current)}`);
    if (!finished) throw refuse(`shard ${current} of ${total} was stopped before its tests ended. Run it again`);
    seen.set(current, folder);
  });
  const absent = Array.from({ length: total ?? 0 }, (_, at) => at + 1).filter((number) => !seen.has(number));
  if (absent.length > 0) {
    const which = `${absent.length > 1 ? "shards" : "shard"} ${listFirst(absent.map(String), 20)} of ${total}`;
    throw new OnionskinError(`Cannot merge: no folder holds ${which}. Run what is absent, and give its folder too.`);
  }
}

/** Makes the captures in these folders the project's own, so that they can be compared and then approved. */
export async function mergeCaptures(project: Project, given: string[]): Promise<void> {
  if (!Array.isArray(given) || given.length === 0) throw new OnionskinError("captures takes a list of folders.");
  const folders = [...new Set(given.map((folder) => resolve(folder)))];
  for (const folder of folders) checkFolder(folder, project);
  checkComplete(folders);
  const origins = new Map<string, string>();
  for (const folder of folders) {
    for (const name of listNames(folder)) {
      if (origins.has(name)) {
        throw new OnionskinError(
          `Each snapshot needs its own name, but both ${origins.get(name)} and ${folder} hold ${quote(name, 120)}.`,
        );
      }
      origins.set(name, folder);
    }
  }
  const [clash] = findClashes([...origins.keys()]);
  if (clash) throw new OnionskinError(clashMessage(...clash));

  await withLock(project, (renew) => {
    // Half a merge would pass for a run in which tests were removed, so the folder is filled aside.
    const merged = join(project.stateDir, "merging"), replaced = join(project.stateDir, "replaced");
    for (const leftover of [merged, replaced]) remove(leftover);
    makeUntrackedFolder(merged);
    for (const [name, folder] of origins) {
      renew();
      writeFiles(snapshotFolder(merged, name), readFiles(snapshotFolder(folder, name)));
    }
    makeUntrackedFolder(project.capturesDir);
    rename(project.capturesDir, replaced);
    rename(merged, project.capturesDir);
    remove(replaced);
  });
}
