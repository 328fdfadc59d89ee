/** From a page to a stored capture, whoever drives the page. */
import type { Mask } from "../results/review.ts";
import { saveCapture } from "../store/captures.ts";
import type { Config } from "../store/config.ts";
import { FORMAT_VERSION } from "../store/files.ts";
import type { Run } from "../store/metadata.ts";
import type { Project } from "../store/project.ts";
import { areaOf, leaveOut, locate, SUBJECT } from "./locators.ts";
import { type CapturableLocator, type CapturablePage, inPage } from "./page.ts";
import { type CaptureSettings, takeCapture } from "./take_capture.ts";

/** Its lists add to those in the config. */
export interface SnapshotRequest extends Pick<CaptureSettings, "clip" | "expand" | "fullPage" | "afterScroll"> {
  name: string;
  run: Run;
  mask?: Mask[];
  /** Masks that only the test can find. */
  maskLocators?: CapturableLocator[];
  /** The one element to capture. */
  subject?: CapturableLocator;
  ignoreSelectors?: Config["ignoreSelectors"];
  stabilize?: boolean;
  /** What the driver knows to be amiss with the page. */
  warnings?: string[];
  /** The targets of `capture` that the page comes from. */
  sources?: string[];
}

function isSelector(mask: Mask): mask is string {
  return typeof mask === "string";
}

export function toIgnored(entries: Config["ignoreSelectors"]): CaptureSettings["ignored"] {
  return entries.map((entry) =>
    typeof entry === "string"
      ? { selector: entry, collapse: false }
      : { selector: entry.selector, collapse: entry.mode === "collapse" }
  );
}

export async function storeSnapshot(
  page: CapturablePage,
  project: Project,
  request: SnapshotRequest,
): Promise<{ name: string; folder: string }> {
  const { config } = project;
  const { run, clip, fullPage, expand = [], mask = [], ignoreSelectors = [], stabilize = config.stabilize } = request;
  const { subject, maskLocators = [] } = request, locatedMasks = [...new Set(maskLocators.map(String))];
  const capture = await takeCapture(page, {
    ignored: toIgnored([...config.ignoreSelectors, ...ignoreSelectors]),
    masks: [...new Set([...config.mask, ...mask].filter(isSelector))],
    expand: [...config.expand, ...expand],
    stabilize,
    fullPage,
    clip: subject ? () => areaOf(subject) : clip,
    locatedMasks,
    afterScroll: request.afterScroll,
    async beforeRecord() {
      for (const locator of maskLocators) await locate(page, locator, String(locator));
      if (subject) await inPage(page, leaveOut, { subject: SUBJECT, others: [] });
    },
  });
  const name = request.name.normalize("NFC");
  const warnings = [...request.warnings ?? [], ...capture.metadata.warnings ?? []];
  const folder = await saveCapture(project, name, {
    ...capture,
    metadata: {
      formatVersion: FORMAT_VERSION,
      name,
      sources: request.sources,
      timestamp: new Date().toISOString(),
      ...capture.metadata,
      ...warnings.length > 0 && { warnings },
      ...mask.length + locatedMasks.length > 0 &&
        {
          masks: mask.filter((entry) => !isSelector(entry)),
          maskSelectors: [...mask.filter(isSelector), ...locatedMasks],
        },
      run,
    },
  });
  return { name, folder };
}
