/**
 * Code that runs in the page, to read its layout and its paint. Each function is sent there as its own source, so it
 * may use nothing from outside its body.
 */
import type { Bench, Edges, Rgba } from "./bench.ts";

export interface PageElement {
  /** -1 for the root. */
  parent: number;
  tag: string;
  id: string;
  classes: string[];
  /** Its place among its parent's children, from 1. */
  nth: number;
  role: string;
  /** The start of its text or label. */
  label: string;
  edges: Edges;
  margin: Edges;
  padding: Edges;
  border: Edges;
  gap: [number, number];
  display: string;
  fontSize: number;
  fontWeight: number;
  lineHeight: number;
  letterSpacing: number;
  /** What it draws besides text: a fill, border or shadow; a picture; an icon's glyph; or a field's value. */
  draws?: "box" | "picture" | "glyph" | "field";
}

export interface Word {
  element: number;
  /** Its text node, and its offsets there. */
  node: number;
  start: number;
  end: number;
  text: string;
  edges: Edges;
}

export interface Layout {
  elements: PageElement[];
  words: Word[];
}

export function readLayout(bench: Bench): Layout {
  const numbers = new Map(bench.elements.map((element, i) => [element, i])), range = new Range(), words: Word[] = [];
  const edgesOf = (
    { left, top, right, bottom }: DOMRect,
  ): Edges => [left + scrollX, top + scrollY, right + scrollX, bottom + scrollY];
  const roles: Record<string, string> = {
    a: "link",
    img: "image",
    svg: "image",
    p: "paragraph",
    li: "listitem",
    ul: "list",
    ol: "list",
    input: "textbox",
    nav: "navigation",
  };
  const places = new Map<Element | null, number>();
  bench.texts = [];
  const elements = bench.elements.map((element, number): PageElement => {
    const style = getComputedStyle(element), tag = element.localName;
    const length = (property: string): number => parseFloat(style.getPropertyValue(property)) || 0;
    const sides = (name: string): Edges =>
      ["left", "top", "right", "bottom"].map((side) => length(name.replace("*", side))) as Edges;
    const isShown = element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) ||
      style.display === "contents";
    for (const node of isShown ? element.childNodes : []) {
      if (!(node instanceof Text) || !node.data.trim()) continue;
      bench.texts.push(node);
      // Chinese and Japanese may wrap after any character.
      for (const { 0: text, index: start } of node.data.matchAll(/[\u3000-\u9fff]|[^\s\u3000-\u9fff-]+-?|-/g)) {
        range.setStart(node, start);
        range.setEnd(node, start + text.length);
        const [rect] = range.getClientRects();
        if (rect?.width) {
          words.push({
            element: number,
            node: bench.texts.length - 1,
            start,
            end: start + text.length,
            text,
            edges: edgesOf(rect),
          });
        }
      }
    }
    if (!places.has(element)) [...element.parentNode?.children ?? []].forEach((child, i) => places.set(child, i + 1));
    const border = sides("border-*-width");
    const draws = (): PageElement["draws"] => {
      if (
        element.matches("img, svg, canvas, video, iframe") ||
        (style.backgroundImage.includes("url(") && !element.textContent?.trim())
      ) return "picture";
      if (element.matches("input:not([type=checkbox], [type=radio]), textarea, select")) return "field";
      if (
        bench.toRgba(style.backgroundColor)?.[3] || border.some(Boolean) || style.backgroundImage !== "none" ||
        style.boxShadow !== "none"
      ) return "box";
      return ["::before", "::after"].some((pseudo) => /^"\S+"$/.test(getComputedStyle(element, pseudo).content))
        ? "glyph"
        : undefined;
    };
    let label = element.getAttribute("aria-label") || element.getAttribute("alt") ||
      element.getAttribute("placeholder") || "";
    const walker = label ? undefined : document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let node; label.length < 80 && (node = walker?.nextNode() as Text | null);) {
      if (numbers.has(node.parentElement!)) label = `${label} ${node.data.slice(0, 400)}`.replace(/\s+/g, " ").trim();
    }
    return {
      parent: numbers.get(bench.parentOf(element)!) ?? -1,
      tag,
      id: element.id && CSS.escape(element.getAttribute("id")!),
      classes: [...element.classList].map((name) => CSS.escape(name)),
      nth: places.get(element) ?? 1,
      role: element.getAttribute("role") ?? (/^h\d$/.test(tag) ? "heading" : roles[tag] ?? tag),
      label: label.slice(0, 80),
      edges: edgesOf(element.getBoundingClientRect()),
      margin: sides("margin-*"),
      padding: sides("padding-*"),
      border,
      gap: [length("column-gap"), length("row-gap")],
      display: style.display,
      fontSize: length("font-size"),
      fontWeight: length("font-weight"),
      lineHeight: length("line-height") || 1.2 * length("font-size"),
      letterSpacing: length("letter-spacing"),
      draws: isShown ? draws() : undefined,
    };
  });
  return { elements, words };
}

