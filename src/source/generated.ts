/** How what a build wrote differs from what a person did. */
import { isInBuildFolder, SCRIPT, type SourceFile } from "./files.ts";

/** The banner of Tailwind or UnoCSS, or the defaults that they give their own custom properties. */
const UTILITY_OUTPUT =
  /\/\*!\s*tailwindcss v|\/\* layer: \w+ \*\/|@property --(tw|un)-|(\*|:after|:backdrop)\s*\{\s*--(tw|un)-/;
const TAILWIND_ENTRY = /^\s*(@tailwind\s|@import\s+(url\()?["']tailwindcss\b)/m;
const MAP_LINK = /\/\*# sourceMappingURL=(\S+?)\s*\*\/\s*$/;
/** `site.min.css`, `index-Bx8k2aQ_.css`. */
const BUILT_NAME = /\.min\.\w+$|[.-](?=[a-z_-]*[\dA-Z])[\w-]{8,}\.\w+$/;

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

function isMinified(text: string): boolean {
  return text.length > 100 * text.split("\n").length;
}

/** Whether a stylesheet or a script shows that the next build would write it anew. */
export function isGenerated(file: SourceFile): boolean {
  const { name, text } = file;
  if (SCRIPT.test(name)) return BUILT_NAME.test(name) && isMinified(text) || /^\/\/# sourceMappingURL=/m.test(text);
  return hasUtilities(text) || sourceMapLink(text) !== undefined ||
    (isInBuildFolder(file) || BUILT_NAME.test(name)) && isMinified(text);
}

/** Whether it is if its source can be found. People also keep their own files in such places, and on one line. */
export function mayBeGenerated(file: SourceFile): boolean {
  return isInBuildFolder(file) || isMinified(file.text);
}
