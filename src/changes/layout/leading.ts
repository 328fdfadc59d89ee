// What edits of text do to the gaps around it, and which gaps are the leading of a paragraph.
import { median } from "../../collections.ts";
import { union } from "../../image/box.ts";
import type { Axis, Edit } from "../edit.ts";
import { toBox } from "../../image/edges.ts";
import type { Match } from "../match.ts";
import type { LayoutGraph, Link } from "./links.ts";

/** Lines of one paragraph are at most this many font sizes apart, as `em` is estimated. */
const WIDEST_PITCH = 2.6;
const PITCH_SLACK = 1.45;

/** How far a gap beside a match may change with the match's own edits: margins in em, and the shapes of letters. */
export function give({ text, edits }: Match, axis: Axis, gap: number): number {
  const em = text?.em ?? 16;
  let total = 0;
  for (const { what, from, to } of edits) {
    const scaled = what === "text-size" ? Math.abs(to! / from! - 1) : 0;
    const own = axis === 1
      ? what === "text-size"
        ? 0.5 + scaled * (0.7 * em + Math.min(gap, em))
        : what === "font"
        ? 0.4 * em
        : what === "text" || what === "picture"
        ? 0.1 * em
        : 0
      : what === "text-size"
      ? 0.5 + scaled * (0.3 * em + Math.min(gap, 2 * em))
      : what === "letter-spacing"
      ? 0.5 + 2 * Math.abs(to! - from!)
      : what === "color"
      ? 0
      : 0.1 * em;
    total = Math.max(total, own);
  }
  return total;
}

/** The distance between the baselines on each side of a gap, in both images, if they are lines of one size. */
function pitchOf({ matches }: LayoutGraph, { from, to, isSize }: Link): { from: number; to: number } | undefined {
  const [upper, lower] = [matches[from >> 1], matches[to >> 1]];
  if (isSize || !(from & 1) || to & 1 || !upper.text || !lower.text) return undefined;
  const em = Math.max(upper.text.em, lower.text.em);
  if (Math.min(upper.text.em, lower.text.em) < 0.72 * em || Math.abs(upper.text.ratio - lower.text.ratio) > 0.06) {
    return undefined;
  }
  if (Math.min(upper.source[2] - upper.source[0], lower.source[2] - lower.source[0]) < 1.5 * em) return undefined;
  if (Math.abs(Math.log(upper.text.tone() / lower.text.tone())) > 0.25) return undefined;
  const above = upper.text.baselines()[1], below = lower.text.baselines()[0];
  const pitch = {
    from: below - above,
    to: lower.target[1] + (below - lower.source[1]) * lower.text.ratio - upper.target[3] +
      (upper.source[3] - above) * upper.text.ratio,
  };
  return Math.min(pitch.from, pitch.to / upper.text.ratio) <= WIDEST_PITCH * em ? pitch : undefined;
}

function ascentOf({ text, source }: Match): number {
  return text!.baselines()[0] - source[1];
}

export interface Leading {
  edits: Edit[];
  links: Set<Link>;
  /** The share by which lines are typically further apart, which also widens the gaps around all text. */
  growth: number;
}

/**
 * A margin between the items of a list moves lines apart as a line height does. But a line height also adds half as much
 * above the first line, and is the only thing between the lines of a paragraph that wraps.
 */
export function findLeading(graph: LayoutGraph): Leading {
  const { matches } = graph,
    pitches = new Map<Link, { from: number; to: number }>(),
    above = new Map<number, Link>(),
    below = new Map<number, Link>();
  for (const link of graph.links) {
    if (!link.isSize && link.length < (above.get(link.to)?.length ?? Infinity)) above.set(link.to, link);
    if (!link.isSize && link.length < (below.get(link.from)?.length ?? Infinity)) below.set(link.from, link);
    const resized = matches[link.to >> 1].text?.ratio ?? 1,
      pitch = Math.abs(link.change) > 1 || resized !== 1 ? pitchOf(graph, link) : undefined;
    // Lines of one style are hinted alike, and differ only by the rounding of their baselines.
    const slack = resized === 1
      ? Math.min(PITCH_SLACK, matches[link.from >> 1].slack + matches[link.to >> 1].slack + 0.5)
      : 2.5;
    if (pitch && Math.min(Math.abs(pitch.to - pitch.from), Math.abs(pitch.to - pitch.from * resized)) > slack) {
      pitches.set(link, pitch);
    }
  }
  const isLeading = (link: Link): boolean => {
    const upper = matches[link.from >> 1], lower = matches[link.to >> 1], width = upper.source[2] - upper.source[0];
    const before = above.get(link.from - 1), { from, to } = pitches.get(link)!;
    if (to / from > 1.9 || to / from < 0.5) return false;
    if (before && pitches.has(before) && links.has(before)) {
      return Math.abs(before.change - link.change) <= 2.5 && Math.abs(pitches.get(before)!.from - from) <= 2.5;
    }
    // A line with no descender is lower than its neighbour, but rises as high.
    const isAlike = Math.abs(Math.log(upper.text!.em / lower.text!.em)) < 0.2 ||
      Math.abs(Math.log(ascentOf(upper) / ascentOf(lower))) < 0.2;
    if (
      isAlike && width >= 13 * upper.text!.em && width >= 0.75 * (lower.source[2] - lower.source[0]) &&
      from <= 1.8 * upper.text!.em
    ) return true;
    // Above a block that is centred, the gap gives up what the block gained.
    const after = below.get(link.to + 1), isHalfBelow = after && Math.abs(after.change / link.change - 0.5) < 0.15;
    if (isAlike && isHalfBelow && before && before.change * link.change < 0) return true;
    const share = before ? before.change / link.change : 0;
    return isAlike && share > 0.25 &&
      (share < 0.75 || (share < 1.6 && graph.bounds(before!)[0] === "text" && !pitches.has(before!)));
  };
  const links = new Set<Link>(), edits: Edit[] = [];
  for (const [link, { from, to }] of pitches) {
    if (!isLeading(link)) continue;
    links.add(link);
    const [source, target] = (["source", "target"] as const).map((side) =>
      union(toBox(matches[link.from >> 1][side]), toBox(matches[link.to >> 1][side]))
    );
    edits.push({ what: "line-height", subject: "text", from, to, places: [{ source, target }] });
  }
  const all = [...edits, ...matches.flatMap(({ edits }) => edits.filter(({ what }) => what === "line-height"))];
  // A font size that is set high up is inherited by the line boxes of smaller text too.
  const resized = matches.flatMap(({ text }) => text && text.ratio !== 1 ? [text.ratio - 1] : []);
  const growth = all.length > 0
    ? median(all.map(({ from, to }) => to! / from! - 1))
    : resized.length >= 8
    ? median(resized)
    : 0;
  return { edits, links, growth };
}
