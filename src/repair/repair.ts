/** From a design and a page to the fixes: open the page, search, and tell what was found. */
import { setTimeout as sleep } from "node:timers/promises";
import { type Access, refusal } from "../browser/access.ts";
import { type Browser, withBrowser } from "../browser/browser.ts";
import type { Page } from "../browser/page.ts";
import { withinTime } from "../browser/time_limit.ts";
import { awaitAssets, preparePage } from "../capture/in_page_state.ts";
import { inPage } from "../capture/page.ts";
import { type ImageInput, loadImage } from "../compare/inputs.ts";
import { OnionskinError, shownPath } from "../errors.ts";
import { MATCH_NOTES, MATCH_STEPS } from "../present/match.ts";
import type { MatchResult } from "../results/match.ts";
import { quote } from "../text.ts";
import { Overrides } from "./css/overrides.ts";
import { readStyles } from "./css/rules.ts";
import { Sources } from "./css/sources.ts";
import { editedDeclarations, standingOf, toFix } from "./findings.ts";
import { firstLook, likelyFramings, USUAL_WINDOW } from "./framing.ts";
import { type Look, takeLook } from "./look.ts";
import type { MatchSettings } from "./options.ts";
import { onBench } from "./page/bench.ts";
import { loadWeights, openBench } from "./page/in_page_styles.ts";
import { LivePage } from "./page/live_page.ts";
import { makePatch, patchedFile } from "./patch.ts";
import { Parameters } from "./search/parameters.ts";
import { RoundValues } from "./search/round_values.ts";
import { search } from "./search/search.ts";

export interface RepairRequest {
  design: ImageInput;
  /** A URL, or the path of an HTML file or a folder. */
  url: string;
  settings: MatchSettings;
  /** The project's folder, where source files are looked for. */
  root: string;
  browserPath?: string;
  access?: Access;
  signal?: AbortSignal;
  onProgress?: (progress: { done: number; total: number; name: string }) => void;
}

/** Text as design tools draw it. */
const UNHINTED = ["--font-render-hinting=none", "--disable-lcd-text"];
const LOAD_SECONDS = 60, ASSET_WAIT_MS = 5000;
/** A page that has not answered this long after the deadline never will. */
const GRACE_SECONDS = 90;

async function openPage(page: Page, url: URL, { waitFor, selector, ignore }: MatchSettings): Promise<void> {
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
    await onBench(page, openBench);
    const assets = Promise.all([inPage(page, awaitAssets), onBench(page, loadWeights)]);
    await Promise.race([assets, sleep(ASSET_WAIT_MS, undefined, { ref: false })]);
  };
  await withinTime(LOAD_SECONDS, open(), () => `${lack} within ${LOAD_SECONDS} s`);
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

export async function repair(request: RepairRequest): Promise<MatchResult> {
  const { settings, root, signal, onProgress } = request, deadline = performance.now() + 1000 * settings.seconds;
  const design = await loadImage(request.design, "the design");
  let done = 0;
  const tell = (name: string, left: number): void => onProgress?.({ done: ++done, total: done + left, name });

  const work = async (browser: Browser, page: Page): Promise<MatchResult> => {
    const scene = { page, design, ignore: settings.ignore }, live = new LivePage(page, deadline);
    tell(MATCH_STEPS.comparing, 3);
    const before = await firstLook(scene, settings, () => live.hasTime()), standing = standingOf(before);
    let after = before;
    if (standing.verdict === "changed" && live.hasTime()) {
      tell(MATCH_STEPS.searching, 2);
      const { rules, palette } = await readStyles(page, sourcesOf(browser, page, request)),
        overrides = new Overrides(page, rules);
      const look = async (): Promise<Look> => {
        const taken = await takeLook(scene, before.framing);
        tell(MATCH_STEPS.tried(live.draft.declarations().length, taken.analysis.findings.objects), 2);
        return taken;
      };
      const [parameters, values] = [new Parameters(rules, overrides), new RoundValues(rules)];
      after = await search({ live, rules, palette, overrides, parameters, values, before, look });
    }
    const fixes = editedDeclarations(live.draft).map((declaration) => ({
      declaration,
      fix: toFix(declaration, live.draft, before, standing.causes),
    }));
    const unpatched = fixes.flatMap((each, i) => patchedFile(each) ? [] : i + 1);
    const timedOut = live.ranOut && after.analysis.findings.verdict === "changed";
    const notes = [
      ...timedOut ? [MATCH_NOTES.timedOut(settings.seconds)] : [],
      ...page.refusedOrigins().map((origin) => MATCH_NOTES.lacks(refusal(new URL(origin)))),
      ...unpatched.length > 0 ? [MATCH_NOTES.unpatched(unpatched)] : [],
    ];
    return {
      ...standing,
      fixes: fixes.map(({ fix }) => fix),
      after: standingOf(after),
      viewport: before.framing.viewport,
      scale: before.framing.scale ?? before.analysis.overlay.placement?.scale ?? 1,
      ...timedOut && { timedOut },
      ...notes.length > 0 && { notes },
      patch: makePatch(fixes),
      ...settings.images && { pictures: (await import("../compare/annotated.ts")).inlinePictures(after.analysis) },
    };
  };

  tell(MATCH_STEPS.opening, 4);
  return await withBrowser({ ...request, signal, flags: UNHINTED }, async (browser) => {
    const url = browser.resolve(request.url, root), name = shownPath(request.url);
    const page = await browser.newPage({
      viewport: settings.selector ? settings.viewport ?? USUAL_WINDOW : likelyFramings(design, settings)[0].viewport,
    });
    await openPage(page, url, settings).catch((error) => {
      throw error instanceof OnionskinError && !signal?.aborted
        ? new OnionskinError(`Cannot open ${name}: ${error.message}.`)
        : error;
    });
    let hasLeft = false;
    page.session.on<{ frame: { parentId?: string } }>(
      "Page.frameNavigated",
      ({ frame }) => hasLeft ||= !frame.parentId,
    );
    const working = work(browser, page).catch(async (error) => {
      // The command that failed is answered before the new page is announced.
      if (!(error instanceof OnionskinError)) await page.evaluate("0").catch(() => {});
      if (!hasLeft) throw error;
      throw new OnionskinError(
        `${name} reloaded or went elsewhere while edits were being tried. Try again when it is still.`,
      );
    });
    return await withinTime(settings.seconds + GRACE_SECONDS, working, `${name} stopped responding.`);
  });
}
