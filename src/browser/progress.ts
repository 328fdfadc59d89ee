/** What a run has done, so that one which was stopped can go on. */
import { randomUUID } from "node:crypto";
import type { PageNotice } from "../results/capture_run.ts";

/** What came of one page at one viewport and colour scheme. */
export interface Visited {
  isCaptured: boolean;
  /** Where the visit ended. */
  url?: URL;
  links: string[];
  notice?: PageNotice;
}

export class Progress {
  readonly id: string = randomUUID();
  /** By the snapshot's name. */
  readonly visited = new Map<string, Visited>();
  /** The visits that a stop has cut short. */
  readonly cutShort = new Set<string>();
}
