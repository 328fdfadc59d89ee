/** Folders that last as long as a browser does. */
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileError } from "../errors.ts";

const PREFIX = "onionskin-browser-";
const DAY_MS = 86_400_000;

export function removeScratchFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // Another user's, or still held by the system. A later start tries again.
  }
}

/** A new folder. Those that killed processes left behind are removed. */
export function makeScratchFolder(): string {
  const temp = tmpdir();
  try {
    for (const name of readdirSync(temp).filter((name) => name.startsWith(PREFIX))) {
      const changed = statSync(join(temp, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      if (changed < Date.now() - DAY_MS) removeScratchFolder(join(temp, name));
    }
    return mkdtempSync(join(temp, PREFIX));
  } catch (error) {
    throw fileError("write", `a folder for the browser in ${temp}`, error);
  }
}
