/** Capturing every page of some targets, several at a time in one browser. */
import { randomUUID } from "node:crypto";
import { shortDigest } from "../capture/picture_digests.ts";
import { errorMessage, OnionskinError } from "../errors.ts";
import type { CaptureRun, PageNotice } from "../results/capture_run.ts";
import type { ReportProgress } from "../report/report.ts";
import { BROWSER_RUN_PREFIX } from "../store/captures.ts";
import { listNames } from "../store/names.ts";
import type { PageEntry } from "../store/page_schema.ts";
import type { Project } from "../store/project.ts";
import { CONFIG_SOURCE, type SourceRun } from "../store/sources.ts";
import type { Browser, BrowserOptions } from "./browser.ts";
import { CrawlQueue } from "./crawl_queue.ts";
import { readLinks } from "./links.ts";
import { OtherBuild } from "./other_build.ts";
import { variantsOf } from "./variants.ts";
import { LoadError, type Page, type PageOptions } from "./page.ts";
import { NameClaims, pageKey, pageName } from "./page_names.ts";
import { Progress, type Visited } from "./progress.ts";
import { SignInError } from "./readiness.ts";
import { sourceName } from "./source_name.ts";
import type { Staging } from "./staging.ts";
import type { StorageState } from "./storage_state.ts";
import { Tabs } from "./tabs.ts";
import { type ListedPage, listTarget, type Target, type TargetContext } from "./targets.ts";
import { withinTime } from "./time_limit.ts";
import { type Visit, visitPage } from "./visit.ts";

export interface CaptureOptions extends Omit<BrowserOptions, "credentials"> {
  /** The folder that paths are relative to. */
  base: string;
  /** Whether these are all of the project's pages, so that any other that `capture` once took is gone. */
  isWhole: boolean;
  seconds: number;
  storageState?: StorageState;
  /** For the targets' own origins, with names in lower case. */
  headers?: Record<string, string>;
  /** The URL or path of another build, in which each page is captured too. */
  otherBuild?: string;
  /** Ends the run with what it has. Unlike `signal`, it loses nothing. */
  stop?: AbortSignal;
  /** That of a run which was stopped, to go on with. This run adds to it. */
  progress?: Progress;
  /** The total grows as a crawl finds pages. */
  onProgress?: (progress: ReportProgress) => void;
}

const CRAWL_PAGES = 50;
/** A link that fails takes none of a crawl's room, so the links that it tries have a limit too. */
const LINKS_PER_PAGE = 4;

/** A target, and what its pages share. */
interface TargetGroup extends Target {
  entry: PageEntry;
  /** Tells its captures from those of other targets, on whatever port it is served. */
  source: string;
  coverage: SourceRun;
}

interface PageJob extends ListedPage {
  /** For a link that a crawl follows: the page that it is on. */
  from?: string;
  /** Whether a crawl came here by a redirect. */
  isRedirected?: boolean;
  /** Whether only the other build has it, at this address. */
  isGone?: boolean;
}

/** What a crawl learns from a page. */
interface CrawledPage extends Visited {
  name: string;
}

export class Capturer {
  readonly result: Omit<CaptureRun, "isFull"> = {
    ...{ captured: [], notices: [], unvisited: [], postponed: [], resumed: 0, otherOrigins: [], earlier: [] },
  };
  readonly progress: Progress;
  /** The names and sources of the run. An older capture of one of them is out of date. */
  readonly names = new Set<string>();
  readonly sources = new Map<string, SourceRun>();
  /** By name: a key of what shapes a capture and may not be in its name. */
  readonly variants = new Map<string, string>();
  readonly #claims = new NameClaims();
  readonly #browser: Browser;
  readonly #tabs: Tabs;
  readonly #project: Project;
  readonly #other?: { build: OtherBuild; project: Project };
  readonly #options: CaptureOptions;
  readonly #baselines: Set<string>;
  /** A run that goes on may take again a page that was stored just as it was stopped. */
  readonly #attemptId = randomUUID();
  #done = 0;

  constructor(browser: Browser, { own: project, other }: Staging, options: CaptureOptions) {
    const { otherBuild, base } = options;
    if (otherBuild) this.#other = { build: new OtherBuild(otherBuild, browser, project, base), project: other };
    this.progress = options.progress ?? new Progress();
    this.#browser = browser;
    this.#tabs = new Tabs(browser, options.storageState, options.stop);
    this.#project = project;
    this.#options = options;
    this.#baselines = new Set(listNames(project.baselinesDir));
  }

