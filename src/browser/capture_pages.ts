/** One run of captures, and what it does to those that the project has. */
import type { CaptureRun } from "../results/capture_run.ts";
import { BROWSER_RUN_PREFIX, captureMetadata, dropCaptures } from "../store/captures.ts";
import { withLock } from "../store/lock.ts";
import type { Run } from "../store/metadata.ts";
import { checkName, listNames } from "../store/names.ts";
import type { PageEntry } from "../store/page_schema.ts";
import type { Project } from "../store/project.ts";
import { rotateReferences } from "../store/references.ts";
import { CONFIG_SOURCE, readSources, writeSources } from "../store/sources.ts";
import { withBrowser } from "./browser.ts";
import { Credentials } from "./credentials.ts";
import { adoptCaptures, withStaging } from "./staging.ts";
import { type CaptureOptions, Capturer } from "./capturer.ts";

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
  const credentials = new Credentials(options.headers);
  const bare = entries.map((entry) => ({ ...entry, url: credentials.admit(entry.url) }));
  const otherBuild = options.otherBuild && credentials.admit(options.otherBuild);
  const isResumed = !!options.progress?.visited.size;
  const { capturer, isStale } = await withStaging(project, async (staging) => {
    const capturer = await withBrowser({ ...options, credentials }, async (browser) => {
      const capturer = new Capturer(browser, staging, { ...options, otherBuild });
      await capturer.captureAll(bare);
      return capturer;
    });
    const { names, sources, progress, variants } = capturer;
    const isStale = (name: string, run?: Run): boolean => {
      const test = run?.test ?? "", isOurs = test.startsWith(BROWSER_RUN_PREFIX);
      const isCovered = names.has(name) ||
        isOurs && (options.isWhole || sources.has(test.slice(BROWSER_RUN_PREFIX.length)));
      return isCovered && run?.id !== progress.id;
    };
    const stored = await adoptCaptures(project, staging), { capturesDir } = project;
    // With no capture there is no new report, and the last one keeps its reference.
    if (capturer.result.captured.length > 0) {
      await rotateReferences(project, {
        variants: new Map(stored.map((name) => [name, variants.get(name)!])),
        gone: listNames(capturesDir).filter((name) => isStale(name, captureMetadata(capturesDir, name).run)),
        otherBuild: otherBuild && staging.other.capturesDir,
        isResumed,
      });
    }
    return { capturer, isStale };
  });
  const { result, names, sources } = capturer, kept = await dropCaptures(project, isStale);
  const runs = [...sources.values()];
  const whole = { full: runs.every(({ full }) => full), failed: runs.flatMap(({ failed }) => failed) };
  await withLock(project, () => {
    const others = options.isWhole ? [[CONFIG_SOURCE, whole] as const] : readSources(project.capturesDir);
    writeSources(project.capturesDir, new Map([...others, ...sources]));
  });
  return {
    ...result,
    isFull: whole.full && whole.failed.length === 0,
    captured: result.captured.sort(),
    notices: result.notices.sort((a, b) => a.name < b.name ? -1 : 1),
    otherOrigins: [...new Set(result.otherOrigins)],
    earlier: kept.filter((name) => !names.has(name)),
  };
}
