/** From a stylesheet as the browser has it to the files and lines that a person edits. */
import { Buffer } from "node:buffer";
import { basename, dirname, join, resolve } from "node:path";
import { unescape } from "node:querystring";
import { append } from "../collections.ts";
import { selectorKey, splitSelectors } from "../css/selectors.ts";
import { readBlocks, type WrittenBlock, type WrittenDeclaration } from "../css/syntax.ts";
import { ClassLists } from "./class_lists.ts";
import { DEPENDENCY, isInBuildFolder, MARKUP, type Place, placeAt, ProjectFiles, type SourceFile } from "./files.ts";
import { hasUtilities, isGenerated, isTailwindEntry, mayBeGenerated, sourceMapLink } from "./generated.ts";
import type { TextEdit } from "./patch.ts";
import { conditionsOf, isSame, RuleIndex, type WrittenRule } from "./rule_index.ts";
import { followMap, type MappedSheet, readNamed } from "./source_maps.ts";
import { type Stylesheet, stylesheetsIn } from "./stylesheets.ts";
import { type Trace, trace, type TracedDeclaration } from "./trace.ts";

/** Where a declaration is written. */
export interface Origin extends Place {
  /** As the file spells them. */
  selector: string;
  value: string;
  /** Why another value there would not do the same to the page as it does in the served rule. */
  obstacle?: "computed" | "shared";
  /** The edit that gives it another value, with any `!important`. */
  edit(value: string): TextEdit;
}

/** A stylesheet as a page has it. */
export interface ServedSheet {
  text: string;
  /** Its own, or for a `<style>` the page's. */
  url: URL;
  isLinked: boolean;
  /** The file that a development server says it came from. */
  path?: string;
}

export interface SheetSource {
  /** Those of the served text. */
  blocks: WrittenBlock[];
  /** The written sheets that it was made from, in its order. */
  sheets: Stylesheet[];
  /** The written rule. There are several if it could be any of them, and none if a tool or a dependency supplied it. */
  rulesOf(block: WrittenBlock): WrittenRule[];
  /** Ask once all of a page's sheets are traced, since only together they show what is shared. */
  locate(declaration: WrittenDeclaration): Origin | undefined;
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

function isCopy({ file, start, end }: Stylesheet, text: string): boolean {
  return plain(file.text.slice(start, end)) === plain(text);
}

/** The trace of a sheet that is served as it was written. */
function identity(blocks: WrittenBlock[], sheet: Stylesheet): Trace {
  const rules = blocks.map((served, i): [WrittenBlock, WrittenRule] => [served, { sheet, block: sheet.blocks[i] }]);
  return {
    rules: new Map(rules.map(([served, rule]) => [served, [rule]])),
    declarations: new Map(
      rules.flatMap(([served, rule]) =>
        served.declarations.map((each, i) => [each, { ...rule, declaration: rule.block.declarations[i] }])
      ),
    ),
  };
}

export class Sources {
  readonly files: ProjectFiles;
  readonly #access: SourceAccess;
  readonly #indexes = new Map<string, RuleIndex>();
  readonly #traced = new Map<SourceFile, Promise<SheetSource>>();
  /** For each written declaration, the different served rules that have it. */
  readonly #uses = new Map<WrittenDeclaration, Set<string>>();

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

  #originOf({ sheet, block, declaration }: TracedDeclaration, served: WrittenDeclaration): Origin {
    const { value, start, valueStart, valueEnd } = declaration, { file } = sheet;
    const isShared = (this.#uses.get(declaration)?.size ?? 0) > 1;
    return {
      ...placeAt(file, start),
      selector: block.atRules.at(-1)?.startsWith("@theme") ? "@theme" : block.selector,
      value,
      obstacle: !isSame(declaration, served) && file.obstacle !== "encoding"
        ? "computed"
        : isShared
        ? "shared"
        : undefined,
      edit: (to) => ({ file, span: [valueStart, valueEnd], text: sheet.spell(to, declaration) }),
    };
  }

  #toSource(blocks: WrittenBlock[], { rules, declarations }: Trace, known: Stylesheet[]): SheetSource {
    for (const block of blocks) {
      for (const served of block.declarations) {
        const written = declarations.get(served)?.declaration;
        if (written) {
          this.#uses.set(written, (this.#uses.get(written) ?? new Set()).add(block.selector + conditionsOf(block)));
        }
      }
    }
    const traced = [...rules.values()].flatMap(([rule, tie]) => rule && !tie ? rule.sheet : []);
    return {
      blocks,
      sheets: [...new Set([...traced, ...known])],
      rulesOf: (block) => rules.get(block) ?? [],
      locate: (served) => declarations.has(served) ? this.#originOf(declarations.get(served)!, served) : undefined,
    };
  }

