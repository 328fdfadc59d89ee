/** What a source map says of a stylesheet. Some map only the start of each rule, and some are wrong. */
import { FlattenMap, originalPositionFor, sourceContentFor, type TraceMap } from "@jridgewell/trace-mapping";
import { join, resolve } from "node:path";
import { unescape } from "node:querystring";
import type { WrittenBlock } from "../css/syntax.ts";
import { DEPENDENCY, MARKUP, offsetOfLine, placeAt, type ProjectFiles, type SourceFile, STYLESHEET } from "./files.ts";
import type { WrittenRule } from "./rule_index.ts";
import { stylesheetsIn } from "./stylesheets.ts";

export interface MappedSheet {
  /** Without those of dependencies. */
  files: SourceFile[];
  mapped(served: WrittenBlock): WrittenRule | undefined;
}

/** A page or a map names these paths, so nothing but a stylesheet or markup is opened. */
export function readNamed(files: ProjectFiles, path: string | undefined): SourceFile | undefined {
  return path && (STYLESHEET.test(path) || MARKUP.test(path)) ? files.read(path) : undefined;
}

function parse(json: string): TraceMap | undefined {
  try {
    return new FlattenMap(json);
  } catch {
    // As browsers do, go on without a map that cannot be read.
    return undefined;
  }
}

/** `beside` is the folder that the map's relative paths start from. */
export function followMap(json: string, css: string, beside: string, files: ProjectFiles): MappedSheet | undefined {
  const map = parse(json), served: SourceFile = { name: "", text: css };
  if (!map) return undefined;
  const fileOf = (source: string): SourceFile | undefined => {
    const path = unescape(source.replace(/^file:\/\/|^[a-z-]+:\/\/[^/]*\/(\[project\]\/)?|\?.*/g, ""));
    if (DEPENDENCY.test(path)) return undefined;
    const text = sourceContentFor(map, source);
    return readNamed(files, resolve(beside, path)) ?? readNamed(files, join(files.root, path)) ??
      (text ? files.list().find((file) => file.text === text) ?? { name: path, text, obstacle: "remote" } : undefined);
  };
  const sources = new Map(map.resolvedSources.map((source) => [source, fileOf(source)]));
  const mapped = ({ start, declarations }: WrittenBlock): WrittenRule | undefined => {
    const offset = declarations[0]?.start ?? start, place = placeAt(served, offset);
    const found = [[place, offset] as const, [placeAt(served, start), start] as const].map(([place, offset]) =>
      originalPositionFor(map, { line: place.line, column: offset - offsetOfLine(place) })
    ).find(({ source }) => source !== null);
    const file = found && sources.get(found.source!);
    if (!file) return undefined;
    const at = offsetOfLine({ file, line: found.line! }) + found.column!;
    for (const sheet of stylesheetsIn(file)) {
      const block = sheet.blocks.find(({ declarations }) => (declarations.at(-1)?.valueEnd ?? 0) > at);
      if (block) return { sheet, block };
    }
    return undefined;
  };
  return { files: [...new Set(sources.values())].flatMap((file) => file ?? []), mapped };
}
