/** Code that runs in the page, to find what makes it hard to read. It may use nothing from outside its body. */
import type { PageIndex } from "./in_page_layout.ts";
import type { Rgba } from "../css/colors.ts";
import type { ClientRect, Flaw, Problems } from "./problems.ts";

/** An indexed page, with how it is clipped and stacked. */
export interface MeasuredPage extends PageIndex {
  view: {
    overlap(a: ClientRect, b: ClientRect): ClientRect | undefined;
    clipsOf(element: Element): { own: ClientRect; content: ClientRect };
    isAbove(a: Element | Text, b: Element | Text): boolean;
  };
}

export function findProblems(page: MeasuredPage): Problems {
  /** WCAG's ratios: for text that can barely be made out, and for text that is near enough to that to be noted. */
  const FAINTEST = 1.4, FAINT = 2.5;
  /** A text is squeezed if it has this many lines, and none is longer than this many ems. */
  const SQUEEZED = { lines: 4, ems: 6 };
  /** Under a thinner veil, text is still read with ease. */
  const LEAST_COVER = 0.25;
  /** A heap of labels has as many pairs as its size squared. */
  const MOST_OVERLAPS = 8, MOST_LAYERS = 40;
  /** The height of a row of the spatial index. */
  const ROW = 128;
  const DIALOG = "dialog, [aria-modal=true], [role=dialog], [role=alertdialog]";
  const POPUP = `${DIALOG}, [popover], [role=menu], [role=listbox], [role=tooltip], [role=alert], [role=status]`;

  const { elements, parents, styles, view } = page, range = new Range();
  const texts: Problems["texts"] = [], flaws: Flaw[] = [];
  const rects = elements.map((element) => element.getBoundingClientRect());
  const isShown = (element: number): boolean =>
    styles[element].display === "contents"
      ? isShown(parents[element])
      : elements[element].checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const shared = (a: ClientRect, b: ClientRect): [across: number, down: number] => [
    Math.min(a.right, b.right) - Math.max(a.left, b.left),
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top),
  ];
  const lineage = (element: number): number[] => {
    const line: number[] = [];
    for (let at = element; at >= 0; at = parents[at]) line.push(at);
    return line;
  };
  const opacities: number[] = [];
  const opacityOf = (element: number): number =>
    element < 0 ? 1 : opacities[element] ??= Number(styles[element].opacity) * opacityOf(parents[element]);
  const isAbove = (a: number, b: number): boolean => view.isAbove(elements[a], elements[b]);

  type Paint = { element: number; isPicture: boolean; fill?: Rgba; rect: ClientRect };
  const paints = new Map<number, Paint>(), rows: Paint[][] = [];
  const lastRow = (document.documentElement.scrollHeight + innerHeight) / ROW;
  const rowOf = (y: number): number => Math.floor(Math.min(Math.max((y + scrollY) / ROW, 0), lastRow));
  elements.forEach((node, element) => {
    const isPicture = node.matches("img, svg, canvas, video") || styles[element].backgroundImage !== "none";
    const fill = page.toRgba(styles[element].backgroundColor);
    if (!isPicture && !fill?.[3] || !isShown(element)) return;
    // The root's background fills the window, and so does the body's as a rule.
    const whole = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
    const rect = element < 2 ? whole : view.overlap(rects[element], view.clipsOf(node).own);
    if (!rect) return;
    paints.set(element, { element, isPicture, fill, rect });
    for (let row = rowOf(rect.top); row <= rowOf(rect.bottom); row++) (rows[row] ??= []).push(paints.get(element)!);
  });

  const lines = page.texts.flatMap(({ element, node, style }, text) => {
    if (!node) return [];
    range.selectNodeContents(node);
    const own = isShown(element) ? [...range.getClientRects()].filter(({ width }) => width > 0) : [];
    if (own.length === 0) texts.push([text, "hidden"]);
    const size = parseFloat(style.fontSize) * page.zoomOf(element);
    if (own.length >= SQUEEZED.lines && own.every(({ width }) => width < SQUEEZED.ems * size)) {
      texts.push([text, "squeezed"]);
    }
    return own.map(({ x, y, width, height }) => {
      // The band of the letters themselves: a font's box is taller, and may reach into the next line's.
      const band = Math.min(2 * size / 3, height), rect = new DOMRect(x, y + (height - band) / 2, width, band);
      const part = view.overlap(rect, view.clipsOf(elements[element]).content);
      const seen = part && shared(part, part).every((length) => length > 1) ? part : undefined;
      return { text, node, element, style, size, rect, seen, around: lineage(element) };
    });
  }).sort((a, b) => a.rect.top - b.rect.top);
  type Line = typeof lines[number];
  const seenTexts = new Set(lines.flatMap(({ text, seen }) => seen ? text : []));

  const paintsNear = ({ rect }: Line): Paint[] =>
    [...new Set(rows.slice(rowOf(rect.top), rowOf(rect.bottom) + 1).flat())]
      .filter((paint) => shared(rect, paint.rect).every((length) => length > 2)).slice(-MOST_LAYERS);
  /** Whether a rectangle takes at least half a letter of a line. */
  const takesLetters = ({ seen, size }: Line, rect: ClientRect, depth: number = 1 / 3): boolean => {
    const [across, down] = seen ? shared(seen, rect) : [0, 0];
    return across >= size / 2 && down >= size * depth;
  };

  const dialogs = elements.flatMap((node, element) =>
    node.matches(DIALOG) && isShown(element) && rects[element].height > 0 ? element : []
  );
  /** Whether an element is meant to lie over a line, as a part of a dialog, a menu or a bar that the page scrolls under. */
  const floatsOver = (upper: number, { around }: Line): "surely" | "perhaps" | undefined => {
    const apart = lineage(upper).filter((element) => !around.includes(element));
    const isPopup = (element: number): boolean => {
      const { position, boxShadow, zIndex } = styles[element], node = elements[element];
      const isRaised = boxShadow !== "none" || zIndex !== "auto" && node.querySelectorAll("a, button, li").length > 1;
      return node.matches(POPUP) && /absolute|fixed/.test(position) || node.matches(DIALOG) ||
        position === "absolute" && isRaised && paints.has(element);
    };
    if (apart.some(isPopup)) return "surely";
    const layer = apart.findLast((element) => /fixed|sticky/.test(styles[element].position));
    if (layer === undefined) return undefined;
    // A dialog belongs above all else, unless another has opened over it.
    if (dialogs.some((dialog) => around.includes(dialog))) {
      return dialogs.some((dialog) => !around.includes(dialog) && isAbove(dialog, upper)) ? "surely" : undefined;
    }
    const { top, width, height } = rects[layer], isTall = height > innerHeight / 2;
    const isFixed = around.some((element) => styles[element].position === "fixed");
    const isScrim = isTall && width > 0.9 * innerWidth;
    // What is docked at the top of an unscrolled page hides text that can never be scrolled out from under it.
    if (top > 1 || scrollY > 0 || isScrim && !isFixed || styles[layer].position === "sticky") return "surely";
    return isTall ? "perhaps" : undefined;
  };
  const hides = ({ element, isPicture, fill }: Paint, { size }: Line): boolean => {
    const node = elements[element], opacity = opacityOf(element);
    if ((fill?.[3] ?? 0) * opacity >= LEAST_COVER) return true;
    // A gradient or a large drawing over text is mostly an ornament, and clear where the text is.
    return isPicture && opacity >= LEAST_COVER &&
      (node.matches("svg") ? rects[element].height <= 3 * size : node.matches("img, canvas, video"));
  };

  const checkClipping = (line: Line): void => {
    const { text, element, rect, seen, size, around } = line;
    const cuts = (outer: number): boolean[] => {
      const [across, down] = shared(rect, rects[outer]), { overflowX, overflowY } = styles[outer];
      // The root's overflow is the window's, and so is the body's as a rule.
      if (outer < 2) return [/hidden|clip/.test(overflowX) && rect.right + scrollX > innerWidth + 2, false];
      return [overflowX !== "visible" && across < rect.width - 2, overflowY !== "visible" && down < rect.height - 2];
    };
    const isOffPage = rect.left + scrollX < -2 || rect.top + scrollY < -2;
    const other = around.find((outer) => cuts(outer).includes(true));
    if (!isOffPage && other === undefined) return;
    texts.push([text, "clipped"]);
    const [across, down] = seen ? shared(seen, seen) : [0, 0];
    const isWindow = other === undefined || other < 2, isSideways = !isWindow && cuts(other)[0];
    if (isWindow) {
      const past = Math.max(
        -rect.left - scrollX,
        -rect.top - scrollY,
        other === undefined ? 0 : rect.right - innerWidth,
      );
      if (!seen || past < size / 3 || rect.left > innerWidth) return;
    } else {
      const canScroll = /auto|scroll/.test(styles[other][isSideways ? "overflowX" : "overflowY"]);
      if (canScroll || rect.width - across < size / 2 && rect.height - down < size / 6) return;
    }
    // An ellipsis says that there is more, and the slides of a carousel are moved out of view.
    const isMeant = !isWindow &&
      ((isSideways ? styles[other].textOverflow !== "clip" : styles[other].webkitLineClamp !== "none") ||
        around.slice(0, around.indexOf(other)).some((one) =>
          styles[one].transform + styles[one].translate !== "nonenone"
        ));
    const isGone = !seenTexts.has(text);
    if (isMeant || isGone && (isSideways || rects[other!].height < size)) return;
    flaws.push({ problem: "clipped", element, other: isWindow ? undefined : other, rect, isDoubtful: isGone });
  };

  const checkSpill = ({ text, element, rect, seen, size, around }: Line): void => {
    const other = around.find((outer) => outer >= 2 && paints.has(outer));
    if (other === undefined) return;
    const [across, down] = shared(rect, rects[other]);
    if (across >= rect.width - 2 && down >= rect.height - 2) return;
    texts.push([text, "spilled"]);
    const out = seen && shared(seen, seen).map((length, axis) => length - shared(seen, rects[other])[axis]);
    const inside = around.slice(0, around.indexOf(other)), outside = around.slice(inside.length + 1);
    if (!out || Math.max(...out) < size / 2 || inside.some((one) => /absolute|fixed/.test(styles[one].position))) {
      return;
    }
    // A box has an edge to cross only if it stands out from what is around it.
    const behind = paints.get(outside.find((outer) => paints.has(outer)) ?? -1)?.fill ?? [255, 255, 255, 1];
    const { boxShadow, borderWidth } = styles[other];
    if (String(behind) === String(paints.get(other)!.fill) && boxShadow === "none" && borderWidth === "0px") return;
    flaws.push({ problem: "spilled", element, other, rect });
  };

  const coversOf = (line: Line): Paint[] =>
    paintsNear(line).filter(({ element: other, isPicture }) => {
      if (line.around.includes(other) || elements[line.element].contains(elements[other])) return false;
      const isOrnament = isPicture && styles[other].pointerEvents === "none" && line.style.pointerEvents !== "none";
      return !isOrnament && view.isAbove(elements[other], line.node);
    });

  const checkCover = (line: Line, covers: Paint[]): void => {
    for (const { element } of covers) texts.push([line.text, "covered", element]);
    const hiding = covers.filter((paint) => hides(paint, line) && takesLetters(line, paint.rect));
    const floating = hiding.map(({ element }) => floatsOver(element, line));
    // What lies under a dialog's overlay is not read anyway.
    if (hiding.length === 0 || floating.includes("surely")) return;
    const other = Math.min(...hiding.map(({ element }) => element)), isDoubtful = floating.every(Boolean);
    flaws.push({ problem: "covered", element: line.element, other, rect: line.seen!, isDoubtful });
  };

  const checkOverlap = (line: Line, next: Line): void => {
    texts.push([line.text, "overlapped"], [next.text, "overlapped"]);
    if (
      !line.seen || !next.seen ||
      !takesLetters(line.size < next.size ? line : next, line.size < next.size ? next.seen : line.seen, 1 / 6)
    ) return;
    const [lower, upper] = view.isAbove(line.node, next.node) ? [next, line] : [line, next];
    const rect = view.overlap(line.seen, next.seen)!;
    const isBeneath = coversOf(lower).some((paint) => hides(paint, lower) && view.overlap(paint.rect, rect));
    if (isBeneath || floatsOver(upper.element, lower)) return;
    const [left, top] = [Math.min(line.seen.left, next.seen.left), Math.min(line.seen.top, next.seen.top)];
    const [right, bottom] = [Math.max(line.seen.right, next.seen.right), Math.max(line.seen.bottom, next.seen.bottom)];
    flaws.push({
      problem: "overlapped",
      element: upper.element,
      other: lower.element,
      rect: { left, top, right, bottom },
    });
  };

  const over = (top: Rgba, under: number[], opacity: number): number[] =>
    under.map((value, i) => value + (top[i] - value) * top[3] * opacity);
  const luminance = (color: number[]): number =>
    [0.2126, 0.7152, 0.0722].reduce((sum, share, i) => {
      const value = color[i] / 255;
      return sum + share * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
    }, 0.05);
  const toHex = (color: number[]): string =>
    `#${color.map((value) => Math.round(value).toString(16).padStart(2, "0")).join("")}`;
  const { colorScheme } = styles[0];
  const isDark = /dark/.test(colorScheme) &&
    (!/light/.test(colorScheme) || matchMedia("(prefers-color-scheme: dark)").matches);
  const canvas = isDark ? [18, 18, 18] : [255, 255, 255];
  /** A pseudo-element has no box that a script can read, so one that paints may be behind any text of its element. */
  const hasPaintedPseudo = (element: number): boolean =>
    ["::before", "::after"].some((pseudo) => {
      const { content, position, backgroundColor, backgroundImage, height } = getComputedStyle(
        elements[element],
        pseudo,
      );
      return content !== "none" && position !== "static" && parseFloat(height) > 8 &&
        (backgroundImage !== "none" || !!page.toRgba(backgroundColor)?.[3]);
    });

  const checkContrast = (line: Line, covers: Paint[]): void => {
    const { text, element, style, rect, seen, around } = line, ink = page.toRgba(style.webkitTextFillColor);
    if (!ink) return;
    const beneath = paintsNear(line).filter((paint) => !covers.includes(paint))
      .sort((a, b) => a.element < 2 || b.element < 2 ? a.element - b.element : isAbove(a.element, b.element) ? 1 : -1);
    const contrastAt = (x: number): Flaw["contrast"] => {
      let backdrop: number[] | undefined = canvas;
      for (const { element: other, isPicture, fill, rect: { left, right, top, bottom } } of beneath) {
        const y = rect.top + rect.height / 2, opacity = opacityOf(other);
        if (x < left || x > right || y < top || y > bottom) continue;
        const isOpaque = !isPicture && fill![3] * opacity === 1;
        backdrop = isOpaque ? fill!.slice(0, 3) : isPicture ? undefined : backdrop && over(fill!, backdrop, opacity);
      }
      if (!backdrop) return undefined;
      const drawn = over(ink, backdrop, opacityOf(element)), ratio = luminance(drawn) / luminance(backdrop);
      return { ratio: Math.max(ratio, 1 / ratio), text: toHex(drawn), backdrop: toHex(backdrop) };
    };
    const [contrast] = [(seen ?? rect).left + 3, (seen ?? rect).right - 3].flatMap((x) => contrastAt(x) ?? [])
      .sort((a, b) => a.ratio - b.ratio);
    if (!contrast || contrast.ratio >= FAINT) return;
    if (contrast.ratio < FAINTEST) texts.push([text, "faint"]);
    const isOutlined = style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth) > 0;
    // A separator or a row of stars is no more than an ornament.
    const hasWords = /[\p{L}\p{N}]/u.test(line.node.data);
    if (!seen || ink[3] === 0 || isOutlined || !hasWords) return;
    if (elements[element].closest(":disabled, [aria-disabled=true], [inert]")) return;
    const opaque = around.findIndex((outer) => paints.get(outer)?.fill?.[3] === 1);
    if (around.slice(0, opaque < 0 ? undefined : opaque + 1).some(hasPaintedPseudo)) return;
    flaws.push({ problem: "faint", element, rect: seen, contrast });
  };

  lines.forEach((line, at) => {
    const covers = coversOf(line), { rect } = line;
    checkClipping(line);
    checkSpill(line);
    for (
      let next = at + 1, left = MOST_OVERLAPS;
      left > 0 && next < lines.length && lines[next].rect.top < rect.bottom - 1;
      next++
    ) {
      // A line that ends in an ellipsis has a box for all its words, and one for those that are drawn.
      const isSameLine = lines[next].text === line.text && lines[next].rect.top === rect.top;
      if (isSameLine || shared(rect, lines[next].rect)[0] <= 2) continue;
      checkOverlap(line, lines[next]);
      left--;
    }
    checkCover(line, covers);
    checkContrast(line, covers);
  });
  const overflow = Math.max(0, document.documentElement.scrollWidth - innerWidth);
  return { overflow, texts, flaws };
}
