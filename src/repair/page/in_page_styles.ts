/**
 * Code that runs in the page, to list its rules and to edit them. Each function is sent there as its own source, so it
 * may use nothing from outside its body.
 */
import type { Bench, Restyling, Rgba } from "./bench.ts";

export interface PageSheet {
  url?: string;
  /** For a `<style>`. */
  text?: string;
  /** The file that Vite made it from. */
  file?: string;
}

export interface PageRule {
  /** Absent for a `style` attribute. */
  sheet?: number;
  /** Its own, and the same with those of the rules around it. */
  ownSelector: string;
  selector: string;
  cssText: string;
  /** How many rules before it in its sheet have the same selector and declarations. */
  twins: number;
  elements: number[];
  /** Whether it is in the cascade layer for utility classes. */
  inUtilities: boolean;
}

/** Numbers the elements, and has text drawn as design tools draw it and edits take effect at once. */
export function openBench(bench: Bench): void {
  bench.sheet.insertRule(
    "*, ::before, ::after { transition: none !important; text-rendering: geometricPrecision !important }",
  );
  bench.elements = [];
  const visit = (element: Element): void => {
    if (getComputedStyle(element).display === "none") return;
    bench.elements.push(element);
    for (const child of [...element.shadowRoot?.children ?? [], ...element.children]) visit(child);
  };
  visit(document.documentElement);

  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })!;
  const known = new Map<string, Rgba | undefined>();
  const paint = (color: string): Rgba => {
    canvas.clearRect(0, 0, 1, 1);
    canvas.fillStyle = color;
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = canvas.getImageData(0, 0, 1, 1).data;
    return [red, green, blue, alpha / 255];
  };
  bench.toRgba = (color) => {
    if (!known.has(color)) {
      const isColor = CSS.supports("color", color) &&
        !/var\(|^(inherit|initial|unset|revert|currentcolor)/i.test(color);
      known.set(color, isColor ? paint(color) : undefined);
    }
    return known.get(color);
  };
}

/** A trial cannot wait for the face that another weight needs. */
export async function loadWeights(bench: Bench): Promise<void> {
  const families = new Set(bench.elements.map((element) => getComputedStyle(element).fontFamily));
  await Promise.allSettled(
    [...families].flatMap((family) =>
      Array.from({ length: 9 }, (_, i) => document.fonts.load(`${100 * (i + 1)} 16px ${family}`, "a"))
    ),
  );
}

/** The rules that match a drawn element, in the order of the cascade, and then the `style` attributes. */
export function listRules(bench: Bench): { sheets: PageSheet[]; rules: PageRule[] } {
  const numbers = new Map(bench.elements.map((element, i) => [element, i]));
  const sheets: PageSheet[] = [], rules: PageRule[] = [];
  [bench.sheets, bench.blocks] = [[], []];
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
    if (sheet === bench.sheet || sheet.disabled || !matchMedia(sheet.media.mediaText).matches) return;
    let top: CSSRuleList;
    try {
      top = sheet.cssRules;
    } catch {
      // Another origin's, and so not the user's to edit.
      return;
    }
    for (const rule of top) if (rule instanceof CSSImportRule && rule.styleSheet) readSheet(root, rule.styleSheet);
    const number = bench.sheets.push(sheet) - 1, seen = new Map<string, number>();
    const owner = sheet.ownerNode instanceof HTMLStyleElement ? sheet.ownerNode : undefined;
    sheets.push({
      url: sheet.href ?? undefined,
      text: owner?.textContent ?? undefined,
      file: owner?.dataset.viteDevId,
    });
    const walk = (
      list: CSSRuleList,
      outer: Pick<PageRule, "ownSelector" | "selector" | "inUtilities">,
      isLive: boolean,
    ): void => {
      for (const rule of list) {
        const inner = { ...outer };
        if (rule instanceof CSSStyleRule) {
          inner.ownSelector = rule.selectorText;
          const around = outer.selector.includes(",") ? `:is(${outer.selector})` : outer.selector;
          inner.selector = around ? rule.selectorText.replaceAll("&", () => around) : rule.selectorText;
        }
        if (rule instanceof CSSLayerBlockRule && rule.name === "utilities") inner.inUtilities = true;
        const { style } = rule as Partial<CSSStyleRule>;
        if (style?.length && inner.selector) {
          const { cssText } = style, key = `${inner.ownSelector}{${cssText}`, twins = seen.get(key) ?? 0;
          seen.set(key, twins + 1);
          const elements = isLive ? matching(root, inner.selector) : [];
          if (elements.length > 0) {
            rules.push({ ...inner, sheet: number, cssText, twins, elements });
            bench.blocks.push({ style, text: cssText });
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
    walk(top, { ownSelector: "", selector: "", inUtilities: false }, true);
  };
  for (const root of bench.roots()) {
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) readSheet(root, sheet);
  }
  const seen = new Map<string, number>();
  bench.elements.forEach((element, i) => {
    const cssText = element.getAttribute("style");
    if (!cssText) return;
    const twins = seen.get(cssText) ?? 0;
    seen.set(cssText, twins + 1);
    rules.push({ ownSelector: "", selector: "", cssText, twins, elements: [i], inUtilities: false });
    bench.blocks.push({ style: (element as HTMLElement).style, text: cssText });
  });
  return { sheets, rules };
}

/** Declarations as the CSSOM spells them. */
export function normalizeBlocks(_: Bench, texts: string[]): string[] {
  const { style } = document.createElement("div");
  return texts.map((text) => (style.cssText = text, style.cssText));
}

/** Values with their custom properties filled in as on an element, and the colour of each that is one. */
export function resolveValues(
  bench: Bench,
  values: [element: number, text: string][],
): { text: string; color?: Rgba }[] {
  return values.map(([element, written]) => {
    const text = written.replace(
      /var\(\s*(--[^\s,)]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\)/g,
      (_, name, fallback = "") => getComputedStyle(bench.elements[element]).getPropertyValue(name) || fallback,
    ).trim();
    return { text, color: bench.toRgba(text) };
  });
}

/** Adds empty rules to the ends of sheets, or of the bench's own. Returns the number of each and what it matches. */
export function addRules(
  bench: Bench,
  added: { sheet?: number; selector: string }[],
): { id: number; elements: number[] }[] {
  return added.map(({ sheet: number, selector }) => {
    const sheet = number === undefined ? bench.sheet : bench.sheets[number];
    const { style } = sheet.cssRules[sheet.insertRule(`${selector} {}`, sheet.cssRules.length)] as CSSStyleRule;
    const elements = bench.elements.flatMap((element, i) => element.matches(selector) ? i : []);
    return { id: bench.blocks.push({ style, text: "" }) - 1, elements };
  });
}

export function restyle(bench: Bench, restyling: Restyling): void {
  for (const [rule, text] of restyling) bench.blocks[rule].style.cssText = bench.blocks[rule].text = text;
}

/** Makes each edit, takes the readings and undoes it. For each: the number and value of every reading that changed. */
export function runTrials(bench: Bench, trials: Restyling[]): number[][] {
  const before = bench.read();
  return trials.map((restyling) => {
    for (const [rule, text] of restyling) bench.blocks[rule].style.cssText = text;
    const changed: number[] = [];
    bench.read().forEach((value, i) => value !== before[i] && changed.push(i, value));
    for (const [rule] of restyling) bench.blocks[rule].style.cssText = bench.blocks[rule].text;
    return changed;
  });
}
