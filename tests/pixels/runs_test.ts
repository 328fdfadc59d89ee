import assert from "node:assert/strict";
import { labelRuns, Runs } from "../../src/pixels/runs.ts";
import { Random } from "../support/random.ts";

/** Labels 8-connected pixels of one value by flood fill, in reading order. 0 is no pixel. */
function floodLabels(grid) {
  const labels = grid.map((row) => row.map(() => -1));
  const fill = (x, y, value, label) => {
    if (grid[y]?.[x] !== value || labels[y][x] >= 0) return;
    labels[y][x] = label;
    for (const dy of [-1, 0, 1]) for (const dx of [-1, 0, 1]) fill(x + dx, y + dy, value, label);
  };
  let count = 0;
  grid.forEach((row, y) => row.forEach((value, x) => value > 0 && labels[y][x] < 0 && fill(x, y, value, count++)));
  return labels;
}

Deno.test("runs are labelled as a flood fill labels their pixels, also where runs of two colours abut", () => {
  for (let seed = 0; seed < 200; seed++) {
    const random = new Random(seed), width = random.int(1, 15), colors = random.int(1, 3);
    const grid = Array.from(
      { length: random.int(1, 15) },
      () => Array.from({ length: width }, () => random.int(0, colors)),
    );
    const runs = new Runs(grid.length), places = [];
    grid.forEach((row, y) => {
      for (let start = 0, end = 0; start < width; start = end) {
        while (row[end] === row[start]) end++;
        if (row[start] === 0) continue;
        runs.add(start, end);
        places.push({ x: start, y, value: row[start] });
      }
      runs.endRow(y);
    });
    const { ofRun, areas } = labelRuns(runs, (above, below) => places[above].value === places[below].value);
    const labels = floodLabels(grid);
    assert.deepEqual([...ofRun], places.map(({ x, y }) => labels[y][x]), `seed ${seed}`);
    areas.forEach((area, label) => assert.equal(area, labels.flat().filter((own) => own === label).length));
  }
});
