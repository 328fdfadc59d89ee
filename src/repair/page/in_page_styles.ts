/**
 * Code that runs in the page, to list its rules and to edit them. Each function is sent there as its own source, so it
 * may use nothing from outside its body.
 */
import type { Rgba } from "../../css/colors.ts";
import type { RepairState, RulePlacement, RuleRewrites } from "./session.ts";

export interface PageSheet {
  url?: string;
  /** For a `<style>`, or the rules that a script inserted. */
  text?: string;
  /** The file that Vite made it from. */
  file?: string;
}

export interface PageRule {
  /** Absent for a `style` attribute. */
  sheet?: number;
  position?: number;
  /** Its own, and the same with those of the rules around it. */
  ownSelector: string;
  selector: string;
  cssText: string;
  /** How many rules before it in its sheet have the same selector and declarations. */
  twins: number;
  elements: number[];
  /** The nearest media query around it. */
  media?: string;
}

/** Has text drawn as design tools draw it, and edits take effect at once. */
export function openSession(session: RepairState): void {
  // A screenshot of more than the window resizes it for a moment, which starts anew any animation in a media query.
  session.sheet.insertRule(
    "*, ::before, ::after { animation-duration: 0s !important; animation-delay: 0s !important }",
  );
  session.sheet.insertRule(
    "*, ::before, ::after { transition: none !important; text-rendering: geometricPrecision !important }",
  );
  /** The rule that was last put after each, so that the next one follows it. */
  const lastAfter = new Map<CSSRule | undefined, CSSRule>();
  const insert = (text: string, number: number | undefined, { before, after, inside }: RulePlacement): CSSRule => {
    const { sheet, rules: listed } = session.sheets[number ?? -1] ?? { sheet: session.sheet, rules: [] };
    const anchor: CSSRule | undefined = listed[before ?? after ?? inside ?? -1];
    let rule = after !== undefined && lastAfter.get(anchor) || anchor;
    while (rule?.parentRule && before !== undefined) rule = rule.parentRule;
    const isNested = inside !== undefined && rule instanceof CSSStyleRule;
    const holder = (isNested ? rule : rule?.parentRule ?? sheet) as CSSGroupingRule, rules = [...holder.cssRules];
    // A nested rule follows the declarations that it overrides, and gives way to those for some widths.
    const isLast = !rule || inside !== undefined && text.startsWith("@");
    const index = isLast ? rules.length : rules.indexOf(rule) + Number(before === undefined);
    const made = holder.cssRules[holder.insertRule(text, index)];
    if (after !== undefined) lastAfter.set(anchor, made);
    return made;
  };
  session.restyle = (restyling) =>
    restyling.map(({ rule, text, added }) => {
      if (!session.blocks[rule]) {
        const { sheet, selector, media, placement = {} } = added!;
        const made = insert(
          media ? `@media ${media} { ${selector} {} }` : `${selector} {}`,
          sheet,
          placement,
        );
        const { style } = (made instanceof CSSMediaRule ? made.cssRules[0] : made) as CSSStyleRule;
        session.blocks[rule] = { style: () => style, text: "" };
      }
      const block = session.blocks[rule], before = block.text;
      block.style().cssText = block.text = text;
      return { rule, text: before };
    });
}

