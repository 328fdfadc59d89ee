/**
 * Code that runs in the page, to number its parts and read its layout. Each function is sent there as its own source,
 * so it may use nothing from outside its body.
 */
import type { Edges } from "../image/edges.ts";
import type { Rgba } from "../css/colors.ts";
import type { PageText, SentElement, SentLayout, Word } from "./layout.ts";

export interface IndexedText {
  element: number;
  node?: Text;
  pseudo?: string;
  style: CSSStyleDeclaration;
}

/** What the steps that read one page share. */
export interface PageIndex {
  elements: Element[];
  /** The number of each element's parent. */
  parents: number[];
  styles: CSSStyleDeclaration[];
  texts: IndexedText[];
  toRgba(color: string): Rgba | undefined;
  /** A pen with this font. */
  penFor(style: CSSStyleDeclaration): OffscreenCanvasRenderingContext2D;
  /** What a field or a pseudo-element shows, and where, which no range can tell. From the viewport's corner. */
  shownBy(text: IndexedText): { text: string; edges: Edges };
  /** From the viewport's corner. A picture that paints nothing in its padding has the box of its content. */
  boxOf(element: number): Edges;
  radiiOf(element: number): Edges;
  /** How many times larger transforms make an element. */
  zoomOf(element: number): number;
  /** For drawing words. */
  canvas?: HTMLCanvasElement;
}

export function indexPage(index: PageIndex): void {
  [index.elements, index.parents, index.styles, index.texts] = [[], [], [], []];
  const visit = (element: Element, parent: number): void => {
    if (element.matches("head, script, style, template, noscript, option")) return;
    const number = index.elements.push(element) - 1, style = getComputedStyle(element);
    index.parents.push(parent);
    index.styles.push(style);
    if (element.matches("svg, canvas, video, iframe, object")) return;
    if (
      element.matches("textarea, input:not([type=checkbox], [type=radio], [type=range], [type=color], [type=file])")
    ) {
      const pseudo = element.matches(":placeholder-shown") ? "::placeholder" : undefined;
      return void index.texts.push({ element: number, pseudo, style: getComputedStyle(element, pseudo) });
    }
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    const nodes = assigned.length > 0 ? assigned : [...(element.shadowRoot ?? element).childNodes];
    for (const node of nodes) {
      if (node instanceof Element) visit(node, number);
      else if (node instanceof Text && node.data.trim()) index.texts.push({ element: number, node, style });
    }
    const before = nodes.length === 0 && getComputedStyle(element, "::before");
    if (before && /^"\S+"$/.test(before.content) && before.position === "static") {
      index.texts.push({ element: number, pseudo: "::before", style: before });
    }
  };
  visit(document.documentElement, -1);

  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })!;
  const known = new Map<string, Rgba | undefined>();
  const paint = (color: string): Rgba => {
    const numbers = /^rgba?\(([\d.]+), ([\d.]+), ([\d.]+)(?:, ([\d.]+))?\)$/.exec(color);
    if (numbers) return [Number(numbers[1]), Number(numbers[2]), Number(numbers[3]), Number(numbers[4] ?? 1)];
    pen.clearRect(0, 0, 1, 1);
    pen.fillStyle = color;
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
    return [red, green, blue, alpha / 255];
  };
  index.toRgba = (color) => {
    if (!known.has(color)) {
      const isColor = CSS.supports("color", color) &&
        !/var\(|^(inherit|initial|unset|revert|currentcolor)/i.test(color);
      known.set(color, isColor ? paint(color) : undefined);
    }
    return known.get(color);
  };
  index.penFor = ({ fontStyle, fontWeight, fontSize, fontFamily, letterSpacing }) => {
    pen.font = `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`;
    pen.letterSpacing = `${parseFloat(letterSpacing) || 0}px`;
    pen.textRendering = "geometricPrecision";
    return pen;
  };
  index.shownBy = ({ element: number, pseudo, style }) => {
    const element = index.elements[number] as HTMLInputElement, own = index.styles[number];
    const isPlain = /^(text|textarea|email|search|url|tel|number|submit|button|reset)$/.test(element.type);
    const text = pseudo === "::before"
      ? style.content.slice(1, -1)
      : pseudo
      ? element.placeholder
      : isPlain
      ? element.value
      : "";
    const { width, fontBoundingBoxAscent, fontBoundingBoxDescent } = index.penFor(style).measureText(text);
    const rect = element.getBoundingClientRect(), height = fontBoundingBoxAscent + fontBoundingBoxDescent;
    const [left, top, right, bottom] = (["left", "top", "right", "bottom"] as const).map((side, i) =>
      rect[side] + (i < 2 ? 1 : -1) *
        (parseFloat(own.getPropertyValue(`padding-${side}`)) + parseFloat(own.getPropertyValue(`border-${side}-width`)))
    );
    const align = own.display.includes("flex") ? own.justifyContent : own.textAlign;
    const x = left + (right - left - width) * (/center/.test(align) ? 0.5 : /right|end/.test(align) ? 1 : 0);
    const line = element.localName === "textarea" ? parseFloat(own.lineHeight) || height : bottom - top;
    const y = top + (line - height) / 2;
    return {
      text: width <= right - left + 2 || pseudo === "::before" ? text : "",
      edges: [x, y, x + width, y + height],
    };
  };
  index.boxOf = (number) => {
    const element = index.elements[number], style = index.styles[number], rect = element.getBoundingClientRect();
    const isBare = element.localName === "img" && style.padding !== "0px" && style.borderWidth === "0px" &&
      style.boxShadow === "none" && style.backgroundImage === "none" && !index.toRgba(style.backgroundColor)?.[3];
    return (["left", "top", "right", "bottom"] as const).map((side, i) =>
      rect[side] + (isBare ? (i < 2 ? 1 : -1) * (parseFloat(style.getPropertyValue(`padding-${side}`)) || 0) : 0)
    ) as Edges;
  };
  index.zoomOf = (number) => {
    const element = index.elements[number] as HTMLElement, { height } = element.getBoundingClientRect();
    return Math.abs(height - element.offsetHeight) > 1 && element.offsetHeight > 0 ? height / element.offsetHeight : 1;
  };
  index.radiiOf = (element) => {
    const style = index.styles[element];
    if (style.borderRadius === "0px") return [0, 0, 0, 0];
    const { width, height } = index.elements[element].getBoundingClientRect(), side = Math.min(width, height);
    return [
      style.borderTopLeftRadius,
      style.borderTopRightRadius,
      style.borderBottomRightRadius,
      style.borderBottomLeftRadius,
    ]
      .map((value) => Math.min(side / 2, parseFloat(value) * (value.endsWith("%") ? side / 100 : 1))) as Edges;
  };
}

