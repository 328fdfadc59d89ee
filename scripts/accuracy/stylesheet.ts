// These functions are sent to the browser as text, so each stands alone.
import type { Box } from "../../mod.ts";

/** A rule of the page's stylesheets. */
export interface Rule {
  index: number;
  selector: string;
  /** The longhands that it sets. */
  properties: string[];
  /** The elements that it matches, as indices into a survey. */
  elements: number[];
}

/** What the browser knows of an element. */
export interface Surveyed {
  /** Empty if it cannot be seen. */
  box: Box;
  /** Its parent's index in the survey; -1 for the body. */
  parent: number;
  /** Its opacity times its ancestors'. */
  opacity: number;
  /** Its own text, and that text's lines. */
  text: string;
  lines: Box[];
  isPicture: boolean;
  /** Computed values, with opaque colours as `rgb()`. */
  style: Record<string, string>;
}

/** One declaration set in one rule, or one word of one element replaced. */
export type Fault =
  | { rule: number; selector: string; property: string; value: string }
  | { element: number; word: string; replacement: string };

/** Every rule, also those that are imported or lie in a layer or a condition. */
export function findRules(): CSSRule[] {
  const within = (holder: CSSStyleSheet | CSSGroupingRule | null): CSSRule[] => {
    try {
      return [...holder?.cssRules ?? []].flatMap((rule) => {
        const isGroup = rule instanceof CSSGroupingRule && !(rule instanceof CSSStyleRule);
        return [rule, ...within(rule instanceof CSSImportRule ? rule.styleSheet : isGroup ? rule : null)];
      });
    } catch {
      // A sheet that did not load cannot be read.
      return [];
    }
  };
  return [...document.styleSheets].flatMap(within);
}

/** Those of the style rules that match an element. */
export function listRules(rules: CSSRule[]): Rule[] {
  const indices = new Map([...document.querySelectorAll("body, body *")].map((element, i) => [element, i]));
  return rules.flatMap((rule, index) => {
    if (!(rule instanceof CSSStyleRule)) return [];
    const { selectorText: selector, style } = rule;
    const elements = [...document.querySelectorAll(selector)].flatMap((element) => indices.get(element) ?? []);
    return elements.length > 0 ? { index, selector, properties: [...style], elements } : [];
  });
}

/** Every element, in document order. */
export function survey(properties: string[]): Surveyed[] {
  const plain = ({ x, y, width, height }: DOMRect): Box => ({ x, y, width, height });
  const around = (node: Node): Range => {
    const range = new Range();
    range.selectNodeContents(node);
    return range;
  };
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })!;
  const toRgb = (value: string): string => {
    if (!/^(oklch|oklab|lab|lch|color)\([^/()]*\)$/.test(value)) return value;
    pen.fillStyle = value;
    pen.fillRect(0, 0, 1, 1);
    return `rgb(${pen.getImageData(0, 0, 1, 1).data.slice(0, 3).join(", ")})`;
  };
  const opacityOf = (element: Element | null): number =>
    element ? Number(getComputedStyle(element).opacity) * opacityOf(element.parentElement) : 1;
  const elements = [...document.querySelectorAll("body, body *")];
  return elements.map((element) => {
    const style = getComputedStyle(element);
    const isSeen = element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    const texts = [...element.childNodes].filter((node) => isSeen && node instanceof Text && node.data.trim());
    return {
      box: plain(isSeen ? element.getBoundingClientRect() : new DOMRect()),
      parent: elements.indexOf(element.parentElement!),
      opacity: opacityOf(element),
      text: texts.map((node) => node.textContent).join(" "),
      lines: texts.flatMap((node) => [...around(node).getClientRects()].map(plain)),
      isPicture: element instanceof HTMLImageElement || element instanceof SVGElement,
      style: Object.fromEntries(properties.map((name) => [name, toRgb(style.getPropertyValue(name))])),
    };
  });
}

/** Makes the faults, and returns what undoes them. */
export function applyFaults(rules: CSSRule[], faults: Fault[]): () => void {
  const undos = faults.map((fault) => {
    if ("rule" in fault) {
      // A rule of its own, just after: a shorthand with `var()` cannot be put back once a part of it is set.
      const rule = rules[fault.rule] as CSSStyleRule,
        holder = rule.parentRule as CSSGroupingRule ?? rule.parentStyleSheet;
      const priority = rule.style.getPropertyPriority(fault.property) && "!important";
      const text = `${rule.selectorText} { ${fault.property}: ${fault.value} ${priority} }`;
      const index = holder.insertRule(text, [...holder.cssRules].indexOf(rule) + 1);
      return () => holder.deleteRule(index);
    }
    const word = new RegExp(`\\b${fault.word}\\b`);
    const node = [...document.querySelectorAll("body, body *")[fault.element].childNodes]
      .find((node) => node instanceof Text && word.test(node.data)) as Text;
    const old = node.data;
    node.data = old.replace(word, fault.replacement);
    return () => node.data = old;
  });
  return () => undos.reverse().forEach((undo) => undo());
}
