/** Reading `results.json`. */
import * as z from "zod";
import { OnionskinError } from "../errors.ts";
import { missingAdvice } from "../present/wording.ts";
import { type Results, REVIEW_VERDICTS, type SnapshotResult } from "../results/review.ts";
import { readJson } from "../store/files.ts";
import { checkName } from "../store/names.ts";
import { type Project, resultsPath } from "../store/project.ts";
import { nearest, quote } from "../text.ts";
import { upgradeResults } from "./upgrade_results.ts";

const optionalText = z.string().optional();
const texts = z.array(z.string());
const box = z.looseObject({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
const sides = z.looseObject({ source: box.optional(), target: box.optional() }).refine((one) =>
  one.source ?? one.target
);
const gap = z.looseObject({ height: z.number(), steps: z.array(z.tuple([z.number(), z.number()])).min(1) });
const changes = z.array(z.looseObject({ kind: z.string(), box, description: z.string() })).optional();

/** Checks what the readers lean on, and keeps every other field as it is. */
const snapshotSchema = z.looseObject({
  name: z.string(),
  status: z.enum(["passed", "changed", "new"]),
  verdict: z.enum(REVIEW_VERDICTS).optional(),
  reason: optionalText,
  diffPercent: z.number(),
  diffCount: z.number(),
  totalPixels: z.number(),
  baselinePath: optionalText,
  currentPath: optionalText,
  diffPath: optionalText,
  baselineFile: optionalText,
  changes,
  problems: z.array(z.looseObject({ what: z.string(), box, description: z.string() })).optional(),
  causes: z.array(
    z.looseObject({
      what: z.string(),
      places: z.array(box),
      boxes: z.array(sides).optional(),
      description: z.string(),
    }),
  ).optional(),
  lineUp: z.looseObject({ gaps: z.array(gap), moves: z.array(z.looseObject({ box, dx: z.number(), dy: z.number() })) })
    .optional(),
  regions: z.array(box.extend({ elements: z.array(z.looseObject({ selector: z.string() })).optional() })).optional(),
  dom: z.looseObject({
    changed: z.boolean(),
    styleCheck: z.enum(["match", "mismatch", "unavailable"]).default("unavailable"),
    edits: z.array(z.looseObject({ kind: z.string(), selector: z.string() })).optional(),
    styleEdits: z.array(z.looseObject({ selector: z.string(), property: z.string() })).optional(),
    styleChanges: z.looseObject({ count: z.number(), elements: texts }).optional(),
  }).optional(),
  maskWarnings: texts.optional(),
  warnings: texts.optional(),
});

const resultsSchema = z.looseObject({
  version: z.string().regex(/^[12]\./, "this release reads schema 2. Update onionskin, or run `onionskin report`"),
  formatVersion: z.int().optional(),
  timestamp: z.string(),
  against: optionalText,
  summary: z.looseObject({
    total: z.number(),
    passed: z.number(),
    changed: z.number(),
    newSnapshots: z.number(),
    missing: z.number().default(0),
  }),
  snapshots: z.array(snapshotSchema),
  missingBaselines: texts.default([]),
  notRun: texts.optional(),
  notCaptured: texts.optional(),
});

/** The project's report, in today's form whoever wrote it; undefined if there is none. */
export function readResults(project: Project): Results | undefined {
  const results = readJson(resultsSchema, resultsPath(project)) as Results | undefined;
  return results && upgradeResults(results, project);
}

/** The result for a name, or an error that says what the report does have. */
export function resultNamed({ snapshots, missingBaselines, notRun, against }: Results, name: string): SnapshotResult {
  const found = snapshots.find((snapshot) => snapshot.name === name);
  if (found) return found;
  if (missingBaselines.includes(name)) {
    throw new OnionskinError(`${quote(name, 120)} has no capture. ${missingAdvice(against)}`);
  }
  if (notRun?.includes(name)) throw new OnionskinError(`${quote(name, 120)} has no capture. Run its test.`);
  checkName(name);
  const near = nearest(name, [...snapshots.map((snapshot) => snapshot.name), ...missingBaselines]);
  const hint = near === undefined ? "" : ` The nearest is ${quote(near, 120)}.`;
  throw new OnionskinError(`The report has no snapshot named ${quote(name, 120)}.${hint}`);
}
