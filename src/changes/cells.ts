import { bottomEdge, type Box, boxBetween, rightEdge, type Size } from "../image/box.ts";
import { equalEight, type RowSpans } from "../pixels/row_spans.ts";
import { EDIT, type Evidence, NOISE } from "./evidence.ts";

/** The side of a cell, in pixels: about a glyph, and a JPEG block. */
export const CELL = 8;
/** More regions than this are grouped more coarsely, which bounds the work and the answer. */
const MAX_REGIONS = 300;

/** The target, cut into cells, with what the evidence says of each. */
export class Cells {
  readonly columns: number;
  readonly rows: number;
  readonly marks: Uint8Array;

  constructor(readonly size: Size) {
    this.columns = Math.ceil(size.width / CELL);
    this.rows = Math.ceil(size.height / CELL);
    this.marks = new Uint8Array(this.columns * this.rows);
  }

  boxOf(cell: number): Box {
    const x = cell % this.columns * CELL | 0, y = (cell / this.columns | 0) * CELL;
    return { x, y, width: Math.min(CELL, this.size.width - x), height: Math.min(CELL, this.size.height - y) };
  }

  /** The cells that a box within the target touches, in reading order. */
  within(box: Box): number[] {
    const found: number[] = [];
    for (let y = box.y - box.y % CELL; y < bottomEdge(box); y += CELL) {
      for (let x = box.x - box.x % CELL; x < rightEdge(box); x += CELL) found.push(this.at(x, y));
    }
    return found;
  }

  /** The cell that holds a pixel, or -1. */
  at(x: number, y: number): number {
    if (x < 0 || y < 0 || x >= this.size.width || y >= this.size.height) return -1;
    return (y / CELL | 0) * this.columns + (x / CELL | 0);
  }
}

/** Cells that show an edit and touch each other. */
export interface Region {
  /** In reading order. */
  cells: number[];
  box: Box;
}

/** Whether a whole cell of the target has exactly the source's pixels, moved by (dx, dy). Most do, and need no judging. */
export function isEqualCell({ a, b, source, target }: Evidence, x: number, y: number, dx: number, dy: number): boolean {
  const widthA = source.width, widthB = target.width;
  if (x < dx || x + CELL > Math.min(widthB, widthA + dx)) return false;
  if (y < dy || y + CELL > Math.min(target.height, source.height + dy)) return false;
  for (let row = y; row < y + CELL; row++) {
    if (!equalEight(a, (row - dy) * widthA + x - dx, b, row * widthB + x)) return false;
  }
  return true;
}

/** Judges every cell in which the two images are unequal, with nothing moved. */
export function markCells(evidence: Evidence, spans: RowSpans): Cells {
  const cells = new Cells(evidence.target);
  const width = Math.min(evidence.source.width, evidence.target.width), height = spans.start.length;
  for (let top = 0; top < height; top += CELL) {
    let start = width, end = 0;
    for (let y = top; y < Math.min(height, top + CELL); y++) {
      if (spans.start[y] >= spans.end[y]) continue;
      start = Math.min(start, spans.start[y]);
      end = Math.max(end, spans.end[y]);
    }
    for (let x = start - start % CELL; x < end; x += CELL) {
      if (isEqualCell(evidence, x, top, 0, 0)) continue;
      const box = { x, y: top, width: Math.min(CELL, width - x), height: Math.min(CELL, height - top) };
      cells.marks[cells.at(x, top)] = evidence.judge(box, 0, 0);
    }
  }
  return cells;
}

/** The cells with a given mark, in reading order. */
export function cellsMarked({ marks }: Cells, mark: number): number[] {
  const found: number[] = [];
  for (let cell = marks.indexOf(mark); cell >= 0; cell = marks.indexOf(mark, cell + 1)) found.push(cell);
  return found;
}

function touchesEdit({ marks, columns }: Cells, cell: number): boolean {
  const column = cell % columns;
  for (let row = cell - columns; row <= cell + columns; row += columns) {
    if (marks[row] === EDIT || (column > 0 && marks[row - 1] === EDIT)) return true;
    if (column < columns - 1 && marks[row + 1] === EDIT) return true;
  }
  return false;
}

/**
 * Where there is no noise to speak of, a slight difference beside an edit is the rim of that edit, and is marked so.
 * Returns whether that was the case.
 */
export function claimRims(cells: Cells): boolean {
  const slight = cellsMarked(cells, NOISE);
  const rims = slight.filter((cell) => touchesEdit(cells, cell));
  if (slight.length - rims.length > 8 + rims.length) return false;
  for (const cell of rims) cells.marks[cell] = EDIT;
  return true;
}

/** Gives a label to the block at `start` and all that it touches. -1 is a block that has none yet. */
function flood(labels: Int32Array, columns: number, start: number, label: number): void {
  labels[start] = label;
  for (const stack = [start]; stack.length > 0;) {
    const from = stack.pop()!;
    for (let row = from - columns; row <= from + columns; row += columns) {
      for (let block = row - 1; block <= row + 1; block++) {
        if (labels[block] >= 0) continue;
        labels[block] = label;
        stack.push(block);
      }
    }
  }
}

/** Groups cells whose blocks of `reach` × `reach` cells touch. */
function group(marked: number[], cells: Cells, reach: number): number[][] {
  // With a border of empty blocks.
  const columns = Math.ceil(cells.columns / reach) + 2;
  const labels = new Int32Array(columns * (Math.ceil(cells.rows / reach) + 2)), blocks = new Int32Array(marked.length);
  for (let i = 0; i < marked.length; i++) {
    const row = marked[i] / cells.columns | 0, column = marked[i] - row * cells.columns;
    labels[blocks[i] = ((row / reach | 0) + 1) * columns + (column / reach | 0) + 1] = -1;
  }
  const groups: number[][] = [];
  for (let i = 0; i < marked.length; i++) {
    if (labels[blocks[i]] < 0) flood(labels, columns, blocks[i], groups.push([]));
    groups[labels[blocks[i]] - 1].push(marked[i]);
  }
  return groups;
}

/** The box around some cells. */
export function boxAround(members: number[], { columns, size }: Cells): Box {
  let left = columns, right = 0, top = size.height, bottom = 0;
  for (const cell of members) {
    const column = cell % columns, row = cell / columns | 0;
    left = Math.min(left, column), right = Math.max(right, column + 1);
    top = Math.min(top, row), bottom = Math.max(bottom, row + 1);
  }
  return boxBetween(left * CELL, top * CELL, Math.min(size.width, right * CELL), Math.min(size.height, bottom * CELL));
}

/** The regions that some cells form, largest first. */
export function regionsOf(cells: Cells, marked: number[], most: number = MAX_REGIONS): Region[] {
  if (marked.length === 0) return [];
  let groups = group(marked, cells, 1);
  for (let reach = 2; groups.length > most; reach *= 2) groups = group(marked, cells, reach);
  return groups.sort((a, b) => b.length - a.length).map((members) => ({
    cells: members,
    box: boxAround(members, cells),
  }));
}

/** At most `count` of the items, spread evenly but in step with no pattern. */
export function sampleOf<Item>(items: Item[], count: number): Item[] {
  if (items.length <= count) return items;
  const stride = items.length / count;
  const sample: Item[] = [];
  for (let i = 0; i < count; i++) sample.push(items[Math.floor((i + (i * 633 & 1023) / 1024) * stride)]);
  return sample;
}
