import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";

/** A page to make cases from. */
export interface Listed {
  path: string;
  /** The pages that it is scored with. */
  family: string;
  /** What the names of its cases start with: its family, then the rest of its path. */
  name: string;
}

/** How cases are made, and where they go. */
export interface Plan {
  folder: string;
  seed: string;
  /** What starts below this many pixels is dropped from a page. */
  height: number;
  /** The most kinds of fault on one page. */
  faults: number;
  /** Each case has many edits at once. */
  isDense: boolean;
}

/** A page, or every page under a folder. Each folder directly in it is a family, and so are the pages directly in it. */
export function listPages(given: string): Listed[] {
  const path = resolve(given), isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const root = isFolder ? path : dirname(path);
  const files = isFolder ? readdirSync(path, { recursive: true, encoding: "utf8" }) : [basename(path)];
  const pages = files.filter((file) => file.endsWith(".html")).map((file) => file.split(sep))
    .filter((steps) => !steps.includes("node_modules"))
    .sort((a, b) => a.length - b.length || (a.join("/") < b.join("/") ? -1 : 1));
  if (isFolder === undefined || pages.length === 0) {
    throw new Error(`${given} is no .html file, nor a folder with one.`);
  }
  return pages.map((steps) => {
    const named = steps.length > 1 ? steps : [basename(root), ...steps];
    return { path: join(root, ...steps), family: named[0], name: named.join("/").slice(0, -".html".length) };
  });
}
