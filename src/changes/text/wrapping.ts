// Why a paragraph breaks at other words, where its own pixels say so. A line takes words for as long as they fit, so the
// room for it is at least the longest line, and less than any line with the next word on it.
import { median } from "../../collections.ts";
import { bottomEdge, type Box, boxBetween, rightEdge, union } from "../../image/box.ts";
import type { Edit, Side } from "../edit.ts";
import type { NoiseModel } from "../noise/model.ts";
import { PARAMETERS } from "../parameters.ts";
import { placeOf, splitWhere, startsLine } from "./measure_words.ts";
import type { MeasuredWord } from "./style.ts";

/** A paragraph in one image. */
interface Setting {
  box: Box;
  /** Between each word and the next, unless a line ends there. */
  gaps: (Box | undefined)[];
  /** Before its first word, if the other lines start together. */
  indent?: Box;
  /** The room for a line is less than this. */
  limit: number;
}

function settingOf(words: MeasuredWord[], side: Side): Setting {
  const boxes = new Map(words.map((word) => [word, placeOf([word])[side]]));
  const lines = splitWhere(words, (before, after) => startsLine(before, after, side))
    .map((line) => line.map((word) => boxes.get(word)!));
  const gaps = lines.flatMap((line) =>
    line.map((box, i) => line[i + 1] && boxBetween(rightEdge(box), box.y, line[i + 1].x, bottomEdge(box)))
  );
  const space = median([0, ...gaps.flatMap((gap) => gap?.width ?? [])]),
    [first, ...others] = lines.map((line) => line.reduce(union));
  const box = others.reduce(union, first), isFlush = others.length > 0 && others.every(({ x }) => x - box.x <= 2);
  return {
    box,
    gaps,
    indent: isFlush ? boxBetween(box.x, first.y, first.x, bottomEdge(first)) : undefined,
    limit: Math.min(...lines.slice(1).map(([next], i) => lines[i].reduce(union).width + space + next.width)),
  };
}

function gapEdit(source: Box, target: Box, between: Edit["between"]): Edit {
  const places = [{ source, target: { ...target, width: Math.max(1, target.width) } }];
  return { what: "space", subject: "area", axis: 0, from: source.width, to: target.width, places, between };
}

/** Another indent, other spaces between its words, or other room. `words` are the same in both, and in the same style. */
export function wrappingEdit(words: MeasuredWord[], noise: NoiseModel): Edit | undefined {
  if (words.some(({ source, target }) => source.length + target.length > 2)) return undefined;
  const [a, b] = [settingOf(words, "source"), settingOf(words, "target")], least = noise.isInexact ? 2 : 1;
  const gaps = a.gaps.flatMap((source, i) => source && b.gaps[i] ? { source, target: b.gaps[i] } : []);
  const wider = median([0, ...gaps.map(({ source, target }) => target.width - source.width)]);
  const typical = gaps.find(({ source, target }) => target.width - source.width === Math.round(wider));
  if (typical && Math.abs(wider) > least) return gapEdit(typical.source, typical.target, ["text", "text"]);
  // Centred lines start anywhere, so one of the two must have no indent and the other an even rest.
  const isIndented = a.indent && b.indent && Math.min(a.indent.width, b.indent.width) <= 2 &&
    Math.abs(b.indent.width - a.indent.width) > 3 * least && Math.abs(a.box.x - b.box.x) <= least;
  if (isIndented) return gapEdit(a.indent!, b.indent!, ["edge", "text"]);
  const stretch = 1 + PARAMETERS.lineDrift * Number(noise.isInexact);
  if (b.box.width > stretch * a.limit + least || a.box.width > stretch * b.limit + least) {
    const places = [{ source: a.box, target: b.box }];
    return { what: "size", subject: "text", axis: 0, from: a.box.width, to: b.box.width, places };
  }
}
