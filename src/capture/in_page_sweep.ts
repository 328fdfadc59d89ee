/**
 * Code that runs in the page, to read what its panes draw only while it is scrolled to. It is sent there as its own
 * source, so it may use nothing from outside its body.
 */
import type { PageState } from "./in_page_state.ts";

export interface SweptPane {
  /** Its place in the record. */
  index: number;
  /** From the top. `look` is their styles, and `pictures` the addresses of their images. */
  rows: { text: string; look: string; pictures: string[] }[];
  /** Whether it goes on past where the sweep ended. */
  isCut: boolean;
}

/** Scrolls through each pane, after the record is taken, and returns the texts and images that the record lacks. */
export async function sweepPanes(
  state: PageState,
  { maxScreens, isFrame }: { maxScreens: number; isFrame: boolean },
): Promise<SweptPane[]> {
  /** An endless list grows as it is scrolled. */
  const MAX_GROWTH = 3;
  /** About two seconds, for the rows of one screen. */
  const MAX_BUSY_FRAMES = 120;
  const APPEARANCE = ["color", "font-size", "font-weight", "font-style", "text-decoration-line"];

  const roots = state.roots(), page = document.scrollingElement ?? document.documentElement;
  if (!roots.some((root) => root.querySelector("script"))) return [];
  const panes = [...state.recorded.keys()].filter((pane) =>
    (pane.scrollHeight > pane.clientHeight + 1 || pane.scrollWidth > pane.clientWidth + 1) &&
    (pane === page ? isFrame || state.redraws : /auto|scroll/.test(getComputedStyle(pane).overflow)) &&
    pane.clientHeight > 0 && state.view.isTakenWhole(pane) && !state.isExcluded(pane)
  );
  if (panes.length === 0) return [];

  let mutations = 0, isOver = false;
  const observer = new MutationObserver(() => mutations++);
  for (const root of roots) {
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }
  state.undo.push(() => {
    isOver = true;
    observer.disconnect();
  });
  // A frame of another origin draws nothing while it is out of view.
  const nextFrame = (): Promise<unknown> =>
    Promise.race([state.nextFrame(), ...isFrame ? [new Promise((resolve) => setTimeout(resolve, 100))] : []]);

  interface Item {
    element: Element;
    value: string;
    top: number;
    left: number;
  }
  /** What is laid out in a pane now, placed in its content. What floats has no such place, and other panes have their own turn. */
  const itemsIn = (pane: Element): Item[] => {
    const items: Item[] = [], corner = pane === page ? { top: 0, left: 0 } : pane.getBoundingClientRect();
    const elements = [pane];
    for (const element of elements) {
      const isApart = /fixed|sticky/.test(getComputedStyle(element).position) || panes.includes(element);
      if (element !== pane && (isApart || state.isExcluded(element))) continue;
      const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
      const children = assigned.length > 0 ? assigned : [...(element.shadowRoot ?? element).childNodes];
      for (const child of children) if (child instanceof Element) elements.push(child);
      const texts = children.filter((child) => child instanceof Text && child.data.trim());
      const nodes = element instanceof HTMLImageElement ? [element] : texts;
      if (nodes.length === 0 || !element.checkVisibility({ checkVisibilityCSS: true })) continue;
      const rect = element.getBoundingClientRect();
      const [top, left] = [rect.top - corner.top + pane.scrollTop, rect.left - corner.left + pane.scrollLeft];
      const value = element instanceof HTMLImageElement ? element.src : texts.map((text) => text.nodeValue).join("");
      items.push({ element, value, top: Math.round(top), left: Math.round(left) });
    }
    return items;
  };

  const describe = ({ element, value }: Item): SweptPane["rows"][number] => {
    const style = getComputedStyle(element), values = APPEARANCE.map((name) => style.getPropertyValue(name));
    // A row's colour is often on what holds its words.
    for (let at: Element | null = element, level = 0; at && level < 4; at = state.parentOf(at), level++) {
      values.push(getComputedStyle(at).backgroundColor);
    }
    if (element instanceof HTMLImageElement) return { text: element.alt, look: "", pictures: [element.currentSrc] };
    const isSecret = /disc|circle|square/.test(style.getPropertyValue("-webkit-text-security"));
    return { text: isSecret ? "•" : value.replace(/\s+/g, " ").trim(), look: values.join(), pictures: [] };
  };

  const sweep = async (pane: Element): Promise<SweptPane> => {
    const known = new Map<Element, Item>(), places = new Set<string>();
    const found: (Item & SweptPane["rows"][number])[] = [];
    const isNew = (item: Item): boolean => {
      const { element, value, top, left } = item,
        old = known.get(element),
        isImage = element instanceof HTMLImageElement;
      const place = `${top} ${left} ${isImage ? value : ""}`;
      // A text that changes where it stands is a counter, and the record has it.
      const isKnown = places.has(place) ||
        old && (old.top === top && !isImage || old.value === value && Math.abs(old.top - top) < pane.clientHeight / 2);
      known.set(element, item);
      places.add(place);
      return !isKnown;
    };
    itemsIn(pane).forEach(isNew);

    let read = mutations;
    const visit = async (position: ScrollToOptions): Promise<void> => {
      pane.scrollTo({ ...position, behavior: "instant" });
      for (let frames = 0, before = -1; frames < MAX_BUSY_FRAMES && !isOver; frames++) {
        // What the page does in one frame may only show in the next. One that never rests gets a few.
        if ((before === mutations || frames > 4) && state.requests.open === 0) break;
        before = mutations;
        await nextFrame();
      }
      if (read === mutations) return;
      read = mutations;
      for (const animation of pane.getAnimations({ subtree: true })) {
        if (animation instanceof CSSTransition) animation.finish();
      }
      const items = itemsIn(pane).filter(isNew);
      await Promise.allSettled(items.map(({ element }) => element instanceof HTMLImageElement && element.decode()));
      for (const item of items) found.push({ ...item, ...describe(item) });
    };

    const start = { left: pane.scrollLeft, top: pane.scrollTop };
    state.last.push(() => pane.scrollTo({ ...start, behavior: "instant" }));
    let isCut = false;
    for (
      const [side, full, client, at] of [["left", "scrollWidth", "clientWidth", "scrollLeft"], [
        "top",
        "scrollHeight",
        "clientHeight",
        "scrollTop",
      ]] as const
    ) {
      if (pane[full] <= pane[client] + 1) continue;
      const screens = Math.min(maxScreens, Math.ceil(MAX_GROWTH * pane[full] / pane[client]));
      // Positions are negative where a pane starts from its end.
      pane.scrollTo({ [side]: -pane[full], behavior: "instant" });
      const first = pane[at];
      let screen = first === start[side] ? 1 : 0;
      for (; screen < screens && screen * pane[client] < pane[full] && !isOver; screen++) {
        await visit({ [side]: first + screen * pane[client] });
      }
      isCut ||= screen === maxScreens;
      pane.scrollTo({ ...start, behavior: "instant" });
    }

    const rows = new Map<number, SweptPane["rows"][number]>();
    for (const { top, text, look, pictures } of found.sort((a, b) => a.top - b.top || a.left - b.left)) {
      const row = rows.get(top) ?? { text: "", look: "", pictures: [] };
      rows.set(top, {
        text: `${row.text} ${text}`.trim(),
        look: row.look + look,
        pictures: [...row.pictures, ...pictures],
      });
    }
    return { index: state.recorded.get(pane)!, rows: [...rows.values()], isCut: isCut && rows.size > 0 };
  };

  // Panes that hold no other go first, and side by side.
  const swept: SweptPane[] = [];
  for (let left = panes; left.length > 0;) {
    const holders = left.filter((pane) => left.some((other) => other !== pane && pane.contains(other)));
    swept.push(...await Promise.all(left.filter((pane) => !holders.includes(pane)).map(sweep)));
    left = holders;
  }
  return swept.filter(({ rows }) => rows.length > 0);
}
