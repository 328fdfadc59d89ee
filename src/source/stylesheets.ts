/** The CSS that a file holds: all of a stylesheet, the `<style>` elements of markup, and the styles in a script. */
import { nestSelector } from "../css/selectors.ts";
import { readBlocks, type WrittenBlock, type WrittenDeclaration } from "../css/syntax.ts";
import { MARKUP, SCRIPT, type SourceFile } from "./files.ts";
import { readObject } from "./object_literals.ts";

export interface Stylesheet {
  file: SourceFile;
  /**
   * What a build does to its selectors: nothing, rename the classes of a `module`, add to those of a `scoped` one, or
   * make up a class for one in a `script`. An `attribute` has none.
   */
  kind: "global" | "module" | "scoped" | "script" | "attribute";
  /** With their offsets in the file. */
  blocks: WrittenBlock[];
  /** The offsets around its text. */
  start: number;
  end: number;
  /** A value as the file must spell it in the place of a declaration's. */
  spell(value: string, replaced: WrittenDeclaration): string;
  /** A whole declaration, to follow the value of another. */
  spellNext(property: string, value: string, before: WrittenDeclaration): string;
}

/** Stands for the class that a library makes up for a style in a script. */
export const OWN_CLASS = ".component";

const LINE_COMMENT = /(?<=^|[\s;{}])\/\/.*/gm;
const STYLE_ELEMENT = /<!--[^]*?-->|(<style\b[^>]*>)([^]*?)<\/style>/gi;
const STYLE_ATTRIBUTE = /(?<=\sstyle=)(?:"[^"]*"|'[^']*')/g;
const STYLED = String.raw`\b(?:css|createGlobalStyle|styled(?:\.\w+|\([^()]*\))(?:<[^<>\x60]*>)?)`;
const TEMPLATE = new RegExp(String.raw`(?<=${STYLED})\x60`, "g");
const OBJECT = new RegExp(String.raw`(?:${STYLED}\(|\b(?:css|sx|(style))=\{)\s*\{`, "g");
/** The properties to which React and Emotion add no `px`. */
const UNITLESS = /^(--.*|line-height|font-weight|opacity|z-index|order|flex(-grow|-shrink)?|aspect-ratio)$/;

function blank(text: string): string {
  return " ".repeat(text.length);
}

/** The line break and indent before a declaration, or a space if it shares its line. */
function spaceBefore({ text }: SourceFile, { start }: WrittenDeclaration): string {
  return /\r?\n[ \t]*$/.exec(text.slice(Math.max(0, start - 200), start))?.[0] ?? " ";
}

