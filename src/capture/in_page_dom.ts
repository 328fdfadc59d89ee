/**
 * Code that runs in the page, to read its DOM. It is sent there as its own source, so it may use nothing from outside
 * its body.
 */
import type { PageState } from "./in_page_state.ts";

export interface StartTag {
  tag: string;
  attributes: [name: string, value: string][];
  isIgnored?: boolean;
  isUndrawn?: boolean;
  /** Whether it has text that is left out. */
  hasLostText?: boolean;
  /** Whether it is SVG or MathML. */
  isDrawing?: boolean;
  /** Its index among the state's frames. */
  frame?: number;
}

/** A start tag, a text, or null for the end of the innermost element. */
export type DomToken = StartTag | string | null;

export interface RecordedDom {
  tokens: DomToken[];
  /** The attributes that some selector names, and those that an `attr()` draws. */
  selected: string[];
  printed: string[];
}

export interface DomRules {
  /** One selector for all that is ignored, or "". */
  ignored: string;
  unseenTags: string[];
}

/** The live DOM, with open shadow roots and the present values of form fields, and with no text that is not drawn. */
export function recordDom(state: PageState, { ignored, unseenTags }: DomRules): RecordedDom {
  const { view } = state;
  const asDrawn = (text: string, style: CSSStyleDeclaration): string =>
    /disc|circle|square/.test(style.getPropertyValue("-webkit-text-security")) ? "•".repeat(text.trim().length) : text;

  const attributesOf = (element: Element, style: CSSStyleDeclaration): StartTag["attributes"] => {
    const attributes = new Map([...element.attributes].map(({ name, value }) => [name, value]));
    attributes.delete(state.forced.attribute);
    const flag = (name: string, isSet: boolean): unknown => isSet ? attributes.set(name, "") : attributes.delete(name);
    if (!element.matches("progress, meter, li")) attributes.delete("value");
    if (element instanceof HTMLOptionElement) flag("selected", element.selected);
    if (element instanceof HTMLInputElement) {
      const { type, value } = element;
      if (type === "checkbox" || type === "radio") flag("checked", element.checked);
      else if (value) attributes.set("value", type === "password" ? "•".repeat(value.length) : asDrawn(value, style));
    }
    return [...attributes];
  };

  const isDrawn = (element: Element, style: CSSStyleDeclaration): boolean => {
    if (style.visibility !== "visible" || style.display === "none") return false;
    // These have no box of their own, and draw in their parent's.
    if (style.display === "contents" || element.matches("option, optgroup, svg *")) {
      const parent = state.parentOf(element);
      return !!parent && !element.matches("desc, metadata") && isDrawn(parent, getComputedStyle(parent));
    }
    if (!element.checkVisibility()) return false;
    if (element.checkVisibility({ checkOpacity: true })) return true;
    // What is transparent may be waiting to come into view, unless it is in view already.
    const rect = element.getBoundingClientRect();
    return rect.bottom > innerHeight || !view.overlap(rect, view.clipsOf(element).own) && rect.width * rect.height > 0;
  };
  const showsOwnText = (element: Element, style: CSSStyleDeclaration): boolean =>
    style.contentVisibility !== "hidden" &&
    !element.matches("iframe, canvas, video, audio, object, noembed, noframes, details:not([open])");

  const tokens: DomToken[] = [];
  const pending: (Element | ShadowRoot | DomToken)[] = [document.documentElement];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (!(next instanceof Node)) {
      tokens.push(next);
      continue;
    }
    const element = next instanceof ShadowRoot ? next.host : next, style = getComputedStyle(element);
    const start: StartTag = next instanceof ShadowRoot
      ? { tag: "template", attributes: [["shadowrootmode", "open"]] }
      : { tag: next.localName, attributes: attributesOf(next, style) };
    tokens.push(start);
    pending.push(null);
    if (next === element && (state.leftOut?.has(element) || ignored !== "" && element.matches(ignored))) {
      start.isIgnored = true;
      continue;
    }
    const isShown = isDrawn(element, style), showsText = isShown && showsOwnText(element, style);
    if (!isShown) start.isUndrawn = true;
    if (next === element && !(element instanceof HTMLElement) && start.tag !== "a") start.isDrawing = true;
    if (state.frames?.includes(element)) start.frame = state.frames.indexOf(element);
    const children = element instanceof HTMLTextAreaElement ? [new Text(element.value)] : [...next.childNodes];
    for (const child of children.reverse()) {
      if (child instanceof Element && !unseenTags.includes(child.localName)) pending.push(child);
      if (!(child instanceof Text)) continue;
      const isUnslotted = next === element && element.shadowRoot && !child.assignedSlot;
      if (showsText && !isUnslotted || !child.data.trim()) pending.push(asDrawn(child.data, style));
      else start.hasLostText = true;
    }
    if (next === element && element.shadowRoot) pending.push(element.shadowRoot);
  }
  return { tokens, selected: [...state.rules.selected], printed: [...state.rules.printed] };
}
