/** Adds what the records of the two pages say to what the pixels say. */
import { findDomEdits } from "../dom/dom_edits.ts";
import { attributeRegions, findPageShift, pictureBoxes } from "../dom/geometry.ts";
import { pairRecords } from "../dom/paired_pages.ts";
import { findStyleEdits } from "../dom/style_edits.ts";
import type { Box } from "../image/box.ts";
import type { Evidence } from "../results/review.ts";
import type { PageRecord } from "../store/snapshot_files.ts";

export interface PageFindings extends Pick<Evidence, "regions" | "pageShift" | "dom"> {
  warnings: string[];
  /** Where the capture has images, canvases and videos. */
  pictures: Box[];
}

export function findPageEvidence(
  records: [baseline: PageRecord, capture: PageRecord],
  { regions = [], masks, baselineSize, currentSize }: Evidence,
  volatileAttributes: string[],
): PageFindings {
  const pages = pairRecords(records, { volatileAttributes, masks });
  const maps = records.map(({ elements }) => elements);
  const { evidence: styles, restyled } = findStyleEdits(pages);
  const warnings: string[] = [];

  if (maps.some((map) => map && !Array.isArray(map) && map.truncated)) {
    warnings.push("The page has more elements than a capture records, so the styles of the last were not compared.");
    // A match of some elements says nothing of the rest.
    if (styles.styleCheck === "match") styles.styleCheck = "unavailable";
  }
  if (maps.every(Boolean) && Array.isArray(maps[0]) !== Array.isArray(maps[1])) {
    warnings.push("One side has style hashes and the other values, which cannot be compared. An approval ends this.");
  }
  const dom = records.every(({ html }) => html !== undefined) ? findDomEdits(pages) : undefined;
  return {
    regions: maps.every(Boolean) ? attributeRegions(regions, pages, restyled) : regions,
    pageShift: findPageShift(pages, (currentSize?.height ?? 0) - (baselineSize?.height ?? 0)),
    dom: dom && { changed: dom.summary !== null, noiseHint: false, ...dom, ...styles },
    warnings,
    pictures: pictureBoxes(pages),
  };
}