function sheetOf(file: SourceFile, kind: Stylesheet["kind"], css: string, start: number, isPlain: boolean): Stylesheet {
  const blocks = readBlocks(
    isPlain ? css : css.replace(LINE_COMMENT, blank).replace(/[#@]\{[^{}]*\}/g, unknown),
    start,
  );
  // Tailwind moves a theme's custom properties to a rule of its own.
  for (const block of blocks) if (block.atRules.at(-1)?.startsWith("@theme")) block.selector = ":root, :host";
  return {
    file,
    kind,
    blocks,
    start,
    end: start + css.length,
    spell: (value) => value,
    spellNext: (property, value, before) => `;${spaceBefore(file, before)}${property}: ${value}`,
  };
}

/** A file that is all one stylesheet in plain CSS. */
export function plainSheet(file: SourceFile): Stylesheet {
  return sheetOf(file, "global", file.text, 0, true);
}

/** What stands in the place of an interpolation. */
function unknown(text: string): string {
  return "$".repeat(text.length);
}

function styleElements(file: SourceFile): Stylesheet[] {
  return [...file.text.matchAll(STYLE_ELEMENT)].flatMap(({ 1: tag, 2: css, index }) => {
    if (!tag || /lang=["']?(sass|styl)/.test(tag)) return [];
    const isScoped = /\sscoped\b/.test(tag) || /\.(svelte|astro)$/.test(file.name) && !/global\b/.test(tag);
    const kind = /\smodule\b/.test(tag) ? "module" : isScoped ? "scoped" : "global";
    return sheetOf(file, kind, css, index + tag.length, !/\slang=/.test(tag));
  });
}

function styleAttributes(file: SourceFile): Stylesheet[] {
  return [...file.text.matchAll(STYLE_ATTRIBUTE)].map(({ 0: text, index }) => ({
    ...sheetOf(file, "attribute", text.slice(1, -1), index + 1, true),
    spell: (value) => value.replaceAll(text[0], text[0] === '"' ? "'" : '"'),
  }));
}

/** The text of the template literal that starts at an offset, with nothing left of its interpolations but their length. */
function templateAt(script: string, start: number): string {
  let css = "", depth = 0;
  for (let at = start; at < script.length && (depth > 0 || script[at] !== "`"); at++) {
    const character = script[at], opens = character === "{" && (depth > 0 || script[at - 1] === "$");
    css += depth > 0 || opens ? "$" : character;
    depth += Number(opens) - Number(depth > 0 && character === "}");
  }
  // One that stands for whole declarations may have no semicolon.
  return css.replace(
    /^([ \t]*)\$+(?=[ \t]*\r?$)/gm,
    (line, _, at) => /(^|[;{}])\s*$/.test(css.slice(0, at)) ? blank(line) : line,
  );
}

function templates(file: SourceFile): Stylesheet[] {
  return [...file.text.matchAll(TEMPLATE)].map(({ index }) =>
    sheetOf(file, "script", templateAt(file.text, index + 1), index + 1, false)
  );
}

function objects(file: SourceFile): Stylesheet[] {
  return [...file.text.matchAll(OBJECT)].map(({ 0: head, 1: isAttribute, index }) => {
    const start = index + head.length - 1, blocks = new Map<string, WrittenBlock>();
    for (const { path, value: written, span: [valueStart, valueEnd], start: at } of readObject(file.text, start)) {
      const around = path.slice(0, -1),
        property = path.at(-1)!.replace(/(?<!^--.*)[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
      const selector = around.filter((key) => key[0] !== "@").map((key) => key.replace(/^:/, "&:")).reduce(
        nestSelector,
        "",
      );
      const atRules = around.filter((key) => key[0] === "@");
      if (!blocks.has(around.join())) {
        blocks.set(around.join(), { ownSelector: selector, selector, atRules, start, declarations: [], applied: [] });
      }
      const isPixels = written === file.text.slice(valueStart, valueEnd) && !UNITLESS.test(property);
      const value = written === undefined ? "$" : isPixels ? `${written}px` : written;
      if (/^[\w-]+$/.test(property)) {
        blocks.get(around.join())!.declarations.push({
          property,
          value,
          important: false,
          start: at,
          valueStart,
          valueEnd,
        });
      }
    }
    const spell = (value: string, { property, valueStart }: WrittenDeclaration): string => {
      const quote = /["'`]/.exec(file.text[valueStart])?.[0];
      const number = (UNITLESS.test(property) ? /^-?[\d.]+$/ : /^-?[\d.]+(?=px$)|^0$/).exec(value)?.[0];
      return quote && !value.includes(quote) ? quote + value + quote : number ?? JSON.stringify(value);
    };
    const spellNext = (property: string, value: string, before: WrittenDeclaration): string => {
      const key = property.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
      return `,${spaceBefore(file, before)}${key}: ${spell(value, { ...before, property })}`;
    };
    return {
      file,
      kind: isAttribute ? "attribute" : "script",
      blocks: [...blocks.values()],
      start,
      end: start,
      spell,
      spellNext,
    };
  });
}

const found = new WeakMap<SourceFile, Stylesheet[]>();

function readSheets(file: SourceFile): Stylesheet[] {
  const { name, text } = file;
  if (MARKUP.test(name)) return [...styleElements(file), ...styleAttributes(file)];
  if (SCRIPT.test(name)) return [...templates(file), ...objects(file)];
  // These have no braces to tell their rules by.
  if (/\.(sass|styl)$/.test(name)) return [];
  return [sheetOf(file, name.includes(".module.") ? "module" : "global", text, 0, !/\.(scss|less)$/.test(name))];
}

export function stylesheetsIn(file: SourceFile): Stylesheet[] {
  if (!found.has(file)) found.set(file, readSheets(file));
  return found.get(file)!;
}
