/** Reading and writing the store's files, with errors that name the file and the cause. */
import { lstatSync, mkdirSync, readFileSync, renameSync, rmSync, type Stats, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { z } from "zod";
import { attempt, errorCode, errorMessage, fileError, OnionskinError } from "../errors.ts";

/** The version of the files that have the form they always had. */
export const FORMAT_VERSION = 1;

/** That of `elements.json` and the journal, which a reader of format 1 would misread. */
export const SECOND_FORMAT = 2;

const MAX_FILE_BYTES = 256 * 2 ** 20;
/** Far deeper than any real file, and far short of what overflows the stack when a value is copied or written. */
const MAX_JSON_DEPTH = 200;

/** What is at a path, without following a link there. */
export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw fileError("read", path, error);
  }
}

export function unreadable(path: string, cause: string): OnionskinError {
  return new OnionskinError(`Cannot read ${path}: ${cause}.`);
}

/** The bytes of a file, or undefined if there is none. A link is refused, since it could lead anywhere. */
export function readIfPresent(path: string): Uint8Array | undefined {
  const entry = entryAt(path);
  if (!entry) return undefined;
  if (!entry.isFile()) {
    throw unreadable(path, `it is ${entry.isSymbolicLink() ? "a link" : "not a file"}. Put the file itself there`);
  }
  if (entry.size > MAX_FILE_BYTES) throw unreadable(path, "it is over the limit of 256 MB. Capture a smaller page");
  try {
    return readFileSync(path);
  } catch (error) {
    throw fileError("read", path, error);
  }
}

/** The text of a file that is kept in git, which can leave two things in its place. */
export function decodeText(bytes: Uint8Array, path: string): string {
  const text = new TextDecoder().decode(bytes);
  if (text.startsWith("version https://git-lfs")) {
    throw unreadable(path, "it is a git-lfs pointer, not the file itself. Run `git lfs pull`");
  }
  const marker = /^(?:<{7}|>{7})(?: |\r?$)/m.exec(text);
  if (marker) {
    const line = text.slice(0, marker.index).split("\n").length;
    throw unreadable(path, `it has a merge-conflict marker on line ${line}. Resolve the conflict`);
  }
  return text;
}

function isDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((part) => isDeeper(part, levels - 1));
}

/** The JSON in a file, unless a newer release wrote it. */
export function parseJson(bytes: Uint8Array, path: string, newest: number = FORMAT_VERSION): unknown {
  const text = decodeText(bytes, path);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const fault = text.trim() ? errorMessage(error).replace(/[\s\p{Cc}]+/gu, " ") : "the file is empty";
    const advice = /^[ \t]*\/[/*]|,\s*[}\]]/m.test(text) ? ". JSON allows no comments and no trailing commas" : "";
    throw unreadable(path, `it is not valid JSON in UTF-8 (${fault})${advice}`);
  }
  if (isDeeper(json, MAX_JSON_DEPTH)) throw unreadable(path, `it nests past the limit of ${MAX_JSON_DEPTH} levels`);
  const version = (json as { formatVersion?: unknown } | null)?.formatVersion;
  if (typeof version === "number" && version > newest) {
    throw unreadable(
      path,
      `it has format ${version}, and this release reads up to ${newest}. Update onionskin`,
    );
  }
  return json;
}

/** The first few things wrong with a value, each with its place. */
export function describeIssues(error: z.ZodError): string {
  return error.issues.slice(0, 3).map(({ path, message }) => (path.length ? `${path.join(".")}: ` : "") + message)
    .join("; ");
}

/** With `once`, the schema is not compiled first, which takes longer than checking one small value. */
export function validate<T>(schema: z.ZodType<T>, json: unknown, path: string, { once = false } = {}): T {
  const parsed = schema.safeParse(json, { jitless: once });
  if (!parsed.success) throw unreadable(path, describeIssues(parsed.error));
  return parsed.data;
}

export function readJson<T>(schema: z.ZodType<T>, path: string, newest?: number): T | undefined {
  const bytes = readIfPresent(path);
  return bytes && validate(schema, parseJson(bytes, path, newest), path);
}

export function jsonText(value: unknown): string {
  return JSON.stringify(value, null, 2) + "\n";
}

/** Runs a change to the disk, and names the path if it fails. */
export function writing<T>(path: string, change: () => T): T {
  try {
    return change();
  } catch (error) {
    throw fileError("write", path, error);
  }
}

/** The waits between tries. Together they stay well under the time in which a silent lock is taken over. */
const BUSY_WAITS_MS = [10, 20, 40, 80, 160, 320, 640, 1000];

/** Windows refuses to replace or delete a file while a virus scanner, an indexer or a viewer has it open. */
function whenFree(path: string, change: () => void): void {
  writing(path, () => {
    for (const wait of BUSY_WAITS_MS) {
      try {
        return change();
      } catch (error) {
        if (errorCode(error) !== "EPERM" && errorCode(error) !== "EBUSY") throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
      }
    }
    change();
  });
}

export function rename(from: string, to: string): void {
  whenFree(to, () => renameSync(from, to));
}

export function remove(path: string): void {
  // A read-only disk refuses even to delete what is not there.
  if (entryAt(path)) whenFree(path, () => rmSync(path, { recursive: true, force: true }));
}

/** The name is fixed, so that the next write clears what a killed one left. */
export function draftOf(path: string): string {
  return join(dirname(path), `.${basename(path)}.part`);
}

/** Writes a file beside its place, where a rename can then put it, and returns where that is. */
export function writeDraft(path: string, content: Uint8Array | string): string {
  const draft = draftOf(path);
  writing(path, () => mkdirSync(dirname(path), { recursive: true }));
  remove(draft);
  writing(path, () => writeFileSync(draft, content, { flag: "wx" }));
  return draft;
}

/** Replaces a file in one step, so that no reader sees part of it. Two writers of one path need the store's lock. */
export function writeWhole(path: string, content: Uint8Array | string): void {
  try {
    rename(writeDraft(path, content), path);
  } catch (error) {
    attempt(() => remove(draftOf(path)));
    throw error;
  }
}

/** Makes a folder that keeps itself out of git, whatever the project's own .gitignore says. */
export function makeUntrackedFolder(path: string): void {
  const ignore = join(path, ".gitignore");
  writing(path, () => {
    mkdirSync(path, { recursive: true });
    if (!entryAt(ignore)?.size) writeFileSync(ignore, "*\n");
  });
}
