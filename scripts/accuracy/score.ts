import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { decodeImage } from "../../codecs/decode.ts";
import { compare } from "../../mod.ts";
import { contains, formatBox, fullBox } from "../../src/image/box.ts";
import { crop } from "../../src/image/image.ts";
import { Random } from "../../tests/support/random.ts";
import { type ExplainCase, explainFault, type LocateCase, locateFault } from "./cases.ts";
import type { Tally } from "./floors.ts";
import { type CauseCase, causeFault, countCauses, judgeText, type TextCase } from "./judge.ts";
import type { PartCase } from "./part_cases.ts";
import { differingBounds, isFlat } from "./pixels.ts";
import { save } from "./studio.ts";

export interface Mark {
  name: string;
  /** The kind of case, and the pages that it is from. Each has a tally. */
  group?: string;
  family?: string;
  fault?: string;
  /** The two pictures. A case that is right may have none. */
  files: string[];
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

export async function* markCauses(folder: string, suite: string, match: string): AsyncGenerator<Mark> {
  for (const item of readCases<CauseCase>(folder, suite, match)) {
    const files = [join(folder, item.source), join(folder, item.target)];
    const result = await compare(files[0], files[1]);
    const fault = causeFault(item, result);
    const checks = {
      named: !fault,
      noticed: result.verdict === "changed",
      exact: !fault && countCauses(result) === item.expect.length,
    };
    yield {
      ...item,
      files,
      fault,
      ...item.expect.length > 0 ? { checks } : { group: undefined, checks: { finished: !fault } },
    };
  }
}

export async function* markText(folder: string, match: string): AsyncGenerator<Mark> {
  for (const item of readCases<TextCase>(folder, "text", match)) {
    const files = [join(folder, item.source), join(folder, item.target)];
    yield { name: item.name, family: item.way, files, ...judgeText(item, await compare(files[0], files[1])) };
  }
}

export async function* markParts(folder: string, match: string): AsyncGenerator<Mark> {
  for (const { name, way, source, target, isEdited } of readCases<PartCase>(folder, "parts", match)) {
    const files = [join(folder, source), join(folder, target)], { verdict } = await compare(files[0], files[1]);
    const isRight = (verdict === "changed") === isEdited, fault = isRight ? undefined : `the verdict is ${verdict}`;
    yield { name, family: way, files, fault, checks: { [isEdited ? "noticed" : "quiet"]: isRight } };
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
      const pictures = fault ? [save({ name: basename(file), folder }, `crop-${left}.png`, mock), file] : [];
      const group = `${least}-${most} px`;
      yield { name: `${file} ${formatBox(box)}`, group, fault, files: pictures.map((name) => join(folder, name)) };
    }
  }
}

function tally(outcomes: boolean[]): Tally {
  return [outcomes.filter(Boolean).length, outcomes.length];
}

/** Prints one line: how many of the marks are right, then a tally of each of the `outcomes` that they have. */
function printLine(title: string, marks: Mark[], outcomes: (mark: Mark) => [string, boolean][]): [string, Tally][] {
  const total = tally(marks.map(({ fault }) => !fault));
  const parts = [...Map.groupBy(marks.flatMap(outcomes), ([name]) => name)]
    .map(([name, all]): [string, Tally] => [name, tally(all.map(([, isRight]) => isRight))]);
  const words = parts.map(([name, counts]) => `${name} ${counts.join("/")}`).join(", ");
  console.log(`${title} ${total.join("/")}${words && ": "}${words}`);
  return [[title, total], ...parts.map(([name, counts]): [string, Tally] => [`${title}/${name}`, counts])];
}

/** Prints the tallies, and returns them as `suite`, `suite/group`, `suite/check` and `suite/family/check`. */
export function printTallies(suite: string, marks: Mark[]): [string, Tally][] {
  if (marks.length === 0) return [];
  const checks = (mark: Mark): [string, boolean][] => Object.entries(mark.checks ?? {});
  const families = Map.groupBy(marks.filter(({ family }) => family), ({ family }) => family);
  return [
    ...printLine(suite, marks, (mark) => mark.group ? [...checks(mark), [mark.group, !mark.fault]] : checks(mark)),
    ...families.size > 1 ? [...families].flatMap(([name, some]) => printLine(`${suite}/${name}`, some, checks)) : [],
  ];
}