/** An element's box or the inside of its padding, or some words of one of its text nodes. The root's box is all that scrolls. */
export interface Subject {
  element: number;
  inside?: boolean;
  run?: Pick<Word, "node" | "start" | "end">;
}

/** A weighted sum of measures. Each subject has seven: its edges, its font's size and weight, and its line height. */
export type Gauge = [measure: number, factor: number][];

/** Makes these gauges the bench's readings, and takes them. */
export function watchLayout(bench: Bench, { subjects, gauges }: { subjects: Subject[]; gauges: Gauge[] }): number[] {
  const measures = new Float64Array(7 * subjects.length);
  const readers = subjects.map(({ element: number, inside, run }, i) => {
    const element = bench.elements[number], style = getComputedStyle(element), range = new Range();
    // A script may have changed the text since it was read.
    const node = run && bench.texts[run.node];
    if (node && run.end <= node.length) range.setStart(node, run.start), range.setEnd(node, run.end);
    return (x: number, y: number): void => {
      if (number === 0) return measures.set([0, 0, element.scrollWidth, element.scrollHeight], 7 * i);
      if (!run) {
        const { left, top, right, bottom } = element.getBoundingClientRect();
        const [a, b, c, d] = inside
          ? [style.paddingLeft, style.paddingTop, style.paddingRight, style.paddingBottom].map(parseFloat)
          : [0, 0, 0, 0];
        return measures.set([left + x + a, top + y + b, right + x - c, bottom + y - d], 7 * i);
      }
      const rects = range.getClientRects(), size = parseFloat(style.fontSize);
      if (rects.length === 0) return;
      // Words that come to wrap grow taller and keep their length, with a usual space for each break.
      let width = (rects.length - 1) * size / 4;
      for (let line = 0; line < rects.length; line++) width += rects[line].width;
      const { left, top, bottom } = rects[0];
      measures.set([
        left + x,
        top + y,
        left + x + width,
        rects[rects.length - 1].bottom + y,
        size,
        Number(style.fontWeight),
        parseFloat(style.lineHeight) || bottom - top,
      ], 7 * i);
    };
  });
  bench.read = () => {
    const [x, y] = [scrollX, scrollY];
    for (const read of readers) read(x, y);
    return gauges.map((gauge) =>
      Math.round(64 * gauge.reduce((sum, [measure, factor]) => sum + factor * measures[measure], 0)) / 64
    );
  };
  return bench.read();
}

/** One colour or corner that an element, or a pseudo-element of it, draws. */
export interface Paint {
  element: number;
  pseudo?: string;
  of: "text" | "fill" | "border" | "radius";
  property: string;
  color?: Rgba;
  radius?: number;
}

/** Lists what is painted, and makes that the bench's readings: a colour as one number, and a radius in pixels. */
export function watchPaint(bench: Bench): Paint[] {
  const paints: Paint[] = [], readers: (() => number)[] = [];
  bench.elements.forEach((element, number) => {
    const { width, height } = element.getBoundingClientRect();
    if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) || width * height === 0) return;
    for (
      const pseudo of [
        undefined,
        "::before",
        "::after",
        ...element.matches(":placeholder-shown") ? ["::placeholder"] : [],
      ]
    ) {
      const style = getComputedStyle(element, pseudo);
      if (pseudo && pseudo !== "::placeholder" && style.content === "none") continue;
      const addColor = (of: Paint["of"], property: string): void => {
        const color = (): Rgba | undefined => bench.toRgba(style.getPropertyValue(property));
        paints.push({ element: number, pseudo, of, property, color: color() });
        readers.push(() => color()?.reduce((packed, channel) => 256 * packed + channel) ?? -1);
      };
      const hasText = pseudo
        ? style.content !== '""'
        : element.matches("input:not(:placeholder-shown), textarea:not(:placeholder-shown), select") ||
          [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
      if (element instanceof SVGGeometryElement) {
        for (const property of ["fill", "stroke"]) {
          if (style.getPropertyValue(property) !== "none") addColor("text", property);
        }
        continue;
      }
      if (hasText) addColor("text", "color");
      if (pseudo === "::placeholder") continue;
      addColor("fill", "background-color");
      for (const side of ["left", "top", "right", "bottom"]) {
        if (parseFloat(style.getPropertyValue(`border-${side}-width`)) > 0) addColor("border", `border-${side}-color`);
      }
      const radius = (): number =>
        Math.max(
          ...[
            style.borderTopLeftRadius,
            style.borderTopRightRadius,
            style.borderBottomRightRadius,
            style.borderBottomLeftRadius,
          ]
            .map((value) =>
              Math.min(
                width / 2,
                height / 2,
                parseFloat(value) * (value.endsWith("%") ? Math.min(width, height) / 100 : 1),
              )
            ),
        );
      paints.push({ element: number, pseudo, of: "radius", property: "border-radius", radius: radius() });
      readers.push(radius);
    }
  });
  bench.read = () => readers.map((read) => read());
  return paints;
}
