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
  box: Box;
  /** Its own text, and that text's lines. */
  text: string;
  lines: Box[];
  isPicture: boolean;
  /** Computed values. */
  style: Record<string, string>;
}

/** One declaration set in one rule, or one word of one element replaced. */
export type Fault =
  | { rule: number; selector: string; property: string; value: string }
  | { element: number; word: string; replacement: string };

export function listRules(): Rule[] {
  const elements = [...document.querySelectorAll("body, body *")];
  return [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]).flatMap((rule, index) =>
    rule instanceof CSSStyleRule
      ? {
        index,
        selector: rule.selectorText,
        properties: [...rule.style],
        elements: elements.flatMap((element, i) => element.matches(rule.selectorText) ? i : []),
      }
      : []
  );
}

/** Every element, in document order. */
export function survey(properties: string[]): Surveyed[] {
  const plain = ({ x, y, width, height }: DOMRect): Box => ({ x, y, width, height });
  const around = (node: Node): Range => {
    const range = new Range();
    range.selectNodeContents(node);
    return range;
  };
  return [...document.querySelectorAll("body, body *")].map((element) => {
    const style = getComputedStyle(element);
    const texts = [...element.childNodes].filter((node) => node instanceof Text && node.data.trim());
    return {
      box: plain(element.getBoundingClientRect()),
      text: texts.map((node) => node.textContent).join(" "),
      lines: texts.flatMap((node) => [...around(node).getClientRects()].map(plain)),
      isPicture: element instanceof HTMLImageElement || element instanceof SVGElement,
      style: Object.fromEntries(properties.map((name) => [name, style.getPropertyValue(name)])),
    };
  });
}

/** Makes the faults, and returns what undoes them. */
export function applyFaults(faults: Fault[]): () => void {
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  const undos = faults.map((fault) => {
    if ("rule" in fault) {
      const { style } = rules[fault.rule] as CSSStyleRule, old = style.cssText;
      style.setProperty(fault.property, fault.value);
      return () => style.cssText = old;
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
