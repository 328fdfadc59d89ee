// The kinds of fault: how each is proposed, and what the browser must show for it to count.
import type { Box } from "../../mod.ts";
import type { Random } from "../../tests/support/random.ts";
import { channelsOf, colorGap } from "./cases.ts";
import type { Expectation } from "./judge.ts";
import type { Fault, Rule, Surveyed } from "./stylesheet.ts";

export interface FaultKind {
  /** Faults worth trying on the page. */
  propose(rules: Rule[], page: Surveyed[], random: Random): Fault[];
  /** The cause to expect, if the fault had this kind's plain effect on the page. */
  confirm(fault: Fault, pairs: Pair[]): Expectation | undefined;
  /** By how many levels pixels must differ, if it is meant to be faint. */
  levels?: number;
}

/** An element without the fault, and with it. */
export type Pair = [before: Surveyed, after: Surveyed];

const SIDES = ["top", "right", "bottom", "left"];
const BORDER_COLORS = SIDES.map((side) => `border-${side}-color`);
const TYPE = ["font-size", "font-weight", "line-height"];
const RADIUS = "border-top-left-radius";

/** The computed values that the kinds read. */
export const PROPERTIES: string[] = [
  ...["color", "background-color", "background-image", "font-size", "font-weight", "line-height", "letter-spacing"],
  ...["font-family", "box-shadow", "row-gap", "column-gap", "width", "max-width", "opacity", RADIUS, ...BORDER_COLORS],
  ...["text-align", "rotate", "translate", "min-height"],
  ...SIDES.flatMap((side) => [`margin-${side}`, `padding-${side}`, `border-${side}-width`]),
];

/** A computed length; `normal` and the like count as 0. */
const px = ({ style }: Surveyed, property: string): number => parseFloat(style[property]) || 0;
const hasText = ({ lines }: Surveyed): boolean => lines.length > 0;
const toHex = (channels: number[]): string => "#" + channels.map((v) => v.toString(16).padStart(2, "0")).join("");

/** Opaque colours only. */
function parseColor(color: string): string | undefined {
  return color.startsWith("rgb(") ? toHex(color.match(/\d+/g)!.map(Number)) : undefined;
}

const textColor = (element: Surveyed): string | undefined =>
  hasText(element) ? parseColor(element.style.color) : undefined;

const fillColor = ({ style }: Surveyed): string | undefined =>
  style["background-image"] === "none" ? parseColor(style["background-color"]) : undefined;

function borderColor(element: Surveyed): string | undefined {
  const side = SIDES.find((side) => px(element, `border-${side}-width`) > 0);
  return side && parseColor(element.style[`border-${side}-color`]);
}

const isPainted = (element: Surveyed): boolean =>
  element.isPicture || element.style["background-image"] !== "none" || !!(fillColor(element) ?? borderColor(element));

/** A colour about `distance` away in the channel that differs most. */
function otherColor(hex: string, distance: number, random: Random): string {
  const steps = random.shuffled([distance, random.int(0, distance), random.int(0, distance)]);
  return toHex(channelsOf(hex).map((value, i) => value > 127 ? value - steps[i] : value + steps[i]));
}

/** Proposes a value for `property` in each rule that sets one of `declared`, given the first element that it styles. */
function declare(
  property: string,
  declared: string[],
  choose: (element: Surveyed, random: Random) => string | false | undefined,
): FaultKind["propose"] {
  return (rules, page, random) =>
    rules.flatMap(({ index, selector, properties, elements }) => {
      const element = elements.map((i) => page[i]).find(({ box }) => box.width > 0);
      const value = element && declared.some((name) => properties.includes(name)) && choose(element, random);
      return value ? { rule: index, selector, property, value } : [];
    });
}

/** The pairs whose measure changed, provided that it went from one value to one other in all of them. */
function changed<T>(pairs: Pair[], measure: (element: Surveyed) => T): { from: T; to: T; pairs: Pair[] } | undefined {
  const hits = pairs.filter(([a, b]) => b.box.width > 0 && measure(a) !== measure(b));
  if (new Set(hits.map((pair) => pair.map(measure).join())).size !== 1) return;
  return { from: measure(hits[0][0]), to: measure(hits[0][1]), pairs: hits };
}

const boxesAfter = (pairs: Pair[]): Box[] => pairs.map(([, after]) => after.box);
const linesAfter = (pairs: Pair[]): Box[] => pairs.flatMap(([, after]) => after.lines);

