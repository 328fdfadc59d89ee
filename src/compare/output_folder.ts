import { lstatSync, mkdirSync, mkdtempSync, readdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";
import { fileError, OnionskinError } from "../errors.ts";

/** The default folder keeps this many pictures, and any that a reader may still be about to open. */
const KEPT_FILES = 200;
const KEPT_MS = 60_000;
const CALLS_BETWEEN_SWEEPS = 20;
const PICTURE_NAME = /^(\d{13})-[0-9a-f]{8}-[a-z]+\.png$/;

let defaultFolder: string | undefined;
let calls = 0;

function tempFolder(): string {
  try {
    return tmpdir();
  } catch (cause) {
    throw new OnionskinError(
      "Cannot find the temp folder: the sandbox hides its variables. Give --out-dir, or run Deno with " +
        "--allow-env=TMPDIR,TMP,TEMP.",
      { cause },
    );
  }
}

/** This user's own folder in the temp folder. If someone else has taken its name, a new one of ours. */
function openDefaultFolder(): string {
  const temp = tempFolder();
  try {
    // Asking for the user's id would need another permission; the owner of a folder just made is the same.
    const fresh = mkdtempSync(join(temp, "onionskin-"));
    const { uid } = lstatSync(fresh);
    const shared = join(temp, `onionskin-${uid ?? 0}`);
    if (!lstatSync(shared, { throwIfNoEntry: false })) mkdirSync(shared, { recursive: true, mode: 0o700 });
    const found = lstatSync(shared);
    const isPrivate = process.platform === "win32" || (found.mode & 0o077) === 0;
    if (!found.isDirectory() || found.uid !== uid || !isPrivate) return fresh;
    rmdirSync(fresh);
    return shared;
  } catch (error) {
    throw fileError("write", temp, error);
  }
}

function sweep(folder: string): void {
  const names = readdirSync(folder).filter((name) => PICTURE_NAME.test(name)).sort();
  for (const name of names.slice(0, -KEPT_FILES)) {
    if (Date.now() - parseInt(name) > KEPT_MS) rmSync(join(folder, name), { force: true });
  }
}

/** Writes pictures under names that no other call has, and returns their paths. */
export function writePictures<Kind extends string>(
  pictures: Record<Kind, Uint8Array>,
  outDir?: string,
): Record<Kind, string> {
  if (defaultFolder && !lstatSync(defaultFolder, { throwIfNoEntry: false })) defaultFolder = undefined;
  const folder = outDir ?? (defaultFolder ??= openDefaultFolder());
  const stem = `${Date.now()}-${crypto.randomUUID().slice(0, 8)}`;
  try {
    if (outDir) mkdirSync(outDir, { recursive: true, mode: 0o700 });
    else if (calls++ % CALLS_BETWEEN_SWEEPS === 0) sweep(folder);
    const paths = {} as Record<Kind, string>;
    for (const kind in pictures) {
      paths[kind] = resolve(folder, `${stem}-${kind}.png`);
      writeFileSync(paths[kind], pictures[kind], { flag: "wx" });
    }
    return paths;
  } catch (error) {
    throw fileError("write", folder, error);
  }
}
