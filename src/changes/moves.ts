// Finds blocks of content that moved. A vector is proposed from a few distinctive patches, and a rectangle of cells is
// then grown around it for as long as the vector explains more than it breaks.
import { area, bottomEdge, type Box, boxBetween, contains, fullBox, intersect, rightEdge } from "../image/box.ts";
import { boxAround, CELL, type Cells, cellsMarked, isEqualCell, type Region, regionsOf, sampleOf } from "./cells.ts";
import { EDIT, type Evidence, SAME } from "./evidence.ts";
import { searchPatch, type Vector } from "./patch_search.ts";
import { ACROSS, cornerStrength, DOWN, edgesIn, sameShape } from "./texture.ts";

/** A rectangle of the target whose content came from elsewhere in the source. */
export interface Move extends Vector {
  box: Box;
  /** The part of the box that shows the move, without blank surroundings. */
  content: Box;
  /** How many cells with edges it explains. */
  support: number;
  /** 1 for each cell that is known to show no difference at all under the move. */
  settled: Uint8Array;
}

/**
 * What a vector does for a cell, and how much that counts for or against it. It explains edges exactly, or roughly
 * or in other colours; clears a plain cell that differed; keeps a match; misses as nothing has matched; or breaks a match.
 */
const EXPLAINS = 1, RESEMBLES = 2, CLEARS = 3, NEUTRAL = 4, MISSES = 5, BREAKS = 6;
const WORTH = [0, 1, 0.5, 0.1, 0, -0.05, -1];
const KNOWN = 4;

/** Fewer cells than this can match by chance. Smaller things that move are found later, pixel by pixel. */
const LEAST_SUPPORT = 6;
/** So much support speaks for itself, however much else differs nearby. */
export const AMPLE_SUPPORT = 48;
const MAX_MOVES = 48;
const MAX_REGIONS = 4000;
/** After this many regions in a row without a move, the page differs in some other way. */
const MAX_FAILURES = 8;
/** After this many patches in a row without a move, only near places are tried. */
const FAR_SEARCHES = 6;
const COLUMNS_AHEAD = 15;

class MoveFinder {
  readonly moves: Move[] = [];
  /** 1 for cells that show an edit which no move has explained. */
  readonly #open: Uint8Array;
  /** 1 for cells whose content in the source a move has used. */
  readonly #spent: Uint8Array;
  /** The kinds of edge in each cell, and `KNOWN`, once they have been looked for. */
  readonly #edges: Uint8Array;
  /** What the vector on trial does for each cell, once known. */
  readonly #effects: Uint8Array;
  /** 1 for cells that the vector on trial leaves with no difference at all. */
  #settled: Uint8Array;
  /** Witnesses from the whole page, until a move explains some of them. */
  #everywhere?: number[];
  /** Patches searched since the last move was found. */
  #fruitless = 0;

  constructor(readonly evidence: Evidence, readonly cells: Cells, marked: number[]) {
    const { length } = cells.marks;
    this.#open = new Uint8Array(length);
    for (const cell of marked) this.#open[cell] = 1;
    this.#spent = new Uint8Array(length);
    this.#edges = new Uint8Array(length);
    this.#effects = new Uint8Array(length);
    this.#settled = new Uint8Array(length);
  }

  /** A sample of those cells that are still unexplained and have edges to match by. */
  witnesses(members: number[], count: number): number[] {
    const open = this.moves.length === 0 ? members : members.filter((cell) => this.#open[cell] === 1);
    const edged = sampleOf(open, 4 * count).filter((cell) => this.#hasEdges(cell));
    return sampleOf(edged, count).filter((cell) => this.#mayHaveMoved(cell));
  }

  /** Looks for one more move in a region. `everywhere` is a sample of marked cells from the whole page. */
  tryRegion(region: Region, everywhere: number[], likely: Vector[]): boolean {
    const own = this.witnesses(region.cells, 48);
    if (own.length < 2) return false;
    const others = this.#everywhere ??= this.witnesses(everywhere, 48);
    const trials = this.#propose(own, likely).map((vector) => {
      const explained = (cell: number): boolean => this.#effectOn(cell, vector) <= RESEMBLES;
      const seeds = sampleOf(own, 16).some(explained) ? own.filter(explained) : [];
      // Layout moves things straight, so a slanting vector has to do clearly better.
      const prior = vector.dx === 0 || vector.dy === 0 ? 1 : 0.85;
      return { vector, seeds, votes: seeds.length && prior * (seeds.length + others.filter(explained).length) };
    }).filter((trial) => trial.votes > 0).sort((p, q) => q.votes - p.votes);
    return trials.slice(0, 2).some(({ vector, seeds }) => this.#attempt(vector, seeds[seeds.length >> 1], own));
  }

  #propose(witnesses: number[], likely: Vector[]): Vector[] {
    const parts = Math.min(4, Math.ceil(witnesses.length / 16));
    const vectors = [...this.moves, ...likely];
    for (let part = 0; part < parts; part++) {
      const boxes = witnesses.slice(part * witnesses.length / parts, (part + 1) * witnesses.length / parts)
        .map((cell) => this.cells.boxOf(cell));
      const strengths = boxes.map((box) => cornerStrength(this.evidence, box));
      vectors.push(
        ...searchPatch(
          this.evidence,
          boxes[strengths.indexOf(Math.max(...strengths))],
          this.#fruitless++ < FAR_SEARCHES,
        ),
      );
    }
    const straightened = vectors.filter(({ dx, dy }) => Math.abs(dx) === 1 && Math.abs(dy) > 1).map(({ dy }) => ({
      dx: 0,
      dy,
    }));
    return [...new Map([...vectors, ...straightened].map(({ dx, dy }) => [`${dx},${dy}`, { dx, dy }])).values()];
  }

  #hasEdges(cell: number, kinds: number = ACROSS | DOWN): boolean {
    return ((this.#edges[cell] ||= KNOWN | edgesIn(this.evidence, this.cells.boxOf(cell))) & kinds) !== 0;
  }

  /** Edges that are where they were, in other colours, did not move. */
  #mayHaveMoved(cell: number): boolean {
    return this.#hasEdges(cell) && !sameShape(this.evidence, this.evidence.sourced(this.cells.boxOf(cell), 0, 0), 0, 0);
  }

  #originOf(cell: number, { dx, dy }: Vector): number {
    const { columns } = this.cells;
    return this.cells.at(cell % columns * CELL + CELL / 2 - dx, (cell / columns | 0) * CELL + CELL / 2 - dy);
  }