function color(
  of: "text" | "fill" | "border",
  property: string,
  declared: string[],
  read: (element: Surveyed) => string | undefined,
  [least, most]: number[] = of === "fill" ? [20, 70] : [70, 120],
): FaultKind {
  return {
    propose: declare(property, declared, (element, random) => {
      const old = parseColor(element.style[declared[0]]);
      return old && otherColor(old, random.int(least, most), random);
    }),
    confirm(_, pairs) {
      const { from, to, pairs: hits = [] } = changed(pairs, read) ?? {};
      if (!from || !to || colorGap(from, to) < least) return;
      // What is faded is not drawn in the colour that it is given.
      if (hits.some(([, after]) => after.opacity < 1)) return;
      return { what: "color", of, from, to, boxes: of === "text" ? linesAfter(hits) : boxesAfter(hits) };
    },
  };
}

/** A property of type, set in any rule that styles type. */
function type(
  what: "text-size" | "text-weight" | "letter-spacing" | "line-height",
  property: string,
  choose: (old: number, random: Random) => string | false,
): FaultKind {
  return {
    propose: declare(property, TYPE, (element, random) => choose(px(element, property), random)),
    confirm(_, pairs) {
      const change = changed(pairs, (element) => hasText(element) ? px(element, property) : 0);
      if (!change) return;
      // Only a paragraph has a pitch.
      const isParagraph = ({ lines }: Surveyed): boolean => new Set(lines.map(({ y }) => y)).size > 1;
      if (what === "line-height" && !change.pairs.every((pair) => pair.every(isParagraph))) return;
      return { what, from: change.from, to: change.to, boxes: linesAfter(change.pairs) };
    },
  };
}

function edges({ x, y, width, height }: Box, axis: "x" | "y"): number[] {
  return axis === "x" ? [x, x + width] : [y, y + height];
}

/** Whether an edge that can be seen went this far. Margins collapse, and centred content goes half as far. */
function anyEdgeMoved(pairs: Pair[], axis: "x" | "y", distance: number): boolean {
  const seen = (element: Surveyed): number[] =>
    [...isPainted(element) ? [element.box] : [], ...element.lines.slice(0, 1)].flatMap((box) => edges(box, axis));
  return pairs.some(([a, b]) => seen(b).some((edge, i) => Math.abs(Math.abs(edge - seen(a)[i]) - distance) < 0.5));
}

function space(properties: string[], least: number, most: number): FaultKind {
  const choose = (property: string) => (element: Surveyed, random: Random): string | false => {
    const old = px(element, property), by = random.int(least, most);
    // Past 100 px, it is a margin of `auto`.
    return old > 0 && old < 100 && `${old >= by + 4 && random.next() < 0.5 ? old - by : old + by}px`;
  };
  return {
    propose: (...given) => properties.flatMap((property) => declare(property, [property], choose(property))(...given)),
    confirm(fault, pairs) {
      if (!("property" in fault)) return;
      const { property } = fault, axis = property.endsWith("left") || property === "column-gap" ? "x" : "y";
      const change = changed(pairs, (element) => px(element, property));
      if (!change || !anyEdgeMoved(pairs, axis, Math.abs(change.to - change.from))) return;
      return { what: "space", axis, from: change.from, to: change.to, boxes: boxesAfter(change.pairs) };
    },
  };
}

const width: FaultKind = {
  propose: (...given) =>
    ["width", "max-width"].flatMap((property) =>
      declare(property, [property], (element, random) => {
        const old = px(element, property);
        return old >= 150 && !element.isPicture && `${Math.round(old * random.pick([0.88, 0.93, 1.07, 1.12]))}px`;
      })(...given)
    ),
  confirm(_, pairs) {
    const hits = pairs.filter(([a, b]) => Math.abs(a.box.width - b.box.width) >= 8);
    if (!hits.some(([, after]) => isPainted(after))) return;
    const lengths = hits.map(([a, b]) => [a.box.width, b.box.width]);
    return { what: "size", axis: "x", lengths, boxes: boxesAfter(hits) };
  },
};

const height: FaultKind = {
  propose: declare(
    "min-height",
    ["height", "min-height", "background-color"],
    (element, random) =>
      isPainted(element) && !element.isPicture && `${Math.round(element.box.height) + random.int(8, 40)}px`,
  ),
  confirm(_, pairs) {
    const hits = changed(pairs, ({ style }) => style["min-height"])?.pairs
      .filter(([a, b]) => b.box.height - a.box.height >= 8 && b.box.height <= 700) ?? [];
    const lengths = hits.map(([a, b]) => [a.box.height, b.box.height]);
    return hits.length > 0 ? { what: "size", axis: "y", lengths, boxes: boxesAfter(hits) } : undefined;
  },
};

