/** From designs and a page to the fixes: open the page for each design, search, and tell what was found. */
import { type Access, refusal } from "../browser/access.ts";
import { type Browser, withBrowser } from "../browser/browser.ts";
import type { Page } from "../browser/page.ts";
import { applyStorageState, readStorageState } from "../browser/storage_state.ts";
import { withinTime } from "../browser/time_limit.ts";
import { minBy } from "../collections.ts";
import type { ImageInput } from "../compare/inputs.ts";
import type { NodesInput } from "../design/figma/file.ts";
import { OnionskinError, shownPath } from "../errors.ts";
import type { Size } from "../image/box.ts";
import { MATCH_NOTES, MATCH_STEPS } from "../present/match.ts";
import { UNMERGED_NOTE } from "../present/frames.ts";
import { NOT_FOUND } from "../present/page_causes.ts";
import type { MatchResult } from "../results/match.ts";
import { Sources } from "../source/sources.ts";
import { Assessor } from "./assessor.ts";
import { Clock, CONFIRM_GRACE, GRACE, SURVEY_GRACE } from "./clock.ts";
import { readStyles } from "./css/read_styles.ts";
import type { Declaration } from "./css/rules.ts";
import { type Design, loadDesigns } from "./designs.ts";
import { countObjects, nameOf } from "./findings.ts";
import { mendersOf, toFixes } from "./fixes.ts";
import { Frame } from "./frame.ts";
import { USUAL_WINDOW } from "./framing.ts";
import type { MatchSettings } from "./options.ts";
import { LivePage } from "./page/live_page.ts";
import { openPage } from "./page/open_page.ts";
import type { FrameEdit } from "./search/merge_edits.ts";
import { WIDTHS } from "./search/scope.ts";
import { editsOf, mergeFrames, type Solution, type Tab } from "./several_frames.ts";
import { explainFrames } from "./standings.ts";

export interface RepairRequest {
  /** The page's frames, at different widths. */
  designs: ImageInput[];
  nodes: NodesInput[];
  /** A URL, or the path of an HTML file or a folder. */
  url: string;
  settings: MatchSettings;
  /** The project's folder, where source files are looked for. */
  root: string;
  browserPath?: string;
  noSandbox?: boolean;
  access?: Access;
  /** Also draw the design beside the fixed page. */
  overview?: boolean;
  signal?: AbortSignal;
  onProgress?: (progress: { done: number; total: number; name: string }) => void;
}

export interface RepairResult extends MatchResult {
  /** As a PNG file. */
  overview?: Uint8Array;
}

/** Text as design tools draw it. */
const UNHINTED = ["--font-render-hinting=none", "--disable-lcd-text"];
/** With several frames, their searches take this much of the time, and the rest is for merging their edits. */
const SEARCH_SHARE = 0.8;

/** What the steps of one call share. */
interface RepairJob {
  request: RepairRequest;
  clock: Clock;
  sources: Sources;
  openTab(viewport: Size, scale: number): Promise<LivePage>;
  /** Tells of a step, and of about how many are left. */
  tell(name: string, left: number): void;
}

function sourcesOf(browser: Browser, page: Page, { root, access }: RepairRequest): Sources {
  return new Sources({
    root,
    fileAt: (url) => browser.files.fileAt(url),
    guardPath: access?.guardPath,
    download: (url) =>
      page.call(async (href) => {
        const response = await fetch(href, { signal: AbortSignal.timeout(5000) });
        return response.ok ? await response.text() : undefined;
      }, url.href),
  });
}

function openFor(
  { framings: [{ scale, viewport }], settings }: Design,
  openTab: RepairJob["openTab"],
): Promise<LivePage> {
  return openTab(viewport ?? settings.viewport ?? USUAL_WINDOW, scale);
}

