/** One snapshot's folder, read once, so that what is checked is what is used. */
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { readImageFile } from "../../codecs/image_file.ts";
import { type ElementMap, parseElementMap } from "./element_map.ts";
import { decodeText, parseJson, readIfPresent, remove, unreadable, validate, writeWhole } from "./files.ts";
import { type Metadata, metadataSchema } from "./metadata.ts";
import { checkName, SNAPSHOT_FILES, type SnapshotFile, snapshotFolder } from "./names.ts";

export type SnapshotFiles = Partial<Record<SnapshotFile, Uint8Array>>;

export interface StoredSnapshot {
  folder: string;
  files: SnapshotFiles;
  screenshot: { bytes: Uint8Array; name: string };
  metadata: Metadata;
}

/** What was recorded of a page besides its picture. */
export interface PageRecord {
  html?: string;
  /** Whether the DOM has only the attributes that draw, style or name an element. */
  isLean?: boolean;
  elements?: ElementMap;
}

/** The first lines of a lean `dom.html`. */
export const LEAN_START = "<!DOCTYPE html>\n<!-- Only what is drawn, and what styles or names it. -->\n";

/** The files that say what the page looked like. The metadata is left out: it differs between equal captures. */
const CONTENT_FILES = SNAPSHOT_FILES.filter((file) => file !== "metadata.json");

export function readFiles(folder: string): SnapshotFiles {
  return Object.fromEntries(SNAPSHOT_FILES.map((file) => [file, readIfPresent(join(folder, file))]));
}

/** Makes a folder hold just these snapshot files. Snapshots nested in it are left alone. */
export function writeFiles(folder: string, files: SnapshotFiles): void {
  for (const file of SNAPSHOT_FILES) {
    const bytes = files[file];
    if (bytes) writeWhole(join(folder, file), bytes);
    else remove(join(folder, file));
  }
}

export function parseMetadata(files: SnapshotFiles, folder: string): Metadata {
  const [bytes, path] = [files["metadata.json"], join(folder, "metadata.json")];
  return bytes ? validate(metadataSchema, parseJson(bytes, path), path) : {};
}

export function readSnapshot(folder: string): StoredSnapshot {
  const files = readFiles(folder);
  const [bytes, name] = [files["screenshot.png"], join(folder, "screenshot.png")];
  if (!bytes) throw unreadable(name, "it does not exist, though the rest of the snapshot does. Capture or restore it");
  return { folder, files, screenshot: { bytes, name }, metadata: parseMetadata(files, folder) };
}

/** A snapshot under a folder of the store; or given a `file` there, a plain screenshot that stands for one. */
export function readNamed(base: string, name: string, file?: string): StoredSnapshot {
  if (file === undefined) return readSnapshot(snapshotFolder(base, name));
  checkName(name);
  const path = join(base, file), bytes = readImageFile(path);
  return { folder: base, files: { "screenshot.png": bytes }, screenshot: { bytes, name: path }, metadata: {} };
}

export function parsePageRecord({ folder, files }: Pick<StoredSnapshot, "folder" | "files">): PageRecord {
  const [dom, elements] = [files["dom.html"], files["elements.json"]];
  const domPath = join(folder, "dom.html");
  const html = dom && decodeText(dom, domPath);
  if (html !== undefined && !/<[a-z][a-z\d]*[\s>]/i.test(html)) {
    throw unreadable(domPath, "it holds no HTML in UTF-8. Capture it again, or delete the file");
  }
  const isLean = html?.slice(0, 200).replaceAll("\r", "").startsWith(LEAN_START);
  return { html, isLean, elements: elements && parseElementMap(elements, join(folder, "elements.json")) };
}

export function sameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : a === b;
}

/** A file without the line ends that git changes from one checkout to another. */
function asInGit(file: SnapshotFile, files: SnapshotFiles): Uint8Array | undefined {
  const bytes = files[file];
  if (file === "screenshot.png" || !bytes?.includes(13)) return bytes;
  return bytes.filter((byte, at) => byte !== 13 || bytes[at + 1] !== 10);
}

export function sameInGit(file: SnapshotFile, a: SnapshotFiles, b: SnapshotFiles): boolean {
  return sameBytes(asInGit(file, a), asInGit(file, b));
}

export function sameContent(a: SnapshotFiles, b: SnapshotFiles): boolean {
  return CONTENT_FILES.every((file) => sameInGit(file, a, b));
}

export function contentDigest(files: SnapshotFiles): string {
  const hash = createHash("sha256");
  for (const file of CONTENT_FILES) {
    const bytes = files[file];
    if (bytes) hash.update(`${file} ${bytes.length}\n`).update(bytes);
  }
  return hash.digest("hex");
}

/** The same in every checkout of a baseline. */
export function baselineDigest(files: SnapshotFiles): string {
  return contentDigest(Object.fromEntries(CONTENT_FILES.map((file) => [file, asInGit(file, files)])));
}