  #tailwindEntries(): Stylesheet[] {
    return this.#projectSheets().filter(({ file, kind }) => kind === "global" && isTailwindEntry(file.text));
  }

  /** Whether Sass or Less may have written a file. */
  #hasPreprocessorTwin({ name }: SourceFile): boolean {
    const stem = (path: string): string => basename(path).split(".")[0];
    return name.endsWith(".css") && this.files.list(/\.(scss|less)$/).some((file) => stem(file.name) === stem(name));
  }

  async ofSheet(served: ServedSheet): Promise<SheetSource> {
    const { text, url, isLinked, path } = served, blocks = readBlocks(text);
    const named = readNamed(this.files, path?.replace(/\?.*/, "")), near = named ? [named] : this.#filesAt(url);
    const copy = near.flatMap(stylesheetsIn).find((sheet) =>
      sheet.kind !== "attribute" && sheet.blocks.length === blocks.length &&
      isCopy(sheet, text)
    );
    if (DEPENDENCY.test((copy?.file ?? named)?.name ?? url.pathname)) return this.#toSource(blocks, NOTHING, []);
    const isBuilt = isGenerated({ name: copy?.file.name ?? url.pathname, text });
    if (copy && !isBuilt && !mayBeGenerated(copy.file) && !this.#hasPreprocessorTwin(copy.file)) {
      return this.#toSource(blocks, identity(blocks, copy), [copy]);
    }

    const map = await this.#map(served, copy?.file ?? named), isUtilities = hasUtilities(text);
    const given = [...new Set([...map?.files ?? [], ...named ? [named] : []])].filter((file) => !isGenerated(file))
      .flatMap(stylesheetsIn)
      .filter(({ kind }) => kind !== "attribute");
    // A development server inlines the files that one imports, and names none of them.
    const isWhole = given.length > 0 && (map || !/@(import|use|forward)\s/.test(named!.text));
    const entries = isUtilities && given.length === 0 ? this.#tailwindEntries() : [];
    const mayBeScripted = !isLinked && !named && !copy && !isUtilities;
    const index = isWhole
      ? new RuleIndex(given)
      : this.#projectIndex("global", "module", "scoped", ...mayBeScripted ? ["script" as const] : []);
    const found = trace(blocks, index, {
      isSource: (sheet) =>
        sheet.kind === "script" || given.includes(sheet) || entries.length === 1 && entries[0] === sheet,
      isExcluded: (sheet) => sheet === copy,
      mapped: map?.mapped,
    });
    if (found.declarations.size > 0 || given.length > 0 || isBuilt) {
      const known = [...given, ...entries.length === 1 ? entries : []].filter(({ file }) =>
        file === named || isTailwindEntry(file.text)
      );
      return this.#toSource(blocks, found, known);
    }
    const own = copy ?? (isLinked ? stylesheetsIn({ name: url.href, text, obstacle: "remote" })[0] : undefined);
    return own?.blocks.length === blocks.length
      ? this.#toSource(blocks, identity(blocks, own), [own])
      : this.#toSource(blocks, found, []);
  }

  /** The file that a page was written in, if it is a whole document. */
  #documentAt(page: URL): SourceFile | undefined {
    return this.#filesAt(page).find((file) => MARKUP.test(file.name) && !isInBuildFolder(file));
  }

  /** For a page's `style` attributes, which are given in the order of its elements. */
  ofAttributes(texts: string[], page: URL): SheetSource[] {
    const document = this.#documentAt(page),
      written = new Map<string, Stylesheet[]>(),
      served = new Map<string, number[]>();
    for (const sheet of document ? stylesheetsIn(document) : []) {
      if (sheet.kind === "attribute") append(written, plain(sheet.file.text.slice(sheet.start, sheet.end)), sheet);
    }
    texts.forEach((text, i) => append(served, plain(text), i));
    return texts.map((text, i) => {
      const blocks = readBlocks(text), [twins, copies = []] = [served.get(plain(text))!, written.get(plain(text))];
      if (copies.length === twins.length) return this.#toSource(blocks, identity(blocks, copies[twins.indexOf(i)]), []);
      const index = this.#projectIndex("attribute"),
        found = trace(blocks, index, { isSource: () => true }),
        source = this.#toSource(blocks, found, []);
      // A component gives one attribute to several elements, of which the page's rule is for one.
      return twins.length === 1 ? source : {
        ...source,
        locate(declaration) {
          const origin = source.locate(declaration);
          return origin && { ...origin, obstacle: "shared" };
        },
      };
    });
  }

  /** The class lists in the project's markup and scripts that a page's elements may have come from. */
  classLists(page?: URL): ClassLists {
    return new ClassLists(this.files, page && this.#documentAt(page));
  }

  /** Where a declaration of a capture is written now. Undefined unless that is in one place. */
  async findDeclaration({ sheet = "", selector, property, value }: RecordedDeclaration): Promise<Origin | undefined> {
    const url = new URL(`file:///${sheet}`), file = this.#filesAt(url).find(({ name }) => !MARKUP.test(name));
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
        this.#originOf({ ...rule, declaration: each }, declaration)
      )
    );
    return found.every(({ file }) => file === found[0].file) ? found.at(-1) : undefined;
  }
}
