/** Code that runs in the page, to find what makes it hard to read. It may use nothing from outside its body. */
import type { PageIndex } from "./in_page_layout.ts";
import type { Rgba } from "./layout.ts";
import type { Problems, TextProblem } from "./problems.ts";

export function findProblems(index: PageIndex): Problems {
  /** WCAG's ratio for text that can barely be made out. Designs use 2 for placeholders. */
  const FAINTEST = 1.4;
  /** A text is squeezed if it has this many lines, and none is longer than this many ems. */
  const SQUEEZED = { lines: 4, ems: 6 };
  const { elements, parents, styles } = index, range = new Range(), texts: Problems["texts"] = [];
  const rects = elements.map((element) => element.getBoundingClientRect());
  const isShown = (element: number): boolean =>
    styles[element].display === "contents" ||
    elements[element].checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const shared = (a: DOMRect, b: DOMRect): [number, number] => [
    Math.min(a.right, b.right) - Math.max(a.left, b.left),
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top),
  ];
  const lineage = (element: number): number[] => element < 0 ? [] : [element, ...lineage(parents[element])];
  const painted = elements.flatMap((element, i) => {
    const isPicture = element.matches("img, svg, canvas, video") || styles[i].backgroundImage !== "none";
    const fill = index.toRgba(styles[i].backgroundColor);
    return (isPicture || fill?.[3]) && isShown(i) ? { element: i, isPicture, fill } : [];
  });
  const over = (top: Rgba, under: number[], opacity: number = 1): number[] =>
    under.map((value, i) => value + (top[i] - value) * top[3] * opacity);
  const luminance = (color: number[]): number =>
    [0.2126, 0.7152, 0.0722].reduce((sum, share, i) => sum + share * ((color[i] / 255 + 0.055) / 1.055) ** 2.4, 0.05);
  const isOnTop = (element: number, x: number, y: number): boolean => {
    const [left, top] = [scrollX, scrollY];
    scrollTo({ left: left + x - innerWidth / 2, top: top + y - innerHeight / 2, behavior: "instant" });
    const hit = document.elementFromPoint(x + left - scrollX, y + top - scrollY);
    scrollTo({ left, top, behavior: "instant" });
    return hit !== null && elements[element].contains(hit);
  };

  const lines = index.texts.flatMap(({ element, node, style }, text) => {
    if (!node) return [];
    range.selectNodeContents(node);
    const own = isShown(element) ? [...range.getClientRects()].filter(({ width }) => width > 0) : [];
    if (own.length === 0) texts.push([text, "hidden"]);
    const size = parseFloat(style.fontSize);
    if (own.length >= SQUEEZED.lines && own.every(({ width }) => width < SQUEEZED.ems * size)) {
      texts.push([text, "squeezed"]);
    }
    // The band of the letters themselves: a font's box is taller, and may reach into the next line's.
    return own.map(({ x, y, width, height }) => ({
      text,
      element,
      style,
      rect: new DOMRect(x, y + height / 2 - size / 3, width, 2 * size / 3),
    }));
  }).sort((a, b) => a.rect.top - b.rect.top);

  lines.forEach(({ text, element, style, rect }, at) => {
    const add = (problem: TextProblem, to: number = text): void => void texts.push([to, problem]);
    const around = lineage(element);
    const isCutBy = (outer: number): boolean => {
      const [across, down] = shared(rect, rects[outer]), { overflowX, overflowY } = styles[outer];
      // The root's overflow is the window's, and so is the body's as a rule.
      if (outer < 2) return /hidden|clip/.test(overflowX) && rect.right + scrollX > innerWidth + 2;
      return (overflowX !== "visible" && across < rect.width - 2) ||
        (overflowY !== "visible" && down < rect.height - 2);
    };
    if (rect.left + scrollX < -2 || rect.top + scrollY < -2 || around.some(isCutBy)) add("clipped");
    const holder = painted.findLast(({ element }) => element >= 2 && around.includes(element));
    const [across, down] = shared(rect, holder ? rects[holder.element] : rect);
    if (across < rect.width - 2 || down < rect.height - 2) add("spilled");
    for (let next = at + 1; next < lines.length && lines[next].rect.top < rect.bottom - 1; next++) {
      if (shared(rect, lines[next].rect)[0] > 2) add("overlapped"), add("overlapped", lines[next].text);
    }
    const near = painted.filter(({ element }) =>
      element < 2 || shared(rect, rects[element]).every((length) => length > 2)
    );
    const covers = ({ element: other }: typeof near[number]): boolean => {
      if (around.includes(other) || elements[element].contains(elements[other])) return false;
      const [across, down] = shared(rect, rects[other]);
      return isOnTop(
        other,
        Math.max(rect.left, rects[other].left) + across / 2,
        Math.max(rect.top, rects[other].top) + down / 2,
      );
    };
    if (near.some(covers)) add("covered");
    const opacity = around.reduce((product, each) => product * Number(styles[each].opacity), 1),
      ink = index.toRgba(style.color);
    const isFaintAt = (x: number): boolean => {
      let backdrop: number[] | undefined = [255, 255, 255];
      for (const { element: other, isPicture, fill } of near) {
        const { left, right, top, bottom } = rects[other], y = rect.top + rect.height / 2;
        if (other >= 2 && (x < left || x > right || y < top || y > bottom)) continue;
        backdrop = isPicture ? undefined : fill![3] === 1 ? fill!.slice(0, 3) : backdrop && over(fill!, backdrop);
      }
      if (!backdrop || !ink) return false;
      const ratio = luminance(over(ink, backdrop, opacity)) / luminance(backdrop);
      return Math.max(ratio, 1 / ratio) < FAINTEST;
    };
    if ([rect.left + 3, rect.right - 3].some(isFaintAt)) add("faint");
  });
  return { overflow: Math.max(0, document.documentElement.scrollWidth - innerWidth), texts };
}
