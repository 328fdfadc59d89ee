/** How what a build wrote differs from what a person did. */
import { basename, isAbsolute } from "node:path";
import { BUILD_FOLDER, OUTPUT_FOLDER, type ProjectFiles, SCRIPT, type SourceFile } from "./files.ts";

/** The banner of Tailwind or UnoCSS, or the defaults that they give their own custom properties. */
const UTILITY_OUTPUT =
  /\/\*!\s*tailwindcss v|\/\* layer: \w+ \*\/|@property --(tw|un)-|(\*|:after|:backdrop)\s*\{\s*--(tw|un)-/;
const TAILWIND_ENTRY = /^\s*(@tailwind\s|@import\s+(url\()?["']tailwindcss\b)/m;
const MAP_LINK = /\/\*# sourceMappingURL=(\S+?)\s*\*\/\s*$/;
/** `site.min.css`, `index-Bx8k2aQ_.css`. */
const BUILT_NAME = /\.min\.\w+$|[.-](?=[a-z_-]*[\dA-Z])[\w-]{8,}\.\w+$/;

/** Outside the project, a file is taken to lie no deeper than this in the folder of its build. */
const MOST_FOLDERS = 3;

export function hasUtilities(css: string): boolean {
  return UTILITY_OUTPUT.test(css);
}

/** Whether Tailwind builds a stylesheet from this one. */
export function isTailwindEntry(css: string): boolean {
  return TAILWIND_ENTRY.test(css);
}

export function sourceMapLink(css: string): string | undefined {
  return MAP_LINK.exec(css)?.[1];
}

/** Whether it has several blocks to a line. */
export function isMinified({ text }: SourceFile): boolean {
  return text.split("}").length > 3 * text.trim().split("\n").length;
}

/** Whether the text of a stylesheet or a script shows that a build wrote it. */
export function isGenerated(file: SourceFile): boolean {
  const { name, text } = file;
  return BUILT_NAME.test(name) && isMinified(file) ||
    (SCRIPT.test(name)
      ? /^\/\/# sourceMappingURL=/m.test(text)
      : hasUtilities(text) || sourceMapLink(text) !== undefined);
}

/** Whether a file lies where a build writes. The folders above the project's do not count. */
export function isBuilt(name: string, files: ProjectFiles): boolean {
  const folders = name.split(/[\\/]/).slice(0, -1), first = isAbsolute(name) ? folders.length - MOST_FOLDERS : 0;
  return folders.some((folder, i) =>
    i >= first &&
    (BUILD_FOLDER.test(folder) ||
      OUTPUT_FOLDER.test(folder) && files.read([...folders.slice(0, i), "package.json"].join("/")))
  );
}

/** Whether it was built if its source can be found. People also keep their own files in such places, and on one line. */
export function mayBeBuilt(file: SourceFile, files: ProjectFiles): boolean {
  const stem = (path: string): string => basename(path).split(".")[0];
  return file.name.split("/").some((folder) => OUTPUT_FOLDER.test(folder)) || isMinified(file) ||
    file.name.endsWith(".css") &&
      files.paths().some((path) => /\.(scss|less)$/.test(path) && stem(path) === stem(file.name));
}
