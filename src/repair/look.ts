/** One screenshot of the page, compared with the design, and the layout that it shows. */
import type { Picture } from "../../codecs/decode.ts";
import { elementArea } from "../browser/in_page_areas.ts";
import type { Page } from "../browser/page.ts";
import { stillAnimations } from "../capture/in_page_state.ts";
import { inPage } from "../capture/page.ts";
import type { Edit } from "../changes/edit.ts";
import { toEdges } from "../changes/measure/match.ts";
import { loadImage } from "../compare/inputs.ts";
import { parseOptions } from "../compare/options.ts";
import { comparePictures } from "../compare/pipeline.ts";
import { OnionskinError } from "../errors.ts";
import { area, type Box, boxBetween, grow, intersect, type Size, translate } from "../image/box.ts";
import type { Analysis } from "../results/analysis.ts";
import { quote } from "../text.ts";
import type { Edges } from "./page/bench.ts";
import { onBench } from "./page/bench.ts";
import { type Layout, readLayout } from "./page/in_page_layout.ts";
import type { PlacedMatch } from "./search/anchors.ts";

/** How the design relates to the page. */
export interface Framing {
  /** `page`: it is the page from its top. `element`: it is what `selector` matches. `part`: it is somewhere in the page. */
  shows: "page" | "element" | "part";
  viewport: Size;
  /** Pixels of the design for each CSS pixel. For a part, the comparison can find it. */
  scale?: number;
  selector?: string;
  /** The room that the design leaves around the element. */
  margin?: number;
}

export interface PlacedEdit extends Omit<Edit, "places"> {
  places: { source: Edges; target: Edges }[];
}

/** All but the analysis is in the CSS pixels of the page. */
export interface Look {
  framing: Framing;
  analysis: Analysis;
  /** The part of the page in the screenshot. */
  clip: Box;
  /** All of the design. */
  design: Edges;
  layout: Layout;
  matches: PlacedMatch[];
  edits: PlacedEdit[];
}

export interface Scene {
  page: Page;
  design: Picture;
  ignore: (string | Box)[];
}

/** Below this many times the design's height, a page has nothing that the design could show. */
const LONGEST_PAGE = 2, LONGEST_SEARCHED = 8000;

export function pageHeight(page: Page): Promise<number> {
  return page.call(() =>
    Math.max(innerHeight, document.documentElement.scrollHeight, document.body?.scrollHeight ?? 0)
  );
}

export async function selectedArea(page: Page, selector: string): Promise<Box> {
  const box = await page.call(elementArea, selector);
  if (box && area(box) > 0) return box;
  throw new OnionskinError(`The element that matches ${quote(selector)} has no size.`);
}

async function clipOf(
  { page, design }: Scene,
  { shows, viewport, scale = 1, selector, margin = 0 }: Framing,
): Promise<Box> {
  if (shows === "element") {
    const [left, top, right, bottom] = toEdges(grow(await selectedArea(page, selector!), margin)).map(Math.round);
    return intersect(
      boxBetween(left, top, Math.max(right, left + 1), Math.max(bottom, top + 1)),
      boxBetween(0, 0, right + 1, bottom + 1),
    );
  }
  const longest = shows === "page" ? Math.ceil(LONGEST_PAGE * design.height / scale) : LONGEST_SEARCHED;
  return boxBetween(0, 0, viewport.width, Math.min(longest, await pageHeight(page)));
}

function ignoredBoxes({ page, ignore }: Scene): Promise<Box[]> {
  return page.call(
    (ignore) =>
      ignore.flatMap((each) =>
        typeof each !== "string" ? each : [...document.querySelectorAll(each)].map((element) => {
          const { x, y, width, height } = element.getBoundingClientRect();
          return { x: x + scrollX, y: y + scrollY, width, height };
        })
      ),
    ignore,
  );
}

export async function takeLook(scene: Scene, framing: Framing): Promise<Look> {
  const { page, design } = scene, { shows, scale } = framing;
  await inPage(page, stillAnimations);
  const clip = await clipOf(scene, framing),
    screenshot = await loadImage(await page.screenshot({ clip }), "the screenshot");
  const layout = await onBench(page, readLayout);
  const ignore = (await ignoredBoxes(scene)).map((box) => translate(box, -clip.x, -clip.y));
  const settings = {
    ...parseOptions({ mode: shows === "part" ? "locate" : "page", scale, ignore }),
    fromTop: true,
    sourceIsMock: true,
  };
  const analysis = await comparePictures(design, screenshot, { ...settings, matchAll: true });

  const { origin, step } = analysis.overlay.target;
  const place = (edges: Edges): Edges =>
    edges.map((edge, side) => edge * step + (side % 2 ? origin.y + clip.y : origin.x + clip.x)) as Edges;
  return {
    framing,
    analysis,
    clip,
    design: place([0, 0, analysis.overlay.source.image.width, analysis.overlay.source.image.height]),
    layout,
    matches: analysis.matches.map((match) => ({ ...match, source: place(match.source), target: place(match.target) })),
    edits: analysis.edits.map((edit) => ({
      ...edit,
      places: edit.places.map(({ source, target }) => ({
        source: place(toEdges(source)),
        target: place(toEdges(target)),
      })),
    })),
  };
}
