/** What the report's comment showed, kept in that comment so that an approval is of nothing else. */
import { Buffer } from "node:buffer";
import * as z from "zod";
import { attempt } from "../../src/errors.ts";
import { parseJson } from "../../src/store/files.ts";
import { commitId } from "./job.ts";

const receiptSchema = z.object({
  head: commitId,
  artifactId: z.int(),
  /** The SHA-256 of the archive of captures. */
  digest: z.string(),
  /** The folder that the report compared with, from the repository's top. */
  baselinesDir: z.string(),
  /** Missing baselines that fail the status, which no approval mends. */
  missing: z.int(),
  reportUrl: z.url(),
});

export type Receipt = z.infer<typeof receiptSchema>;

/** The line that follows the comment's marker. */
export function formatReceipt(receipt: Receipt): string {
  return `<!-- ${Buffer.from(JSON.stringify(receipt)).toString("base64")} -->`;
}

export function parseReceipt(comment: string): Receipt | undefined {
  const encoded = /^.*\n<!-- (\S+) -->/.exec(comment)?.[1] ?? "";
  return receiptSchema.safeParse(attempt(() => parseJson(Buffer.from(encoded, "base64"), "the comment"))).data;
}