export function readLayout(index: PageIndex, properties: string[]): SentLayout {
  const range = new Range(), counts = new Map<string, number>();
  const onPage = (edges: number[]): Edges => edges.map((edge, side) => edge + (side % 2 ? scrollY : scrollX)) as Edges;
  const edgesOf = ({ left, top, right, bottom }: DOMRect): Edges => onPage([left, top, right, bottom]);
  /** What each element's content is cut to. */
  const clips: Edges[] = [];
  const isWithin = (edges: Edges, clip: Edges): boolean =>
    [0, 1].every((axis) =>
      Math.min(edges[axis + 2], clip[axis + 2]) - Math.max(edges[axis], clip[axis]) >
        1.01 * Math.min(1, (edges[axis + 2] - edges[axis]) / 2)
    );

  const elements = index.elements.map((element, number): SentElement => {
    const style = index.styles[number], tag = element.localName, parent = index.parents[number];
    const sides = (name: string): Edges =>
      ["left", "top", "right", "bottom"].map((side) =>
        parseFloat(style.getPropertyValue(name.replace("*", side))) || 0
      ) as Edges;
    const edges = onPage(index.boxOf(number)), border = sides("border-*-width");
    // What is placed absolutely is clipped only from its containing block outward.
    let holder = style.position === "fixed" ? -1 : parent;
    while (style.position === "absolute" && index.styles[holder]?.position === "static") holder = index.parents[holder];
    const clip = clips[holder] ?? [0, 0, Infinity, Infinity];
    clips.push(
      clip.map((edge, side) =>
        number > 1 && (side % 2 ? style.overflowY : style.overflowX) !== "visible"
          ? (side < 2 ? Math.max : Math.min)(edge, edges[side])
          : edge
      ) as Edges,
    );
    const isShown = style.display === "contents" ||
      element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    const draws = (): SentElement["draws"] => {
      if (element.matches("img, svg, canvas, video, iframe, object, input:is([type=checkbox], [type=radio])")) {
        return "picture";
      }
      if (style.backgroundImage !== "none") {
        return style.backgroundImage.includes("url(") && !element.matches(":has(*), input, select") &&
            !element.textContent?.trim()
          ? "picture"
          : "backdrop";
      }
      const isPainted = index.toRgba(style.backgroundColor)?.[3] || border.some(Boolean) || style.boxShadow !== "none";
      return isPainted ? "box" : undefined;
    };
    const viewBox = element instanceof SVGSVGElement ? element.viewBox.baseVal : undefined;
    const matrix = viewBox?.width ? (element as SVGSVGElement).getScreenCTM() : undefined;
    const key = `${parent} ${tag}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
    return {
      parent,
      number,
      tag,
      classes: [...element.classList],
      nth: counts.get(key)!,
      attributes: ["id", "role", "type", "src"].filter((name) => element.hasAttribute(name))
        .map((name) => [name, element.getAttribute(name)!.slice(-200)]),
      label: (element.getAttribute("aria-label") || element.getAttribute("alt") || "").slice(0, 80),
      isShown,
      edges,
      margin: sides("margin-*"),
      padding: sides("padding-*"),
      border,
      radii: index.radiiOf(number),
      fontSize: parseFloat(style.fontSize),
      style: Object.fromEntries(["display", ...properties].map((name) => [name, style.getPropertyValue(name)])),
      draws: isShown && isWithin(edges, clip) ? draws() : undefined,
      ...element.matches("img, svg") &&
        { unclipped: edges.map((edge, side) => (side < 2 ? Math.max : Math.min)(edge, clip[side])) as Edges },
      ...element instanceof HTMLImageElement && element.naturalWidth === 0 && { isBroken: true },
      ...matrix?.b === 0 && { drawnSize: [Math.abs(viewBox!.width * matrix.a), Math.abs(viewBox!.height * matrix.d)] },
    };
  });

  const isLabelled = elements.map(({ label }) => label !== "");
  const texts = index.texts.map((indexed): PageText => {
    const { element, node, pseudo, style } = indexed, size = parseFloat(style.fontSize), words: Word[] = [];
    const transform = (text: string): string =>
      style.textTransform === "uppercase"
        ? text.toUpperCase()
        : style.textTransform === "lowercase"
        ? text.toLowerCase()
        : style.textTransform === "capitalize"
        ? text.replace(/\p{L}/u, (first) => first.toUpperCase())
        : text;
    if (elements[element].isShown && !node) {
      const { text, edges } = index.shownBy(indexed);
      if (text.trim()) words.push({ text: transform(text), start: 0, end: text.length, edges: onPage(edges) });
    }
    // Chinese and Japanese may wrap after any character.
    const pattern = /[\u3000-\u9fff]|-?[^\s\u3000-\u9fff-]+-?|-/g;
    for (const { 0: text, index: start } of elements[element].isShown && node ? node.data.matchAll(pattern) : []) {
      range.setStart(node!, start);
      range.setEnd(node!, start + text.length);
      const [rect] = range.getClientRects();
      if (rect?.width) words.push({ text: transform(text), start, end: start + text.length, edges: edgesOf(rect) });
    }
    const zoom = index.zoomOf(element), shown = words.filter(({ edges }) => isWithin(edges, clips[element]));
    for (let at = element; at >= 0 && pseudo !== "::before"; at = elements[at].parent) {
      if (isLabelled[at] || elements[at].label.length >= 80) continue;
      elements[at].label = [elements[at].label, ...shown.slice(0, 40).map(({ text }) => text)].join(" ").trim().slice(
        0,
        80,
      );
    }
    return {
      element,
      isNode: node !== undefined,
      pseudo,
      words: shown,
      font: {
        family: style.fontFamily,
        size: size * zoom,
        weight: Number(style.fontWeight),
        style: style.fontStyle,
        tracking: (parseFloat(style.letterSpacing) || 0) / size,
        isUppercase: style.textTransform === "uppercase",
        features: `font-variant: ${style.fontVariant}; font-feature-settings: ${style.fontFeatureSettings}`,
      },
      zoom,
      ascent: zoom * index.penFor(style).measureText("").fontBoundingBoxAscent,
      isRightToLeft: style.direction === "rtl",
      lightness: (index.toRgba(style.color) ?? [128, 128, 128]).slice(0, 3).reduce((total, value) =>
            total + value
          ) / 382.5 - 1,
    };
  });
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return { elements, texts, width: scrollWidth, height: scrollHeight };
}

/** The numbers of the elements that match a selector. */
export function selectElements(index: PageIndex, selector: string): number[] {
  return index.elements.flatMap((element, i) => element.matches(selector) ? i : []);
}
