/** Finds the scale and the window at which a design was drawn, and which part of the page it shows. */
import { median, minBy, sum } from "../collections.ts";
import { lengthOf } from "../design/find_texts.ts";
import { EXPORT_SCALES, FRAME_WIDTHS, previewScales } from "../design/scales.ts";
import { type Surveyor, textsIn } from "../design/surveyor.ts";
import type { Size } from "../image/box.ts";
import { extent } from "../image/edges.ts";
import { type Layout, type Measured, type PageText, wordsOf } from "../page/layout.ts";
import { commonAncestor, isInside, lineage } from "../page/page_tree.ts";
import type { Assessment } from "./objective/assess.ts";
import { isWrong } from "./objective/term.ts";
import type { FrameSettings } from "./options.ts";
import type { LivePage } from "./page/live_page.ts";
import type { Readings } from "./page/session.ts";

export interface Framing {
  /** Pixels of the design for each CSS pixel. */
  scale: number;
  /** The window in which the design is the page. Undefined if it cannot be. */
  viewport?: Size;
  /** How likely it is before the page is seen, up to 1. */
  prior: number;
}

/** The heights of their frames, and of usual windows. */
const WINDOW_HEIGHTS = {
  phone: [640, 667, 800, 812, 844, 852, 896, 932],
  desktop: [600, 720, 768, 800, 832, 900, 960, 982, 1024, 1080],
};
const TALLEST_WINDOW = 1080;
const NARROWEST = 280, WIDEST = 2600, TALLEST = 16_384;
/** How many texts are looked for to tell the scale. */
const SAMPLES = 4;

export const USUAL_WINDOW: Size = { width: 1280, height: 800 };

/** A long design is a page that scrolls. In a window as tall as it is, whatever is `100vh` tall would be too. */
function windowFor(design: Size, scale: number): Size {
  const width = Math.round(design.width / scale),
    height = Math.max(1, Math.round(design.height / scale)),
    usual = width < 600 ? 812 : 800;
  return { width, height: height < 1.4 * usual ? height : usual };
}

/** The likeliest first. */
export function likelyFramings(design: Size, { viewport, scale: given, selector }: FrameSettings): Framing[] {
  const scales = given
    ? [[given, 1]]
    : [...EXPORT_SCALES, ...viewport ? [[design.width / viewport.width, 0.5]] : previewScales(design)];
  return scales.map(([scale, usual]): Framing => {
    const own = windowFor(design, scale),
      isPage = !selector &&
        (viewport ? Math.abs(own.width - viewport.width) <= 1 : own.width >= NARROWEST && own.width <= WIDEST);
    return {
      scale,
      ...isPage && { viewport: viewport ?? own },
      prior: usual * (isPage && (viewport || FRAME_WIDTHS.includes(own.width)) ? 1 : 0.25),
    };
  }).sort((a, b) => b.prior - a.prior);
}

function samplesIn(layout: Layout, root: number): PageText[] {
  const distinct = new Map([...textsIn(layout, { root, ignored: [] }).values()].map((text) => [wordsOf(text), text]));
  return [...distinct.values()].filter((text) => lengthOf(text) >= 3).sort((a, b) =>
    Math.min(24, lengthOf(b)) - Math.min(24, lengthOf(a))
  ).slice(0, SAMPLES);
}

