/** All the work on one snapshot. What goes in and what comes out are plain data, so it can run on any thread. */
import { decodeImage, type DecodeOptions, imageSize, type Picture } from "../../codecs/decode.ts";
import { type Context, DEFAULT_CONTEXT } from "../compare/context.ts";
import { attempt, OnionskinError } from "../errors.ts";
import type { Size } from "../image/box.ts";
import { type Circumstances, describeDifference, stateJudgement } from "../present/reasons.ts";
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
  type StoredSnapshot,
} from "../store/snapshot_files.ts";
import { oneLine } from "../text.ts";
import { environmentDifferences, unexplainedByDrift } from "./environment.ts";
import { resolveMasks } from "./masks.ts";
import { findPageEvidence } from "./page_evidence.ts";
import { comparePixels } from "./pixel_evidence.ts";
import { judge } from "./verdict.ts";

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

function load(
  side: UnreadableSide["side"],
  stored: StoredSnapshot,
  options: DecodeOptions,
): Promise<{ record: PageRecord; picture: Picture }> {
  const { bytes, name } = stored.screenshot;
  return reading(
    side,
    async () => ({ record: parsePageRecord(stored), picture: await decodeImage(bytes, name, options) }),
  );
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
  const { name, config, baselinesDir } = job, { allocator } = context;
  const save = (picture: PictureName, png: Uint8Array): string => savePicture(job.outDir, name, picture, png);
  if (job.clashesWith !== undefined) throw new UnreadableSide("capture", clashMessage(name, job.clashesWith));

  const capture = await reading("capture", () => readNamed(job.capturesDir, name, job.file));
  const currentSize = known.currentSize = await reading("capture", () => screenshotSize(capture));
  known.captureDigest = contentDigest(capture.files);
  known.currentPath = save("current", capture.screenshot.bytes);
  known.warnings = capture.metadata.warnings;

  if (baselinesDir === undefined) {
    await load("capture", capture, { allocator });
    const { warnings } = resolveMasks(config.mask, { baseline: {}, capture: capture.metadata }, currentSize);
    known.maskWarnings = unlessEmpty(warnings);
    return { verdict: "new" };
  }

  let baseline: StoredSnapshot;
  try {
    baseline = await reading("baseline", () => baselineOf(job, baselinesDir));
    known.baselineDigest = baselineDigest(baseline.files);
    known.baselineSize = await reading("baseline", () => screenshotSize(baseline));
  } catch (error) {
    // A sound capture may be approved over a broken baseline, so a fault in the capture must come out first.
    await load("capture", capture, { allocator });
    throw error;
  }
  known.baselinePath = save("baseline", baseline.screenshot.bytes);
  known.baselineApprovedAt = approvalTime(baseline);

  const { masks, warnings } = resolveMasks(
    config.mask,
    { baseline: baseline.metadata, capture: capture.metadata },
    currentSize,
  );
  [known.masks, known.maskWarnings] = [unlessEmpty(masks), unlessEmpty(warnings)];
  circumstances.differences = environmentDifferences(baseline.metadata.environment, capture.metadata.environment);
  const differences = circumstances.differences.map(describeDifference);
  if (differences.length > 0) known.environment = { differences, drift: false };
  if (sameBytes(baseline.screenshot.bytes, capture.screenshot.bytes)) {
    known.regions = [];
    return { verdict: "passed", pass: { rule: "same-bytes" } };
  }

  const old = await load("baseline", baseline, { allocator }).catch(async (error: unknown) => {
    await load("capture", capture, { allocator });
    throw error;
  });
  const now = await load("capture", capture, { allocator, reference: old.picture });
  const { evidence, identical, pictures } = await comparePixels(old.picture, now.picture, masks, config, context);
  Object.assign(known, evidence);
  if (pictures) {
    known.diffPath = save("diff", pictures.composite);
    known.heatmapPath = save("heatmap", pictures.heatmap);
  }
  if (identical) return { verdict: "passed", pass: { rule: "same-pixels" } };

  const { pictures: pictureBoxes, ...page } = findPageEvidence(
    [old.record, now.record],
    known,
    config.volatileAttributes,
  );
  Object.assign(known, page, { warnings: unlessEmpty([...known.warnings ?? [], ...page.warnings]) });
  if (known.environment) known.environment.unexplained = unexplainedByDrift(known.changes ?? [], pictureBoxes);
  const judgement = judge(known, config);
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
