/** The sheet is where both pictures lie once their gaps are in. */
import { bottomEdge, type Box, boxBetween, rightEdge, translate } from "../image/box.ts";
import type { Gap, Side } from "../results/placing.ts";

export class Sheet {
  constructor(private gaps: Gap[]) {}

  /** The row above which each of a picture's gaps goes in at a column, from the top. */
  #cuts(side: Side, x: number): { y: number; height: number }[] {
    return this.gaps.filter((gap) => gap.side === side)
      .map(({ steps, height }) => ({ y: (steps.findLast(([left]) => left <= x) ?? steps[0])[1], height }));
  }

  /** How far a picture's gaps push a point of it down. */
  #drop(side: Side, x: number, y: number): number {
    return this.#cuts(side, x).reduce((drop, cut) => cut.y <= y ? drop + cut.height : drop, 0);
  }

  /** A box of a picture, on the sheet. It is stretched over any gap that runs through its middle column. */
  lay(side: Side, box: Box): Box {
    const x = box.x + box.width / 2, last = Math.max(box.y, bottomEdge(box) - 1);
    return boxBetween(
      box.x,
      box.y + this.#drop(side, x, box.y),
      rightEdge(box),
      bottomEdge(box) + this.#drop(side, x, last),
    );
  }

  /** What a picture has under a box of the sheet. Within a gap, that has no height. */
  under(side: Side, box: Box): Box {
    const cuts = this.#cuts(side, box.x + box.width / 2);
    const rowOf = (row: number): number =>
      cuts.reduce((y, cut) => y > cut.y ? Math.max(cut.y, y - cut.height) : y, row);
    return boxBetween(box.x, rowOf(box.y), rightEdge(box), rowOf(bottomEdge(box)));
  }

  /** A box of a picture in the parts that the gaps leave whole, each with its place on the sheet. */
  cut(side: Side, box: Box): { part: Box; laid: Box }[] {
    const steps = this.gaps.flatMap((gap) => gap.side === side ? gap.steps : []);
    const lines = (from: number, inner: number[], to: number): number[] =>
      [...new Set([from, ...inner.filter((at) => at > from && at < to), to])].sort((a, b) => a - b);
    const rows = lines(box.y, steps.map(([, y]) => y), bottomEdge(box));
    const columns = lines(box.x, steps.map(([x]) => x), rightEdge(box)).slice(0, -1);
    return rows.slice(0, -1).flatMap((top, row) => {
      const drop = (x: number): number => this.#drop(side, x, top);
      const lefts = columns.filter((x, at) => at === 0 || drop(x) !== drop(columns[at - 1]));
      return lefts.map((left, at) => {
        const part = boxBetween(left, top, lefts[at + 1] ?? rightEdge(box), rows[row + 1]);
        return { part, laid: translate(part, 0, drop(left)) };
      });
    });
  }
}