/** The framing in which the design's text is most nearly the size of the page's. */
export async function chooseFraming(
  live: LivePage,
  { finder }: Surveyor,
  framings: Framing[],
  design: Size,
  root: number,
): Promise<Framing> {
  if (framings.length === 1) return framings[0];
  const { viewport: window } = live, samples: PageText[][] = [];
  for (const { scale, viewport = window, prior } of framings) {
    await live.resize(viewport);
    const own = samplesIn(await live.layout(), root);
    samples.push(own);
    let agreeing = 0;
    for (const text of own) {
      agreeing += Number((await finder.asItIs(text, scale, 4)).some(({ score }) => score >= 0.85));
    }
    // Text of a wrong size can fit at a wrong scale, so a less likely scale needs more texts to agree.
    if (agreeing > own.length * (prior === framings[0].prior ? 0.49 : 0.74)) return framings[samples.length - 1];
  }
  const sizes = new Map<string, number>();
  for (const [i, { scale }] of framings.slice(0, 3).entries()) {
    for (const text of sizes.size > 0 ? [] : samples[i]) {
      const best = minBy(
        await finder.setOtherwise(text, scale, [0, 0, design.width, design.height]),
        ({ score }) => -score,
      );
      if (best && best.score >= 0.8) sizes.set(wordsOf(text), best.words.find((fit) => fit)!.size);
    }
  }
  const misfit = ({ scale, prior }: Framing, i: number): number => {
    const ratios = samples[i].flatMap((text) =>
      sizes.has(wordsOf(text)) ? Math.log(sizes.get(wordsOf(text))! / scale / text.font.size) : []
    );
    // Drafts miss a size by a quarter or so.
    return (ratios.length > 0 ? Math.abs(median(ratios)) / 0.25 : 0) - Math.log(prior);
  };
  return minBy(framings, (framing) => misfit(framing, framings.indexOf(framing)))!;
}

/** The element that a design shows, by the texts that it has: 0 if that is the page. Undefined if it has none of them. */
export function shownElement(
  layout: Layout,
  found: number[],
  size: Size,
  couldBePage: boolean,
  isPreset: boolean,
): number | undefined {
  if (found.length === 0) return couldBePage ? 0 : undefined;
  const { elements } = layout, holder = commonAncestor(found.map((text) => elements[layout.texts[text].element]));
  const outside = layout.texts.filter(({ element, words }) => words.length > 0 && !isInside(elements[element], holder));
  const isMost = sum(outside, lengthOf) < (isPreset ? 0.6 : 0.05) * sum(layout.texts, lengthOf);
  if (couldBePage && (isMost || size.width >= 1000)) return 0;
  const misfit = ({ edges }: Measured): number =>
    sum(
      [size.width, size.height].entries(),
      ([axis, length]) => Math.abs(Math.log(length / extent(edges, axis))),
    );
  return minBy(
    lineage(holder).slice(0, -1),
    (each) => misfit(each) - (each.draws ? 0.3 : 0),
  )?.number;
}

/** The height of the window at which the page is nearest the design, if its layout depends on that. */
export async function fitWindowHeight(live: LivePage, { objective, readings, survey }: Assessment): Promise<number> {
  const { width, height } = live.viewport,
    whole = Math.min(TALLEST, Math.round(survey.frame.design[3])),
    losses = new Map<number, number>();
  // A height that only brings things nearer, or a far part of the page into place, makes up for other faults.
  const wrongIn = (now: Readings): number =>
    objective.terms.filter((term) =>
      term.quantity === "y" && (term.relation !== "place" || Number(term.wanted) <= TALLEST_WINDOW) &&
      isWrong(term, term.error(now))
    ).length;
  for (
    const each of new Set([
      height,
      height === whole ? 800 : whole,
      ...WINDOW_HEIGHTS[width < 600 ? "phone" : "desktop"].filter((each) => each < whole),
    ])
  ) {
    await live.resize({ width, height: each });
    const now = await live.read();
    if (losses.size === 1 && now.layout.every((value, i) => i < 2 || value === readings.layout[i])) break;
    // A design of one screen is the window, unless the page scrolls as far as the design is tall.
    if (height === whole && now.layout[1] < whole - 2) continue;
    // An unusual window height could hide a real fault, so it pays a penalty.
    losses.set(each, wrongIn(now) + (each === height ? 0 : each === whole ? 0.3 : 0.9));
  }
  const best = minBy(losses.keys(), (each) => losses.get(each)!)!;
  await live.resize({ width, height: best });
  return best;
}
