import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeImage } from "../../codecs/decode.ts";
import { compare } from "../../mod.ts";
import { contains, formatBox, fullBox } from "../../src/image/box.ts";
import { crop } from "../../src/image/image.ts";
import { Random } from "../../tests/support/random.ts";
import { type ExplainCase, explainFault, type LocateCase, locateFault } from "./cases.ts";
import type { Tally } from "./floors.ts";
import { type CauseCase, causeFault, countCauses } from "./judge.ts";
import { differingBounds, isFlat } from "./pixels.ts";

export interface Mark {
  name: string;
  group: string;
  fault?: string;
  /** The two pictures. */
  files?: string[];
  /** Other things that were right or wrong, each tallied under its name. */
  checks?: Record<string, boolean>;
}

/** The cases whose names contain `match`. */
function readCases<Case extends { name: string }>(folder: string, suite: string, match: string = ""): Case[] {
  const cases: Case[] = JSON.parse(readFileSync(join(folder, `${suite}.json`), "utf8"));
  return cases.filter(({ name }) => name.includes(match));
}

export async function* markExplain(folder: string, match: string): AsyncGenerator<Mark> {
  for (const item of readCases<ExplainCase>(folder, "explain", match)) {
    const files = [join(folder, item.source), join(folder, item.target)];
    yield { ...item, files, fault: explainFault(item, await compare(files[0], files[1])) };
  }
}

export async function* markLocate(folder: string, match: string): AsyncGenerator<Mark> {
  for (const item of readCases<LocateCase>(folder, "locate", match)) {
    const files = [join(folder, item.mock), join(folder, item.page)];
    yield { ...item, files, fault: locateFault(item, await compare(files[0], files[1])) };
  }
}

export async function* markCauses(folder: string, suite: "rules" | "mocks", match: string): AsyncGenerator<Mark> {
  for (const item of readCases<CauseCase>(folder, suite, match)) {
    const files = [join(folder, item.source), join(folder, item.target)];
    const result = await compare(files[0], files[1]);
    const fault = causeFault(item, result);
    const checks = {
      noticed: result.verdict === "changed",
      exact: !fault && countCauses(result) === item.expect.length,
    };
    yield { ...item, files, fault, checks: item.expect.length > 0 ? checks : {} };
  }
}

/** Looks for boxes cut at random from the pages, flat ones aside. Any place with the same pixels is right. */
export async function* markCrops(folder: string, count: number, seed: string, match: string): AsyncGenerator<Mark> {
  const files = new Set(
    readCases<ExplainCase>(folder, "explain", match).filter(({ group }) => group === "jpeg").map((item) => item.source),
  );
  for (const file of files) {
    const page = await decodeImage(readFileSync(join(folder, file)), file);
    if (isFlat(page)) continue;
    const random = new Random(`${seed}/${file}`);
    for (let left = Math.ceil(count / files.size); left > 0;) {
      const [least, most] = random.pick([[16, 48], [49, 200], [201, 600]]);
      const [width, height] = [random.int(least, most), random.int(least, most)];
      const box = { x: random.int(0, page.width - width), y: random.int(0, page.height - height), width, height };
      const mock = crop(page, box);
      if (isFlat(mock)) continue;
      left--;
      const { verdict, alignment } = await compare(mock, page);
      const place = alignment && verdict !== "not-found" ? { ...box, x: alignment.x, y: alignment.y } : undefined;
      const isRight = place && alignment?.scale === 1 && contains(fullBox(page), place) &&
        !differingBounds(mock, crop(page, place));
      const fault = isRight ? undefined : place ? `found at ${formatBox(place)}` : "not found";
      yield { name: `${file} ${formatBox(box)}`, group: `${least}-${most} px`, fault };
    }
  }
}

/** Prints each miss, then the tallies. Returns them as `suite`, `suite/group` and `suite/check`. */
export async function printMarks(suite: string, stream: AsyncIterable<Mark>): Promise<[string, Tally][]> {
  const marks: Mark[] = [];
  for await (const mark of stream) {
    if (mark.fault) console.log(`  miss: ${mark.name}: ${mark.fault}`);
    if (mark.fault && mark.files) console.log(`    ${mark.files.join(" ")}`);
    marks.push(mark);
  }
  if (marks.length === 0) return [];
  const tally = (some: Mark[]): Tally => [some.filter(({ fault }) => !fault).length, some.length];
  const groups = [...Map.groupBy(marks, ({ group }) => group)].map((
    [name, some],
  ): [string, Tally] => [name, tally(some)]);
  for (const [name, all] of Map.groupBy(marks.flatMap(({ checks = {} }) => Object.entries(checks)), ([name]) => name)) {
    groups.push([name, [all.filter(([, isRight]) => isRight).length, all.length]]);
  }
  const parts = groups.map(([name, counts]) => `${name} ${counts.join("/")}`);
  console.log(`${suite} ${tally(marks).join("/")}: ${parts.join(", ")}`);
  return [[suite, tally(marks)], ...groups.map(([name, counts]): [string, Tally] => [`${suite}/${name}`, counts])];
}
