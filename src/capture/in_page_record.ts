/**
 * Code that runs in the page, to record it. Each function is sent there as its own source, so it may use nothing from
 * outside its body.
 */
import type { CollectedElements, ComputedStyle, ElementRecord } from "../store/element_map.ts";
import type { Environment, Metadata } from "../store/metadata.ts";
import type { ClientRect } from "../page/problems.ts";
import type { PageState } from "./in_page_state.ts";

export interface ElementRules {
  ignored: string;
  unseenTags: string[];
  shadowTag: string;
  properties: string[];
  readAsWritten: string[];
  maxElements: number;
}

export interface RecordedElements extends CollectedElements {
  /** By an element's index: the addresses of the pictures that the screenshot does not show all of. */
  pictures: [number, string[]][];
  /** The index of each of the state's frames, or -1. */
  frames: number[];
}

/** Each drawn element's box and computed style, in document order. */
export function recordElements(state: PageState, rules: ElementRules): RecordedElements {
  const { ignored, unseenTags, shadowTag, properties, maxElements } = rules;
  const usedValues = !("computedStyleMap" in Element.prototype);
  const asWritten = properties.map((property) => !usedValues && rules.readAsWritten.includes(property));
  // A test server's port, or the place of a checkout, must not look like a change of style.
  const home = location.protocol === "file:" ? new URL(".", location.href).href : `${location.origin}/`;

  const portable = (value: string): string => {
    if (!value.includes("url(")) return value;
    return value.replaceAll(`"${home}`, '"/').replace(/"blob:[^"]*"/g, '"blob:"').replace(
      /"data:[^"]{80,}"/g,
      (url) => {
        let hash = 0;
        for (let at = 0; at < url.length; at++) hash = Math.imul(hash, 31) + url.charCodeAt(at) | 0;
        return `${url.slice(0, 24)}…${(hash >>> 0).toString(16)}"`;
      },
    );
  };

  const styles: string[][] = [];
  const styleNumbers = new Map<string, number>();
  const styleNumber = (
    computed: CSSStyleDeclaration,
    typed?: StylePropertyMapReadOnly,
    original?: ComputedStyle,
  ): number => {
    const values = properties.map((property, at) =>
      original?.[property] ??
        portable(typed && asWritten[at] ? String(typed.get(property) ?? "") : computed.getPropertyValue(property))
    );
    const key = values.join("\0");
    if (!styleNumbers.has(key)) styleNumbers.set(key, styles.push(values) - 1);
    return styleNumbers.get(key)!;
  };
  const pseudoStyle = (element: Element, pseudo: string): number | undefined => {
    const computed = getComputedStyle(element, pseudo);
    return ["none", "normal", ""].includes(computed.content) ? undefined : styleNumber(computed);
  };
  const { view } = state;
  const boxOf = (edges: ClientRect | undefined): ElementRecord["box"] => {
    if (!edges) return undefined;
    const [x, y, width, height] = Object.values(view.toPixels(edges)).map(Math.round);
    return width > 0 && height > 0 ? [x, y, width, height] : undefined;
  };
  const placeOf = (element: Element, { overflow }: CSSStyleDeclaration): Partial<ElementRecord> => {
    const rect = element.getBoundingClientRect(), box = boxOf(rect);
    if (!box) return {};
    const { own, content } = view.clipsOf(element);
    const shown = view.isVisible(element) ? boxOf(view.overlap(rect, own)) : undefined;
    const isPane = shown && overflow !== "visible" && content !== own &&
      (element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1) &&
      view.isTakenWhole(element);
    return {
      box,
      shown: shown?.join() === box.join() ? undefined : shown,
      hidden: !shown || undefined,
      pane: isPane || undefined,
      overflow: view.overflowOf(element) || undefined,
    };
  };

  const picturesOf = (element: Element, { backgroundImage, maskImage }: CSSStyleDeclaration): string[] => {
    if (element instanceof HTMLImageElement) return [element.currentSrc];
    if (!(element instanceof HTMLCanvasElement)) {
      return [...(backgroundImage + maskImage).matchAll(/url\("(http[^"]*)"/g)].map(([, address]) => address);
    }
    try {
      return [element.toDataURL()];
    } catch {
      // It holds a picture from another origin.
      return [];
    }
  };

  const recorded = state.recorded = new Map<Element, number>(), pictures: RecordedElements["pictures"] = [];
  const elements: ElementRecord[] = [], matched: CollectedElements["matched"] = [];
  const pending: [Element | ShadowRoot, number, number][] = [[document.documentElement, 0, 1]];
  while (pending.length > 0 && elements.length < maxElements) {
    const [node, depth, nth] = pending.pop()!;
    const isElement = node instanceof Element;
    const record: ElementRecord = {
      depth,
      tag: isElement ? node.localName : shadowTag,
      nth: nth > 1 ? nth : undefined,
    };
    if (isElement && (unseenTags.includes(record.tag) || ignored !== "" && node.matches(ignored))) continue;
    if (isElement && state.leftOut?.has(node)) continue;
    elements.push(record);
    if (isElement) {
      const computed = getComputedStyle(node);
      const typed = usedValues ? undefined : node.computedStyleMap();
      record.style = styleNumber(computed, typed, state.forced.originals.get(node));
      if (computed.visibility === "visible") Object.assign(record, placeOf(node, computed));
      recorded.set(node, elements.length - 1);
      const addresses = record.shown || record.hidden ? picturesOf(node, computed) : [];
      if (addresses.length > 0 && view.isTakenWhole(node)) pictures.push([elements.length - 1, addresses]);
      record.masked = state.masked?.has(node) || undefined;
      record.above = state.aboveMasks?.has(node) || undefined;
      record.focused = node.matches(":focus-visible") || undefined;
      matched[elements.length - 1] = state.rules.ofElement.get(node);
      // The top of a hidden subtree is recorded, so that hiding or showing it can be named.
      if (computed.display === "none") continue;
      record.before = pseudoStyle(node, "::before");
      record.after = pseudoStyle(node, "::after");
    }
    const counts = new Map<string, number>();
    const children: typeof pending = isElement && node.shadowRoot ? [[node.shadowRoot, depth + 1, 1]] : [];
    for (let child = node.firstElementChild; child; child = child.nextElementSibling) {
      counts.set(child.localName, (counts.get(child.localName) ?? 0) + 1);
      children.push([child, depth + 1, counts.get(child.localName)!]);
    }
    for (const child of children.reverse()) pending.push(child);
  }
  const frames = state.frames?.map((frame) => recorded.get(frame) ?? -1) ?? [], truncated = pending.length > 0;
  return { properties, styles, elements, rules: state.rules.all, matched, truncated, usedValues, pictures, frames };
}

