/** From a stylesheet as the browser has it to the file and line that a person edits. */
import { FlattenMap, originalPositionFor, sourceContentFor, type TraceMap } from "@jridgewell/trace-mapping";
import { readFileSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { unescape } from "node:querystring";
import { isWithin, realLocation } from "../../paths.ts";
import { lineAt, readBlocks, type WrittenBlock, type WrittenDeclaration } from "./syntax.ts";

export interface SourceFile {
  /** Its path from the project's folder, or its whole path outside that, or its URL. */
  name: string;
  text: string;
  isLocal: boolean;
}

export interface Origin {
  file: SourceFile;
  line: number;
  /** The offsets around the value, if the file spells it as the browser got it. */
  span?: [number, number];
  /** The selector in the file, where a CSS module's classes were renamed. */
  selector?: string;
}

export interface SheetSource {
  /** Where a new rule goes, if that is a stylesheet of the user's. */
  file?: SourceFile;
  /** Undefined for a declaration that a tool generated, or that belongs to a dependency. */
  locate(declaration: WrittenDeclaration): Origin | undefined;
}

export interface SourceAccess {
  root: string;
  /** The local file behind a URL that onionskin serves. */
  fileAt(url: URL): string | undefined;
  /** Takes a path and returns the one to read, or throws. */
  guardPath(path: string): string;
  /** The text at a URL, as the page would get it. */
  download(url: URL): Promise<string | undefined>;
}

const MAX_FILE_BYTES = 20_000_000;
/** A page names these paths, so nothing else is opened. */
const SOURCE_NAME = /\.(p?css|s[ac]ss|less|styl|html?|vue|svelte|astro)$/i;
const LINE_COMMENT = /(?<=^|[\s;{}])\/\/.*/gm;
const DEPENDENCY = /(^|[\\/])node_modules[\\/]/;

function sameValue(a: WrittenDeclaration, b: WrittenDeclaration): boolean {
  return a.property === b.property && a.value.replace(/\s/g, "") === b.value.replace(/\s/g, "");
}

/** Without those that a tool adds for other browsers. */
function propertiesOf({ declarations }: WrittenBlock): string {
  return [...new Set(declarations.map(({ property }) => property).filter((property) => !/^-[a-z]/.test(property)))]
    .join();
}

/** Where text stands in a file for the `nth` time, from 0, whichever way the file's lines end. */
function finder(file: SourceFile, part: string, nth: number = 0): ((offset: number) => number) | undefined {
  const spelled = file.text.includes(part)
    ? (text: string): string => text
    : (text: string): string => text.replaceAll("\n", "\r\n");
  let at = file.text.indexOf(spelled(part));
  for (let i = 0; i < nth && at >= 0; i++) at = file.text.indexOf(spelled(part), at + 1);
  return at < 0 ? undefined : (offset) => at + spelled(part.slice(0, offset)).length;
}

function originAt(
  file: SourceFile,
  { start, valueStart, valueEnd }: WrittenDeclaration,
  place: (offset: number) => number,
): Origin {
  return { file, line: lineAt(file.text, place(start)), span: [place(valueStart), place(valueEnd)] };
}

export class Sources {
  readonly #access: SourceAccess;
  readonly #files = new Map<string, SourceFile | undefined>();
  readonly #blocks = new Map<SourceFile, WrittenBlock[]>();

  constructor(access: SourceAccess) {
    this.#access = { ...access, root: realLocation(access.root) };
  }

  #read(path: string | undefined): SourceFile | undefined {
    if (!path || !SOURCE_NAME.test(path)) return undefined;
    const { root, guardPath } = this.#access;
    try {
      const real = realLocation(guardPath(path)), stats = statSync(real);
      if (!this.#files.has(real) && stats.isFile() && stats.size <= MAX_FILE_BYTES) {
        const name = isWithin(root, real) ? relative(root, real).replaceAll(sep, "/") : real;
        this.#files.set(real, { name, text: readFileSync(real, "utf8"), isLocal: true });
      }
      return this.#files.get(real);
    } catch {
      // Missing or not allowed. The fix is then told without its file.
      return undefined;
    }
  }

  /** The files that a URL may stand for: one that onionskin serves, or one at that path in the project. */
  #filesAt(url: URL): SourceFile[] {
    const { root, fileAt } = this.#access, path = unescape(url.pathname).replace(/\/$/, "/index.html");
    return [fileAt(url), ...["", "public", "static"].map((folder) => join(root, folder, path))].flatMap((path) =>
      this.#read(path) ?? []
    );
  }

  #blocksOf(file: SourceFile): WrittenBlock[] {
    const text = /\.(scss|less)$/.test(file.name)
      ? file.text.replace(LINE_COMMENT, (comment) => " ".repeat(comment.length))
      : file.text;
    if (!this.#blocks.has(file)) this.#blocks.set(file, readBlocks(text));
    return this.#blocks.get(file)!;
  }

  /** The declarations of a file, each with its selector. */
  #declarationsOf(file: SourceFile): (WrittenDeclaration & { selector: string })[] {
    return this.#blocksOf(file).flatMap(({ selector, declarations }) =>
      declarations.map((each) => ({ ...each, selector }))
    );
  }

  /**
   * Where there is no map, or a wrong one: the block of the files that is most like the served one. Blocks that are
   * alike are taken to have kept their order.
   */
  #byLikeness(blocks: WrittenBlock[], files: SourceFile[], served: WrittenDeclaration): Origin | undefined {
    const own = blocks.find(({ declarations }) => declarations.includes(served))!, names = propertiesOf(own);
    const agreement = (block: WrittenBlock): number =>
      propertiesOf(block) === names
        ? own.declarations.filter((each) => block.declarations.some((other) => sameValue(each, other))).length
        : 0;
    const found = files.flatMap((file) =>
      this.#blocksOf(file).map((block) => ({ file, block, agreement: agreement(block) }))
    );
    const most = found.reduce((most, { agreement }) => Math.max(most, agreement), 1),
      best = found.filter(({ agreement }) => agreement === most);
    const twins = blocks.filter((block) => agreement(block) === own.declarations.length);
    if (best.length !== twins.length) {
      // A tool gathers a theme's custom properties in a block of its own.
      const same = files.flatMap((file) =>
        this.#declarationsOf(file).filter((each) => sameValue(each, served)).map((each) =>
          this.#originIn(file, each, served)
        )
      );
      return served.property.startsWith("--") && same.length === 1 ? same[0] : undefined;
    }
    const { file, block } = best[twins.indexOf(own)],
      written = block.declarations.findLast(({ property }) => property === served.property);
    return written && this.#originIn(file, { ...written, selector: block.selector }, served);
  }

  #originIn(file: SourceFile, found: WrittenDeclaration & { selector: string }, served: WrittenDeclaration): Origin {
    const { line, span } = originAt(file, found, (offset) => offset);
    return {
      file,
      line,
      span: sameValue(found, served) ? span : undefined,
      selector: file.name.includes(".module.") ? found.selector : undefined,
    };
  }

  async #sourceMap(text: string, url: URL): Promise<TraceMap | undefined> {
    const link = /\/\*# sourceMappingURL=(\S+?)\s*\*\/\s*$/.exec(text)?.[1];
    try {
      const json = link && await this.#access.download(new URL(link, url));
      return json ? new FlattenMap(json) : undefined;
    } catch {
      // As browsers do, go on without a map that cannot be read.
      return undefined;
    }
  }

  #throughMap(text: string, blocks: WrittenBlock[], map: TraceMap, beside: string): SheetSource {
    const { root } = this.#access, files = new Map<string, SourceFile | undefined>();
    const fileOf = (source: string): SourceFile | undefined => {
      if (files.has(source)) return files.get(source);
      const path = unescape(source.replace(/^file:\/\/|^[a-z-]+:\/\/[^/]*\/(\[project\]\/)?|\?.*/g, "")),
        content = sourceContentFor(map, source);
      const local = this.#read(resolve(beside, path)) ?? this.#read(join(root, path));
      files.set(
        source,
        DEPENDENCY.test(path)
          ? undefined
          : local ?? (content ? { name: path, text: content, isLocal: false } : undefined),
      );
      return files.get(source);
    };
    const mapped = (served: WrittenDeclaration): Origin | undefined => {
      const column = served.start - text.lastIndexOf("\n", served.start) - 1;
      const { source, line } = originalPositionFor(map, { line: lineAt(text, served.start), column });
      const file = source === null ? undefined : fileOf(source);
      if (!file) return undefined;
      // Some tools map only the start of each rule.
      const lineStart = file.text.split("\n", line! - 1).reduce((length, row) => length + row.length + 1, 0);
      const next = this.#declarationsOf(file).find(({ property, start }) =>
        property === served.property && start >= lineStart
      );
      const isThere = next && (sameValue(next, served) || lineAt(file.text, next.start) === line);
      return isThere ? this.#originIn(file, next, served) : undefined;
    };
    const all = map.resolvedSources.flatMap((source) => fileOf(source) ?? []);
    return { file: all.at(-1), locate: (served) => mapped(served) ?? this.#byLikeness(blocks, all, served) };
  }

  /** `url` is the sheet's own, or for a `<style>` the page's. `path` is the file that a dev server says it came from. */
  async ofSheet(
    text: string,
    blocks: WrittenBlock[],
    { url, isLinked, path }: { url: URL; isLinked: boolean; path?: string },
  ): Promise<SheetSource> {
    const named = this.#read(path?.replace(/\?.*/, ""));
    const holder = [...named ? [named] : [], ...this.#filesAt(url)].find((file) => text.trim() && finder(file, text));
    const map = await this.#sourceMap(text, url), near = named ?? holder, { root } = this.#access;
    if (map) return this.#throughMap(text, blocks, map, near ? dirname(resolve(root, near.name)) : root);
    if (DEPENDENCY.test(near?.name ?? url.pathname)) return { locate: () => undefined };
    if (named && !holder) return { file: named, locate: (served) => this.#byLikeness(blocks, [named], served) };
    const file = holder ?? (isLinked ? { name: url.href, text, isLocal: false } : undefined),
      place = file && finder(file, text);
    return { file, locate: (declaration) => place && originAt(file, declaration, place) };
  }

  /** For the `nth` element, from 0, whose `style` attribute has this text. */
  ofAttribute(text: string, nth: number, page: URL): SheetSource {
    for (const file of this.#filesAt(page)) {
      const place = finder(file, `style="${text}"`, nth) ?? finder(file, `style='${text}'`, nth);
      if (place) {
        return { locate: (declaration) => originAt(file, declaration, (offset) => place('style="'.length + offset)) };
      }
    }
    return { locate: () => undefined };
  }
}
