/** From a stylesheet as the browser has it to the files and lines that a person edits. */
import { Buffer } from "node:buffer";
import { dirname, join, resolve } from "node:path";
import { unescape } from "node:querystring";
import { append } from "../collections.ts";
import { selectorKey, splitSelectors } from "../css/selectors.ts";
import { readBlocks, type WrittenBlock } from "../css/syntax.ts";
import { ClassLists } from "./class_lists.ts";
import { DEPENDENCY, isOtherPage, MARKUP, ProjectFiles, type SourceFile } from "./files.ts";
import {
  hasUtilities,
  isBuilt,
  isGenerated,
  isMinified,
  isTailwindEntry,
  mayBeBuilt,
  sourceMapLink,
} from "./generated.ts";
import { type Origin, Origins, type SheetSource } from "./origins.ts";
import { isSame, RuleIndex } from "./rule_index.ts";
import { followMap, type MappedSheet, readNamed } from "./source_maps.ts";
import { plainSheet, type Stylesheet, stylesheetsIn } from "./stylesheets.ts";
import { identity, type Trace, trace } from "./trace.ts";

/** A stylesheet as a page has it. */
export interface ServedSheet {
  text: string;
  /** Its own, or for a `<style>` the page's. */
  url: URL;
  isLinked: boolean;
  /** The file that a development server says it came from. */
  path?: string;
}

export interface SourceAccess {
  root: string;
  /** The local file behind a URL that onionskin serves. */
  fileAt?(url: URL): string | undefined;
  /** Takes a path and returns the one to read, or throws. */
  guardPath?(path: string): string;
  /** The text at a URL, as the page would get it. Without this, only a map in or beside a local file is read. */
  download?(url: URL): Promise<string | undefined>;
}

/** A declaration as a capture recorded it. */
export interface RecordedDeclaration {
  /** The path of its sheet's URL, or of its file. */
  sheet?: string;
  selector: string;
  property: string;
  value: string;
}

const NOTHING: Trace = { rules: new Map(), declarations: new Map() };

/** What is left of a text however its file is encoded and its lines end. */
function plain(text: string): string {
  return text.replace(/[^!-~]+/g, " ").trim();
}

function textOf({ file, start, end }: Stylesheet): string {
  return file.text.slice(start, end);
}

export class Sources {
  readonly files: ProjectFiles;
  readonly #access: SourceAccess;
  readonly #indexes = new Map<string, RuleIndex>();
  readonly #origins = new Origins();
  readonly #traced = new Map<SourceFile, Promise<SheetSource>>();

  constructor(access: SourceAccess) {
    [this.#access, this.files] = [access, new ProjectFiles(access.root, access.guardPath)];
  }

  /** The files that a URL may stand for: one that onionskin serves, or one at that path in the project. */
  #filesAt(url: URL): SourceFile[] {
    const { files } = this, path = unescape(url.pathname).replace(/\/$/, "/index.html");
    const guesses = ["", "public", "static", "dist", "build"].map((folder) => join(files.root, folder, path));
    return [this.#access.fileAt?.(url), ...guesses].flatMap((path) => readNamed(files, path) ?? []);
  }

  #projectSheets(): Stylesheet[] {
    return this.files.list().filter((file) => !isGenerated(file)).flatMap(stylesheetsIn);
  }

