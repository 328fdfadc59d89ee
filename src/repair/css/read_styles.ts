/** Ties the rules that the browser applies to the ones that were written. */
import type { Page } from "../../browser/page.ts";
import { append } from "../../collections.ts";
import { blockText, readBlocks, type WrittenBlock } from "../../css/syntax.ts";
import type { SheetSource } from "../../source/origins.ts";
import type { Sources } from "../../source/sources.ts";
import { listRules, normalizeBlocks, type PageRule, resolveValues } from "../page/in_page_styles.ts";
import { inSession } from "../page/session.ts";
import { readFramework } from "./framework.ts";
import { type Declaration, type Rule, type Styles, toParts } from "./rules.ts";

/** What is left of a selector when the CSSOM has spelled it its own way. */
function looseKey(selector: string): string {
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
  // While enabled, these protocol domains would track each of the search's thousands of edits.
  await Promise.all([session.send("CSS.disable"), session.send("DOM.disable")]);
  return new Map(texts);
}

/** For each rule, the block of its sheet's text that the browser made it from. */
async function findBlocks(page: Page, rules: PageRule[], sheets: SheetSource[]): Promise<(WrittenBlock | undefined)[]> {
  const bySelector = new Map<string, WrittenBlock[]>();
  sheets.forEach(({ blocks }, sheet) =>
    blocks.forEach((block) => append(bySelector, `${sheet} ${looseKey(block.ownSelector)}`, block))
  );
  const candidates = rules.map(({ sheet, ownSelector }) => bySelector.get(`${sheet} ${looseKey(ownSelector)}`) ?? []);
  const blocks = [...new Set(candidates.flat())];
  const texts = await inSession(page, normalizeBlocks, blocks.map(({ declarations }) => blockText(declarations)));
  const textOf = new Map(blocks.map((block, i) => [block, texts[i]]));
  return rules.map(({ cssText, twins }, i) => candidates[i].filter((block) => textOf.get(block) === cssText)[twins]);
}

function toRule(id: number, live: PageRule, block: WrittenBlock | undefined, source: SheetSource): Rule {
  const { selector, sheet, position, elements, cssText, media } = live;
  const rule: Rule = {
    id,
    selector,
    sheet,
    position,
    elements,
    media,
    written: block && source.rulesOf(block),
    declarations: [],
  };
  rule.declarations = (block ?? readBlocks(cssText)[0])?.declarations.map((served): Declaration => {
    const origin = source.locate(served), { property, important } = served;
    // A fix is spelled as its file spells the value, and not as a minifier did.
    const value = origin && origin.obstacle !== "computed" ? origin.value : served.value;
    return { rule, property, value, important, parts: toParts(value), origin };
  }) ?? [];
  return rule;
}

export async function readStyles(page: Page, sources: Sources): Promise<Styles> {
  const pageUrl = new URL(await page.call(() => location.href)), linked = await linkedTexts(page);
  const { sheets, rules: live, queries } = await inSession(page, listRules);
  const texts = sheets.map(({ text, url = "" }) => text ?? linked.get(url) ?? "");
  const ofSheets = await Promise.all(
    sheets.map(({ url, file }, i) =>
      sources.ofSheet({ text: texts[i], url: url ? new URL(url) : pageUrl, isLinked: Boolean(url), path: file })
    ),
  );
  const blocks = await findBlocks(page, live, ofSheets), inline = live.filter(({ sheet }) => sheet === undefined);
  const ofAttributes = sources.ofAttributes(inline.map(({ cssText }) => cssText), pageUrl);
  const rules = live.map((rule, id) => {
    if (rule.sheet !== undefined) return toRule(id, rule, blocks[id], ofSheets[rule.sheet]);
    const source = ofAttributes[id - (live.length - inline.length)];
    return toRule(id, rule, source.blocks[0], source);
  });

  const framework = readFramework(
    rules,
    blocks,
    sources.files,
    ofSheets.map((source, i) => ({ source, text: texts[i], isLive: !sheets[i].url && !sheets[i].file })),
  );
  rules.push(...framework?.rules ?? []);

  const parts = rules.flatMap(({ declarations, elements: [element = 0] }) =>
    declarations.flatMap(({ parts }) => parts.map((part) => ({ part, element })))
  );
  const resolved = await inSession(
    page,
    resolveValues,
    parts.map(({ part, element }): [number, string] => [element, part.text]),
  );
  parts.forEach(({ part }, i) => Object.assign(part, { resolved: resolved[i].text, color: resolved[i].color }));
  return {
    rules,
    queries,
    sheets: texts,
    sources: ofSheets.map(({ sheets }) => sheets),
    classLists: sources.classLists(pageUrl),
    utilities: framework?.utilities,
  };
}
