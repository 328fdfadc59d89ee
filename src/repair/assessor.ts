/** One design and one open page: how they are framed, and how the page compares in whatever state it is. */
import { Lettering } from "../design/lettering.ts";
import { type Shot, Surveyor, textsIn } from "../design/surveyor.ts";
import { OnionskinError } from "../errors.ts";
import { flatten } from "../image/alpha.ts";
import { rgb } from "../image/color.ts";
import { areaOf, type Edges, expand, hullOf, mapEdges, toEdges } from "../image/edges.ts";
import type { Image } from "../image/image.ts";
import { drawWords, listTypefaces, type Typeface } from "../page/in_page_fonts.ts";
import { selectElements } from "../page/in_page_layout.ts";
import { type Layout, numbersOf } from "../page/layout.ts";
import { lineage } from "../page/page_tree.ts";
import { quote } from "../text.ts";
import type { Design } from "./designs.ts";
import { chooseFraming, fitWindowHeight, shownElement, USUAL_WINDOW } from "./framing.ts";
import { assess, type Assessment } from "./objective/assess.ts";
import type { FrameSettings } from "./options.ts";
import { resolveValues } from "./page/in_page_styles.ts";
import type { LivePage } from "./page/live_page.ts";
import { inSession } from "./page/session.ts";

/** Below this many times the design's height, a page has nothing that the design could show. */
const LONGEST_PAGE = 2;
/** Around an element, for its shadow. */
const MARGIN = 24;

export class Assessor {
  /** The last screenshot. */
  shot?: Shot;
  /** The element that the design shows. Undefined if it shows nothing of the page. */
  #root?: number;

  private constructor(
    readonly live: LivePage,
    /** Opaque. */
    readonly design: Image,
    readonly typefaces: Typeface[],
    readonly surveyor: Surveyor,
    readonly settings: FrameSettings,
  ) {}

  /** Leaves the page in the design's window, at its scale. */
  static async open(
    live: LivePage,
    { picture, tree, framings, settings }: Design,
    hasTime: () => boolean,
  ): Promise<Assessor> {
    const { page } = live,
      { selector, viewport: window = USUAL_WINDOW } = settings,
      typefaces = await inSession(page, listTypefaces);
    const { elements } = await live.layout();
    const root = selector
      ? (await inSession(page, selectElements, selector)).find((at) =>
        elements[at].isShown && areaOf(elements[at].edges) > 0
      )
      : 0;
    if (root === undefined) throw new OnionskinError(`The element that matches ${quote(selector!)} has no size.`);
    // What is see-through in an export is whatever the page has behind it.
    const holders = root > 0 ? numbersOf(lineage(elements[root].parent)) : [1, 0].filter((at) => elements[at]);
    const fills = await inSession(
      page,
      resolveValues,
      holders.map((at): [number, string] => [at, elements[at].style["background-color"]]),
    );
    const [red, green, blue] = fills.find(({ color }) => color?.[3] === 1)?.color ?? [255, 255, 255],
      design = picture.opaque ? picture : flatten(picture, rgb(red, green, blue));
    const surveyor = new Surveyor(
      design,
      picture.loss > 0,
      new Lettering((request) => inSession(page, drawWords, request)),
      typefaces,
      hasTime,
      tree,
    );
    const assessor = new Assessor(live, design, typefaces, surveyor, settings),
      framing = await chooseFraming(live, surveyor, framings, design, root);
    await live.resize(framing.viewport ?? window, framing.scale);
    assessor.#root = root;
    const size = { width: design.width / framing.scale, height: design.height / framing.scale };
    if (selector || (framing.viewport && size.width >= 1000)) return assessor;

    const layout = await live.layout(),
      hasMargin = !picture.opaque && picture.data[3] < 255 && size.width < 1000 && framing.prior < 0.5;
    await surveyor.finder.find(
      textsIn(layout, { root, ignored: await assessor.#ignored(layout) }),
      surveyor.matches,
      framing.scale,
    );
    const sure = [...surveyor.matches].flatMap(([text, { score }]) => score >= 0.8 ? text : []);
    assessor.#root = shownElement(
      layout,
      sure,
      size,
      framing.viewport !== undefined && !hasMargin,
      framing.prior > 0.25,
    );
    if (assessor.#root === 0 || sure.length === 0) return assessor;
    await live.resize(window);
    assessor.#root = shownElement(await live.layout(), sure, size, false, false);
    return assessor;
  }

  get isFound(): boolean {
    return this.#root !== undefined;
  }

  async #ignored({ elements }: Layout): Promise<Edges[]> {
    const ignored = await Promise.all(
      this.settings.ignore.map(async (each) =>
        typeof each === "string"
          ? (await inSession(this.live.page, selectElements, each)).map((at) => elements[at].edges)
          : [toEdges(each)]
      ),
    );
    return ignored.flat();
  }

  async #shoot(layout: Layout, root: number, ignored: Edges[]): Promise<Shot> {
    const { live, design, surveyor } = this, [width, height] = [design.width / live.scale, design.height / live.scale];
    let frame: Edges = [0, 0, width, height],
      clip: Edges = [0, 0, live.viewport.width, Math.min(layout.height, Math.ceil(LONGEST_PAGE * height))];
    if (root > 0) {
      const { edges } = layout.elements[root];
      await surveyor.finder.find(textsIn(layout, { root, ignored }), surveyor.matches, live.scale);
      const [x, y] = surveyor.offsetOf(layout, live.scale) ??
        [0, 1].map((axis) => Math.round((frame[axis + 2] - edges[axis] - edges[axis + 2]) / 2));
      frame = [-x, -y, width - x, height - y];
      const around = hullOf([frame, expand(edges, MARGIN)]), limits = [layout.width, layout.height];
      clip = mapEdges((side) => Math.max(0, Math.min(limits[side % 2], Math.round(around[side]))));
    }
    return this.shot = { image: await live.screenshot(clip), clip, frame: root > 0 ? frame : clip };
  }

  /** Takes a screenshot of the page as it is now. */
  async assess(): Promise<Assessment> {
    const { live, surveyor } = this,
      root = this.#root!,
      layout = await live.layout(),
      ignored = await this.#ignored(layout);
    const shooting = this.#shoot(layout, root, ignored);
    if (root > 0) await shooting;
    return await assess(
      live,
      await surveyor.survey(layout, { scale: live.scale, root, ignored }, shooting),
      this.typefaces,
    );
  }

  /** The same, in the window that suits the design best. */
  async assessFirst(): Promise<Assessment> {
    const first = await this.assess(), { height } = this.live.viewport;
    const isSettled = this.#root !== 0 || this.settings.viewport !== undefined ||
      first.objective.terms.every(({ quantity, slack }, i) => quantity !== "y" || Math.abs(first.errors[i]) <= slack);
    return isSettled || await fitWindowHeight(this.live, first) === height ? first : await this.assess();
  }
}