  /** One page's failure is a notice. Without the browser, though, no other can be taken. */
  async #notice(notice: Omit<PageNotice, "cause">, error: unknown): Promise<PageNotice> {
    await this.#browser.connection.root.whileOpen(Promise.resolve());
    return { ...notice, cause: errorMessage(error) };
  }

  #address(url: URL): string {
    return this.#browser.files.has(url) ? url.pathname + url.search : url.href;
  }

  #targetContext(): TargetContext {
    const { base, seconds } = this.#options;
    const withPage = <T>(work: (page: Page) => Promise<T>): Promise<T> =>
      this.#tabs.use(
        variantsOf({})[0],
        (page) => withinTime(seconds, work(page), `it did not load within ${seconds} s`),
      );
    return { browser: this.#browser, project: this.#project, base, withPage };
  }

  async #list(entry: PageEntry): Promise<TargetGroup | undefined> {
    const { base, stop } = this.#options, source = sourceName(entry, base, this.#project);
    const coverage = this.sources.get(source) ?? { full: true, failed: [] };
    this.sources.set(source, coverage);
    try {
      const target = await listTarget(entry, this.#targetContext());
      if (target.pages.length === 0) throw new OnionskinError(`this ${target.kind} has no pages`);
      return { ...target, entry, source, coverage };
    } catch (error) {
      const notice = await this.#notice({ kind: "failed", name: entry.url, address: entry.url }, error);
      if (stop?.aborted) this.#postpone(entry.url, coverage);
      else this.#enter(source, { isCaptured: false, links: [], notice }, coverage);
      return undefined;
    }
  }

  /** Captures a page at one viewport, unless a crawl finds that it is no page of the site. */
  async #visit(page: Page, visit: Visit, { from, isRedirected }: PageJob): Promise<Visited> {
    const about = { name: visit.name, address: this.#address(visit.url), from };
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
      return {
        isCaptured,
        url: leadsOn(url) ? url : undefined,
        links: [],
        notice: { kind: "skipped", ...about, cause },
      };
    }
    const links = visit.settings.crawl ? await withinTime(visit.seconds, readLinks(page), "it hangs") : [];
    return {
      isCaptured,
      url,
      links,
      notice: hasMoved(url) ? { kind: "captured", ...about, cause: redirect } : undefined,
    };
  }

  async #failure(name: string, { url, from }: PageJob, error: unknown): Promise<Visited> {
    const load = error instanceof LoadError ? error : undefined, isSignIn = error instanceof SignInError;
    const isNoPage = load && (load.isDownload || new URL(load.response.url).origin !== url.origin);
    const isGone = isNoPage || load?.response.status === 404 || load?.response.status === 410;
    // A link may be broken or private for good. If it has a baseline, it was not.
    const isLink = from && (load || isSignIn) && (isGone || !this.#baselines.has(name));
    const kind = !isLink ? "failed" : isNoPage || isSignIn ? "skipped" : "broken";
    const notice = await this.#notice({ kind, name, address: this.#address(url), from }, error);
    return { isCaptured: false, links: [], notice };
  }

  #postpone(name: string, coverage: SourceRun): void {
    this.result.postponed.push(name);
    coverage.full = false;
  }

  #enter(name: string, { isCaptured, notice }: Visited, coverage: SourceRun): void {
    if (isCaptured) this.result.captured.push(name);
    if (notice) this.result.notices.push(notice);
    if (notice?.kind === "failed") coverage.failed.push(name);
  }

  /** Captures a page in the other build. One that it does not have is new, which is no failure. */
  async #visitOther(visit: Visit, variant: PageOptions, url: URL): Promise<PageNotice | undefined> {
    const { name } = visit, there = { ...visit, url, project: this.#other!.project };
    try {
      await this.#tabs.use(variant, (page) => visitPage(page, there, () => true));
      return undefined;
    } catch (error) {
      if (this.#options.stop?.aborted) throw error;
      if (error instanceof LoadError && [404, 410].includes(error.response.status!)) return undefined;
      const notice = await this.#notice({ kind: "failed", name, address: this.#address(url) }, error);
      return { ...notice, cause: `in the reference, ${notice.cause}` };
    }
  }

  /** Undefined if the run was stopped first. */
  async #attempt(
    visit: Visit,
    variant: PageOptions,
    job: PageJob,
    { pages }: TargetGroup,
  ): Promise<Visited | undefined> {
    const { name } = visit, { cutShort } = this.progress;
    let hasBegun = false;
    try {
      if (job.isGone) return { isCaptured: false, links: [], notice: await this.#visitOther(visit, variant, job.url) };
      const own = await this.#tabs.use(variant, (page) => (hasBegun = true, this.#visit(page, visit, job)));
      if (!own.isCaptured || !this.#other) return own;
      // A page that waits for its second turn has not run out of time itself.
      hasBegun = false;
      const notice = await this.#visitOther(visit, variant, this.#other.build.urlOf(job.url, pages));
      return { ...own, notice: notice ?? own.notice };
    } catch (error) {
      if (!this.#options.stop?.aborted) return await this.#failure(name, job, error);
      // Or a page that needs longer than a whole call would be tried for ever.
      if (hasBegun && cutShort.has(name)) return await this.#failure(name, job, "it needs more time than one call has");
      if (hasBegun) cutShort.add(name);
      return undefined;
    }
  }

  /** Captures a page in each of its looks. Its names are claimed at once, so they do not depend on timing. */
  async #capture(job: PageJob, group: TargetGroup): Promise<CrawledPage> {
    const { entry, kind, source, coverage } = group;
    const { seconds, isWhole, signal, onProgress } = this.#options, { id, visited } = this.progress;
    const isSingle = kind === "page" && !entry.crawl;
    const given = entry.name?.normalize("NFC");
    const stem = !given ? job.name : isSingle ? given : `${given}/${job.name}`;
    const outcomes = await Promise.all(
      variantsOf(entry).map(async ({ suffix, ...variant }): Promise<Visited> => {
        const name = this.#claims.claim(stem + suffix);
        this.names.add(name);
        this.variants.set(name, shortDigest(JSON.stringify([variant, entry.selector, entry.expand])));
        if (visited.get(name)?.isCaptured) this.result.resumed++;
        const outcome = visited.get(name) ?? await this.#attempt(
          {
            ...{ url: job.url, name, isStory: kind === "storybook", settings: entry, seconds, project: this.#project },
            run: { id, test: BROWSER_RUN_PREFIX + source, attempt: this.#attemptId },
            sources: isWhole ? [source, CONFIG_SOURCE] : [source],
          },
          variant,
          job,
          group,
        );
        if (!outcome) {
          this.#postpone(name, coverage);
          return { isCaptured: false, links: [] };
        }
        visited.set(name, outcome);
        this.#enter(name, outcome, coverage);
        if (!signal?.aborted) onProgress?.({ done: ++this.#done, total: this.names.size, name });
        return outcome;
      }),
    );
    const { isCaptured, url } = outcomes.find(({ isCaptured }) => isCaptured) ?? outcomes[0];
    return { name: stem, isCaptured, url, links: outcomes.flatMap(({ links }) => links) };
  }

  /** Goes on from pages that have been visited, a wave of links at a time. */
  async #crawl(group: TargetGroup, starts: CrawledPage[], queue: CrawlQueue): Promise<void> {
    // Where the first page ends up, after a redirect to https or www, is the site.
    const origins = new Set(starts.map(({ url }) => url?.origin));
    const redirected = new Set<string>();
    let room = group.entry.maxPages ?? CRAWL_PAGES, tries = room * LINKS_PER_PAGE;
    for (const { url } of starts) if (url) queue.meet(url);
    for (let outcomes = starts; outcomes.length > 0;) {
      // The next wave, and so its names, must not depend on how far this one got.
      if (this.result.postponed.length > 0) return void (group.coverage.full = false);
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
    if (queue.waiting.length > 0) group.coverage.full = false;
    for (const { url } of queue.waiting.splice(0)) this.result.unvisited.push(pageName(url));
  }

  /** The pages of a folder or a Storybook that only the other build has. */
  async #captureGone(group: TargetGroup): Promise<void> {
    const { kind, pages, entry, coverage } = group, names = new Set(pages.map(({ name }) => name));
    if (!this.#other || kind !== "folder" && kind !== "storybook" || !coverage.full) return;
    // If it cannot be listed, each of its pages has said why.
    const other = await listTarget({ ...entry, url: this.#other.build.target }, this.#targetContext()).catch(() => {});
    const gone = other?.kind === kind ? other.pages.filter(({ name }) => !names.has(name)) : [];
    await Promise.all(gone.map((page) => this.#capture({ ...page, isGone: true }, group)));
  }

  async captureAll(entries: PageEntry[]): Promise<void> {
    const groups = (await Promise.all(entries.map((entry) => this.#list(entry)))).filter((group) => !!group);
    if (groups.length > 0) this.#other?.build.check(groups);
    const queue = new CrawlQueue();
    const starts = await Promise.all(groups.map((group) => {
      const { pages, entry: { maxPages = Infinity } } = group;
      for (const { url } of pages) queue.meet(url);
      if (pages.length > maxPages) group.coverage.full = false;
      for (const { name } of pages.slice(maxPages)) this.result.unvisited.push(name);
      return Promise.all(pages.slice(0, maxPages).map((page) => this.#capture(page, group)));
    }));
    for (const [at, group] of groups.entries()) {
      if (group.entry.crawl && group.kind !== "storybook") await this.#crawl(group, starts[at], queue);
      if (groups.length === 1) await this.#captureGone(group);
    }
  }
}
