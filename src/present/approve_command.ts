/** The shell command that approves snapshots, bound to what a page showed of them. */
import { createHash } from "node:crypto";
import type { SnapshotResult } from "../results/review.ts";

export const APPROVE = "onionskin approve";

/** A snapshot as it was shown. */
export interface SeenSnapshot {
  name: string;
  digest: string;
}

/**
 * Names what a report shows of a snapshot: its capture, its baseline, and how much of them was compared. Where a
 * report has no digest of the capture, the time of the report stands in.
 */
export function seenDigest(
  { name, captureDigest, baselineDigest, diffCount }: SnapshotResult,
  timestamp: string,
): string {
  const facts = JSON.stringify([name, captureDigest ?? timestamp, baselineDigest, diffCount]);
  return createHash("sha256").update(facts).digest("hex").slice(0, 10);
}

/** A word that a POSIX shell takes as it is. */
export function shellWord(text: string): string {
  return /^[\p{L}\p{M}\p{N}_./-]+$/u.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

function seenFlag(snapshots: SeenSnapshot[]): string {
  return `--seen ${snapshots.map(({ digest }) => digest).join(",")}`;
}

/** The names go first, where they can be read, unless one would be taken for a flag. */
export function approveCommand(snapshots: SeenSnapshot[]): string {
  const names = snapshots.map(({ name }) => shellWord(name)).join(" "), seen = seenFlag(snapshots);
  return snapshots.some(({ name }) => name.startsWith("-"))
    ? `${APPROVE} ${seen} -- ${names}`
    : `${APPROVE} ${names} ${seen}`;
}

export function approveAllCommand(snapshots: SeenSnapshot[]): string {
  return `${APPROVE} --all ${seenFlag(snapshots)}`;
}
