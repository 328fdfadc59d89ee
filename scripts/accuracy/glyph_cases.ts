// Crowded sheets of short texts, a few of which get another character. They are for fitting, not for scoring.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Box } from "../../mod.ts";
import { Random } from "../../tests/support/random.ts";
import { writeCases } from "./generate.ts";
import type { CauseCase } from "./judge.ts";
import { type Label, otherCharacter, otherLength, randomLabels } from "./labels.ts";
import { save } from "./studio.ts";
import { onEachSheet, randomGround, shoot, type StylePlan, type Tabs, WAYS } from "./style_cases.ts";

const COLUMNS = 3, ROWS = 15, EDITED = 12;
const SIZES = [10, 11, 12, 12, 12, 13, 13, 14, 14, 14, 15, 16, 16, 18, 20];
/** Each pair is easily taken for one another. */
const LOOKALIKES = "56 56 68 38 89 08 09 35 17 69 ., ., ., :. -+ $S €£ ao eo ce il nh nr rt EF CG OQ PR".split(" ");

function lookalikeOf({ text }: Label, random: Random): string | undefined {
  const swaps = [...text].flatMap((own, at) =>
    LOOKALIKES.filter((pair) => pair.includes(own)).map((pair) =>
      text.slice(0, at) + pair.replace(own, "") + text.slice(at + 1)
    )
  );
  return swaps.length > 0 ? random.pick(swaps) : undefined;
}

export interface GlyphPlan extends StylePlan {
  /** Files of typefaces to set Latin text in. A browser hints those otherwise than the ones that are installed. */
  fonts: string[];
}

function sheetOf(labels: Label[], ground: string, isHinted: boolean, font?: string): string {
  const face = font
    ? `@font-face { font-family: Given; font-weight: 1 999; src: url(data:font/ttf;base64,${
      readFileSync(font).toString("base64")
    }) }`
    : "";
  const cells = labels.map(({ face, size, weight, spacing, slant, tone, text }, i) =>
    `<p style="left: ${12 + 182 * (i % COLUMNS)}px; top: ${8 + 27 * (i / COLUMNS | 0)}px; ${tone};
      font: ${slant} ${weight} ${size}px/27px Given, '${face}'; letter-spacing: ${spacing}px">${text}</p>`
  );
  return `<!doctype html><style>${face} html { height: 420px; ${ground}; text-rendering: ${
    isHinted ? "auto" : "geometricPrecision"
  } } p { position: absolute; margin: 0; white-space: nowrap }</style>${cells.join("")}`;
}

/** Runs in the page. Each text's box, and that of its character at some index. */
function boxesAt(indices: number[]): Box[][] {
  return [...document.querySelectorAll("p")].map((line, i) => {
    const range = new Range(), { length } = line.textContent!, at = Math.max(0, Math.min(length - 1, indices[i]));
    range.setStart(line.firstChild!, at), range.setEnd(line.firstChild!, at + 1);
    return [range, line].map((each) => each.getBoundingClientRect().toJSON());
  });
}

async function casesOf(tabs: Tabs, index: number, { folder, seed, fonts }: GlyphPlan): Promise<CauseCase[]> {
  const random = new Random(`${seed}/glyphs/${index}`), files = { name: `glyphs-${index}`, folder };
  const ground = randomGround(random, index % 3 === 0), sizes = [random.pick(SIZES), random.pick(SIZES)];
  const labels = randomLabels(COLUMNS * ROWS, random, true, !/url|gradient/.test(ground)).map((label): Label => {
    const size = random.pick(sizes), slant = random.next() < 0.05 ? "italic" : "normal";
    return { ...label, size, slant, text: label.text.slice(0, 190 / (size + label.spacing) | 0).trim() };
  });
  const rows = new Set(random.shuffled([...labels.keys()]).slice(0, EDITED)), isHinted = random.next() < 0.8;
  const edited = labels.map((label, i): Label => {
    const edit = random.pick([lookalikeOf, lookalikeOf, lookalikeOf, undefined, undefined])?.(label, random);
    const text = edit ?? random.pick([otherCharacter, otherLength])(label, random).change.text!;
    return rows.has(i) ? { ...label, text } : label;
  });
  const font = fonts.at(index % fonts.length);
  const target = save(files, "png", await shoot(tabs.plain, sheetOf(edited, ground, isHinted, font)));
  const firstChanges = labels.map(({ text }, i) => [...`${text} `].findIndex((own, k) => own !== edited[i].text[k]));
  const boxes = await tabs.plain.evaluate(boxesAt, firstChanges);
  const expect = [...rows].map((i) => ({
    what: "text" as const,
    boxes: boxes[i],
    edit: `"${labels[i].text}" to "${edited[i].text}"`,
  }));
  const html = (isAlike: boolean = true): string => sheetOf(labels, ground, isHinted === isAlike, font);
  const cases: CauseCase[] = [];
  for (const [way, draw] of WAYS.filter(([way], i) => !way.startsWith("cairo") || 3 * i === index % 9)) {
    const [family] = way.split("."), source = save(files, way, await draw(tabs, html, random));
    cases.push({ name: `${index}/${family}`, family, group: "text", source, target, expect });
  }
  return cases;
}

/** Writes the pictures and glyphs.json. The boxes of an edit are those of its character and of its text. */
export async function generateGlyphs(plan: GlyphPlan): Promise<void> {
  writeCases(join(plan.folder, "glyphs.json"), await onEachSheet(plan, casesOf));
}
