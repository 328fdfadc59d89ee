/** What came of `capture`, before anything is compared. */

/** A page that was not captured, or not as it was asked for. */
export interface PageNotice {
  /**
   * `failed`: a page that was asked for. `broken`: a link that a crawl followed. `skipped`: one that is no page of the
   * site. `captured`: it has a capture, with something to know.
   */
  kind: "failed" | "broken" | "skipped" | "captured";
  /** Its snapshot's name, or the target. */
  name: string;
  /** Its URL or path. */
  address: string;
  /** A clause, such as "it answered 404". */
  cause: string;
  /** The page that links to it. */
  from?: string;
}

export interface CaptureRun {
  captured: string[];
  /** Whether every page of every target had its turn, and none failed. */
  isFull: boolean;
  notices: PageNotice[];
  /** The pages that `maxPages` left out. */
  unvisited: string[];
  /** The pages that a call had no time for. A crawl may find more. */
  postponed: string[];
  /** How many of the captures an earlier call took. */
  resumed: number;
  /** The other origins that a crawl saw links to. */
  otherOrigins: string[];
  /** The captures of earlier runs that are still there. */
  earlier: string[];
}
