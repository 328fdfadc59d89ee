/** The report as a page: with links to its pictures, or with the pictures inside. */
import { imageSize } from "../../codecs/decode.ts";
import { attempt } from "../errors.ts";
import { fullBox, type Size, union } from "../image/box.ts";
import type { Results } from "../results/review.ts";
import { picturePath, readReportPicture } from "../store/report_pictures.ts";
import type { PagePicture, ReportEntry, ReportPage } from "../present/model.ts";
import { outlineResults, type ReportKind } from "./outline.ts";
import { dataUrl, renderPage } from "../present/page.ts";

export interface ReportSource {
  reportDir: string;
  kind: ReportKind;
}

/** Turns a path in the report's folder into a picture. The size is given where the results have it. */
type Locate = (path: string, size: Size | undefined, entry: ReportEntry) => PagePicture | undefined;

/** Browsers still open a file with this much in it, and it is far from the longest string that a runtime allows. */
const SHARE_BYTES = 100 * 2 ** 20;

/** A picture that is gone or damaged leaves a gap on the page, where the rest of the evidence still stands. */
function load(source: ReportSource, path: string): { bytes: Uint8Array; size: Size } | undefined {
  return attempt(() => {
    const { bytes, name } = readReportPicture(source, path);
    return { bytes, size: imageSize(bytes, name) };
  });
}

function illustrated(results: Results, kind: ReportKind, locate: Locate, within: string = ""): ReportPage {
  const page = outlineResults(results, kind);
  const byName = new Map(results.snapshots.map((result) => [result.name, result]));
  for (const entry of page.sections.flatMap(({ entries }) => entries)) {
    const find = (path: string | undefined, size?: Size): PagePicture | undefined =>
      path ? locate(path, size, entry) : undefined;
    const result = byName.get(entry.name);
    const before = entry.before = result
      ? find(result.baselinePath, result.baselineSize)
      : find(within + picturePath(entry.name, "baseline"));
    const after = entry.after = find(result?.currentPath, result?.currentSize);
    if (!before || !after) continue;
    entry.lineUp = result?.lineUp;
    const { width, height } = union(fullBox(before.size), fullBox(after.size));
    // Where a report has no heatmap, its diff serves as one.
    entry.heat = result?.heatmapPath ? find(result.heatmapPath, { width, height }) : find(result?.diffPath);
  }
  return page;
}

/** `index.html`. The pictures of missing baselines, which have no path in the results, are under `within`. */
export function linkedPage(source: ReportSource, results: Results, within: string): string {
  return renderPage(illustrated(results, source.kind, (path, known) => {
    const parts = path.toWellFormed().split("/");
    // The results may come from elsewhere, and the page must ask for nothing outside its folder.
    if (parts.includes("..") || parts.includes("")) return undefined;
    const size = known ?? load(source, path)?.size;
    return size && { url: parts.map(encodeURIComponent).join("/"), size };
  }, within));
}

/** `share.html`, and how many snapshots lost pictures to its size limit. The most urgent keep theirs. */
export function sharedPage(
  source: ReportSource,
  results: Results,
  room: number = SHARE_BYTES,
): { html: string; leftOut: number } {
  const crowdedOut = new Set<ReportEntry>(), passed = new Set<ReportEntry>();
  const page = illustrated(results, source.kind, (path, _size, entry) => {
    if (entry.status === "passed" && !entry.changes?.length && !entry.diffPercent) return void passed.add(entry);
    const picture = load(source, path);
    if (!picture) return undefined;
    if (picture.bytes.length > room) return void crowdedOut.add(entry);
    room -= picture.bytes.length;
    return { url: dataUrl(picture.bytes), size: picture.size };
  });
  for (const { notes } of passed) notes.push("Nothing changed, so this file leaves its pictures out.");
  for (const { notes } of crowdedOut) notes.push("This file is full, and lacks pictures that index.html has.");
  return { html: renderPage(page), leftOut: crowdedOut.size };
}
