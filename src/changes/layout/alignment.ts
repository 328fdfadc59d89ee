// Things in a column that shared one edge, or their middle, and now share another: one `text-align` or `align-items`.
import { append } from "../../collections.ts";
import { type Edges, hullOf, toBox } from "../../image/edges.ts";
import type { Edit } from "../edit.ts";
import type { Match } from "../match.ts";
import { WIDEST_PADDING_CHANGE } from "./link_rules.ts";

/** The share of its width at which each is lined up: left, centre and right. */
const ALIGNMENTS = [0, 0.5, 1];
/** Side bearings and rounding leave lined-up text this far apart. */
const SLACK = 2.5;

function alignmentOf(all: Edges[]): number | undefined {
  return ALIGNMENTS.find((share) => {
    const places = all.map(([left, , right]) => left + share * (right - left));
    return Math.max(...places) - Math.min(...places) <= SLACK;
  });
}

/** In the middle of a box, or at the margin that the others in it keep. */
function alignmentIn([left, , right]: Edges, holder: Edges, others: Edges[]): number | undefined {
  const before = left - holder[0], after = holder[2] - right, margin = Math.min(...others.map(([x]) => x - holder[0]));
  return ALIGNMENTS.find((_, i) => Math.abs([before - margin, (before - after) / 2, after - margin][i]) <= SLACK);
}

/** Each with the numbers of its matches. */
export function findRealigned(matches: Match[]): { edit: Edit; members: number[] }[] {
  const siblings = new Map<unknown, number[]>();
  matches.forEach(({ objects: [object], source, target, sharp }, i) => {
    const isSameWidth =
      Math.abs(target[2] - target[0] - source[2] + source[0]) <= SLACK + 0.02 * (source[2] - source[0]);
    if (object && sharp[0] && isSameWidth && Math.abs(target[0] - source[0]) > SLACK) {
      append(siblings, object.parent, i);
    }
  });
  return [...siblings.values()].flatMap((members) => {
    const [source, target] = (["source", "target"] as const).map((side) => members.map((i) => matches[i][side]));
    let [from, to] = [alignmentOf(source), alignmentOf(target)];
    const [first, ...others] = target.map(([left], i) => left - source[i][0]);
    // Things that went as one keep their places among each other. The box that they are in tells how they are lined up.
    if (Math.abs(first) > WIDEST_PADDING_CHANGE && others.every((by) => Math.abs(by - first) <= SLACK)) {
      const { parent } = matches[members[0]].objects[0],
        holder = matches.find(({ objects }) => objects[0] === parent) ?? matches[0];
      const stayed = matches.filter(({ objects: [object] }, i) => object?.parent === parent && !members.includes(i));
      [from, to] = (["source", "target"] as const).map((side) =>
        alignmentIn(hullOf(members.map((i) => matches[i][side])), holder[side], stayed.map((match) => match[side]))
      );
    }
    if (from === undefined || to === undefined || from === to) return [];
    const places = [{ source: toBox(hullOf(source)), target: toBox(hullOf(target)) }];
    return { edit: { what: "alignment", subject: "content", from, to, places }, members };
  });
}
