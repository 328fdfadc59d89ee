/**
 * Code that runs in the page, to take the readings that edits are judged by. Each function is sent there as its own
 * source, so it may use nothing from outside its body. `Gauges` knows where each reading is.
 */
import type { Channel, Readings, RepairState, RuleRewrites } from "./session.ts";

/** The elements and texts to take readings of. */
export interface WatchList {
  elements: number[];
  /** Each with the offsets of the words to measure, and how many of its lines. */
  texts: { text: number; start: number; end: number; lines: number; block: number }[];
  families: string[];
}

export function watchPage(session: RepairState, watch: WatchList): void {
  // At another width a script may draw less. The readings there are only compared with each other.
  const elements = watch.elements.filter((element) => session.elements[element]), { families } = watch;
  const texts = watch.texts.filter(({ text, block }) => session.texts[text] && session.elements[block]);
  const { styles } = session, sides = ["left", "top", "right", "bottom"];
  const rgba = (color: string): number[] => session.toRgba(color) ?? [0, 0, 0, 0];
  const textReaders = texts.map(({ text, start, end, lines, block }) => {
    const indexed = session.texts[text],
      { node, style } = indexed,
      range = new Range(),
      zoom = session.zoomOf(indexed.element);
    // A script may have changed the text since it was read.
    if (node && end <= node.length) range.setStart(node, start), range.setEnd(node, end);
    let tall = NaN, ascent = 0;
    return (out: number[], x: number, y: number): void => {
      const rows: number[][] = node ? [] : [session.shownBy(indexed).edges];
      for (const { left, top, right, bottom } of node ? range.getClientRects() : []) {
        const row = rows.at(-1);
        if (row && Math.abs(row[1] - top) < 2) row[0] = Math.min(row[0], left), row[2] = Math.max(row[2], right);
        else if (right > left) rows.push([left, top, right, bottom]);
      }
      if (rows.length === 0) rows.push([-1e4, -1e4, -1e4, -1e4]);
      const height = rows[0][3] - rows[0][1];
      if (!(Math.abs(height - tall) < 0.1)) {
        [tall, ascent] = [height, zoom * session.penFor(style).measureText("").fontBoundingBoxAscent];
      }
      const left = Math.min(...rows.map((row) => row[0])), right = Math.max(...rows.map((row) => row[2]));
      const room = lines > 1 || rows.length > 1
        ? session.elements[block].getBoundingClientRect().width -
          ["paddingLeft", "paddingRight", "borderLeftWidth", "borderRightWidth"].reduce(
            (sum, name) => sum + parseFloat(styles[block][name as "paddingLeft"]),
            0,
          )
        : right - left;
      out.push(left + x, rows[0][1] + ascent + y, right + x, rows.at(-1)![1] + ascent + y, room, rows.length);
      for (let line = 0; line < lines; line++) {
        out.push(rows[line] ? rows[line][0] - left : 0, rows[line] ? rows[line][2] - rows[line][0] : 0);
      }
    };
  });
  // An element that a script has removed has no styles.
  const shadowOf = (text: string): number[] => {
    const layers = !text || text === "none"
      ? []
      : text.split(/,(?![^(]*\))/).filter((layer) => !layer.includes("inset")).map((layer) => {
        const [red, green, blue, alpha] = rgba(/[a-z]+\([^)]*\)/.exec(layer)?.[0] ?? "");
        return [...layer.match(/-?[\d.]+(?=px)/g)!.map(Number), 0.3 * red + 0.59 * green + 0.11 * blue, alpha];
      }).filter((layer) => layer[5] > 0);
    return [0, 1].flatMap((i) => layers[i] ?? [0, 0, 0, 0, 0, 0]);
  };
  session.read = {
    layout() {
      const [x, y] = [scrollX, scrollY],
        { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement,
        out = [scrollWidth, scrollHeight];
      for (const element of elements) {
        const [left, top, right, bottom] = session.boxOf(element);
        out.push(left + x, top + y, right + x, bottom + y);
      }
      for (const read of textReaders) read(out, x, y);
      return out.map((value) => Math.round(64 * value) / 64);
    },
    type: () =>
      texts.flatMap(({ text }) => {
        const { style } = session.texts[text],
          { fontBoundingBoxAscent = 0, fontBoundingBoxDescent = 0 } = style.lineHeight === "normal"
            ? session.penFor(style).measureText("")
            : {};
        const leading = parseFloat(style.lineHeight) || fontBoundingBoxAscent + fontBoundingBoxDescent;
        return [
          parseFloat(style.fontSize),
          Number(style.fontWeight),
          parseFloat(style.letterSpacing) || 0,
          leading,
          families.indexOf(style.fontFamily),
          Number(style.textTransform === "uppercase"),
        ];
      }),
    paint: () => [
      ...styles.flatMap((style) => [...rgba(style.backgroundColor), Number(style.opacity)]),
      ...texts.flatMap(({ text }) => rgba(session.texts[text].style.color)),
      ...elements.flatMap((element) => [
        ...sides.flatMap((side) => {
          const width = parseFloat(styles[element].getPropertyValue(`border-${side}-width`));
          return [width, ...width ? rgba(styles[element].getPropertyValue(`border-${side}-color`)) : [0, 0, 0, 0]];
        }),
        ...session.radiiOf(element),
        ...shadowOf(styles[element].boxShadow),
      ]),
    ],
  };
}

/** Makes each edit, takes the readings and undoes it. */
export function runTrials(
  session: RepairState,
  trials: { restyling: RuleRewrites; channels: Channel[] }[],
): Partial<Readings>[] {
  return trials.map(({ restyling, channels }) => {
    const undo = session.restyle(restyling),
      readings = Object.fromEntries(channels.map((channel) => [channel, session.read[channel]()]));
    session.restyle(undo);
    return readings;
  });
}

/** A passing change to the markup: a copy of an element or a blank put beside it, an element hidden, or texts made longer. */
export type MarkupTrial =
  | { beside: number; where: "before" | "after"; size?: [number, number] }
  | { hidden: number }
  | { widened: number[]; by: number };

/** The layout's readings with each. */
export function tryMarkup(session: RepairState, trials: MarkupTrial[]): number[][] {
  return trials.map((trial) => {
    if ("beside" in trial) {
      const element = session.elements[trial.beside], { size } = trial;
      const made = size ? document.createElement("div") : element.cloneNode(true) as HTMLElement;
      if (size) made.style.cssText = `flex: none; width: ${size[0]}px; height: ${size[1]}px`;
      // A copy of a checked radio button would uncheck the page's own.
      for (const each of [made, ...made.querySelectorAll("[name]")]) each.removeAttribute("name");
      element[trial.where](made);
      const readings = session.read.layout();
      made.remove();
      return readings;
    }
    const frames = "hidden" in trial
      ? [[trial.hidden, "display", "none"] as const]
      : trial.widened.map((at) =>
        [at, "padding-right", `${parseFloat(session.styles[at].paddingRight) + trial.by}px`] as const
      );
    const undo = frames.map(([at, property, value]) => {
      const element = session.elements[at] as HTMLElement,
        { cssText } = element.style,
        written = element.getAttribute("style");
      element.style.setProperty(property, value, "important");
      return () => {
        element.style.cssText = cssText;
        // The attribute's own spelling is what finds it in its file.
        if (element.getAttribute("style") === written) return;
        if (written === null) element.removeAttribute("style");
        else element.setAttribute("style", written);
      };
    });
    const readings = session.read.layout();
    for (const step of undo.reverse()) step();
    return readings;
  });
}
