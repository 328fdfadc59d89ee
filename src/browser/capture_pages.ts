/** Capturing every page of some targets, several at a time in one browser. */
import { randomUUID } from "node:crypto";
import { errorMessage, OnionskinError } from "../errors.ts";
import type { Size } from "../image/box.ts";
import type { CaptureRun, PageNotice } from "../results/capture_run.ts";
import type { ReportProgress } from "../review/report.ts";
import { BROWSER_RUN_PREFIX, dropCaptures } from "../store/captures.ts";
import { checkName } from "../store/names.ts";
import type { PageEntry } from "../store/page_schema.ts";
import type { Project } from "../store/project.ts";
import { type Browser, type BrowserOptions, withBrowser } from "./browser.ts";
import { CrawlQueue } from "./crawl_queue.ts";
import { LoadError, type Page } from "./page.ts";
import { NameClaims, pageKey, pageName } from "./page_names.ts";
import { withStaging } from "./staging.ts";
import type { StorageState } from "./storage_state.ts";
import { Tabs } from "./tabs.ts";
import { type ListedPage, listTarget, type Target } from "./targets.ts";
import { withinTime } from "./time_limit.ts";
import { readLinks, type Visit, visitPage } from "./visit.ts";

export interface CaptureOptions extends BrowserOptions {
  /** The folder that paths are relative to. */
  base: string;
  /** Whether these are all of the project's pages, so that any other that `capture` once took is gone. */
  isWhole: boolean;
  seconds: number;
  storageState?: StorageState;
  /** The total grows as a crawl finds pages. */
  onProgress?: (progress: ReportProgress) => void;
}

const DEFAULT_VIEWPORT = "1280x720";
const CRAWL_PAGES = 50;
/** A link that fails takes none of a crawl's room, so the links that it tries have a limit too. */
const LINKS_PER_PAGE = 4;

function parseViewport(text: string): Size {
  const [width, height] = text.split("x").map(Number);
  return { width, height };
}

/** A target, and what its pages share. */
interface Group extends Target {
  entry: PageEntry;
  /** Tells its captures from those of other targets, on whatever port it is served. */
  source: string;
}

interface Job extends ListedPage {
  /** For a link that a crawl follows: the page that it is on. */
  from?: string;
  /** Whether a crawl came here by a redirect. */
  isRedirected?: boolean;
}

/** What a crawl learns from a visit. */
interface Outcome {
  name: string;
  isCaptured: boolean;
  /** Where the visit ended. */
  url?: URL;
  links: string[];
}

class Capturer {
  readonly result: CaptureRun = { captured: [], notices: [], unvisited: [], otherOrigins: [], earlier: [] };
  readonly id = randomUUID();
  /** The names and sources of the run. An older capture of one of them is out of date. */
  readonly names = new Set<string>();
  readonly sources = new Set<string>();
  readonly #claims = new NameClaims();
  readonly #browser: Browser;
  readonly #tabs: Tabs;
  readonly #project: Project;
  readonly #options: CaptureOptions;
  #done = 0;

  constructor(browser: Browser, project: Project, options: CaptureOptions) {
    this.#browser = browser;
    this.#tabs = new Tabs(browser, options.storageState);
    this.#project = project;
    this.#options = options;
  }

