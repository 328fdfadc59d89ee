/** Edits to source files, and the unified diff that makes them. */
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { append } from "../collections.ts";
import type { TextSpan } from "../css/syntax.ts";
import type { SourceFile } from "./files.ts";
import type { Stylesheet } from "./stylesheets.ts";

export interface TextEdit {
  file: SourceFile;
  span: TextSpan;
  text: string;
}

export interface NewDeclaration {
  selector: string;
  media?: string;
  property: string;
  value: string;
}

/** The edit that puts new rules at the end of a sheet. Declarations that follow each other share a rule. */
export function addRules({ file, start, end }: Stylesheet, declarations: NewDeclaration[]): TextEdit {
  const css = file.text.slice(start, end), newline = file.text.includes("\r\n") ? "\r\n" : "\n";
  const indent = /\{\r?\n([ \t]+)/.exec(css)?.[1] ?? "  ";
  const lines = declarations.flatMap(({ selector, property, value, media }, i) => {
    const [before, after] = [declarations[i - 1], declarations[i + 1]], outer = media ? indent : "";
    const isInQuery = (other?: NewDeclaration): boolean => media !== undefined && other?.media === media;
    const isInRule = (other?: NewDeclaration): boolean => other?.selector === selector && other.media === media;
    return [
      ...isInRule(before)
        ? []
        : ["", ...media && !isInQuery(before) ? [`@media ${media} {`] : [], `${outer}${selector} {`],
      `${outer}${indent}${property}: ${value};`,
      ...isInRule(after) ? [] : [`${outer}}`],
      ...media && !isInQuery(after) ? ["}"] : [],
    ];
  });
  // The end tag of a `<style>` keeps its indent.
  const kept = css.replace(/\n[ \t]+$/, "\n"), at = start + kept.length;
  return { file, span: [at, at], text: (kept.endsWith("\n") ? "" : newline) + lines.join(newline) + newline };
}

/** A unified diff for `git apply`. Of two edits that replace one text, the later holds. */
export function makePatch(edits: TextEdit[]): string {
  const byFile = new Map<SourceFile, TextEdit[]>();
  for (const edit of edits) append(byFile, edit.file, edit);
  return [...byFile].map(([{ name, text: original }, own]) => {
    const distinct = new Map(own.map((edit) => [edit.span[0] < edit.span[1] ? edit.span[0] : edit, edit]));
    const edited = [...distinct.values()].sort((a, b) => a.span[0] - b.span[0]).reduceRight(
      (whole, { text, span: [start, end] }) => whole.slice(0, start) + text + whole.slice(end),
      original,
    );
    const [old, now] = ["a", "b"].map((side) => `${side}/${name.replace(/^\//, "")}`);
    return createTwoFilesPatch(old, now, original, edited, undefined, undefined, {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
    });
  }).join("");
}
