/** All the work on one snapshot. What goes in and what comes out are plain data, so it can run on any thread. */
import { decodeImage, type DecodeOptions, imageSize, type Picture } from "../../codecs/decode.ts";
import { type Context, DEFAULT_CONTEXT } from "../compare/context.ts";
import { attempt, OnionskinError } from "../errors.ts";
import type { Size } from "../image/box.ts";
import { type Circumstances, describeDifference, stateJudgement } from "../present/reasons.ts";
import { warnOfLoad } from "../present/warnings.ts";
import type { Judgement } from "../results/judgement.ts";
import type { Evidence, SnapshotResult } from "../results/review.ts";
import { approvalTime, readBaseline } from "../store/baselines.ts";
import type { Config } from "../store/config.ts";
import { clashMessage, snapshotFolder } from "../store/names.ts";
import { type PictureName, savePicture } from "../store/report_pictures.ts";
import {
  baselineDigest,
  contentDigest,
  type PageRecord,
  parsePageRecord,
  readNamed,
  sameBytes,
  sameInGit,
  type StoredSnapshot,
} from "../store/snapshot_files.ts";
import { upgradeMetadata } from "../store/upgrade_metadata.ts";
import { oneLine } from "../text.ts";
import { environmentDifferences, loadDifferences, unexplainedByDrift } from "./environment.ts";
import { reopen, resolveMasks } from "./masks.ts";
import { findOutOfView } from "./out_of_view.ts";
import { diffRecords, editedAboveMasks, findPageEvidence, type RecordDiff } from "./page_evidence.ts";
import { comparePixels, pixelTest } from "./pixel_evidence.ts";
import { judge } from "./verdict.ts";
import { showsMore } from "./unscrolled_baseline.ts";
import { type Finding, MAX_CHANGES, toReviewCause } from "../results/finding.ts";

const RECORD_FILES = ["dom.html", "elements.json"] as const;

export interface SnapshotJob {
  name: string;
  /** The folder that holds the capture's own folder. */
  capturesDir: string;
  /** The folder that holds the baseline's own folder; absent if there is no baseline. */
  baselinesDir?: string;
  /** Where those two are folders of plain screenshots: this one's path in each. */
  file?: string;
  /** A test runner's own baseline, of which `baselinesDir` holds only the record. */
  runnerFile?: string;
  /** The pictures go under this folder, in `images/NAME/`. */
  outDir: string;
  config: Config;
  /** The project, in whose source the edits are looked up. */
  root?: string;
  /** If there are any, that source is read only within these folders. */
  allowDirs?: string[];
  /** Another name that differs from this one only in case. */
  clashesWith?: string;
}

class UnreadableSide extends Error {
  constructor(readonly side: "capture" | "baseline", message: string) {
    super(message);
  }
}

/** Tells a fault in one side's files, which is a result, from a fault in writing the report, which is not. */
async function reading<T>(side: UnreadableSide["side"], read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof OnionskinError ? new UnreadableSide(side, error.message) : error;
  }
}

function baselineOf({ name, file, runnerFile }: SnapshotJob, base: string): StoredSnapshot {
  return runnerFile ? readBaseline({ folder: snapshotFolder(base, name), runnerFile }) : readNamed(base, name, file);
}

function screenshotSize({ screenshot }: StoredSnapshot): Size {
  const { width, height } = imageSize(screenshot.bytes, screenshot.name);
  return { width, height };
}

function decode(
  side: UnreadableSide["side"],
  { screenshot }: StoredSnapshot,
  options: DecodeOptions,
): Promise<Picture> {
  return reading(side, () => decodeImage(screenshot.bytes, screenshot.name, options));
}

async function checkCapture(capture: StoredSnapshot, options: DecodeOptions): Promise<void> {
  await reading("capture", () => parsePageRecord(capture));
  await decode("capture", capture, options);
}

/** A sound capture may be approved over a broken baseline, so a fault in the capture must come out first. */
async function besideCapture<T>(
  capture: StoredSnapshot,
  options: DecodeOptions,
  read: () => T | Promise<T>,
): Promise<T> {
  try {
    return await reading("baseline", read);
  } catch (error) {
    await checkCapture(capture, options);
    throw error;
  }
}