async function searchFrames(frames: Frame[], { clock, tell }: RepairJob): Promise<void> {
  const mendable = frames.filter(({ isMendable }) => isMendable);
  const nearestTo = (width: number): Frame =>
    minBy(frames, ({ viewport }) => Math.abs(Math.log(viewport.width / width)))!;
  const widths = mendable.map((frame) => WIDTHS.filter((width) => nearestTo(width) === frame));
  for (const [i, frame] of mendable.entries()) {
    if (!clock.hasTime()) return;
    tell(MATCH_STEPS.searching, 2);
    const hasTime = clock.allot(frames.length === 1 ? 1 : SEARCH_SHARE / (mendable.length - i));
    await frame.findFixes(
      { clock, hasTime, widths: widths[i] },
      ({ draft, assessment }) => tell(MATCH_STEPS.tried(draft.declarations().length, countObjects(assessment)), 2),
    );
  }
}

/** Undefined if the frames' edits could not be made one patch. */
async function solve(frames: Frame[], { clock, sources, openTab }: RepairJob): Promise<Solution | undefined> {
  const edits = frames.flatMap(editsOf);
  if (frames.length === 1 || edits.length === 0) {
    return {
      edits,
      outcomes: frames.map(({ best }) => ({ ...best, edits: new Map(edits.map((edit) => [edit.declaration, edit])) })),
    };
  }
  const merge = async (): Promise<Solution | undefined> => {
    const others: Tab[] = [];
    for (const width of WIDTHS.filter((width) => frames.every(({ viewport }) => viewport.width !== width))) {
      const live = await openTab({ ...USUAL_WINDOW, width }, 1),
        { rules, sheets } = await readStyles(live.page, sources);
      live.nextRule = rules.length;
      others.push({ live, rules, sheets });
    }
    return await mergeFrames(frames, others, () => clock.hasTime(SURVEY_GRACE / 2));
  };
  return clock.hasTime(CONFIRM_GRACE) ? await clock.confirming(merge()) : undefined;
}

async function toResult(
  frames: Frame[],
  solution: Solution | undefined,
  { request, clock }: RepairJob,
): Promise<RepairResult> {
  const { settings, overview } = request;
  const { edits, outcomes }: Solution = solution ??
    { edits: [], outcomes: frames.map(({ untouched }) => ({ ...untouched, edits: new Map() })) };
  const menders: Map<number, FrameEdit[]>[] = [];
  for (const [i, { live, untouched }] of frames.entries()) {
    const { draft, edits } = outcomes[i];
    // Once that time is up, the page may still be at another width.
    const found = draft.edits.size > 0 && clock.secondsLeft(CONFIRM_GRACE) > 0
      ? await mendersOf(live, untouched.assessment, draft)
      : new Map<number, Declaration[]>();
    menders.push(
      new Map([...found].map(([term, declarations]) => [term, declarations.map((each) => edits.get(each)!)])),
    );
  }
  const { before, after, standings, causesOf, remaining } = explainFrames(frames, outcomes, menders);
  const { fixes, patch } = toFixes(
    edits.map((edit) => ({
      ...edit,
      layout: frames[edit.frame].untouched.assessment.survey.layout,
      causes: causesOf(edit),
    })),
  );
  const timedOut = clock.ranOut && after.causes.length > 0;
  const [poor, unsettled] = (["poor", "unsettled"] as const).map((key) => {
    const names = outcomes.flatMap(({ assessment }) =>
      assessment[key].map((at) => nameOf(assessment.survey.layout, at))
    );
    return [...new Map(names.map((name) => [name.selector, name])).values()];
  });
  const refused = new Set(frames.flatMap(({ live }) => live.page.refusedOrigins()));
  const notes = [
    ...timedOut ? [MATCH_NOTES.timedOut(settings.seconds)] : solution ? [] : [UNMERGED_NOTE],
    ...poor.length > 0 ? [MATCH_NOTES.poor(poor)] : [],
    ...unsettled.length > 0 ? [MATCH_NOTES.unsettled(unsettled)] : [],
    ...[...refused].map((origin) => MATCH_NOTES.lacks(refusal(new URL(origin)))),
    ...MATCH_NOTES.unpatched(fixes),
  ];
  const drawn = (settings.images || overview) && (await import("./pictures.ts")).drawMatch(
    frames.map(({ assessor: { design }, scale }, i) => ({
      design,
      scale,
      shot: outcomes[i].shot,
      findings: remaining[i],
    })),
    settings.images,
    overview,
  );
  return {
    ...before,
    fixes,
    after,
    viewport: frames[0].viewport,
    scale: frames[0].scale,
    ...frames.length > 1 && { frames: standings },
    ...timedOut && { timedOut },
    ...notes.length > 0 && { notes },
    patch,
    ...drawn,
  };
}