/** From now on the state says whether the DOM has changed. */
export function watchMutations(state: PageState): void {
  const observer = new MutationObserver(() => {
    state.hasMutated = true;
    observer.disconnect();
  });
  state.hasMutated = false;
  for (const root of state.roots()) {
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }
  state.undo.push(() => observer.disconnect());
}

/** In what way the screenshot differs from one taken without scrolling. */
export function recordScrolling({ view, revealed, wasScrolled }: PageState): Metadata["scrolling"] {
  const MAX_BOXES = 40;
  const isOutermost = ({ parentElement: parent }: Element): boolean =>
    !parent || !revealed.has(parent) && isOutermost(parent);
  const boxes = [...revealed].filter(isOutermost).map((element) => view.cover(element.getBoundingClientRect()))
    .filter(({ width, height }) => width > 0 && height > 0).sort((a, b) => a.y - b.y || a.x - b.x);
  return {
    wasScrolled: wasScrolled || undefined,
    leftward: Math.round(view.leftward * devicePixelRatio) || undefined,
    revealed: boxes.length > 0 ? boxes.slice(0, MAX_BOXES) : undefined,
  };
}

/** What the page can tell of its environment. */
export function recordEnvironment(): Environment {
  // Fonts, hinting and smoothing differ between machines with one browser and OS. A sample of text shows them all.
  const context = new OffscreenCanvas(200, 90).getContext("2d", { alpha: false, willReadFrequently: true })!;
  context.fillStyle = "#fff";
  ["sans-serif", "serif", "monospace", "system-ui"].forEach((family, line) => {
    context.font = `13px ${family}`;
    context.fillText("Hamburgefonstiv 0123", 2, 20 * (line + 1));
  });
  const hash = context.getImageData(0, 0, 200, 90).data.reduce((sum, byte) => Math.imul(sum, 31) + byte | 0, 0);
  // A phone zooms out to fit a page that overflows, and `innerWidth` then gives the page's width.
  const isZoomedOut = !matchMedia(`(min-width: ${innerWidth - 1}px)`).matches;
  const { clientWidth, clientHeight } = document.scrollingElement ?? document.documentElement;
  return {
    deviceScale: devicePixelRatio,
    viewport: isZoomedOut ? { width: clientWidth, height: clientHeight } : { width: innerWidth, height: innerHeight },
    textRendering: (hash >>> 0).toString(16).padStart(8, "0"),
  };
}
