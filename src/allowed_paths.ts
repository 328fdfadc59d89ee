/** `--allow-dir`: which files the server reads for a client. */
import { realpathSync, statSync } from "node:fs";
import { fileError, OnionskinError, shownPath } from "./errors.ts";
import { localPath } from "./given_path.ts";
import { isWithin } from "./paths.ts";

/** Takes a client's path and returns the one to read, or throws. */
export type PathGuard = (path: string) => string;

export function realFolder(folder: string): string {
  try {
    if (statSync(folder).isDirectory()) return realpathSync(folder);
    throw new OnionskinError(`Bad --allow-dir: ${folder} is not a folder.`);
  } catch (error) {
    throw fileError("read", `${folder}, given to --allow-dir`, error);
  }
}

/** Each of `allowed` is a `realFolder`. With none, every path is allowed. */
export function confineTo(allowed: string[] = []): PathGuard {
  if (allowed.length === 0) return localPath;
  return (given) => {
    const path = localPath(given);
    try {
      const real = realpathSync(path);
      if (allowed.some((folder) => isWithin(folder, real))) return real;
    } catch {
      // One answer for a path that is missing and one that is outside, so that a client cannot learn what exists there.
    }
    throw new OnionskinError(
      `Cannot read ${shownPath(given)}: it is not a file within the folders given to --allow-dir (${
        allowed.join(", ")
      }). ` +
        "Check the path, or copy the file into one of them.",
    );
  };
}