/** The rules that match a drawn element, in the order of the cascade, and then the `style` attributes. `queries` are all media queries. */
export function listRules(session: RepairState): { sheets: PageSheet[]; rules: PageRule[]; queries: string[] } {
  const isDrawn = (element: Element, i: number): boolean =>
    element.checkVisibility() || session.styles[i].display === "contents";
  const numbers = new Map(session.elements.flatMap((element, i) => isDrawn(element, i) ? [[element, i]] : [])),
    queries = new Set<string>();
  const sheets: PageSheet[] = [], rules: PageRule[] = [];
  [session.sheets, session.blocks] = [[], []];
  const matching = (root: ParentNode, selector: string): number[] => {
    try {
      const ofElements = selector.replace(
        /(^|[\s>+~,])?(?<!\\)::(before|after|placeholder|marker)/g,
        (_, lead) => lead === undefined ? "" : `${lead}*`,
      );
      return [...root.querySelectorAll(ofElements)].flatMap((element) => numbers.get(element) ?? []);
    } catch {
      return [];
    }
  };
  const readSheet = (root: ParentNode, sheet: CSSStyleSheet): void => {
    if (sheet === session.sheet || sheet.disabled || !matchMedia(sheet.media.mediaText).matches) return;
    let top: CSSRuleList;
    try {
      top = sheet.cssRules;
    } catch {
      // Another origin's, and so not the user's to edit.
      return;
    }
    for (const rule of top) if (rule instanceof CSSImportRule && rule.styleSheet) readSheet(root, rule.styleSheet);
    const listed: CSSRule[] = [],
      number = session.sheets.push({ sheet, rules: listed }) - 1,
      seen = new Map<string, number>();
    const owner = sheet.ownerNode instanceof HTMLStyleElement ? sheet.ownerNode : undefined;
    sheets.push({
      url: sheet.href ?? undefined,
      text: sheet.href ? undefined : owner?.textContent?.trim() || [...top].map(({ cssText }) => cssText).join("\n"),
      file: owner?.dataset.viteDevId,
    });
    const walk = (
      list: CSSRuleList,
      outer: Pick<PageRule, "ownSelector" | "selector" | "media">,
      isLive: boolean,
    ): void => {
      for (const rule of list) {
        const inner = { ...outer }, position = listed.push(rule) - 1;
        if (rule instanceof CSSStyleRule) {
          inner.ownSelector = rule.selectorText;
          const around = outer.selector.includes(",") ? `:is(${outer.selector})` : outer.selector;
          inner.selector = around ? rule.selectorText.replaceAll("&", () => around) : rule.selectorText;
        }
        if (rule instanceof CSSMediaRule) queries.add(inner.media = rule.conditionText);
        const { style } = rule as Partial<CSSStyleRule>;
        if (style?.length && inner.selector) {
          const { cssText } = style, key = `${inner.ownSelector}{${cssText}`, twins = seen.get(key) ?? 0;
          seen.set(key, twins + 1);
          const elements = isLive ? matching(root, inner.selector) : [];
          if (elements.length > 0) {
            rules.push({ ...inner, sheet: number, position, cssText, twins, elements });
            session.blocks.push({ style: () => style, text: cssText });
          }
        }
        if (rule instanceof CSSStyleRule || rule instanceof CSSGroupingRule) {
          walk(
            rule.cssRules,
            inner,
            isLive && !(rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches),
          );
        }
      }
    };
    walk(top, { ownSelector: "", selector: "" }, true);
  };
  for (const root of session.roots()) {
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) readSheet(root, sheet);
  }
  const seen = new Map<string, number>();
  session.elements.forEach((element, i) => {
    const cssText = element.getAttribute("style");
    if (!cssText || !numbers.has(element)) return;
    const twins = seen.get(cssText) ?? 0;
    seen.set(cssText, twins + 1);
    rules.push({ ownSelector: "", selector: "", cssText, twins, elements: [i] });
    // At another width a script may have made the element anew, or left it out.
    let current = element;
    const style = (): CSSStyleDeclaration => {
      const made = session.elements[i];
      if (!current.isConnected && made?.getAttribute("style") === cssText) current = made;
      return (current as HTMLElement).style;
    };
    session.blocks.push({ style, text: cssText });
  });
  return { sheets, rules, queries: [...queries] };
}

/** Declarations as the CSSOM spells them. */
export function normalizeBlocks(_: RepairState, texts: string[]): string[] {
  const { style } = document.createElement("div");
  return texts.map((text) => (style.cssText = text, style.cssText));
}

/** Values with their custom properties filled in as on an element, and the colour of each that is one. */
export function resolveValues(
  session: RepairState,
  values: [element: number, text: string][],
): { text: string; color?: Rgba }[] {
  return values.map(([element, written]) => {
    const text = written.replace(
      /var\(\s*(--[^\s,)]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\)/g,
      (_, name, fallback = "") => getComputedStyle(session.elements[element]).getPropertyValue(name) || fallback,
    ).trim();
    return { text, color: session.toRgba(text) };
  });
}

export function restyle(session: RepairState, restyling: RuleRewrites): void {
  session.restyle(restyling);
}