async function readRecords(
  baseline: StoredSnapshot,
  capture: StoredSnapshot,
  options: DecodeOptions,
): Promise<[PageRecord, PageRecord]> {
  const old = await besideCapture(capture, options, () => parsePageRecord(baseline));
  return [old, await reading("capture", () => parsePageRecord(capture))];
}

function unlessEmpty<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}

/** Fills `known` and `circumstances` as it goes, so that what was learnt before a fault is kept. */
async function examine(
  job: SnapshotJob,
  known: Evidence,
  circumstances: Circumstances,
  context: Context,
): Promise<Judgement> {
  const { name, config, baselinesDir, root } = job, { allocator } = context;
  const save = (picture: PictureName, png: Uint8Array): string => savePicture(job.outDir, name, picture, png);
  if (job.clashesWith !== undefined) throw new UnreadableSide("capture", clashMessage(name, job.clashesWith));

  const capture = await reading("capture", () => readNamed(job.capturesDir, name, job.file));
  const currentSize = known.currentSize = await reading("capture", () => screenshotSize(capture));
  known.captureDigest = contentDigest(capture.files);
  known.currentPath = save("current", capture.screenshot.bytes);
  known.warnings = capture.metadata.warnings;

  if (baselinesDir === undefined) {
    await checkCapture(capture, { allocator });
    const { warnings } = resolveMasks(config.mask, { baseline: {}, capture: capture.metadata }, currentSize);
    known.maskWarnings = unlessEmpty(warnings);
    known.warnings = unlessEmpty([...known.warnings ?? [], ...loadDifferences({}, capture.metadata).map(warnOfLoad)]);
    return { verdict: "new" };
  }

  const stored = await besideCapture(capture, { allocator }, () => baselineOf(job, baselinesDir));
  const baseline = { ...stored, metadata: upgradeMetadata(stored.metadata, capture.metadata) };
  known.baselineDigest = baselineDigest(baseline.files);
  known.baselineSize = await besideCapture(capture, { allocator }, () => screenshotSize(baseline));
  known.baselinePath = save("baseline", baseline.screenshot.bytes);
  known.baselineApprovedAt = approvalTime(baseline);

  const { warnings: maskWarnings, masks: recorded } = resolveMasks(
    config.mask,
    { baseline: baseline.metadata, capture: capture.metadata },
    currentSize,
  );
  [known.masks, known.maskWarnings] = [unlessEmpty(recorded), unlessEmpty(maskWarnings)];
  circumstances.differences = environmentDifferences(baseline.metadata.environment, capture.metadata.environment);
  const differences = circumstances.differences.map(describeDifference);
  if (differences.length > 0) known.environment = { differences, drift: false };

  const loads = loadDifferences(baseline.metadata, capture.metadata);
  const warn = (more: string[] = []): void => {
    const untold = loads.filter((load) => !load.inBaseline && !known.causes?.some((one) => one.failedLoad === load));
    known.warnings = unlessEmpty([...known.warnings ?? [], ...untold.map(warnOfLoad), ...more]);
  };
  const isSameRecord = RECORD_FILES.every((file) => sameInGit(file, baseline.files, capture.files));
  const diffOf = async (): Promise<RecordDiff> =>
    diffRecords(await readRecords(baseline, capture, { allocator }), {
      volatileAttributes: config.volatileAttributes,
      masks: recorded,
    });
  // Only a capture that records what it hides can tell of an edit there.
  const early = capture.metadata.scrolling && !isSameRecord ? await diffOf() : undefined;
  const outOfView = (): Finding[] => early ? findOutOfView(early, currentSize, capture.metadata) : [];
  const hidesEdits = outOfView().length > 0;

  // A record that differs is read even beside an equal picture: it may hold a merge conflict.
  if (!early && !isSameRecord) await readRecords(baseline, capture, { allocator });
  if (!hidesEdits && sameBytes(baseline.screenshot.bytes, capture.screenshot.bytes)) {
    known.regions = [];
    warn();
    return { verdict: "passed", pass: { rule: "same-bytes" } };
  }

  const { bytes, name: path } = baseline.screenshot;
  const old = await besideCapture(capture, { allocator }, () => decodeImage(bytes, path, { allocator }));
  const now = await decode("capture", capture, { allocator, reference: old });
  const masks = early ? reopen(recorded, editedAboveMasks(early)) : recorded;
  const pixels = await comparePixels(old, now, masks, config, context, {
    isKnownToDiffer: hidesEdits,
    isOneRasteriser: differences.length === 0 &&
      [baseline, capture].every(({ metadata }) => metadata.environment?.textRendering !== undefined),
  });
  Object.assign(known, pixels.evidence, { masks: unlessEmpty(masks) });
  if (pixels.pictures) {
    known.diffPath = save("diff", pixels.pictures.composite);
    known.heatmapPath = save("heatmap", pixels.pictures.heatmap);
  }
  if (pixels.identical && !hidesEdits) {
    warn();
    return { verdict: "passed", pass: { rule: "same-pixels" } };
  }

  const diff = early ?? await diffOf();
  // Against a baseline that recorded no loads, one that always fails looks new. It counts only beside a real change.
  const mayShow = baseline.metadata.failedLoads || pixels.findings.length > 0 ? loads : [];
  const page = await findPageEvidence(diff, known, {
    inPixels: pixels.findings,
    differs: pixelTest(old, now, masks),
    loads: mayShow,
    locate: root === undefined
      ? undefined
      : async (edit) => (await import("./source_lines.ts")).sourceLinesFor(job.outDir, root, job.allowDirs).of(edit),
    isOtherViewport: circumstances.differences.some(({ facet }) => facet === "viewport"),
  });
  Object.assign(known, page.evidence);
  // Now that the pixels have said which edits show, these are the rest.
  const findings = [...page.findings, ...outOfView()];
  known.causes = findings.map(toReviewCause);
  warn(page.warnings);
  circumstances.showsMore = showsMore(baseline.metadata, capture.metadata, findings);
  if (known.environment) {
    known.environment.unexplained = unexplainedByDrift(pixels.changes, page.pictures).slice(0, MAX_CHANGES);
  }
  const judgement = judge({ ...known, changes: pixels.changes }, pixels.changedPixels, config);
  const drift = judgement.verdict === "rendering-drift";
  if (known.environment) known.environment = drift ? { ...known.environment, drift } : { differences, drift };
  if (known.dom) {
    known.dom.noiseHint = judgement.verdict === "passed"
      ? judgement.pass.rule === "noise"
      : judgement.verdict === "likely-noise";
  }
  return judgement;
}

