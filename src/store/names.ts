/** Snapshot names, and the folders that they stand for. */
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { errorCode, fileError, OnionskinError } from "../errors.ts";
import { quote } from "../text.ts";
import { entryAt, remove } from "./files.ts";

/** The files of one snapshot. */
export const SNAPSHOT_FILES = ["dom.html", "elements.json", "metadata.json", "screenshot.png"] as const;

export type SnapshotFile = typeof SNAPSHOT_FILES[number];

/** The pictures that a report keeps in a snapshot's folder, each as a PNG file. */
export const PICTURE_NAMES = ["baseline", "current", "diff", "heatmap"] as const;

/** The longest file name that common file systems take. */
const MAX_PART_BYTES = 255;

function isSnapshotFile(name: string): boolean {
  return SNAPSHOT_FILES.some((file) => file === name);
}

function nameFault(name: string): string | undefined {
  const parts = name.split("/");
  if (parts.includes("")) return "it is empty, or has a slash with nothing on one side";
  if (parts.some((part) => part.startsWith("."))) return "no part of a name may start with a dot";
  if (/[\\\p{Cc}]/u.test(name)) return "it holds a backslash or a control character";
  if (parts.some((part) => isSnapshotFile(part.toLowerCase()))) return "the store has a file of that name";
  if (parts.some((part) => PICTURE_NAMES.some((picture) => part.toLowerCase() === `${picture}.png`))) {
    return "the report has a picture of that name";
  }
  if (parts.some((part) => new TextEncoder().encode(part).length > MAX_PART_BYTES)) {
    return `a part of it is over ${MAX_PART_BYTES} bytes`;
  }
  return undefined;
}

export function checkName(name: string): void {
  const fault = nameFault(name);
  if (fault) throw new OnionskinError(`${quote(name, 120)} cannot name a snapshot: ${fault}.`);
}

/** The likest name that Windows can check out. For most names, that is the name itself. */
export function portableName(name: string): string {
  return name.split("/").map((part) =>
    part.replace(/[<>:"|?*]/g, "-").replace(/[. ]+$/, "")
      .replace(/^(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|conin\$|conout\$)(?= *(\.|$))/i, "$1_") || "_"
  ).join("/");
}

/** Equal for names that are one folder on macOS or Windows. */
export function foldName(name: string): string {
  return name.normalize("NFC").toLowerCase();
}

/** The folder of a name, which need not exist. It is inside `base`: no `..` and no link leads out. */
export function snapshotFolder(base: string, name: string): string {
  checkName(name);
  let path = base;
  for (const part of name.split("/")) {
    path = join(path, part);
    if (entryAt(path)?.isSymbolicLink()) {
      throw new OnionskinError(
        `Cannot use ${path}: it is a link, which could lead anywhere. Put the folder itself there.`,
      );
    }
  }
  return path;
}

/** Removes a snapshot's folder, and those of its name above it, as far as they are empty. */
export function removeEmptyFolders(folder: string, name: string): void {
  for (const _ of name.split("/")) {
    if (entryAt(folder)?.isDirectory() && readdirSync(folder).length === 0) remove(folder);
    folder = dirname(folder);
  }
}

/** The names of the snapshots under a folder, sorted. A link is listed, so that using it says what is wrong. */
export function listNames(base: string): string[] {
  const names: string[] = [];
  const pending = [""];
  for (const name of pending) {
    let isSnapshot = false;
    try {
      for (const entry of readdirSync(join(base, name), { withFileTypes: true })) {
        // Dot folders are other tools' own, such as TestivAI's .previous.
        if (entry.name.startsWith(".")) continue;
        const child = name ? `${name}/${entry.name}` : entry.name;
        if (isSnapshotFile(entry.name)) isSnapshot = true;
        else if (entry.isDirectory()) pending.push(child);
        else if (entry.isSymbolicLink()) names.push(child);
      }
    } catch (error) {
      if (errorCode(error) === "ENOENT") continue;
      if (!name) throw fileError("read", base, error);
      // Reading the snapshot meets the same fault, and reports it without stopping the others.
      isSnapshot = true;
    }
    if (isSnapshot && name) names.push(name);
  }
  return names.sort();
}

/** For each name that differs from another only in case or in how accents are encoded: that other name. */
export function findClashes(names: string[]): Map<string, string> {
  const firsts = new Map<string, string>();
  const clashes = new Map<string, string>();
  for (const name of names) {
    const first = firsts.get(foldName(name));
    if (first === undefined) firsts.set(foldName(name), name);
    else if (first !== name) clashes.set(name, first).set(first, name);
  }
  return clashes;
}

export function clashMessage(name: string, other: string): string {
  return `The names ${quote(name, 120)} and ${quote(other, 120)} differ only in case or accent encoding, ` +
    "so they are one folder on macOS and Windows. Rename one.";
}
