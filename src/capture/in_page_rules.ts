/**
 * Code that runs in the page, to find the style rules that apply to each element. It is sent there as its own source,
 * so it may use nothing from outside its body.
 */
import type { StyleRule } from "../store/element_map.ts";
import type { PageState } from "./in_page_state.ts";

/** Leaves in the state each element's rules, the weakest first. Sheets from other origins cannot be read. */
export function matchRules(state: PageState): void {
  /** A data URL can be far longer, and no one edits it by hand. */
  const MAX_VALUE = 400;

  interface Scope {
    root: Document | ShadowRoot;
    sheet?: string;
    /** The selector of the rule around, as it is matched and as it is shown. */
    parent?: { query: string; label: string };
    layer: string;
  }
  const found: { rule: StyleRule; elements: Element[]; layer: string; weight: number }[] = [];
  const layers = new Set<string>(), selected = new Set<string>(), printed = new Set<string>();
  const roots = state.roots(), classes = new Set<string>();
  for (const root of roots) {
    for (const { classList } of root.querySelectorAll("[class]")) for (const name of classList) classes.add(name);
  }

  /** Most of a framework's rules name a class that the page lacks, which is quicker to see than to query. */
  const mayMatch = (query: string): boolean =>
    query.includes("(") || query.includes("[") ||
    query.split(/(?<!\\),/).some((part) =>
      [...part.matchAll(/(?<!\\)\.([\w-]+)(?![\w\\\P{ASCII}-])/gu)].every(([, name]) => classes.has(name))
    );
  const select = (query: string, root: Scope["root"]): Element[] => {
    if (!mayMatch(query)) return [];
    const host = root instanceof ShadowRoot && /:host\s*(,|$)/.test(query) ? [root.host] : [];
    const withoutPseudo = query.replace(/(^|[\s,>+~])::(before|after)/g, "$1*").replace(/::(before|after)/g, "");
    try {
      return [...host, ...root.querySelectorAll(withoutPseudo)];
    } catch {
      return host;
    }
  };
  /** Near enough to put rules in order: a list counts as its first selector. */
  const specificity = (query: string): number => {
    const [first] = query.replace(/\\./g, "").replace(/:where\((?:[^()]|\([^()]*\))*\)/g, "").split(",");
    const count = (pattern: RegExp): number => first.match(pattern)?.length ?? 0;
    return count(/#/g) * 1e4 + count(/\.|\[|(?<!:):(?!:|is|not|has)/g) * 100 + count(/(^|[\s>+~(])[a-z]/gi);
  };
  const nameOf = ({ href, ownerNode }: CSSStyleSheet): string | undefined => {
    // Vite's development server puts each file in a <style>, marked with its place on the disk.
    const file = ownerNode instanceof Element && ownerNode.getAttribute("data-vite-dev-id");
    if (file) return /(?:.*\/)?(src\/.*)|[^/]*$/.exec(file.split("?")[0])!.findLast(Boolean);
    if (!href || !/^(https?|file):/.test(href)) return undefined;
    const { pathname, protocol } = new URL(href);
    return pathname.slice(protocol === "file:" ? pathname.lastIndexOf("/") + 1 : 1);
  };

  const readRules = (rules: CSSRuleList, scope: Scope): void => {
    for (const rule of rules) {
      let inner = scope;
      if (rule instanceof CSSStyleRule) {
        const { selectorText } = rule, { parent } = scope;
        for (const [, name] of selectorText.matchAll(/(?<!\\)\[([\w-]+)/g)) selected.add(name);
        const nest = (outer?: string): string => outer ? selectorText.replace(/(?<!\\)&/g, () => outer) : selectorText;
        inner = { ...scope, parent: { query: nest(parent && `:is(${parent.query})`), label: nest(parent?.label) } };
      } else if (rule instanceof CSSMediaRule) {
        if (!matchMedia(rule.conditionText).matches) continue;
      } else if (rule instanceof CSSSupportsRule) {
        if (!CSS.supports(rule.conditionText)) continue;
      } else if (rule instanceof CSSLayerStatementRule) {
        for (const name of rule.nameList) layers.add(`${scope.layer}.${name}`);
      } else if (rule instanceof CSSLayerBlockRule) {
        layers.add((inner = { ...scope, layer: `${scope.layer}.${rule.name}` }).layer);
      } else if (rule instanceof CSSImportRule) {
        if (rule.styleSheet) readSheet(rule.styleSheet, scope);
      } else if (!/^CSS(NestedDeclarations|ContainerRule)$/.test(rule.constructor.name)) continue;

      const { style, cssRules } = rule as Partial<CSSStyleRule>;
      const elements = inner.parent && style?.length ? select(inner.parent.query, scope.root) : [];
      if (elements.length > 0) {
        const css = style!.cssText.replace(
          new RegExp(`("[^"]{${MAX_VALUE}})[^"]+"`, "g"),
          (text, start) => start.startsWith('"data:') ? `${start.slice(0, 32)}…${text.length}"` : text,
        );
        for (const [, name] of css.matchAll(/attr\(([\w-]+)/g)) printed.add(name);
        const { query, label: selector } = inner.parent!;
        found.push({ rule: { selector, sheet: scope.sheet, css }, elements, ...scope, weight: specificity(query) });
      }
      if (cssRules) readRules(cssRules, inner);
    }
  };
  const readSheet = (sheet: CSSStyleSheet, scope: Scope): void => {
    if (sheet === state.sheet || sheet.disabled || !matchMedia(sheet.media.mediaText).matches) return;
    let rules: CSSRuleList;
    try {
      rules = sheet.cssRules;
    } catch {
      return;
    }
    readRules(rules, { ...scope, sheet: nameOf(sheet) });
  };
  for (const root of roots) {
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) readSheet(sheet, { root, layer: "" });
  }

  const ranks = new Map([...layers, ""].map((layer, at) => [layer, at]));
  found.sort((a, b) => ranks.get(a.layer)! - ranks.get(b.layer)! || a.weight - b.weight);
  state.rules = { all: found.map(({ rule }) => rule), ofElement: new Map(), selected, printed };
  found.forEach(({ elements }, at) => {
    for (const element of elements) {
      if (!state.rules.ofElement.get(element)?.push(at)) state.rules.ofElement.set(element, [at]);
    }
  });
}