/** A fault that has no values to tell, in the elements that `suits` it. */
function plain(
  what: "alignment" | "picture" | "moved",
  property: string,
  suits: (element: Surveyed) => boolean,
  choose: (element: Surveyed, random: Random) => string,
): FaultKind {
  const declared = [property, ...TYPE, "color", "width", "max-width", "vertical-align"];
  return {
    propose: declare(property, declared, (element, random) => suits(element) && choose(element, random)),
    confirm(_, pairs) {
      const hits = changed(pairs, ({ style }) => style[property])?.pairs ?? [];
      return hits.length > 0 && hits.length <= 4 && hits.every(([before]) => suits(before))
        ? { what, boxes: [...boxesAfter(hits), ...hits.map(([before]) => before.box)] }
        : undefined;
    },
  };
}

/** A line on one side of a box is not drawn. */
const unruled: FaultKind = {
  propose: (...given) =>
    SIDES.map((side) => `border-${side}-color`).flatMap((name) => declare(name, [name], () => "transparent")(...given)),
  confirm(fault, pairs) {
    const drawn = (element: Surveyed): string[] => SIDES.filter((side) => px(element, `border-${side}-width`) > 0);
    const hits = "property" in fault &&
      changed(pairs, ({ style }) => style[fault.property])?.pairs.filter(([a]) => drawn(a).length === 1);
    return hits && hits.length > 0 ? { what: "removed", boxes: boxesAfter(hits) } : undefined;
  },
};

const isFigure = (element: Surveyed): boolean =>
  element.isPicture || (!hasText(element) && Math.max(element.box.width, element.box.height) <= 64);

const radius: FaultKind = {
  propose: declare("border-radius", [RADIUS], (element, random) => {
    const old = px(element, RADIUS);
    return `${old >= 12 ? random.int(0, 4) : old + random.int(8, 14)}px`;
  }),
  confirm(_, pairs) {
    // A corner is drawn no rounder than half its box.
    const drawn = (element: Surveyed): number =>
      Math.min(px(element, RADIUS), element.box.width / 2, element.box.height / 2);
    const change = changed(pairs, drawn);
    if (!change || Math.abs(change.to - change.from) < 8) return;
    return { what: "radius", from: change.from, to: change.to, boxes: boxesAfter(change.pairs) };
  },
};

/** Serifs are put on, or taken off. */
const font: FaultKind = {
  propose: declare(
    "font-family",
    TYPE,
    ({ style }) => style["font-family"].endsWith("sans-serif") ? "Liberation Serif" : "Liberation Sans",
  ),
  confirm(_, pairs) {
    const change = changed(pairs, (element) => hasText(element) && element.style["font-family"]);
    return change && { what: "font", boxes: linesAfter(change.pairs) };
  },
};

const shadow: FaultKind = {
  propose: declare("box-shadow", ["box-shadow"], () => "none"),
  confirm(_, pairs) {
    const change = changed(pairs, ({ style }) => style["box-shadow"]);
    return change && { what: "shadow", boxes: boxesAfter(change.pairs) };
  },
};

/** The last colour of a gradient is another. */
const gradient: FaultKind = {
  propose: declare(
    "background-image",
    ["background-image"],
    ({ style }, random) =>
      style["background-image"].includes("gradient(") &&
      style["background-image"].replace(
        /rgb\([^)]*\)(?!.*rgb\()/,
        (stop) => otherColor(parseColor(stop)!, random.int(60, 110), random),
      ),
  ),
  confirm(_, pairs) {
    const change = changed(pairs, ({ style }) => style["background-image"]);
    return change && { what: "gradient", boxes: boxesAfter(change.pairs) };
  },
};

/** Whether fading an element alters two colours or more. Were it one, another colour would be as good an answer. */
function isMotley(index: number, page: Surveyed[]): boolean {
  const lineage = (i: number): number[] => i < 0 ? [] : [i, ...lineage(page[i].parent)];
  const ground = lineage(page[index].parent).map((i) => fillColor(page[i])).find(Boolean) ?? "#ffffff";
  const within = page.filter(({ box }, i) => box.width > 0 && lineage(i).includes(index));
  if (within.some(({ isPicture, box }) => isPicture && Math.min(box.width, box.height) >= 64)) return true;
  const colors = within.flatMap((element) => [fillColor(element) ?? [], textColor(element) ?? []].flat())
    .filter((color) => colorGap(color, ground) >= 60);
  return colors.some((color) => colorGap(color, colors[0]) >= 60);
}

