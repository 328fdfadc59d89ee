// These functions are sent to the browser as text, so each stands alone.
import type { Box } from "../../mod.ts";

/** What the choice of an edit needs to know of an element. */
export interface Part {
  id: number;
  box: Box;
  /** Opaque colours only, as `#rrggbb`. */
  fill?: string;
  ink?: string;
  border?: string;
  /** Its text, if it has no child elements. */
  text: string;
  /** The length of all text within it. */
  textLength: number;
  /** Top, right, bottom and left. */
  padding: number[];
  /** The width of each line of its text. */
  lines: number[];
  isLeaf: boolean;
  /** Whether it is a block stacked among blocks. */
  isRow: boolean;
}

export interface Edit {
  id: number;
  style?: Record<string, string>;
  text?: string;
  /** HTML to put before the element. */
  before?: string;
}

/** Stills the page, drops what starts below `height`, and numbers the elements. */
export function prepare(height: number): void {
  const still = new CSSStyleSheet();
  // A textarea's grip and a blurred backdrop are not printed as they are shown, so no mock would have them.
  const off = ["transition", "resize", "backdrop-filter"].map((name) => `${name}: none !important`);
  still.replaceSync(`*, ::before, ::after { ${off.join(";")} }`);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, still];
  for (const animation of document.getAnimations()) {
    if (animation.effect!.getComputedTiming().endTime === Infinity) animation.cancel();
    else animation.finish();
  }
  const all = (): HTMLElement[] => [...document.body.querySelectorAll<HTMLElement>("*")];
  for (const element of all().filter((element) => element.getBoundingClientRect().top > height)) element.remove();
  all().forEach((element, id) => element.setAttribute("data-part", String(id)));
}

export function listParts(): Part[] {
  const hex = (color: string): string | undefined =>
    color.startsWith("rgb(")
      ? "#" + color.match(/\d+/g)!.map((value) => Number(value).toString(16).padStart(2, "0")).join("")
      : undefined;
  const isSolid = (element: Element | null): boolean =>
    !element || getComputedStyle(element).opacity === "1" && isSolid(element.parentElement);
  return [...document.querySelectorAll("[data-part]")].flatMap((element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const [x, y] = [Math.round(left), Math.round(top)];
    const box = { x, y, width: Math.round(right) - x, height: Math.round(bottom) - y };
    const isShown = element.checkVisibility({ visibilityProperty: true }) && isSolid(element);
    if (!isShown || x < 0 || y < 0 || right > innerWidth || box.width < 1 || box.height < 1) return [];
    const style = getComputedStyle(element);
    const isLeaf = element.children.length === 0;
    const text = element.textContent!.trim().replace(/\s+/g, " ");
    const range = new Range();
    range.selectNodeContents(element);
    return {
      id: Number(element.getAttribute("data-part")),
      box,
      fill: style.backgroundImage === "none" ? hex(style.backgroundColor) : undefined,
      ink: hex(style.color),
      border: parseFloat(style.borderBottomWidth) > 0 ? hex(style.borderBottomColor) : undefined,
      text: isLeaf ? text : "",
      textLength: text.length,
      padding: [style.paddingTop, style.paddingRight, style.paddingBottom, style.paddingLeft].map(parseFloat),
      lines: isLeaf ? [...range.getClientRects()].map(({ width }) => Math.round(width)) : [],
      isLeaf,
      isRow: !style.display.startsWith("inline") && ["static", "relative"].includes(style.position) &&
        getComputedStyle(element.parentElement!).display === "block",
    };
  });
}

/** Makes an edit, and returns what undoes it. */
export function applyEdit({ id, style = {}, text, before }: Edit): () => void {
  const element = document.querySelector<HTMLElement>(`[data-part="${id}"]`)!;
  const [oldStyle, oldChildren] = [element.style.cssText, [...element.childNodes]];
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value, "important");
  if (text !== undefined) element.textContent = text;
  if (before) element.insertAdjacentHTML("beforebegin", before);
  return () => {
    element.style.cssText = oldStyle;
    if (text !== undefined) element.replaceChildren(...oldChildren);
    if (before) element.previousElementSibling!.remove();
  };
}
