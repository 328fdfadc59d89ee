// A second look at what passed for noise. Under noise, a thin stroke can change colour without any one cell standing
// out. But noise only shuffles ink about, so over a whole word or border it cancels, and a new colour does not.
import { bottomEdge, rightEdge } from "../image/box.ts";
import { luma } from "../image/color.ts";
import { CELL, type Cells, cellsMarked, regionsOf } from "./cells.ts";
import { EDIT, type Evidence, NOISE } from "./evidence.ts";

/** Fewer cells than this hold too little ink to weigh. */
const LEAST_CELLS = 4;
/** How much ink may come or go, for the amount of edge there is. */
const INK_SHARE = 0.25;
/** How much the contrast may differ. An edge that merely slid keeps all of it. */
const CONTRAST_SHARE = 0.16;
const MOST_REGIONS = 20_000;

type Channel = (word: number) => number;

const COLORS: Channel[] = [0, 8, 16].map((shift) => (word) => (word >> shift) & 255);

/** The ink that one channel gained or lost, and its edges in the image that has more, and how many fewer the other has. */
function weigh(
  members: number[],
  cells: Cells,
  evidence: Evidence,
  read: Channel,
): Record<"net" | "edge" | "lost", number> {
  const { a, b, target: { width, height }, tolerance } = evidence;
  let net = 0, edgeA = 0, edgeB = 0, changed = 0;
  for (const cell of members) {
    const box = cells.boxOf(cell);
    for (let y = box.y; y < Math.min(bottomEdge(box), height - 1); y++) {
      for (let at = y * width + box.x, end = y * width + Math.min(rightEdge(box), width - 1); at < end; at++) {
        const p = read(a[at]), q = read(b[at]);
        edgeA += Math.abs(read(a[at + 1]) - p) + Math.abs(read(a[at + width]) - p);
        edgeB += Math.abs(read(b[at + 1]) - q) + Math.abs(read(b[at + width]) - q);
        if (Math.abs(q - p) <= tolerance.floor) continue;
        net += q - p;
        changed++;
      }
    }
  }
  const beyondNoise = Math.abs(net) > tolerance.meanFloor * changed;
  return { net: beyondNoise ? Math.abs(net) : 0, edge: Math.max(edgeA, edgeB), lost: Math.abs(edgeA - edgeB) };
}

/** Whether most pixels inside a group are off the same way, as a fill is under text that hides it from single cells. */
function isTinted(members: number[], cells: Cells, { a, b, target: { width }, tolerance }: Evidence): boolean {
  const { marks, columns } = cells;
  const inside = members.filter((cell) =>
    marks[cell - 1] && marks[cell + 1] && marks[cell - columns] && marks[cell + columns]
  );
  return inside.length >= 2 * LEAST_CELLS && COLORS.some((read) => {
    let up = 0, down = 0;
    for (const cell of inside) {
      const box = cells.boxOf(cell);
      for (let y = box.y; y < bottomEdge(box); y++) {
        for (let at = y * width + box.x, end = at + box.width; at < end; at++) {
          const change = read(b[at]) - read(a[at]);
          up += +(change > tolerance.areaFloor), down += +(change < -tolerance.areaFloor);
        }
      }
    }
    return Math.max(up, down) > 0.7 * inside.length * CELL * CELL;
  });
}

function isUnbalanced(members: number[], cells: Cells, evidence: Evidence): boolean {
  if (evidence.tolerance.loss > 0 && isTinted(members, cells, evidence)) return true;
  // JPEG smears the colour of a thin stroke far and wide, but keeps its brightness.
  const channels = (evidence.tolerance.loss > 0 ? [luma] : COLORS).map((read) => weigh(members, cells, evidence, read));
  // A stroke has two edges. A channel with little contrast is held to the strongest, whose errors leak into it.
  const ink = Math.max(...channels.map(({ edge }) => edge)) / 2;
  return channels.some(({ net, edge, lost }) => net > INK_SHARE * ink && lost > CONTRAST_SHARE * edge);
}

/** Marks the groups of noisy cells whose ink does not add up as edits. Both images have one size. */
export function weighNoise(evidence: Evidence, cells: Cells): void {
  const differing = [...cellsMarked(cells, NOISE), ...cellsMarked(cells, EDIT)].sort((p, q) => p - q);
  for (const { cells: members } of regionsOf(cells, differing, MOST_REGIONS)) {
    if (members.length < LEAST_CELLS || members.every((cell) => cells.marks[cell] === EDIT)) continue;
    const edits = members.filter((cell) => cells.marks[cell] === EDIT).length;
    // A large edit would tip the balance of all the noise that it touches.
    if (edits > 256 || !isUnbalanced(members, cells, evidence)) continue;
    for (const cell of members) cells.marks[cell] = EDIT;
  }
}