/** Beside a capture that cannot be read, the baseline still shows what was expected. */
function baselineAlone(job: SnapshotJob): Partial<Evidence> | undefined {
  const { name, baselinesDir, outDir } = job;
  const baseline = baselinesDir === undefined ? undefined : attempt(() => baselineOf(job, baselinesDir));
  const baselineSize = baseline && attempt(() => screenshotSize(baseline));
  return baselineSize &&
    { baselineSize, baselinePath: savePicture(outDir, name, "baseline", baseline.screenshot.bytes) };
}

/** Compares one capture with its baseline and writes its pictures. A file that cannot be read is a result. */
export async function reviewSnapshot(job: SnapshotJob, context: Context = DEFAULT_CONTEXT): Promise<SnapshotResult> {
  const known: Evidence = { diffPercent: 0, diffCount: 0, totalPixels: 0 };
  const circumstances: Circumstances = { plainFiles: job.file !== undefined };
  try {
    const judgement = await examine(job, known, circumstances, context);
    return { name: job.name, ...stateJudgement(judgement, known, circumstances), ...known };
  } catch (error) {
    if (!(error instanceof UnreadableSide)) throw error;
    if (!known.baselinePath && job.clashesWith === undefined) Object.assign(known, baselineAlone(job));
    const reason = oneLine(error.message);
    return { name: job.name, status: "changed", verdict: "unreadable", reason, unreadable: error.side, ...known };
  }
}
