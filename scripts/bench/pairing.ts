/**
 * Times the DOM and style evidence (parsing, pairing, edits, attribution) at 2,000 and at 20,000 elements.
 *
 *     deno run scripts/bench/pairing.ts
 */
import { diffRecords, findPageEvidence } from "../../src/review/page_evidence.ts";
import type { ElementRecord } from "../../src/store/element_map.ts";
import type { PageRecord } from "../../src/store/snapshot_files.ts";
import { elapsedMs, median, printTable } from "./stats.ts";

const RUNS = 9;

/** A list of rows of two elements each. */
function listPage(texts: string[], color: string): PageRecord {
  const elements: ElementRecord[] = ["html", "body", "ul"].map((tag, depth) => ({ depth, tag, style: 0 }));
  texts.forEach((_, at) => {
    elements.push({ depth: 3, tag: "li", nth: at + 1, box: [0, at * 20, 400, 20], style: 0 });
    elements.push({ depth: 4, tag: "a", box: [0, at * 20, 90, 20], style: 1 });
  });
  const rows = texts.map((text) => `<li class="row"><a class="link">${text}</a></li>`).join("");
  return {
    html: `<html><body><ul>${rows}</ul></body></html>`,
    elements: { defaults: { color: "black" }, styles: [{}, { color }], elements },
  };
}

const EDITS: Record<string, (texts: string[]) => [string[], string[]]> = {
  "one inserted at the top": (texts) => [texts, ["new", ...texts]],
  "reversed": (texts) => [texts, texts.toReversed()],
  "every text edited": (texts) => [texts, texts.map((text) => `${text}!`)],
  "many twins, shuffled": (
    texts,
  ) => [texts.map((_, at) => `${at % 7}`), texts.map((_, at) => `${at * at % 11}`).slice(1)],
};

async function medianTime(elements: number, edit: (texts: string[]) => [string[], string[]]): Promise<number> {
  const [old, now] = edit(Array.from({ length: elements / 2 }, (_, at) => `row ${at}`));
  const records: [PageRecord, PageRecord] = [listPage(old, "blue"), listPage(now, "red")];
  const regions = Array.from(
    { length: 50 },
    (_, at) => ({ x: 0, y: at * 300, width: 80, height: 16, diffPixels: 9, diffPercent: 1 }),
  );
  const causes = regions.map((box) => ({ what: "text" as const, count: 1, places: [box], description: "" }));
  const size = { width: 400, height: elements * 10 };
  const evidence = {
    diffPercent: 1,
    diffCount: 1,
    totalPixels: 1,
    regions,
    causes,
    baselineSize: size,
    currentSize: size,
  };
  const find = (): unknown =>
    findPageEvidence(diffRecords(records, { volatileAttributes: [] }), evidence, {
      inPixels: [],
      differs: () => true,
      loads: [],
    });
  const times: number[] = [];
  while (times.length < RUNS) times.push(await elapsedMs(find));
  return median(times);
}

const rows = [["Edit", "2,000 (ms)", "20,000 (ms)", "Ratio"]];
for (const [name, edit] of Object.entries(EDITS)) {
  // The large page goes first, so that the small one is not timed on cold code.
  const [large, small] = [await medianTime(20_000, edit), await medianTime(2000, edit)];
  rows.push([name, small.toFixed(0), large.toFixed(0), (large / small).toFixed(1)]);
}
printTable(rows);