  #effectOn(cell: number, vector: Vector): number {
    const { evidence } = this, { dx, dy } = vector;
    const whole = this.cells.boxOf(cell), open = this.#open[cell] === 1;
    const equal = isEqualCell(evidence, whole.x, whole.y, dx, dy),
      box = equal ? whole : evidence.sourced(whole, dx, dy);
    if (2 * area(box) < area(whole)) return open ? MISSES : BREAKS;
    const verdict = equal ? SAME : evidence.judge(box, dx, dy);
    this.#settled[cell] = +(verdict === SAME && area(box) === area(whole));
    if (!open) return verdict === EDIT ? BREAKS : NEUTRAL;
    const showsMove = this.#hasEdges(cell, (dx === 0 ? 0 : ACROSS) | (dy === 0 ? 0 : DOWN));
    if (verdict === EDIT) {
      const recolored = showsMove && sameShape(evidence, box, dx, dy) && this.#mayHaveMoved(cell);
      return recolored ? RESEMBLES : MISSES;
    }
    if (!showsMove) return CLEARS;
    if (this.#spent[this.#originOf(cell, vector)] === 1) return NEUTRAL;
    return verdict === SAME || !evidence.tolerance.quiet ? EXPLAINS : RESEMBLES;
  }

  /** Adds what the vector does for a rectangle of cells to `gain`. Its far sides are inclusive. */
  #worthOf(left: number, top: number, right: number, bottom: number, vector: Vector, gain: number): number {
    const effects = this.#effects, { columns } = this.cells;
    for (let row = top; row <= bottom; row++) {
      for (let cell = row * columns + left; cell <= row * columns + right; cell++) {
        gain += WORTH[effects[cell] ||= this.#effectOn(cell, vector)];
      }
    }
    return gain;
  }