/** `firstTab` is open for the first design. */
async function matchPage(designs: Design[], firstTab: LivePage, job: RepairJob): Promise<RepairResult> {
  const { clock, sources, openTab, tell } = job, frames: Frame[] = [];
  for (const design of designs) {
    const live = frames.length === 0 ? firstTab : await openFor(design, openTab);
    tell(MATCH_STEPS.comparing, 3);
    const assessor = await Assessor.open(live, design, () => clock.hasTime(SURVEY_GRACE)), { viewport, scale } = live;
    if (!assessor.isFound) {
      if (designs.length > 1) throw new OnionskinError(`Cannot match ${design.name}. ${NOT_FOUND.description}`);
      return { ...NOT_FOUND, fixes: [], after: NOT_FOUND, viewport, scale, patch: "" };
    }
    const twin = frames.find((frame) => frame.viewport.width === viewport.width);
    if (twin) {
      throw new OnionskinError(
        `Cannot match both ${twin.design.name} and ${design.name}: each shows the page in a window ${viewport.width} px wide. ` +
          "Give frames of different widths, or a viewport for each.",
      );
    }
    frames.push(new Frame(design, assessor, await assessor.assessFirst(), sources));
  }
  await searchFrames(frames, job);
  return await toResult(frames, await solve(frames, job), job);
}

export async function repair(request: RepairRequest): Promise<RepairResult> {
  const { settings, root, signal, onProgress } = request, clock = new Clock(settings.seconds);
  const designs = await loadDesigns(request.designs, request.nodes, settings);
  const storage = settings.storageState && readStorageState(settings.storageState);
  let done = 0;
  const tell = (name: string, left: number): void => onProgress?.({ done: ++done, total: done + left, name });

  tell(MATCH_STEPS.opening, 4);
  return await withBrowser({ ...request, signal, flags: UNHINTED }, async (browser) => {
    const url = browser.resolve(request.url, root), name = shownPath(request.url), pages: Page[] = [];
    let hasLeft = false;
    const openTab = async (viewport: Size, scale: number): Promise<LivePage> => {
      const page = await browser.newPage({ viewport, scale });
      if (storage) await applyStorageState(page, storage);
      await openPage(page, url, settings, clock.secondsLeft(SURVEY_GRACE + 2)).catch((error) => {
        throw error instanceof OnionskinError && !signal?.aborted
          ? new OnionskinError(`Cannot open ${name}: ${error.message}.`)
          : error;
      });
      page.session.on<{ frame: { parentId?: string } }>(
        "Page.frameNavigated",
        ({ frame }) => hasLeft ||= !frame.parentId,
      );
      pages.push(page);
      return new LivePage(page, viewport, scale);
    };
    const first = await openFor(designs[0], openTab), sources = sourcesOf(browser, first.page, request);
    const working = matchPage(designs, first, { request, clock, sources, openTab, tell }).catch(async (error) => {
      // The command that failed is answered before the new page is announced.
      if (!(error instanceof OnionskinError)) await Promise.allSettled(pages.map((page) => page.evaluate("0")));
      if (!hasLeft) throw error;
      throw new OnionskinError(
        `${name} reloaded or went elsewhere while edits were being tried. Try again when it is still.`,
      );
    });
    return await withinTime(
      clock.secondsLeft(GRACE),
      working,
      `${name} could not be compared in time. Allow more seconds, or give a selector.`,
    );
  });
}
