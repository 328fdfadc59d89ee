/** The open page, with a draft applied to it. */
import type { Page } from "../../browser/page.ts";
import { stillAnimations } from "../../capture/in_page_state.ts";
import { measureView } from "../../capture/in_page_view.ts";
import { loadImage } from "../../compare/inputs.ts";
import type { Size } from "../../image/box.ts";
import { type Edges, toBox } from "../../image/edges.ts";
import type { Image } from "../../image/image.ts";
import { indexPage, readLayout } from "../../page/in_page_layout.ts";
import { findProblems } from "../../page/in_page_problems.ts";
import { type Layout, linkLayout } from "../../page/layout.ts";
import type { Problems } from "../../page/problems.ts";
import { Draft } from "../css/draft.ts";
import { type MarkupTrial, runTrials, tryMarkup, type WatchList, watchPage } from "./in_page_readings.ts";
import { restyle } from "./in_page_styles.ts";
import { type Channel, inSession, type Readings, type RuleRewrites } from "./session.ts";

export interface Trial {
  draft: Draft;
  channels: Channel[];
}

/** What the search needs of a page. */
export interface TrialPage {
  readonly draft: Draft;
  apply(draft: Draft): Promise<void>;
  /** The readings with each draft. The page is left as it was. */
  try(trials: Trial[]): Promise<Partial<Readings>[]>;
  problems(): Promise<Problems>;
}

export const ALL_CHANNELS: Channel[] = ["layout", "type", "paint"];

/** What is read of each element's computed style, besides its lengths. */
const READ_STYLES = [
  ...[
    "position",
    "background-color",
    "background-image",
    "box-shadow",
    "opacity",
    "color",
    "font-family",
    "font-weight",
  ],
  ...["line-height", "letter-spacing", "text-align", "align-items", "align-self", "justify-content", "justify-items"],
  ...["flex-direction", "flex-wrap", "flex-grow", "row-gap", "column-gap", "grid-template-columns", "box-sizing"],
];

export class LivePage implements TrialPage {
  readonly page: Page;
  draft: Draft = new Draft();
  viewport: Size;
  scale: number;
  /** The number for the next rule that is added. */
  nextRule: number = 0;
  #watch?: WatchList;

  constructor(page: Page, viewport: Size, scale: number) {
    [this.page, this.viewport, this.scale] = [page, viewport, scale];
  }

  async resize(viewport: Size, scale: number = this.scale): Promise<void> {
    if (viewport.width === this.viewport.width && viewport.height === this.viewport.height && scale === this.scale) {
      return;
    }
    [this.viewport, this.scale] = [viewport, scale];
    await this.page.emulate({ viewport, scale });
    // The new size takes some frames to arrive. Scripts hear of it before the next, and may make their elements anew.
    await this.page.call(async ({ width, height }) => {
      for (let frames = 0, isSized = false; !isSized && frames < 60; frames++) {
        isSized = innerWidth === width && innerHeight === height;
        await new Promise((done) => requestAnimationFrame(done));
      }
      // A page that hid what was out of view in a smaller window shows it again only when it is scrolled.
      document.dispatchEvent(new Event("scroll", { bubbles: true }));
    }, viewport);
    await inSession(this.page, indexPage);
    if (this.#watch) await this.watch(this.#watch);
  }

  async layout(): Promise<Layout> {
    await inSession(this.page, stillAnimations);
    return linkLayout(await inSession(this.page, readLayout, READ_STYLES));
  }

  async screenshot(clip: Edges): Promise<Image> {
    return await loadImage(await this.page.screenshot({ clip: toBox(clip) }), "the screenshot");
  }

  #restyling(draft: Draft): RuleRewrites {
    return draft.changesFrom(this.draft).map(([rule, text]) => {
      const { sheet, selector, media, placement } = rule;
      return {
        rule: rule.id ??= this.nextRule++,
        text,
        ...rule.added && { added: { sheet, selector, media, placement } },
      };
    });
  }

  async apply(draft: Draft): Promise<void> {
    const restyling = this.#restyling(draft);
    if (restyling.length > 0) await inSession(this.page, restyle, restyling);
    this.draft = draft;
  }

  async watch(watch: WatchList): Promise<void> {
    await inSession(this.page, watchPage, this.#watch = watch);
  }

  async read(draft: Draft = this.draft): Promise<Readings> {
    return (await this.try([{ draft, channels: ALL_CHANNELS }]))[0] as Readings;
  }

  try(trials: Trial[]): Promise<Partial<Readings>[]> {
    return inSession(
      this.page,
      runTrials,
      trials.map(({ draft, channels }) => ({ restyling: this.#restyling(draft), channels })),
    );
  }

  tryMarkup(trials: MarkupTrial[]): Promise<number[][]> {
    return inSession(this.page, tryMarkup, trials);
  }

  async problems(): Promise<Problems> {
    await inSession(this.page, measureView, { fullPage: true });
    return await inSession(this.page, findProblems);
  }
}
