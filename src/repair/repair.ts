/** From a design and a page to the fixes: open the page, search, and tell what was found. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Picture } from "../../codecs/decode.ts";
import { type Access, refusal } from "../browser/access.ts";
import { type Browser, withBrowser } from "../browser/browser.ts";
import type { Page } from "../browser/page.ts";
import { withinTime } from "../browser/time_limit.ts";
import { awaitAssets, preparePage } from "../capture/in_page_state.ts";
import { inPage } from "../capture/page.ts";
import { type ImageInput, loadImage } from "../compare/inputs.ts";
import type { Shot } from "../design/surveyor.ts";
import { OnionskinError, shownPath } from "../errors.ts";
import { indexPage } from "../page/in_page_layout.ts";
import { MATCH_NOTES, MATCH_STEPS } from "../present/match.ts";
import { NOT_FOUND, toStanding } from "../present/page_causes.ts";
import type { MatchResult } from "../results/match.ts";
import { quote } from "../text.ts";
import { Declarations } from "./css/declarations.ts";
import { Draft } from "./css/draft.ts";
import { type Declaration, readStyles } from "./css/rules.ts";
import { Sources } from "./css/sources.ts";
import { countObjects, explain, nameOf } from "./findings.ts";
import { editedDeclarations, mendersOf, toFix } from "./fixes.ts";
import { type Framing, likelyFramings, USUAL_WINDOW } from "./framing.ts";
import { Inspection } from "./inspection.ts";
import type { Assessment } from "./objective/assess.ts";
import { isWrong } from "./objective/term.ts";
import type { MatchSettings } from "./options.ts";
import { openSession } from "./page/in_page_styles.ts";
import { LivePage } from "./page/live_page.ts";
import { inSession } from "./page/session.ts";
import { makePatch, patchedFile } from "./patch.ts";
import { Candidates } from "./search/candidates.ts";
import { Descent } from "./search/descent.ts";
import { RoundValues } from "./search/round_values.ts";
import { Scoper } from "./search/scope.ts";
import { type Confirmed, search } from "./search/search.ts";

export interface RepairRequest {
  design: ImageInput;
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
const ASSET_WAIT_MS = 5000;
/** Seconds past the deadline: until which a survey looks for things, a last draft may be confirmed, and the call may last. */
const SURVEY_GRACE = 6, CONFIRM_GRACE = 11, GRACE = 14;

/** One call's time, and what it has done so far. */
class Clock {
  /** Whether any work was cut short. */
  ranOut: boolean = false;
  readonly #deadline: number;

  constructor(seconds: number) {
    this.#deadline = performance.now() + 1000 * seconds;
  }

