/**
 * One writer at a time, across processes, with nothing but file access.
 *
 * The lock is the highest-numbered file in a folder, and is held while that file's time is fresh. Whoever finds it
 * stale creates the next number, which only one can do. Deleting a stale lock instead would let two waiters each delete
 * the other's new one.
 */
import { mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode, OnionskinError } from "../errors.ts";
import { entryAt, makeUntrackedFolder, remove, writing } from "./files.ts";
import type { Project } from "./project.ts";

/** A holder renews the lock for each snapshot, so one that is silent this long was killed. */
const STALE_MS = 5000;
const POLL_MS = 15;

function ticketsIn(folder: string): number[] {
  return readdirSync(folder).map(Number).filter(Number.isInteger).sort((a, b) => b - a);
}

function tryToTake(folder: string): number | undefined {
  const [top = 0, ...older] = ticketsIn(folder);
  const renewed = entryAt(join(folder, String(top)))?.mtimeMs ?? 0;
  if (Math.abs(Date.now() - renewed) < STALE_MS) return undefined;
  try {
    writeFileSync(join(folder, String(top + 1)), "", { flag: "wx" });
  } catch (error) {
    if (errorCode(error) === "EEXIST") return undefined;
    throw error;
  }
  // Others may have come and gone since the folder was listed.
  if (ticketsIn(folder)[0] !== top + 1) return undefined;
  for (const ticket of [top, ...older]) remove(join(folder, String(ticket)));
  return top + 1;
}

/** Runs `work` alone. It must call `renew` between steps, which throws if it was silent for too long. */
export async function withLock<T>(
  project: Pick<Project, "storeDir" | "stateDir">,
  work: (renew: () => void) => T,
): Promise<T> {
  const folder = join(project.stateDir, "lock");
  makeUntrackedFolder(project.stateDir);
  writing(folder, () => mkdirSync(folder, { recursive: true }));
  let ticket: number | undefined;
  while ((ticket = writing(folder, () => tryToTake(folder))) === undefined) await sleep(POLL_MS);

  const path = join(folder, String(ticket));
  const isHeld = (): boolean => ticketsIn(folder)[0] === ticket;
  try {
    return work(() => {
      if (!isHeld()) throw new OnionskinError(`Another process took over ${project.storeDir}. Run the command again.`);
      writing(path, () => utimesSync(path, new Date(), new Date()));
    });
  } finally {
    if (isHeld()) writing(path, () => utimesSync(path, 0, 0));
  }
}
