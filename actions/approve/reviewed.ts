/** The captures that a report showed. A pull request's code made them, so all of it is checked and little is kept. */
import * as z from "zod";
import { OnionskinError } from "../../src/errors.ts";
import { REVIEW_VERDICTS } from "../../src/results/review.ts";
import { parseJson, validate } from "../../src/store/files.ts";
import { SNAPSHOT_FILES } from "../../src/store/names.ts";
import type { SnapshotFiles } from "../../src/store/snapshot_files.ts";
import { ARCHIVE_FILE, sha256, unpack } from "../shared/archive.ts";
import { type GitHub, unlessStatus } from "../shared/github.ts";
import type { Receipt } from "../shared/receipt.ts";

/** Every other field is dropped, and with them each path that the results could name. */
const snapshotSchema = z.object({
  name: z.string(),
  status: z.enum(["passed", "changed", "new"]),
  verdict: z.enum(REVIEW_VERDICTS),
  reason: z.string(),
  unreadable: z.enum(["capture", "baseline"]).optional(),
  captureDigest: z.string().optional(),
});

export type ReviewedSnapshot = z.infer<typeof snapshotSchema> & { files: SnapshotFiles };

export const artifactSchema = z.object({
  expired: z.boolean(),
  workflow_run: z.object({ id: z.int().optional(), head_sha: z.string().optional() }).nullish(),
});

async function downloadArchive(github: GitHub, { artifactId, head, digest }: Receipt): Promise<Uint8Array> {
  const path = `/actions/artifacts/${artifactId}`;
  const artifact = await unlessStatus([404], github.get(path, artifactSchema));
  const zip = artifact?.expired === false && await unlessStatus([404, 410], github.download(`${path}/zip`));
  if (!zip) throw new OnionskinError("The report's captures have expired or were deleted. Run its workflow again.");
  const archive = unpack(zip).get(ARCHIVE_FILE);
  if (artifact.workflow_run?.head_sha !== head || !archive || sha256(archive) !== digest) {
    throw new OnionskinError("The stored captures are not those that the report showed. Run its workflow again.");
  }
  return archive;
}

export async function downloadReviewed(github: GitHub, receipt: Receipt): Promise<Map<string, ReviewedSnapshot>> {
  const entries = unpack(await downloadArchive(github, receipt));
  const path = "the artifact's results.json";
  const json = parseJson(entries.get("results.json") ?? new Uint8Array(), path);
  const { snapshots } = validate(z.object({ snapshots: z.array(snapshotSchema) }), json, path);
  return new Map(snapshots.map((snapshot) => {
    const files = SNAPSHOT_FILES.map((file) => [file, entries.get(`captures/${snapshot.name}/${file}`)]);
    return [snapshot.name, { ...snapshot, files: Object.fromEntries(files) }];
  }));
}