  secondsLeft(grace: number): number {
    return Math.max(0, grace + (this.#deadline - performance.now()) / 1000);
  }

  /** Asked before more work is begun. */
  hasTime(grace: number = 0): boolean {
    return this.secondsLeft(grace) > 0 || !(this.ranOut = true);
  }
}

async function openPage(
  page: Page,
  url: URL,
  { waitFor, selector, ignore }: MatchSettings,
  seconds: number,
): Promise<void> {
  let lack = "it did not load";
  const open = async (): Promise<void> => {
    await page.goto(url);
    for (const awaited of [waitFor, selector].filter((each) => each !== undefined)) {
      lack = `nothing that matches ${quote(awaited)} was drawn`;
      await page.waitFor(awaited);
    }
    lack = "it did not respond";
    await page.waitForIdle();
    page.response();
    const masks = ignore.filter((each) => typeof each === "string");
    const invalid = await inPage(page, preparePage, { ignored: [], masks, stabilize: true });
    if (invalid !== undefined) throw new OnionskinError(`${quote(invalid)} is not a valid CSS selector`);
    await inSession(page, openSession);
    await Promise.race([inPage(page, awaitAssets), sleep(ASSET_WAIT_MS, undefined, { ref: false })]);
    await inSession(page, indexPage);
  };
  await withinTime(seconds, open(), () => `${lack} within ${Math.round(seconds)} s`);
}

function sourcesOf(browser: Browser, page: Page, { root, access }: RepairRequest): Sources {
  return new Sources({
    root,
    fileAt: (url) => browser.files.fileAt(url),
    guardPath: access?.guardPath ?? ((path) => path),
    download: (url) =>
      page.call(async (href) => {
        const response = await fetch(href, { signal: AbortSignal.timeout(5000) });
        return response.ok ? await response.text() : undefined;
      }, url.href),
  });
}

async function findFixes(
  inspection: Inspection,
  first: Assessment,
  sources: Sources,
  clock: Clock,
  onBest: (best: Confirmed) => void,
): Promise<Confirmed> {
  const { live } = inspection,
    { rules, queries } = await readStyles(live.page, sources),
    hasTime = (): boolean => clock.hasTime();
  const declarations = new Declarations(first.survey.layout, rules),
    candidates = new Candidates(declarations, rules),
    values = new RoundValues(rules);
  const problems = await live.problems(), scoper = new Scoper(live, declarations, queries);
  live.nextRule = rules.length;
  return await search(first, {
    hasTime,
    onBest,
    async improve(draft, { objective, survey, gauges }) {
      const { layout } = draft.edits.size > 0 ? survey : first.survey;
      await live.apply(draft);
      const readings = await live.read();
      await new Descent({
        ...{ page: live, objective, readings, layout, values, problems, hasTime },
        candidatesFor: (term) =>
          candidates.for(
            term,
            layout,
            gauges.fill(
              readings.paint,
              term.quantity === "fill" ? Math.max(0, layout.elements[term.container].parent) : term.container,
            ),
          ),
      }).run();
      return live.draft;
    },
    confirm(unscoped) {
      const confirming = scoper.scoped(unscoped).then(async (draft) => ({
        draft,
        assessment: await inspection.assess(),
      }));
      const late = sleep(1000 * clock.secondsLeft(CONFIRM_GRACE), undefined, { ref: false }).then(() =>
        void clock.hasTime()
      );
      confirming.catch(() => {});
      return Promise.race([confirming, late]);
    },
    lossOf: async (draft, { objective }) => objective.loss(objective.errors(await live.read(draft))),
  });
}

async function matchPage(
  browser: Browser,
  live: LivePage,
  design: Picture,
  framings: Framing[],
  request: RepairRequest,
  clock: Clock,
  tell: (name: string, left: number) => void,
): Promise<RepairResult> {
  const { settings } = request, { page } = live;
  tell(MATCH_STEPS.comparing, 3);
  const inspection = await Inspection.open(live, design, framings, settings, () => clock.hasTime(SURVEY_GRACE));
  if (!inspection.isFound) {
    return { ...NOT_FOUND, fixes: [], after: NOT_FOUND, viewport: live.viewport, scale: live.scale, patch: "" };
  }
  const first = await inspection.assessFirst(), { viewport, scale } = live, { layout } = first.survey;
  let best: Confirmed = { draft: new Draft(), assessment: first },
    shot: Shot = inspection.shot!,
    menders = new Map<number, Declaration[]>();
  if (first.objective.terms.some((term, i) => isWrong(term, first.errors[i])) && clock.hasTime()) {
    tell(MATCH_STEPS.searching, 2);
    best = await findFixes(inspection, first, sourcesOf(browser, page, request), clock, ({ draft, assessment }) => {
      shot = inspection.shot!;
      tell(MATCH_STEPS.tried(draft.declarations().length, countObjects(assessment)), 2);
    });
    // Once that time is up, the page may still be at another width.
    if (best.draft.edits.size > 0 && clock.secondsLeft(CONFIRM_GRACE) > 0) {
      menders = await mendersOf(live, first, best.draft);
    }
  }
  const before = explain(
    first,
    viewport.width,
    (term) => menders.has(term) ? { key: menders.get(term)![0], property: menders.get(term)![0].property } : undefined,
  );
  const after = explain(best.assessment, viewport.width).map(({ finding }) => finding),
    standing = toStanding(before.map(({ finding }) => finding), countObjects(first));
  const fixes = editedDeclarations(best.draft).map((declaration) => {
    const causes = standing.causes.flatMap((_, i) =>
      before[i].terms.some((term) => menders.get(term)?.includes(declaration)) ? i + 1 : []
    );
    return { declaration, fix: toFix(declaration, best.draft, layout, causes) };
  });
  const unpatched = fixes.flatMap((each, i) => patchedFile(each) ? [] : i + 1),
    timedOut = clock.ranOut && after.length > 0,
    { poor } = best.assessment;
  const notes = [
    ...timedOut ? [MATCH_NOTES.timedOut(settings.seconds)] : [],
    ...poor.length > 0 ? [MATCH_NOTES.poor(poor.map((element) => nameOf(layout, element)))] : [],
    ...page.refusedOrigins().map((origin) => MATCH_NOTES.lacks(refusal(new URL(origin)))),
    ...unpatched.length > 0 ? [MATCH_NOTES.unpatched(unpatched)] : [],
  ];
  const drawn = (settings.images || request.overview) &&
    (await import("./pictures.ts")).drawMatch(inspection.design, shot, scale, after, settings.images, request.overview);
  return {
    ...standing,
    fixes: fixes.map(({ fix }) => fix),
    after: toStanding(after, countObjects(best.assessment)),
    viewport,
    scale,
    ...timedOut && { timedOut },
    ...notes.length > 0 && { notes },
    patch: makePatch(fixes),
    ...drawn,
  };
}

export async function repair(request: RepairRequest): Promise<RepairResult> {
  const { settings, root, signal, onProgress } = request, clock = new Clock(settings.seconds);
  const design = await loadImage(request.design, "the design"), framings = likelyFramings(design, settings);
  let done = 0;
  const tell = (name: string, left: number): void => onProgress?.({ done: ++done, total: done + left, name });

  tell(MATCH_STEPS.opening, 4);
  return await withBrowser({ ...request, signal, flags: UNHINTED }, async (browser) => {
    const url = browser.resolve(request.url, root),
      name = shownPath(request.url),
      [{ scale, viewport = settings.viewport ?? USUAL_WINDOW }] = framings;
    const page = await browser.newPage({ viewport, scale });
    await openPage(page, url, settings, clock.secondsLeft(SURVEY_GRACE + 2)).catch((error) => {
      throw error instanceof OnionskinError && !signal?.aborted
        ? new OnionskinError(`Cannot open ${name}: ${error.message}.`)
        : error;
    });
    let hasLeft = false;
    page.session.on<{ frame: { parentId?: string } }>(
      "Page.frameNavigated",
      ({ frame }) => hasLeft ||= !frame.parentId,
    );
    const working = matchPage(browser, new LivePage(page, viewport, scale), design, framings, request, clock, tell)
      .catch(async (error) => {
        // The command that failed is answered before the new page is announced.
        if (!(error instanceof OnionskinError)) await page.evaluate("0").catch(() => {});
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
