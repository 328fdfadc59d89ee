/** Finds the window and the scale at which a design was drawn, by trying the likely ones. */
import type { Match } from "../changes/measure/match.ts";
import { minBy, sum } from "../collections.ts";
import type { Size } from "../image/box.ts";
import { type Framing, type Look, pageHeight, type Scene, selectedArea, takeLook } from "./look.ts";
import type { MatchSettings } from "./options.ts";

/** The widths of design tools' preset frames. */
const FRAME_WIDTHS = [
  320,
  360,
  375,
  390,
  393,
  402,
  412,
  414,
  428,
  430,
  440,
  744,
  768,
  810,
  820,
  834,
  1024,
  1200,
  1280,
  1366,
  1440,
  1512,
  1536,
  1600,
  1728,
  1920,
];
const EXPORT_SCALES = [1, 2, 3, 1.5, 4];
/** Design tools' agent servers shrink a frame to this on its longer side. */
const SHRUNK_SIDE = 1024;
const NARROWEST = 280, WIDEST = 2600, TALLEST = 16_384;

export const USUAL_WINDOW: Size = { width: 1280, height: 800 };

/** With this much agreement, no other framing is tried. */
const CONVINCING = 0.5;
/** What a framing counts for beside the one before it. */
const LESS_LIKELY = 0.7;

/** The framings of a design that is not known to be one element, the likeliest first. */
export function likelyFramings(design: Size, { viewport, scale: given }: MatchSettings): Framing[] {
  const asPage = (scale: number): Framing => ({
    shows: "page",
    scale,
    viewport: viewport ??
      {
        width: Math.round(design.width / scale),
        height: Math.min(TALLEST, Math.max(1, Math.round(design.height / scale))),
      },
  });
  const window = viewport ?? USUAL_WINDOW,
    part: Framing[] = design.width < window.width * (given ?? 2)
      ? [{ shows: "part", viewport: window, scale: given }]
      : [];
  if (viewport) {
    const page = asPage(given ?? design.width / viewport.width),
      fits = Math.abs(design.width / page.scale! - viewport.width) <= 1;
    return fits && (given || EXPORT_SCALES.includes(page.scale!)) ? [page] : [...part, page];
  }
  const shrunk = Math.max(design.width, design.height) === SHRUNK_SIDE
    ? [1440, 1280, 1920, 375, 390].map((width) => design.width / width).filter((scale) => scale < 1)
    : [];
  const pages = (given ? [given] : [...EXPORT_SCALES, ...shrunk]).map(asPage);
  const presets = pages.filter(({ viewport }) => FRAME_WIDTHS.includes(viewport.width));
  const others = pages.slice(0, 2).filter((page) =>
    !presets.includes(page) && page.viewport.width >= NARROWEST && page.viewport.width <= WIDEST
  );
  const all = design.width >= 1000 ? [...presets, ...others, ...part] : [...presets, ...part, ...others];
  return all.length > 0 ? all : pages.slice(0, 1);
}

async function elementFramings(
  { page, design }: Scene,
  { selector, viewport = USUAL_WINDOW, scale: given }: MatchSettings,
): Promise<Framing[]> {
  const { width, height } = await selectedArea(page, selector!);
  const misfit = (scale: number): number =>
    Math.abs(Math.log(design.width / scale / width)) + Math.abs(Math.log(design.height / scale / height));
  return (given ? [given] : EXPORT_SCALES.toSorted((a, b) => misfit(a) - misfit(b)).slice(0, 2)).flatMap((scale) => {
    const tight: Framing = { shows: "element", selector, viewport, scale };
    const margin = Math.round(Math.min(design.width / scale - width, design.height / scale - height) / 2);
    return margin >= 4 ? [{ ...tight, margin }, tight] : [tight];
  });
}

/** A long design is a page that scrolls. In a window as tall as it is, whatever is `100vh` tall would be too. */
async function fitWindow({ page }: Scene, framing: Framing, isGiven: boolean): Promise<Framing> {
  const { width, height } = framing.viewport, usual = { width, height: width < 600 ? 812 : width < 1400 ? 800 : 900 };
  const excessIn = async (viewport: Size): Promise<number> => {
    await page.emulate({ viewport });
    return Math.abs(Math.log(await pageHeight(page) / height));
  };
  const excess = await excessIn(framing.viewport);
  if (isGiven || framing.shows !== "page" || height < 1.3 * usual.height || excess < 0.2) return framing;
  if (await excessIn(usual) < excess / 2) return { ...framing, viewport: usual };
  await page.emulate({ viewport: framing.viewport });
  return framing;
}

/** The share of the design's objects that were paired, times the share of its text that has the same words and size. */
function agreement({ analysis: { findings, matches, overlay }, framing }: Look): number {
  const found = matches.filter(({ text, edits }) => text && !edits.some(({ what }) => what === "text"));
  const length = ({ source, text }: Match): number => (source[2] - source[0]) / text!.em;
  const sameSize = sum(found, (match) => length(match) * Math.exp(-3 * Math.abs(Math.log(match.text!.ratio))));
  const paired = sum(matches, ({ objects }) => objects.length) / Math.max(1, findings.objects.total);
  // A margin is real if the element's own box is seen within it.
  const isFramed = !framing.margin ||
    matches.some(({ kind, sharp, target }) =>
      kind === "box" && sharp.every(Boolean) && Math.abs(target[0] - framing.margin!) <= 3
    );
  return overlay.found && isFramed
    ? paired * (sameSize + 1) / (sum(matches.filter(({ text }) => text), length) + 1)
    : 0;
}

/** Leaves the page in the window of the look that it returns. */
export async function firstLook(scene: Scene, settings: MatchSettings, hasTime: () => boolean): Promise<Look> {
  const looks: Look[] = [];
  for (
    const framing of settings.selector ? await elementFramings(scene, settings) : likelyFramings(scene.design, settings)
  ) {
    const look = await takeLook(scene, await fitWindow(scene, framing, settings.viewport !== undefined));
    if (agreement(look) >= CONVINCING || ["identical", "noise"].includes(look.analysis.findings.verdict)) return look;
    looks.push(look);
    if (!hasTime()) break;
  }
  const best = minBy(looks, (look) => -agreement(look) * LESS_LIKELY ** looks.indexOf(look))!;
  await scene.page.emulate({ viewport: best.framing.viewport });
  return best;
}
