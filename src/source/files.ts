/** The files of a project that a person edits. */
import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { isWithin, realLocation } from "../paths.ts";

export interface SourceFile {
  /** Its path from the project's folder, or its whole path outside that, or its URL. */
  name: string;
  text: string;
  /** Why no patch can be made to it: it is not on this disk, or not in UTF-8. */
  obstacle?: "remote" | "encoding";
}

export interface FileLine {
  file: SourceFile;
  /** From 1. */
  line: number;
}

export const STYLESHEET = /\.(p?css|s[ac]ss|less|styl)$/i;
export const MARKUP = /\.(html?|vue|svelte|astro|php|erb|njk|liquid|twig|hbs|ejs|jinja2?|heex|templ|cshtml|razor)$/i;
export const SCRIPT = /\.([cm]?[jt]sx?|mdx)$/i;
export const DEPENDENCY = /(^|[\\/])node_modules[\\/]/;

/** Folders that only builds write in, and those that people also keep their own pages in. */
export const BUILD_FOLDER = /^(dist|_site|_next|storybook-static|\.(next|nuxt|output|svelte-kit|vercel))$/;
export const OUTPUT_FOLDER = /^(build|out|target)$/;

const SKIPPED_FOLDERS = [BUILD_FOLDER, OUTPUT_FOLDER, /^(\..*|node_modules|vendor|coverage|visual-report)$/];
const TEST_FILE = /\.(test|spec|stories)\.\w+$/;
const MAX_FILE_BYTES = 20_000_000;
/** A folder with more than this is not searched, since a part of it could not show that a place is the only one. */
const MAX_ENTRIES = 50_000, MAX_PROJECT_BYTES = 100_000_000;

const lineStarts = new WeakMap<SourceFile, number[]>();

function lineStartsOf(file: SourceFile): number[] {
  if (!lineStarts.has(file)) lineStarts.set(file, [0, ...[...file.text.matchAll(/\n/g)].map(({ index }) => index + 1)]);
  return lineStarts.get(file)!;
}

export function placeAt(file: SourceFile, offset: number): FileLine {
  const starts = lineStartsOf(file);
  let low = 0, high = starts.length;
  while (high - low > 1) {
    const middle = low + high >> 1;
    if (starts[middle] <= offset) low = middle;
    else high = middle;
  }
  return { file, line: low + 1 };
}

export function offsetOfLine({ file, line }: FileLine): number {
  return lineStartsOf(file)[line - 1] ?? file.text.length;
}

/** If a page's own document is known, the project's other documents are other pages. */
export function isOtherPage(file: SourceFile, document: SourceFile | undefined): boolean {
  return document !== undefined && file !== document && MARKUP.test(file.name) &&
    /<(!doctype|html|body)\b/i.test(file.text);
}

export class ProjectFiles {
  readonly root: string;
  readonly #guardPath: (path: string) => string;
  readonly #files = new Map<string, SourceFile>();
  #paths?: string[];
  #all?: SourceFile[];

  /** `guardPath` takes a path and returns the one to read, or throws. */
  constructor(root: string, guardPath: (path: string) => string = (path) => path) {
    [this.root, this.#guardPath] = [realLocation(root), guardPath];
  }

  /** Undefined if the file is missing, too large or not allowed. A relative path starts at the root. */
  read(path: string): SourceFile | undefined {
    try {
      const real = realLocation(this.#guardPath(resolve(this.root, path))), stats = statSync(real);
      if (!this.#files.has(real) && stats.isFile() && stats.size <= MAX_FILE_BYTES) {
        const name = isWithin(this.root, real) ? relative(this.root, real).replaceAll(sep, "/") : real;
        const bytes = readFileSync(real);
        this.#files.set(
          real,
          isUtf8(bytes)
            ? { name, text: bytes.toString() }
            // Good enough to find a line by, whatever the encoding is.
            : {
              name,
              text: bytes.toString("latin1").replaceAll("\0", "").replace(/^[\xfe\xff]{2}/, ""),
              obstacle: "encoding",
            },
        );
      }
      return this.#files.get(real);
    } catch {
      return undefined;
    }
  }

  #walk(): string[] {
    const paths: string[] = [], folders = [this.root];
    let entries = 0, bytes = 0;
    for (const folder of folders) {
      try {
        for (const entry of readdirSync(folder, { withFileTypes: true })) {
          const { name } = entry, path = join(folder, name);
          if (entry.isDirectory() && !SKIPPED_FOLDERS.some((skipped) => skipped.test(name))) {
            folders.push(path);
          }
          if (entry.isFile() && [STYLESHEET, MARKUP, SCRIPT].some((kind) => kind.test(name)) && !TEST_FILE.test(name)) {
            paths.push(path);
            bytes += statSync(path).size;
          }
          if (++entries > MAX_ENTRIES || bytes > MAX_PROJECT_BYTES) return [];
        }
      } catch {
        // A folder that may not be read holds nothing that could be patched.
      }
    }
    return paths.sort();
  }

  /** The paths of the project's own stylesheets, markup and scripts. */
  paths(): string[] {
    return this.#paths ??= this.#walk();
  }

  list(): SourceFile[] {
    return this.#all ??= this.paths().flatMap((path) => this.read(path) ?? []);
  }
}