  /** One page's failure is a notice. Without the browser, though, no other can be taken. */
  async #notice(notice: Omit<PageNotice, "cause">, error: unknown): Promise<void> {
    await this.#browser.connection.root.whileOpen(Promise.resolve());
    this.result.notices.push({ ...notice, cause: errorMessage(error) });
  }

  #address(url: URL): string {
    return this.#browser.files.has(url) ? url.pathname + url.search : url.href;
  }

  async #list(entry: PageEntry): Promise<Group | undefined> {
    const { base, seconds } = this.#options;
    const withPage = <T>(work: (page: Page) => Promise<T>): Promise<T> =>
      this.#tabs.use(
        { viewport: parseViewport(DEFAULT_VIEWPORT) },
        (page) => withinTime(seconds, work(page), `it did not load within ${seconds} s`),
      );
    try {
      const target = await listTarget(entry, { browser: this.#browser, project: this.#project, base, withPage });
      if (target.pages.length === 0) throw new OnionskinError(`this ${target.kind} has no pages`);
      const place = entry.url.replace(/^(https?:\/\/|(?=[\w.]+:\d))[^/]*\/?/, "/");
      const source = BROWSER_RUN_PREFIX +
        [entry.crawl ? "crawl" : target.kind, place, entry.name ?? ""].join(" ").trim();
      this.sources.add(source);
      return { ...target, entry, source };
    } catch (error) {
      await this.#notice({ kind: "failed", name: entry.url, address: entry.url }, error);
      return undefined;
    }
  }

  /** Captures a page at one viewport, unless a crawl finds that it is no page of the site. */
  async #visit(page: Page, visit: Visit, { from, isRedirected }: Job): Promise<Omit<Outcome, "name">> {
    const { name } = visit, notice = { name, address: this.#address(visit.url), from };
    const hasMoved = (url: URL): boolean => pageKey(new URL(visit.url.hash, url)) !== pageKey(visit.url);
    // A crawl takes the end of a redirect under its own name, unless it is there for that already.
    const leadsOn = (url: URL): boolean => hasMoved(url) && (!isRedirected || url.origin !== visit.url.origin);
    const { response, isCaptured } = await visitPage(
      page,
      visit,
      ({ url, mimeType = "html" }) => !from || !leadsOn(new URL(url)) && mimeType.includes("html"),
    );
    const url = new URL(response.url), redirect = `it redirects to ${this.#address(url)}`;
    if (!isCaptured) {
      const cause = leadsOn(url) ? redirect : `it is ${response.mimeType}, not a page`;
      this.result.notices.push({ kind: "skipped", ...notice, cause });
      return { isCaptured, url: leadsOn(url) ? url : undefined, links: [] };
    }
    this.result.captured.push(name);
    if (hasMoved(url)) this.result.notices.push({ kind: "captured", ...notice, cause: redirect });
    const links = visit.settings.crawl ? await withinTime(visit.seconds, readLinks(page), "it hangs") : [];
    return { isCaptured: true, url, links };
  }

  /** Captures a page at each viewport. Its names are claimed at once, so they do not depend on timing. */
  async #capture(job: Job, { entry, kind, source }: Group): Promise<Outcome> {
    const viewports = [...new Set(entry.viewports ?? [DEFAULT_VIEWPORT])];
    const isSingle = kind === "page" && !entry.crawl;
    const given = entry.name?.normalize("NFC");
    const stem = !given ? job.name : isSingle ? given : `${given}/${job.name}`;
    const outcomes = await Promise.all(viewports.map(async (viewport): Promise<Omit<Outcome, "name">> => {
      const name = this.#claims.claim(viewports.length > 1 ? `${stem}__${viewport}` : stem);
      this.names.add(name);
      const visit: Visit = {
        url: job.url,
        name,
        isStory: kind === "storybook",
        settings: entry,
        seconds: this.#options.seconds,
        project: this.#project,
        run: { id: this.id, test: source, attempt: this.id },
      };
      const look = { viewport: parseViewport(viewport), colorScheme: entry.colorScheme };
      try {
        return await this.#tabs.use(look, (page) => this.#visit(page, visit, job));
      } catch (error) {
        const isNoPage = error instanceof LoadError &&
          (error.isDownload || new URL(error.response.url).origin !== job.url.origin);
        const kind = !job.from || !(error instanceof LoadError) ? "failed" : isNoPage ? "skipped" : "broken";
        await this.#notice({ kind, name, address: this.#address(job.url), from: job.from }, error);
        return { isCaptured: false, links: [] };
      } finally {
        if (!this.#options.signal?.aborted) {
          this.#options.onProgress?.({ done: ++this.#done, total: this.names.size, name });
        }
      }
    }));
    const { isCaptured, url } = outcomes.find(({ isCaptured }) => isCaptured) ?? outcomes[0];
    return { name: stem, isCaptured, url, links: outcomes.flatMap(({ links }) => links) };
  }

  /** Goes on from pages that have been visited, a wave of links at a time. */
  async #crawl(group: Group, starts: Outcome[], queue: CrawlQueue): Promise<void> {
    // Where the first page ends up, after a redirect to https or www, is the site.
    const origins = new Set(starts.map(({ url }) => url?.origin));
    const redirected = new Set<string>();
    let room = group.entry.maxPages ?? CRAWL_PAGES, tries = room * LINKS_PER_PAGE;
    for (const { url } of starts) if (url) queue.meet(url);
    for (let outcomes = starts; outcomes.length > 0;) {
      for (const { name, isCaptured, url, links } of outcomes) {
        if (isCaptured) room--;
        else if (url) redirected.add(url.href);
        for (const link of isCaptured ? links.map((link) => new URL(link)) : url ? [url] : []) {
          if (origins.has(link.origin)) queue.add({ url: link, from: name });
          else this.result.otherOrigins.push(link.origin);
        }
      }
      const jobs = queue.take(Math.max(Math.min(room, tries), 0))
        .map(({ url, from }) => ({ url, from, name: pageName(url), isRedirected: redirected.has(url.href) }));
      tries -= jobs.length;
      outcomes = await Promise.all(jobs.map((job) => this.#capture(job, group)));
    }
    for (const { url } of queue.waiting.splice(0)) this.result.unvisited.push(pageName(url));
  }

  async captureAll(entries: PageEntry[]): Promise<void> {
    const groups = (await Promise.all(entries.map((entry) => this.#list(entry)))).filter((group) => !!group);
    const queue = new CrawlQueue();
    const starts = await Promise.all(groups.map((group) => {
      const { pages, entry: { maxPages = Infinity } } = group;
      for (const { url } of pages) queue.meet(url);
      for (const { name } of pages.slice(maxPages)) this.result.unvisited.push(name);
      return Promise.all(pages.slice(0, maxPages).map((page) => this.#capture(page, group)));
    }));
    for (const [at, group] of groups.entries()) {
      if (group.entry.crawl && group.kind !== "storybook") await this.#crawl(group, starts[at], queue);
    }
  }
}

/**
 * Stores a capture of each page. Captures that these targets gave before and did not give now are removed, so that a
 * page which fails or has gone is never judged by an old one. Those of other targets and of test suites stay.
 */
export async function capturePages(
  project: Project,
  entries: PageEntry[],
  options: CaptureOptions,
): Promise<CaptureRun> {
  for (const { name } of entries) if (name) checkName(name);
  const { result, id, names, sources } = await withStaging(
    project,
    (standIn) =>
      withBrowser(options, async (browser) => {
        const capturer = new Capturer(browser, standIn, options);
        await capturer.captureAll(entries);
        return capturer;
      }),
  );
  const kept = await dropCaptures(project, (name, run) => {
    const source = run?.test ?? "";
    const isCovered = names.has(name) || sources.has(source) ||
      options.isWhole && source.startsWith(BROWSER_RUN_PREFIX);
    return isCovered && run?.id !== id;
  });
  return {
    captured: result.captured.sort(),
    notices: result.notices.sort((a, b) => a.name < b.name ? -1 : 1),
    unvisited: result.unvisited,
    otherOrigins: [...new Set(result.otherOrigins)],
    earlier: kept.filter((name) => !names.has(name)),
  };
}