  /** The row to go up or down to for the most gain, between two columns. */
  #reachRow(from: number, way: number, left: number, right: number, vector: Vector): number {
    const patience = -3 - (right - left + 1) / 2;
    let best = from;
    for (let row = from + way, gain = 0; row >= 0 && row < this.cells.rows && gain > patience; row += way) {
      gain = this.#worthOf(left, row, right, row, vector, gain);
      if (gain > 0) best = row, gain = 0;
    }
    return best;
  }

  /** The column to go left or right to for the most gain, between two rows. */
  #reachColumn(from: number, way: number, top: number, bottom: number, vector: Vector): number {
    const patience = -3 - (bottom - top + 1) / 2, last = this.cells.columns - 1;
    let best = from, judged = from;
    for (let column = from + way, gain = 0; column >= 0 && column <= last && gain > patience; column += way) {
      if (column === judged + way) {
        // Going down one column misses the cache at every row, so the next few are judged along with it.
        judged = Math.max(0, Math.min(last, column + way * Math.min(COLUMNS_AHEAD, Math.abs(column - from) >> 1)));
        this.#worthOf(Math.min(column, judged), top, Math.max(column, judged), bottom, vector, 0);
      }
      gain = this.#worthOf(column, top, column, bottom, vector, gain);
      if (gain > 0) best = column, gain = 0;
    }
    return best;
  }

  /** The best rectangle of cells around a seed, found by settling its rows and its columns in turn. */
  #grow(vector: Vector, seed: number): Box {
    const { columns, size } = this.cells;
    const column = seed % columns, row = seed / columns | 0;
    let [left, right, top, bottom] = [column, column, row, row];
    this.#effects.fill(0);
    this.#settled.fill(0);
    for (let round = 0, before = ""; round < 5 && before !== (before = `${left},${right},${top},${bottom}`); round++) {
      [left, right] = [-1, 1].map((way) => this.#reachColumn(column, way, top, bottom, vector));
      [top, bottom] = [-1, 1].map((way) => this.#reachRow(row, way, left, right, vector));
    }
    return intersect(boxBetween(left * CELL, top * CELL, (right + 1) * CELL, (bottom + 1) * CELL), fullBox(size));
  }

  #attempt(vector: Vector, seed: number, witnesses: number[]): boolean {
    const whole = this.#grow(vector, seed), members = this.cells.within(whole), effects = this.#effects;
    const explained: number[] = [];
    let against = 0, left = 0, exact = 0;
    for (const cell of members) {
      const effect = effects[cell] ||= this.#effectOn(cell, vector);
      if (effect <= RESEMBLES) {
        exact += +(effect === EXPLAINS);
        explained.push(cell);
        // Content that is still at its old place was copied, not moved.
        const origin = this.#originOf(cell, vector);
        left += +(origin < 0 || this.cells.marks[origin] === EDIT);
      } else if (effect >= MISSES) against += +this.#hasEdges(cell);
    }
    const support = explained.length;
    if (support < LEAST_SUPPORT || support < 1.5 * against || left < 0.4 * support) return false;
    const content = boxAround(explained, this.cells);
    // Blank rows above the content prove nothing, and what was inserted may lie among them.
    const box = vector.dx === 0 ? boxBetween(whole.x, content.y, rightEdge(whole), bottomEdge(whole)) : whole;
    // Where there is no noise, a line or two that merely resemble another place did not come from there.
    if (2 * exact < support && (content.height <= 6 * CELL || support < 2 * AMPLE_SUPPORT)) return false;
    // One straight line is like any other, so it is only taken to have moved a short way.
    const isLine = !explained.some((cell) => this.#hasEdges(cell, vector.dx === 0 ? ACROSS : DOWN));
    const expected = vector.dy === this.evidence.target.height - this.evidence.source.height && vector.dx === 0;
    if (
      isLine && !expected && Math.hypot(vector.dx, vector.dy) > 4 * CELL &&
      Math.min(content.width, content.height) <= 2 * CELL
    ) return false;
    // A few glyphs of an edited line can match; that is no move unless it is most of what differs there.
    const covered = witnesses.filter((cell) => contains(box, this.cells.boxOf(cell))).length;
    const isBlock = Math.min(content.width, content.height) > 4 * CELL;
    if (2 * covered < witnesses.length && support < (isBlock ? AMPLE_SUPPORT / 3 : AMPLE_SUPPORT)) return false;
    for (const cell of members) {
      if (effects[cell] >= MISSES) continue;
      this.#open[cell] = 0;
      this.#spent[this.#originOf(cell, vector)] = 1;
    }
    this.#fruitless = 0;
    this.#everywhere = undefined;
    this.moves.push({ ...vector, box, content, support, settled: this.#settled });
    this.#settled = new Uint8Array(effects.length);
    return true;
  }
}

/** Marks the cells that only the target has, where they have edges that may have moved there. */
function markOverhang(evidence: Evidence, cells: Cells): void {
  const { width, height } = evidence.source;
  for (let y = 0; y < cells.size.height; y += CELL) {
    for (let x = y >= height ? 0 : Math.ceil(width / CELL) * CELL; x < cells.size.width; x += CELL) {
      if (edgesIn(evidence, cells.boxOf(cells.at(x, y))) !== 0) cells.marks[cells.at(x, y)] = EDIT;
    }
  }
}

/** The moves that explain the marked cells, with boxes of whole cells. */
export function findMoves(evidence: Evidence, cells: Cells): Move[] {
  markOverhang(evidence, cells);
  const marked = cellsMarked(cells, EDIT), finder = new MoveFinder(evidence, cells, marked);
  const wider = evidence.target.width - evidence.source.width, taller = evidence.target.height - evidence.source.height;
  // A page that changes size moves its far side by as much, and what is centred by half.
  const likely = [{ dx: 0, dy: taller }, { dx: wider, dy: 0 }, { dx: Math.trunc(wider / 2), dy: 0 }]
    .filter(({ dx, dy }) => dx !== 0 || dy !== 0);
  const everywhere = sampleOf(marked, 1024);
  let failures = 0;
  for (const region of regionsOf(cells, marked, MAX_REGIONS)) {
    if (failures >= MAX_FAILURES) break;
    if (region.cells.length < 3) break;
    const before = finder.moves.length;
    const attempted = finder.witnesses(region.cells, 4).length > 0;
    while (finder.moves.length < MAX_MOVES && finder.tryRegion(region, everywhere, likely));
    failures = finder.moves.length > before ? 0 : failures + +attempted;
  }
  return finder.moves;
}
