/**
 * Writing the report's folder, so that whenever the work is cut off, `index.html` and `results.json` are each whole and
 * each lead to their own pictures.
 *
 * New pictures are made in a draft folder. The two files are then replaced by ones that point into the draft. Now that
 * nothing points at `images/`, it is brought up to date, and the two files are replaced again to point at it.
 * A first report, as every one in CI is, has nothing to keep whole: its pictures are simply moved into place.
 */
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, utimesSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import * as z from "zod";
import { attempt, OnionskinError } from "../errors.ts";
import { GENERATOR } from "../present/page.ts";
import { linkedPage, type ReportSource } from "./report_page.ts";
import type { Results } from "../results/review.ts";
import {
  entryAt,
  jsonText,
  parseJson,
  readIfPresent,
  readJson,
  remove,
  rename,
  writeWhole,
  writing,
} from "../store/files.ts";
import { withLock } from "../store/lock.ts";
import { PICTURE_NAMES, snapshotFolder } from "../store/names.ts";
import { pagePath, type Project, resultsPath } from "../store/project.ts";
import { duplicatePictures, pictureFolder, picturesIn, removePictures } from "../store/report_pictures.ts";

/** Holds the drafts. Its name is hidden, so CI artifacts leave it out. */
const WORK = ".onionskin-work";
const DRAFT = "draft-";
/** A run touches its draft after each snapshot, so one that is silent this long was killed. */
const STALE_MS = 5 * 60_000;

const namesSchema = z.object({
  snapshots: z.array(z.object({ name: z.string() })),
  missingBaselines: z.array(z.string()).default([]),
});

const reportSchema = z.object({ version: z.string(), summary: z.object({}), snapshots: z.array(z.unknown()) });

/** A report folder may be given by mistake as one that holds a site. */
function isOtherPage(path: string): boolean {
  const page = new TextDecoder().decode(readIfPresent(path));
  return page !== "" && !page.includes(GENERATOR) && !/<title>[^<]*TestivAI/i.test(page);
}

/** Test runners write files of this name too. One that cannot be parsed is a report's only beside a report's page. */
function hasOtherResults(source: ReportSource): boolean {
  const path = resultsPath(source), bytes = readIfPresent(path);
  if (!bytes?.length) return false;
  const json = attempt(() => parseJson(bytes, path, Infinity));
  return json === undefined ? !entryAt(pagePath(source)) : !reportSchema.safeParse(json).success;
}

function wouldLose(path: string): OnionskinError {
  return new OnionskinError(
    `Cannot write ${path}: it is not a report, and would be lost. Give the report a folder of its own.`,
  );
}

/** Where the page with its pictures inside goes. It throws if something else is there. */
export function sharePath({ reportDir }: ReportSource): string {
  const path = join(reportDir, "share.html");
  if (isOtherPage(path)) throw wouldLose(path);
  return path;
}

/** Every write of the results goes through here: a new report, an approval and an undo. */
export function saveResults(source: ReportSource, results: Results, within: string = ""): void {
  if (!isOtherPage(pagePath(source))) writeWhole(pagePath(source), linkedPage(source, results, within));
  writeWhole(resultsPath(source), jsonText(results));
}

function listedNames({ snapshots, missingBaselines }: z.output<typeof namesSchema>): string[] {
  return [...snapshots.map(({ name }) => name), ...missingBaselines];
}

/** The snapshots that a results file lists. A damaged one lists none, so nothing is removed on a guess. */
function namesIn(path: string): string[] {
  const listed = attempt(() => readJson(namesSchema, path));
  return listed ? listedNames(listed) : [];
}

function movedWithin(results: Results, within: string): Results {
  const snapshots = results.snapshots.map((snapshot) => {
    const moved = { ...snapshot };
    for (const picture of PICTURE_NAMES) moved[`${picture}Path`] &&= within + snapshot[`${picture}Path`];
    return moved;
  });
  return { ...results, snapshots };
}

/** Brings `images/` up to date with a draft, while the report points into that draft. */
function replacePictures(
  source: ReportSource,
  draft: string,
  results: Results,
  removable: string[],
  renew: () => void,
): void {
  const { reportDir } = source;
  const folders = listedNames(results).map((name) => ({ name, from: join(draft, "images", name) }))
    .map((folder) => ({ ...folder, files: picturesIn(folder.from) })).filter(({ files }) => files.length > 0)
    .map((folder) => ({ ...folder, to: pictureFolder(reportDir, folder.name) }));
  const within = `${relative(reportDir, draft).replaceAll(sep, "/")}/`;
  saveResults(source, movedWithin(results, within), within);
  for (const name of removable) {
    renew();
    removePictures(reportDir, name);
  }
  for (const { from, to, files } of folders) {
    renew();
    duplicatePictures(from, to, files);
  }
}

/** The caller holds the lock. */
function adopt(source: ReportSource, draft: string, results: Results, renew: () => void): void {
  // The old results are about to go, and with them the only record of what may be removed if this run is cut off.
  const ledger = join(dirname(draft), "removable.json");
  const earlier = [...namesIn(ledger), ...namesIn(resultsPath(source))];
  const removable = [...new Set([...earlier, ...listedNames(results)])];
  writeWhole(ledger, jsonText({ snapshots: removable.map((name) => ({ name })) }));

  const [drafted, images] = [draft, source.reportDir].map((folder) => join(folder, "images"));
  const isFirst = earlier.length === 0 && !entryAt(pagePath(source)) && !entryAt(images);
  if (isFirst && entryAt(drafted)) rename(drafted, images);
  else replacePictures(source, draft, results, removable, renew);
  saveResults(source, results);
  remove(ledger);
}

function sweep(work: string, own: string): void {
  for (const name of readdirSync(work).filter((name) => name.startsWith(DRAFT))) {
    const draft = join(work, name);
    if (draft === own || Date.now() - (entryAt(draft)?.mtimeMs ?? 0) > STALE_MS) remove(draft);
  }
}

/**
 * Replaces the report with the one that `compare` makes. That writes its pictures under the folder that it is given, and
 * calls `touch` as it goes. `store` is where approvals, which also write the report, take their lock.
 */
export async function replaceReport(
  source: ReportSource,
  compare: (outDir: string, touch: () => void) => Promise<Results>,
  store?: Pick<Project, "storeDir" | "stateDir">,
): Promise<Results> {
  const { reportDir } = source;
  if (isOtherPage(pagePath(source))) throw wouldLose(pagePath(source));
  if (hasOtherResults(source)) throw wouldLose(resultsPath(source));
  snapshotFolder(reportDir, "images");
  const work = join(reportDir, WORK), draft = join(work, DRAFT + randomUUID());
  if (entryAt(work)?.isSymbolicLink()) remove(work);
  writing(reportDir, () => mkdirSync(draft, { recursive: true }));
  // If another run has swept this draft away, touching it fails, and so no report lacks its pictures.
  const touch = (): void => writing(draft, () => utimesSync(draft, new Date(), new Date()));

  let isAdopted = false;
  try {
    const results = await compare(draft, touch);
    const publish = (renew: () => void): void => {
      isAdopted = true;
      touch();
      adopt(source, draft, results, renew);
      sweep(work, draft);
    };
    const underOwnLock = (): Promise<void> => withLock({ storeDir: reportDir, stateDir: work }, publish);
    // Where the store cannot be written, nothing can be approved either.
    await (store
      ? withLock(store, publish).catch((error) => isAdopted ? Promise.reject(error) : underOwnLock())
      : underOwnLock());
    return results;
  } finally {
    if (!isAdopted) remove(draft);
  }
}
