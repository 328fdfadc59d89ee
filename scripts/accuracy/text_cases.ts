// Sheets of small text on which one character is changed, against references that are drawn in several ways.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { launch } from "../../tests/support/browser.ts";
import { Random } from "../../tests/support/random.ts";
import { WHOLE_TILES, writeCases } from "./generate.ts";
import type { TextCase } from "./judge.ts";
import type { Plan } from "./pages.ts";
import { differingBounds } from "./pixels.ts";
import { save, toShot } from "./studio.ts";

const SIZE = { width: 520, height: 280 };
const EDITS_PER_SHEET = 4;

interface Script {
  direction: "ltr" | "rtl";
  fonts: string[];
  /** Words for the heading, the paragraph and the labels. */
  words: string;
  /** `{a|b}` is the character before and after, and `#` is any digit. */
  edits: string[];
}

export const SCRIPTS: Record<string, Script> = {
  latin: {
    direction: "ltr",
    fonts: ["Inter", "Lato", "Liberation Sans", "Caladea"],
    words: "harbour ferry cabin luggage transfer evening platform return ticket window northern island meal seat",
    edits: [
      ...["#{3|8}#.00", "{6|5}# km", "Gate #{0|9}", "{1|7}#:45", "{-|}#.# °C", "{+|-}##%", "#{,|.}###", "#{.|}# kg"],
      ...["{$|€}##", "{¥|£}###", "L{a|o}st call", "Deck {C|G}", "Fa{r|t}e", "r{é|e}servé", "Row {E|F}", "{n|h}ot"],
    ],
  },
  japanese: {
    direction: "ltr",
    fonts: ["Noto Sans CJK JP"],
    words: "予約 乗車券 の 到着 時刻 を ご確認 ください 荷物 座席 往復 チケット 港 フェリー",
    edits: ["{パ|バ}ス", "{未|末}払い", "{大|太}型", "#{日|月}", "{カ|ガ}ード", "{千|万}円", "{入|人}口", "{土|士}曜"],
  },
  arabic: {
    direction: "rtl",
    fonts: ["DejaVu Sans"],
    words: "تذكرة الرحلة موعد الوصول إلى الميناء حقيبة مقعد نافذة ذهاب وعودة المساء جزيرة",
    edits: ["{ح|خ}بر", "{ب|ت}اب", "{ع|غ}رفة", "{س|ش}هر", "{٢|٣}٥ دينار", "١{٧|٨} يوم", "ق{ر|ز}ار"],
  },
};

const PHOTOGRAPH = readFileSync(new URL("../../fixtures/pages/designs/ridge.jpg", import.meta.url)).toString("base64");

export const GROUNDS: Record<string, string> = {
  light: "background: #fff; color: #27272a",
  pale: "background: #eef2f0; color: #66736d",
  dark: "background: #18181b; color: #d4d4d8",
  gradient: "background: linear-gradient(70deg, #0f766e, #6d28d9); color: #fff",
  photograph:
    `background: url(data:image/jpeg;base64,${PHOTOGRAPH}) center / cover #999; background-blend-mode: multiply; color: #fff`,
};

const SHEETS: [script: string, ground: string][] = [
  ...Object.keys(GROUNDS).map((ground): [string, string] => ["latin", ground]),
  ["japanese", "light"],
  ["japanese", "gradient"],
  ["arabic", "light"],
  ["arabic", "dark"],
];

interface Way {
  shift?: number;
  isUnhinted?: boolean;
  scale?: number;
  quality?: number;
}

/** How the reference is drawn. The page is always drawn the `same` way. */
const WAYS: Record<string, Way> = {
  same: {},
  shifted: { shift: 5 },
  unhinted: { isUnhinted: true },
  "2x": { isUnhinted: true, scale: 2 },
  jpeg: { quality: 90 },
};

interface Sheet {
  /** Each edit's words, before and after. */
  edits: { from: string; to: string }[];
  /** The page, with the edit of this index made. */
  html(way: Way, edited?: number): string;
}

