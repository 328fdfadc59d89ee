/** What a page shows, whether it comes from a review, from two folders or from one pair. */
import type { Box, Size } from "../image/box.ts";
import type { SnapshotResult } from "../results/review.ts";
import type { ListedCauses } from "./causes.ts";

export const STATUSES = ["changed", "new", "missing", "approved", "passed"] as const;

export type Status = typeof STATUSES[number];

export interface PagePicture {
  /** A relative or `data:` URL. */
  url: string;
  size: Size;
}

export interface ReportEntry
  extends
    ListedCauses,
    Pick<SnapshotResult, "problems" | "problemsOmitted" | "changes" | "lineUp" | "dom" | "environment"> {
  name: string;
  status: Status;
  verdict: string;
  reason: string;
  before?: PagePicture;
  after?: PagePicture;
  heat?: PagePicture;
  /** Of the pixels that both pictures have, the share that differ. */
  diffPercent?: number;
  masks: (Box & { label: string; former?: true })[];
  notes: string[];
  /** The command that approves it. */
  command?: string;
  /** With a command: names what was compared, so that the command and a reviewer's mark lapse when that changes. */
  digest?: string;
}

export interface ReportSection {
  title: string;
  /** For a group: what its members share. */
  signal?: string;
  command?: string;
  entries: ReportEntry[];
}

export interface ReportPage {
  title: string;
  timestamp: string;
  /** What the two sides are called. */
  labels: [before: string, after: string];
  /** What holds for the whole run. */
  notes: string[];
  sections: ReportSection[];
  command?: string;
}