  #projectIndex(...kinds: Stylesheet["kind"][]): RuleIndex {
    if (!this.#indexes.has(kinds.join())) {
      this.#indexes.set(kinds.join(), new RuleIndex(this.#projectSheets().filter(({ kind }) => kinds.includes(kind))));
    }
    return this.#indexes.get(kinds.join())!;
  }

  async #map({ text, url }: ServedSheet, near: SourceFile | undefined): Promise<MappedSheet | undefined> {
    const link = sourceMapLink(text),
      { files } = this,
      beside = near ? dirname(resolve(files.root, near.name)) : files.root;
    if (!link) return undefined;
    const inline = /^data:[^,]*;base64,(.*)/.exec(link)?.[1];
    const json = inline
      ? Buffer.from(inline, "base64").toString()
      : near && link.endsWith(".map") && files.read(resolve(beside, link))?.text ||
        URL.canParse(link, url.href) && await this.#access.download?.(new URL(link, url)).catch(() => undefined);
    return json ? followMap(json, text, beside, files) : undefined;
  }

  /** The sheet in one of some files that the browser got as it is there. */
  #copyOf(text: string, blocks: WrittenBlock[], files: SourceFile[]): Stylesheet | undefined {
    return files.flatMap(stylesheetsIn).find((sheet) =>
      sheet.kind !== "attribute" && sheet.blocks.length === blocks.length && plain(textOf(sheet)) === plain(text)
    );
  }

  /** Through its map or the file that a server named, and otherwise by the likeness of the project's rules to its own. */
  async #traceBuilt(
    served: ServedSheet,
    blocks: WrittenBlock[],
    named: SourceFile | undefined,
    copy: Stylesheet | undefined,
  ): Promise<{ found: Trace; known: Stylesheet[] }> {
    const map = await this.#map(served, copy?.file ?? named), isUtilities = hasUtilities(served.text);
    const given = [...new Set([...map?.files ?? [], ...named ? [named] : []])].filter((file) => !isGenerated(file))
      .flatMap(stylesheetsIn).filter(({ kind }) => kind !== "attribute");
    const isEntry = ({ file, kind }: Stylesheet): boolean => kind === "global" && isTailwindEntry(file.text);
    const entries = isUtilities && given.length === 0 ? this.#projectSheets().filter(isEntry) : [];
    const known = entries.length === 1
      ? entries
      : given.filter((sheet) => isEntry(sheet) || sheet.file === named && !MARKUP.test(named.name));
    // A development server inlines the files that one imports, and names none of them.
    const isWhole = given.length > 0 && (map || !/@(import|use|forward)\s/.test(named!.text));
    const scripts = served.isLinked || named || isUtilities ? [] : ["script" as const];
    const found = trace(
      blocks,
      isWhole ? new RuleIndex(given) : this.#projectIndex("global", "module", "scoped", ...scripts),
      {
        isSource: (sheet) => sheet.kind === "script" || given.includes(sheet) || known.includes(sheet),
        isExcluded: (sheet) => sheet === copy || copy !== undefined && isMinified(sheet.file),
        mapped: map?.mapped,
      },
    );
    return { found, known };
  }

  async ofSheet(served: ServedSheet): Promise<SheetSource> {
    const { text, url, isLinked, path } = served, blocks = readBlocks(text), { files } = this;
    const local = isLinked ? readNamed(files, this.#access.fileAt?.(url)) : undefined;
    // In another encoding, a file may not read as the browser read it.
    const named = readNamed(files, path?.replace(/\?.*/, "")) ?? (local?.obstacle && local);
    const copy = this.#copyOf(text, blocks, named ? [named] : this.#filesAt(url));
    const name = (copy?.file ?? named)?.name ?? url.pathname.slice(1);
    if (DEPENDENCY.test(name)) return this.#origins.sourceOf(blocks, NOTHING);
    const isOutput = isGenerated({ name, text }) || isBuilt(name, files);
    if (isOutput || !copy || mayBeBuilt(copy.file, files)) {
      const { found, known } = await this.#traceBuilt(served, blocks, named, copy);
      if (isOutput || found.declarations.size > 0 || !copy && (named || !isLinked)) {
        return this.#origins.sourceOf(blocks, found, known);
      }
    }
    const own: Stylesheet = copy ?? plainSheet({ name: local?.name ?? url.href, text, obstacle: "remote" });
    return this.#origins.sourceOf(blocks, identity(blocks, own), [own]);
  }

  /** The file that a page was written in, if it is a whole document. */
  #documentAt(page: URL): SourceFile | undefined {
    return this.#filesAt(page).find(({ name }) => MARKUP.test(name) && !isBuilt(name, this.files));
  }

  /** For a page's `style` attributes, which are given in the order of its elements. */
  ofAttributes(texts: string[], page: URL): SheetSource[] {
    const document = this.#documentAt(page),
      written = new Map<string, Stylesheet[]>(),
      served = new Map<string, number[]>();
    for (const sheet of document ? stylesheetsIn(document) : []) {
      if (sheet.kind === "attribute") append(written, plain(textOf(sheet)), sheet);
    }
    texts.forEach((text, i) => append(served, plain(text), i));
    return texts.map((text, i) => {
      const blocks = readBlocks(text), twins = served.get(plain(text))!, copies = written.get(plain(text)) ?? [];
      const found = copies.length === twins.length
        ? identity(blocks, copies[twins.indexOf(i)])
        : trace(blocks, this.#projectIndex("attribute"), {
          isSource: () => true,
          isExcluded: ({ file }) => isOtherPage(file, document),
        });
      // A component may give one attribute to several elements, and each has a rule of its own here.
      return this.#origins.sourceOf(blocks, found, [], `${twins.indexOf(i)} ${text}`);
    });
  }

  /** The class lists in the project's markup and scripts that a page's elements may have come from. */
  classLists(page?: URL): ClassLists {
    return new ClassLists(this.files, page && this.#documentAt(page));
  }

  /** Where a declaration of a capture is written now. Undefined unless that is in one place. */
  async findDeclaration({ sheet = "", selector, property, value }: RecordedDeclaration): Promise<Origin | undefined> {
    const url = new URL(`file:///${sheet.replace(/^\/+/, "")}`),
      file = this.#filesAt(url).find(({ name }) => !MARKUP.test(name));
    const isWanted = (block: WrittenBlock): boolean =>
      splitSelectors(selectorKey(block.selector))[0] === splitSelectors(selectorKey(selector))[0];
    const [wanted] = readBlocks(`${selector} { ${property}: ${value} }`), [declaration] = wanted?.declarations ?? [];
    if (!declaration) return undefined;
    if (file) {
      if (!this.#traced.has(file)) this.#traced.set(file, this.ofSheet({ text: file.text, url, isLinked: true }));
      const { blocks, locate } = await this.#traced.get(file)!;
      const served = blocks.filter(isWanted).flatMap(({ declarations }) => declarations).findLast((each) =>
        isSame(each, declaration)
      );
      if (served) return locate(served);
    }
    const index = this.#projectIndex("global", "module", "scoped");
    const rules = [wanted, ...selector === ":root" ? [{ ...wanted, selector: ":root, :host" }] : []].flatMap((block) =>
      index.candidates(block)
    );
    const found = rules.flatMap((rule) =>
      rule.block.declarations.filter((each) => isSame(each, declaration)).map((each) =>
        this.#origins.of({ ...rule, declaration: each }, declaration)
      )
    );
    return found.every(({ file }) => file === found[0].file) ? found.at(-1) : undefined;
  }
}
