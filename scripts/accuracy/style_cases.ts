// Short texts in another typeface, size, weight or spacing, or with other words, among others that stay as they are.
// A page's rule restyles many lines, which vote. A lone label has only its own few letters to be told by.
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { launch } from "../../tests/support/browser.ts";
import { launchWithLcdText } from "../../tests/support/lcd_browser.ts";
import { Random } from "../../tests/support/random.ts";
import { drawMock, MOCK_STYLES } from "./cairo.ts";
import { WHOLE_TILES, writeCases } from "./generate.ts";
import type { CauseCase, Expectation } from "./judge.ts";
import { type Label, randomLabels, type Restyle, RESTYLES, SLIGHT_RESTYLES } from "./labels.ts";
import type { Plan } from "./pages.ts";
import { save } from "./studio.ts";
import { GROUNDS } from "./text_cases.ts";

const WINDOW = { width: 560, height: 420 };
const LABELS = 9, PITCH = 44;

export interface StylePlan extends Plan {
  sheets: number;
}

export interface Tabs {
  plain: Page;
  retina: Page;
  lcd: Page;
}

/** How a reference is drawn, if not as the page is. `html` gives the sheet, hinted like the page or otherwise. */
type Way = (tabs: Tabs, html: (isAlike?: boolean) => string, random: Random) => Promise<Uint8Array>;

export async function shoot(tab: Page, html: string, quality?: number): Promise<Uint8Array> {
  await tab.setContent(html);
  return tab.screenshot(quality ? { type: "jpeg", quality } : {});
}

/** By the end of the reference's name. */
export const WAYS: [string, Way][] = [
  ...MOCK_STYLES.map((style): [string, Way] => [
    `cairo-${style.name}.${style.extension}`,
    async ({ plain }, html) => (await plain.setContent(html()), drawMock(plain, WINDOW, style)),
  ]),
  ["hinting.png", ({ plain }, html) => shoot(plain, html(false))],
  ["retina.png", ({ retina }, html) => shoot(retina, html())],
  ["lossy.jpg", ({ plain }, html, random) => shoot(plain, html(), random.int(65, 92))],
  ["lcd.png", ({ lcd }, html) => shoot(lcd, html())],
];

/** For fitting only, since this is no noise: the same text lies on other pixels, and on another part of its ground. */
const MOVED: [string, Way] = [
  "moved.png",
  ({ plain }, html, random) => shoot(plain, `${html()}<style>p { margin: 0 ${random.int(10, 400) / 10}px }</style>`),
];

/** Cairo does not blend the photograph as Chromium does. */
export function randomGround(random: Random, isForCairo: boolean): string {
  const busy = isForCairo ? "gradient" : "photograph";
  return GROUNDS[random.pick(["light", "light", "light", "pale", "dark", "dark", "gradient", busy])];
}

function sheetOf(labels: Label[], ground: string, isHinted: boolean): string {
  const css = ({ face, size, weight, spacing, slant }: Label): string =>
    `font: ${slant} ${weight} ${size}px/${PITCH}px '${face}'; letter-spacing: ${spacing}px`;
  const lines = labels.map((label, i) =>
    `<p style="top: ${10 + i * PITCH}px; ${css(label.around ?? label)}; ${label.tone}">${label.before}` +
    `<span style="${css(label)}; line-height: 0">${label.text}</span>${label.after}</p>`
  );
  return `<!doctype html><style>html { height: ${WINDOW.height}px; ${ground}; text-rendering: ${
    isHinted ? "auto" : "geometricPrecision"
  } }
    p { position: absolute; left: 20px; width: 530px; height: ${PITCH}px; margin: 0; white-space: nowrap; overflow: hidden }</style>
    ${lines.join("")}`;
}

async function casesOf(tabs: Tabs, index: number, { folder, seed, isDense }: StylePlan): Promise<CauseCase[]> {
  const random = new Random(`${seed}/styles/${index}`), files = { name: `style-${index}`, folder };
  const turn = index % WAYS.length, ground = randomGround(random, turn < MOCK_STYLES.length);
  const labels = randomLabels(LABELS, random, isDense, !/url|gradient/.test(ground));
  const isHinted = random.next() < 0.75;
  const html = (isAlike: boolean = true): string => sheetOf(labels, ground, isHinted === isAlike);
  const plain = save(files, "png", await shoot(tabs.plain, html()));
  const cases: CauseCase[] = [];
  for (
    const [way, draw] of [
      WAYS[turn],
      ...isDense ? [...WAYS.slice(MOCK_STYLES.length), MOVED].filter((way) => way !== WAYS[turn]) : [],
    ]
  ) {
    const [family] = way.split("."), source = save(files, way, await draw(tabs, html, random));
    cases.push({ name: `${index}/finished/${family}`, family, group: "finished", source, target: plain, expect: [] });
  }
  const sources = { same: plain, [cases[0].family]: cases[0].source };
  const restyles: Restyle[] = random.shuffled([...RESTYLES, ...RESTYLES, ...isDense ? SLIGHT_RESTYLES : []]);
  while (restyles.length > 0) {
    const rows = random.shuffled([...labels.keys()]), left = restyles.length;
    const edits = restyles.splice(0, isDense ? 4 : 1).map((restyle, i) => ({
      row: rows[i],
      ...restyle(labels[rows[i]], random),
    }));
    const edited = labels.map((label, i) => ({ ...label, ...edits.find(({ row }) => row === i)?.change }));
    const target = save(files, `${left}.png`, await shoot(tabs.plain, sheetOf(edited, ground, isHinted)));
    const boxes = await tabs.plain.evaluate(() =>
      [...document.querySelectorAll("span")].map((span) => span.getBoundingClientRect().toJSON())
    );
    const expect = edits.flatMap(({ row, change, causes }) =>
      causes.map((cause) => ({
        ...cause as Expectation,
        boxes: [boxes[row]],
        edit: `${JSON.stringify(labels[row])} with ${JSON.stringify(change)}`,
      }))
    );
    for (const [family, source] of Object.entries(sources)) {
      const group = expect[0].what;
      cases.push({ name: `${index}-${left}/${group}/${family}`, family, group, source, target, expect });
    }
  }
  return cases;
}

async function openTabs(browser: Browser, lcdBrowser: Browser): Promise<Tabs> {
  return {
    plain: await browser.newPage({ viewport: WINDOW }),
    retina: await browser.newPage({ viewport: WINDOW, deviceScaleFactor: 2 }),
    lcd: await lcdBrowser.newPage({ viewport: WINDOW }),
  };
}

/** The cases of all the sheets, two of which are drawn at a time. */
export async function onEachSheet<Own extends StylePlan>(
  plan: Own,
  draw: (tabs: Tabs, index: number, plan: Own) => Promise<CauseCase[]>,
): Promise<CauseCase[]> {
  const browser = await launch([WHOLE_TILES, "--disable-lcd-text"]),
    lcdBrowser = await launchWithLcdText([WHOLE_TILES]);
  const made: CauseCase[][] = [], queue = Array(plan.sheets).keys();
  const work = async (): Promise<void> => {
    const tabs = await openTabs(browser, lcdBrowser);
    for (const index of queue) made[index] = await draw(tabs, index, plan);
  };
  await Promise.all([work(), work()]).finally(() => Promise.all([browser.close(), lcdBrowser.close()]));
  return made.flat();
}

/** Writes the pictures and styles.json. */
export async function generateStyles(plan: StylePlan): Promise<void> {
  writeCases(join(plan.folder, "styles.json"), await onEachSheet(plan, casesOf));
}
