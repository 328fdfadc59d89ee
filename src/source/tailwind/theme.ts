/** A project's Tailwind theme: its own tokens, over the defaults of the copy of Tailwind that it has installed. */
import { dirname, join, resolve } from "node:path";
import { readBlocks, type TextSpan } from "../../css/syntax.ts";
import type { ProjectFiles, SourceFile } from "../files.ts";
import { readObject } from "../object_literals.ts";

export interface Token {
  value: string;
  /** It is the project's, and not a default. */
  isOwn: boolean;
  /** For one of the project's own in `tailwind.config.js`: around its quotes, and its keys in `theme`. */
  place?: { file: SourceFile; span: TextSpan; path: string[] };
}

/** Tokens by their names in Tailwind 4, without the dashes before them: `color-red-500`, `text-xl--line-height`. */
export type Theme = Map<string, Token>;

/** Tailwind 3's keys, and the namespaces that they became. */
const NAMESPACES = new Map(Object.entries({
  colors: "color",
  spacing: "spacing",
  fontSize: "text",
  fontWeight: "font-weight",
  lineHeight: "leading",
  letterSpacing: "tracking",
  borderRadius: "radius",
  borderWidth: "border-width",
  boxShadow: "shadow",
  maxWidth: "container",
  screens: "breakpoint",
}));

/** The first file at one of some paths, from a folder or from one above it. */
function findAbove(files: ProjectFiles, folder: string, ...paths: string[]): SourceFile | undefined {
  const found = paths.map((path) => files.read(join(folder, path))).find(Boolean);
  return found ?? (dirname(folder) === folder ? undefined : findAbove(files, dirname(folder), ...paths));
}

function clear(theme: Theme, start: string): void {
  for (const name of theme.keys()) if (name.startsWith(start)) theme.delete(name);
}

function readThemeRules(theme: Theme, css: string, isOwn: boolean): void {
  for (const { atRules, declarations } of readBlocks(css)) {
    for (const { property, value } of atRules.at(-1)?.startsWith("@theme") ? declarations : []) {
      const name = property.slice(2);
      if (name.endsWith("*")) clear(theme, name.slice(0, -1));
      else if (value === "initial") theme.delete(name);
      else theme.set(name, { value: value.replace(/\s+/g, " "), isOwn });
    }
  }
}

/** A size may come with a line height, or with an object of several more values. */
function tokenName(namespace: string, keys: string[]): string {
  if (namespace !== "text") return [namespace, ...keys.filter((key) => key !== "DEFAULT")].join("-");
  const [size, index = "0", more = "lineHeight"] = keys;
  return `text-${size}${index === "0" ? "" : more === "lineHeight" ? "--line-height" : `--${more}`}`;
}

function readConfig(theme: Theme, file: SourceFile, isOwn: boolean): void {
  const start = /\btheme:\s*\{/.exec(file.text),
    entries = start ? readObject(file.text, start.index + start[0].length - 1) : [];
  // What a preset holds cannot be read, and what is not under `extend` takes the place of the defaults.
  if (isOwn && /\bpresets:\s*\[\s*[^\s\]]/.test(file.text)) theme.clear();
  for (const { path: [key] } of isOwn ? entries : []) if (NAMESPACES.has(key)) clear(theme, NAMESPACES.get(key)!);
  for (const { path, value, span } of entries) {
    const [key, ...keys] = path[0] === "extend" ? path.slice(1) : path, namespace = NAMESPACES.get(key);
    if (!namespace) continue;
    const name = tokenName(namespace, keys);
    if (value !== undefined) theme.set(name, { value, isOwn, ...isOwn && { place: { file, span, path } } });
    else if (isOwn) clear(theme, keys[0]?.startsWith("...") ? namespace : name);
  }
}

/** `sheets` are the files that the stylesheet is built from, with the entry last. */
export function readTheme(files: ProjectFiles, sheets: SourceFile[], version: 3 | 4): Theme {
  const theme: Theme = new Map(),
    folder = sheets.length > 0 ? dirname(resolve(files.root, sheets.at(-1)!.name)) : files.root;
  const installed = (path: string): SourceFile | undefined =>
    findAbove(files, folder, `node_modules/tailwindcss/${path}`);
  if (version === 4) {
    readThemeRules(theme, installed("theme.css")?.text ?? "", false);
    for (const { text } of sheets) readThemeRules(theme, text, true);
  }
  if (version === 3) {
    const palette = installed("src/public/colors.js")?.text ?? "", defaults = installed("stubs/config.full.js");
    for (const { path, value } of readObject(palette, palette.indexOf("{", palette.indexOf("export default")))) {
      if (value) theme.set(tokenName("color", path), { value, isOwn: false });
    }
    if (defaults) readConfig(theme, defaults, false);
  }
  const usesConfig = version === 3 || sheets.some(({ text }) => /^@config\s/m.test(text));
  const config = usesConfig &&
    findAbove(files, folder, ...["js", "cjs", "mjs", "ts"].map((type) => `tailwind.config.${type}`));
  if (config) readConfig(theme, config, true);
  return theme;
}
