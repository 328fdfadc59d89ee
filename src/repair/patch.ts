/** Fixes as a unified diff of the files that they edit. */
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { append } from "../collections.ts";
import type { Fix } from "../results/match.ts";
import type { Declaration } from "./css/rules.ts";
import type { SourceFile } from "./css/sources.ts";

export interface SourcedFix {
  fix: Fix;
  declaration: Declaration;
}

/** The file that a patch can make a fix in. It cannot swap a class, nor rewrite what a preprocessor works out. */
export function patchedFile({ declaration }: SourcedFix): SourceFile | undefined {
  const { rule, overrides } = declaration, origin = declaration.origin();
  const file = rule.added ? !overrides?.rule.isGenerated && rule.file : origin?.span && origin.file;
  return file && file.isLocal && !/\.(sass|styl)$/.test(rule.added ? file.name : "") ? file : undefined;
}

function addRules(text: string, fixes: Fix[]): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n", indent = /\{\r?\n([ \t]+)/.exec(text)?.[1] ?? "  ";
  const lines = fixes.flatMap(({ selector, property, to, media }, i) => {
    const isInQuery = (other?: Fix): boolean => media !== undefined && other?.media === media,
      outer = media ? indent : "";
    const isInRule = (other?: Fix): boolean => other?.selector === selector && other.media === media;
    return [
      ...isInRule(fixes[i - 1])
        ? []
        : ["", ...media && !isInQuery(fixes[i - 1]) ? [`@media ${media} {`] : [], `${outer}${selector} {`],
      `${outer}${indent}${property}: ${to};`,
      ...isInRule(fixes[i + 1]) ? [] : [`${outer}}`],
      ...media && !isInQuery(fixes[i + 1]) ? ["}"] : [],
    ];
  });
  const closing = [...text.matchAll(/[ \t]*<\/style>/gi)].at(-1)?.index ?? text.length, before = text.slice(0, closing);
  return before + (before.endsWith("\n") ? "" : newline) + lines.join(newline) + newline + text.slice(closing);
}

export function makePatch(fixes: SourcedFix[]): string {
  const byFile = new Map<SourceFile, SourcedFix[]>();
  for (const each of fixes) {
    const file = patchedFile(each);
    if (file) append(byFile, file, each);
  }
  return [...byFile].map(([{ name, text }, own]) => {
    const spans = own.flatMap(({ fix, declaration }) =>
      declaration.rule.added ? [] : [{ to: fix.to, span: declaration.origin()!.span! }]
    );
    const edited = spans.sort((a, b) => b.span[0] - a.span[0]).reduce(
      (text, { to, span: [start, end] }) => text.slice(0, start) + to + text.slice(end),
      text,
    );
    const added = own.filter(({ declaration }) => declaration.rule.added).map(({ fix }) => fix);
    const [old, now] = ["a", "b"].map((side) => `${side}/${name.replace(/^\//, "")}`);
    return createTwoFilesPatch(
      old,
      now,
      text,
      added.length > 0 ? addRules(edited, added) : edited,
      undefined,
      undefined,
      { context: 3, headerOptions: FILE_HEADERS_ONLY },
    );
  }).join("");
}
