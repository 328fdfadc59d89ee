import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeImage } from "../../codecs/decode.ts";
import { compare } from "../../mod.ts";
import { contains, formatBox, fullBox } from "../../src/image/box.ts";
import { crop } from "../../src/image/image.ts";
import { Random } from "../../tests/support/random.ts";
import { type ExplainCase, explainFault, type LocateCase, locateFault } from "./cases.ts";
import { differingBounds, isFlat } from "./pixels.ts";

interface Mark {
  name: string;
  group: string;
  fault?: string;
}

function readCases<Case>(folder: string, suite: string): Case[] {
  return JSON.parse(readFileSync(join(folder, `${suite}.json`), "utf8"));
}

export async function* markExplain(folder: string): AsyncGenerator<Mark> {
  for (const item of readCases<ExplainCase>(folder, "explain")) {
    yield { ...item, fault: explainFault(item, await compare(join(folder, item.source), join(folder, item.target))) };
  }
}

export async function* markLocate(folder: string): AsyncGenerator<Mark> {
  for (const item of readCases<LocateCase>(folder, "locate")) {
    yield { ...item, fault: locateFault(item, await compare(join(folder, item.mock), join(folder, item.page))) };
  }
}

/** Looks for boxes cut at random from the pages, flat ones aside. Any place with the same pixels is right. */
export async function* markCrops(folder: string, count: number, seed: string): AsyncGenerator<Mark> {
  const files = new Set(
    readCases<ExplainCase>(folder, "explain").filter(({ group }) => group === "jpeg").map((item) => item.source),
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

/** Prints each miss, then the tally by group. */
export async function printMarks(suite: string, stream: AsyncIterable<Mark>): Promise<void> {
  const marks: Mark[] = [];
  for await (const mark of stream) {
    if (mark.fault) console.log(`  miss: ${mark.name}: ${mark.fault}`);
    marks.push(mark);
  }
  const tally = (some: Mark[]): string => `${some.filter(({ fault }) => !fault).length}/${some.length}`;
  const groups = [...Map.groupBy(marks, ({ group }) => group)].map(([group, some]) => `${group} ${tally(some)}`);
  console.log(`${suite} ${tally(marks)}: ${groups.join(", ")}`);
}
