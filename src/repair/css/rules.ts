/** The page's rules as they were written, tied to the ones that the browser applies. */
import type { Page } from "../../browser/page.ts";
import { append } from "../../collections.ts";
import type { Rgba } from "../../page/layout.ts";
import { inSession } from "../page/session.ts";
import { listRules, normalizeBlocks, type PageRule, resolveValues } from "../page/in_page_styles.ts";
import type { Origin, SheetSource, SourceFile, Sources } from "./sources.ts";
import { readBlocks, splitValue, type WrittenBlock, type WrittenDeclaration } from "./syntax.ts";

export interface Rule {
  /** Its number in the page. A rule that the repair adds gets one when it is first tried. */
  id?: number;
  media?: string;
  /** Empty for a `style` attribute. */
  selector: string;
  sheet?: number;
  file?: SourceFile;
  elements: number[];
  declarations: Declaration[];
  /** It holds a utility class that a tool generated, which a person swaps for another and never edits. */
  isGenerated?: boolean;
  /** For a rule that the repair adds: its selector as its file must spell it. */
  added?: string;
  /** It is added for one of several like elements. */
  isNarrow?: boolean;
}

export interface Part {
  text: string;
  /** With custom properties filled in. */
  resolved: string;
  color?: Rgba;
}

export interface Declaration {
  rule: Rule;
  property: string;
  value: string;
  important: boolean;
  parts: Part[];
  origin(): Origin | undefined;
  /** For one that the repair adds: the declaration that it stands in for. */
  overrides?: Declaration;
}

export interface Styles {
  rules: Rule[];
  /** The page's media queries. */
  queries: string[];
}

/** The custom properties of Tailwind and UnoCSS. */
const UTILITY_FRAMEWORK = /--(tw|un)-/;

export function soleClass(selector: string): string | undefined {
  return /^\.((?:\\.|[\w-])+)$/.exec(selector)?.[1].replace(/\\(.)/g, "$1");
}

/** What is left of a selector when the CSSOM has spelled it its own way. */
function selectorKey(selector: string): string {
  return selector.toLowerCase().replace(/[\s"'*:&]/g, "");
}

/** The text of each linked stylesheet, as the browser got it. */
async function linkedTexts({ session }: Page): Promise<Map<string, string>> {
  const headers: { styleSheetId: string; sourceURL: string; isInline: boolean }[] = [];
  const stop = session.on<{ header: typeof headers[number] }>(
    "CSS.styleSheetAdded",
    ({ header }) => headers.push(header),
  );
  await session.send("DOM.enable");
  await session.send("CSS.enable");
  stop();
  const texts = await Promise.all(
    headers.filter(({ isInline, sourceURL }) => sourceURL && !isInline).map(async ({ styleSheetId, sourceURL }) =>
      [sourceURL, (await session.send<{ text: string }>("CSS.getStyleSheetText", { styleSheetId })).text] as const
    ),
  );
  // These domains would follow each of the thousands of edits to come.
  await Promise.all([session.send("CSS.disable"), session.send("DOM.disable")]);
  return new Map(texts);
}

export function blockText(declarations: Pick<WrittenDeclaration, "property" | "value" | "important">[]): string {
  return declarations.map(({ property, value, important }) => `${property}: ${value}${important ? " !important" : ""};`)
    .join(" ");
}

/** For each rule, the block of its sheet that the browser made it from. A script's own rules have none. */
async function findWritten(
  page: Page,
  rules: PageRule[],
  sheets: WrittenBlock[][],
): Promise<(WrittenBlock | undefined)[]> {
  const bySelector = new Map<string, WrittenBlock[]>();
  sheets.forEach((blocks, sheet) =>
    blocks.forEach((block) => append(bySelector, `${sheet} ${selectorKey(block.selector)}`, block))
  );
  const candidates = rules.map(({ sheet, ownSelector }) =>
    bySelector.get(`${sheet} ${selectorKey(ownSelector)}`) ?? []
  );
  const blocks = [...new Set(candidates.flat())];
  const texts = await inSession(page, normalizeBlocks, blocks.map(({ declarations }) => blockText(declarations)));
  const textOf = new Map(blocks.map((block, i) => [block, texts[i]]));
  return rules.map(({ cssText, twins }, i) => candidates[i].filter((block) => textOf.get(block) === cssText)[twins]);
}

function toRule(id: number, live: PageRule, block: WrittenBlock | undefined, source: SheetSource | undefined): Rule {
  const { selector, sheet, elements, cssText, media } = live;
  const rule: Rule = { id, selector, sheet, elements, media, file: source?.file, declarations: [] };
  rule.declarations = (block ?? readBlocks(cssText)[0])?.declarations.map((written): Declaration => {
    const { property, value, important } = written, parts = splitValue(value).map((text) => ({ text, resolved: text }));
    let found: [Origin | undefined] | undefined;
    return { rule, property, value, important, parts, origin: () => (found ??= [source?.locate(written)])[0] };
  }) ?? [];
  return rule;
}

export async function readStyles(page: Page, sources: Sources): Promise<Styles> {
  const pageUrl = new URL(await page.call(() => location.href)), linked = await linkedTexts(page);
  const { sheets, rules: live, queries } = await inSession(page, listRules);
  const texts = sheets.map(({ text, url = "" }) => text ?? linked.get(url) ?? ""), blocks = texts.map(readBlocks);
  const ofSheets = await Promise.all(
    sheets.map(({ url, file }, i) =>
      sources.ofSheet(texts[i], blocks[i], { url: url ? new URL(url) : pageUrl, isLinked: Boolean(url), path: file })
    ),
  );
  const written = await findWritten(page, live, blocks);
  const rules = live.map((rule, id) =>
    rule.sheet === undefined
      ? toRule(id, rule, undefined, sources.ofAttribute(rule.cssText, rule.twins, pageUrl))
      : toRule(id, rule, written[id], written[id] && ofSheets[rule.sheet])
  );
  const hasUtilities = texts.map((text) => UTILITY_FRAMEWORK.test(text));
  for (const rule of rules.filter(({ selector }) => soleClass(selector))) {
    const isUnwritten = (): boolean => !rule.declarations.some(({ origin }) => origin());
    rule.isGenerated = live[rule.id!].inUtilities || (hasUtilities[rule.sheet!] && isUnwritten());
  }

  const parts = rules.flatMap(({ declarations, elements }) =>
    declarations.flatMap(({ parts }) => parts.map((part) => ({ part, element: elements[0] })))
  );
  const resolved = await inSession(
    page,
    resolveValues,
    parts.map(({ part, element }): [number, string] => [element, part.text]),
  );
  parts.forEach(({ part }, i) => Object.assign(part, { resolved: resolved[i].text, color: resolved[i].color }));
  return { rules, queries };
}
