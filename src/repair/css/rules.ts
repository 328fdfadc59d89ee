/** The page's rules as they were written, tied to the ones that the browser applies. */
import type { Page } from "../../browser/page.ts";
import { append } from "../../collections.ts";
import type { Rgba } from "../../css/colors.ts";
import { blockText, readBlocks, type WrittenBlock } from "../../css/syntax.ts";
import { splitValue } from "../../css/values.ts";
import { type ClassList, classListAt, type ClassLists } from "../../source/class_lists.ts";
import { hasUtilities } from "../../source/generated.ts";
import type { WrittenRule } from "../../source/rule_index.ts";
import type { Origin, SheetSource, Sources } from "../../source/sources.ts";
import type { Stylesheet } from "../../source/stylesheets.ts";
import { type ClassEdit, Utilities, type Utility, utilityName } from "../../source/tailwind/utilities.ts";
import { parseClassName, type Setting } from "../../source/tailwind/vocabulary.ts";
import { listRules, normalizeBlocks, type PageRule, resolveValues } from "../page/in_page_styles.ts";
import { inSession, type Placement } from "../page/session.ts";

export interface Rule {
  /** Its number in the page. A rule that the repair adds gets one when it is first tried. */
  id?: number;
  media?: string;
  /** Empty for a `style` attribute. */
  selector: string;
  sheet?: number;
  /** Its place among all of that sheet's rules, which is the same at every width. */
  position?: number;
  /** The rule that a person wrote. There are several if it could be any of them. */
  written?: WrittenRule[];
  elements: number[];
  declarations: Declaration[];
  /** It is in the sheet that a framework built, whoever wrote it. */
  isFromFramework?: boolean;
  /** The framework generated it. A person swaps its class for another, and never edits it. */
  isGenerated?: boolean;
  /** For a rule that the repair adds: its selector as its file must spell it. */
  added?: string;
  /** For the same: the sheet that a patch puts it in, and its place in the served one if that is not the end. */
  home?: Stylesheet;
  placement?: Placement;
  /** It is added for one of several like elements. */
  isNarrow?: boolean;
  /** It is added only to try what a change of classes would do. */
  swap?: Swap;
}

/** A change to one list of classes. */
export interface Swap {
  /** The list. There are several if it could be any of them, and none if it was not found. */
  lists: ClassList[];
  /** The class that it changes, if it does not only add some. */
  from?: string;
  /** The first element that has the list. */
  owner: number;
  /** The classes for some settings, and what to try in the page for them. No classes may be known. */
  write(settings: Setting[]): Partial<ClassEdit>;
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
  origin?: Origin;
  /** The class that gives it, what is known of that class, and for an `@apply` the list that the class is in. */
  givenBy?: { name: string; utility?: Utility; list?: ClassList };
  /** For one that the repair adds: the declaration that it stands in for. */
  overrides?: Declaration;
}

export interface Styles {
  /** The last has no elements. It holds the steps of a framework's scales, which the page may use. */
  rules: Rule[];
  /** The page's media queries. */
  queries: string[];
  /** The text of each of its sheets, and the written ones that each was made from. */
  sheets: string[];
  sources: Stylesheet[][];
  classLists: ClassLists;
  utilities?: Utilities;
}

export function toParts(value: string): Part[] {
  return splitValue(value).map((text) => ({ text, resolved: text }));
}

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
  // These domains would follow each of the thousands of edits to come.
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

function markUtility({ declarations }: Rule, utility: Utility, list?: ClassList): void {
  for (const { index, value } of utility.settings) {
    Object.assign(declarations[index], {
      value,
      parts: toParts(value),
      givenBy: { name: utility.name, utility, list },
    });
  }
}

/** Marks what a framework generated, and the declarations that a class gives. */
function markUtilities(rule: Rule, live: PageRule, isOutput: boolean, utilities: Utilities): void {
  const { declarations, written = [] } = rule, name = utilityName(rule.selector), [own, tie] = written;
  [rule.isFromFramework, rule.isGenerated] = [isOutput, isOutput ? !own : live.inUtilities];
  if (rule.isGenerated && name) {
    const utility = utilities.read(name, declarations);
    if (utility) markUtility(rule, utility);
    else for (const each of declarations) each.givenBy = { name };
  } else if (own && !tie) {
    const hasVariant = rule.media !== undefined && !own.block.atRules.some((each) => each.startsWith("@media"));
    for (const list of own.block.applied.map((span) => classListAt(own.sheet.file, span))) {
      for (const applied of list.names.filter((each) => parseClassName(each).variants.length > 0 === hasVariant)) {
        const utility = utilities.readApplied(applied, declarations);
        if (utility?.settings.every(({ index }) => !declarations[index].origin)) markUtility(rule, utility, list);
      }
    }
  }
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

  const isOutput = texts.map(hasUtilities);
  const first = isOutput.includes(true) ? isOutput.indexOf(true) : live.find(({ inUtilities }) => inUtilities)?.sheet;
  const utilities = first === undefined
    ? undefined
    : new Utilities(sources.files, texts[first], ofSheets[first], !sheets[first].url && !sheets[first].file);
  for (const rule of utilities ? rules : []) {
    if (rule.sheet !== undefined) markUtilities(rule, live[rule.id!], isOutput[rule.sheet], utilities!);
  }
  const scale: Rule = { selector: "", elements: [], declarations: [] };
  scale.declarations =
    utilities?.scale().map((step) => ({ ...step, rule: scale, important: false, parts: toParts(step.value) })) ?? [];
  rules.push(scale);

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
    utilities,
  };
}