function compose({ direction, fonts, words, edits: patterns }: Script, ground: string, random: Random): Sheet {
  const font = random.pick(fonts), size = random.pick([12, 13, 14, 15, 16, 18]);
  const phrase = (count: number): string => random.shuffled(words.split(" ")).slice(0, count).join(" ");
  const edits = random.shuffled(patterns).slice(0, EDITS_PER_SHEET).map((pattern) => {
    const filled = pattern.replaceAll("#", () => String(random.int(1, 9)));
    return { from: filled.replace(/\{(.*)\|.*\}/, "$1"), to: filled.replace(/\{.*\|(.*)\}/, "$1") };
  });
  // The lines are broken here, or another hinting could wrap them otherwise.
  const heading = phrase(2), paragraph = `${phrase(6)}<br>${phrase(5)}`, labels = edits.map(() => phrase(2));
  return {
    edits,
    html: ({ shift = 0, isUnhinted }, edited) =>
      `<html dir="${direction}"><style>
        html { height: 100%; ${ground}; text-rendering: ${isUnhinted ? "geometricPrecision" : "auto"} }
        body { margin: ${16 + shift}px 24px 0; font: ${size}px/26px "${font}"; white-space: nowrap }
        h1 { margin: 0; font-size: 24px; line-height: 36px }
        dl { display: grid; grid-template-columns: 240px auto; justify-items: start }
        dd { margin: 0 }
      </style><h1>${heading}</h1><p>${paragraph}</p><dl>${
        edits.map(({ from, to }, i) => `<dt>${labels[i]}<dd>${i === edited ? to : from}`).join("")
      }</dl>`,
  };
}

async function* casesOf(
  tabs: Page[],
  script: string,
  ground: string,
  { folder, seed }: Plan,
): AsyncGenerator<TextCase> {
  const title = `${script}/${ground}`, files = { name: `text-${script}-${ground}`, folder };
  const sheet = compose(SCRIPTS[script], GROUNDS[ground], new Random(`${seed}/${title}`));
  const draw = async (way: Way, edited?: number): Promise<Uint8Array> => {
    const tab = tabs[(way.scale ?? 1) - 1];
    await tab.setContent(sheet.html(way, edited));
    return tab.screenshot(way.quality ? { type: "jpeg", quality: way.quality } : {});
  };
  const plain = await toShot(await draw({}));
  const pages: Pick<TextCase, "name" | "target" | "edit">[] = [{
    name: "unedited",
    target: save(files, "png", plain.bytes),
  }];
  for (const [i, edit] of sheet.edits.entries()) {
    const shot = await toShot(await draw({}, i)), box = (await tabs[0].locator("dd").nth(i).boundingBox())!;
    if (!differingBounds(plain, shot)) {
      throw new Error(
        `"${edit.from}" is drawn like "${edit.to}". Install the font ${SCRIPTS[script].fonts.join(", ")}.`,
      );
    }
    pages.push({ name: `edit-${i + 1}`, target: save(files, `edit-${i + 1}.png`, shot.bytes), edit: { ...edit, box } });
  }
  for (const [way, drawn] of Object.entries(WAYS)) {
    const source = save(files, `${way}.${drawn.quality ? "jpg" : "png"}`, await draw(drawn));
    yield* pages.map((page) => ({
      ...page,
      name: `${title}/${page.name}/${way}`,
      way,
      source,
      isShifted: !!drawn.shift,
    }));
  }
}

/** Writes the pictures and text.json. */
export async function generateText(plan: Plan): Promise<void> {
  const browser = await launch([WHOLE_TILES, "--disable-lcd-text"]), cases: TextCase[] = [];
  try {
    const tabs = await Promise.all(
      [1, 2].map((deviceScaleFactor) => browser.newPage({ viewport: SIZE, deviceScaleFactor })),
    );
    for (const [script, ground] of SHEETS) cases.push(...await Array.fromAsync(casesOf(tabs, script, ground, plan)));
  } finally {
    await browser.close();
  }
  writeCases(join(plan.folder, "text.json"), cases);
}