/** A picture or a component is faded. */
const opacity: FaultKind = {
  propose: (rules, page, random) =>
    declare("opacity", ["opacity", "background-color", RADIUS], () => String(random.pick([0.4, 0.5, 0.6, 0.7])))(
      rules.filter(({ elements }) =>
        elements.every((i) => page[i].box.width === 0 || page[i].box.height <= 500 && isMotley(i, page))
      ),
      page,
      random,
    ),
  confirm(_, pairs) {
    const change = changed(pairs, ({ style }) => Number(style.opacity));
    return change?.from === 1 ? { what: "opacity", boxes: boxesAfter(change.pairs) } : undefined;
  },
};

/** One small object is not displayed. */
const hidden: FaultKind = {
  propose: (rules, ...rest) =>
    declare("display", [...TYPE, "background-color"], ({ box }) => box.height <= 200 && "none")(
      rules.filter(({ elements }) => elements.length === 1),
      ...rest,
    ),
  confirm(_, pairs) {
    const gone = pairs.filter(([a, b]) => a.box.width > 0 && b.box.width === 0).map(([before]) => before);
    const isOneObject = gone.length > 0 && (isPainted(gone[0]) || gone.length === 1 && hasText(gone[0]));
    return isOneObject ? { what: "removed", boxes: [gone[0].box] } : undefined;
  },
};

/** A word gives way to another of the page's, of as many letters, so that little else tells of it. */
const word: FaultKind = {
  propose(_, page, random) {
    const words = ({ text }: Surveyed): string[] => text.match(/\b[a-z]{5,}\b/g) ?? [];
    const all = page.flatMap(words);
    return page.flatMap((surveyed, element) =>
      words(surveyed).flatMap((word) => {
        const others = all.filter((other) => other.length === word.length && other !== word);
        return others.length > 0 ? { element, word, replacement: random.pick(others) } : [];
      })
    );
  },
  confirm(_, pairs) {
    const hits = pairs.filter(([a, b]) => a.text !== b.text && hasText(b) && a.lines.length === b.lines.length);
    return hits.length > 0 ? { what: "text", boxes: linesAfter(hits) } : undefined;
  },
};

export const FAULT_KINDS: Record<string, FaultKind> = {
  "text-color": color("text", "color", ["color"], textColor),
  "fill": color("fill", "background-color", ["background-color"], fillColor),
  "border": color("border", "border-color", BORDER_COLORS, borderColor),
  "font-size": type(
    "text-size",
    "font-size",
    (old, random) => `${Math.round(old * random.pick([0.85, 1.15, 1.25]))}px`,
  ),
  "font-weight": type("text-weight", "font-weight", (old) => old < 600 ? "700" : "400"),
  "line-height": type("line-height", "line-height", (old, random) => old > 0 && `${old + random.int(4, 8)}px`),
  "letter-spacing": type("letter-spacing", "letter-spacing", (old, random) => `${old + random.pick([1, 1.5])}px`),
  "margin": space(["margin-top", "margin-bottom", "margin-left"], 6, 20),
  "padding": space(["padding-top", "padding-bottom", "padding-left"], 6, 16),
  "gap": space(["row-gap", "column-gap"], 6, 16),
  "far": space(["margin-top"], 120, 200),
  width,
  radius,
  font,
  shadow,
  hidden,
  word,
  opacity,
  gradient,
};

/** Only dense drafts have these, since more than one story of each can be right. */
export const DRAFT_KINDS: Record<string, FaultKind> = {
  tint: { ...color("fill", "background-color", ["background-color"], fillColor, [5, 14]), levels: 4 },
  unruled,
  height,
  alignment: plain(
    "alignment",
    "text-align",
    hasText,
    ({ style }) => style["text-align"] === "center" ? "left" : "center",
  ),
  picture: plain("picture", "rotate", isFigure, () => "180deg"),
  nudge: plain(
    "moved",
    "translate",
    ({ box }) => box.height <= 120,
    (_, random) => [0, 1].map(() => `${random.pick([-1, 1]) * random.int(4, 12)}px`).join(" "),
  ),
};
