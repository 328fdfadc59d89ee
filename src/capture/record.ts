/** The record of a page and its frames, from what is read in each to the text of its files. */
import { READ_AS_WRITTEN, RECORDED } from "../page/css_properties.ts";
import { bareCss } from "../page/kept_attributes.ts";
import { SHADOW_ROOT, UNSEEN_TAGS } from "../page/page_tree.ts";
import { type CollectedElements, formatElementMap } from "../store/element_map.ts";
import { LEAN_START } from "../store/snapshot_files.ts";
import type { Metadata } from "../store/metadata.ts";
import { breakLines } from "./dom_lines.ts";
import { domText } from "./dom_text.ts";
import { recordFlaws } from "./flaws.ts";
import type { RecordedFrame } from "./frames.ts";
import { recordDom } from "./in_page_dom.ts";
import { type PlacedFrame, placeFrames } from "./in_page_frames.ts";
import { recordMasks } from "./in_page_masks.ts";
import { type RecordedElements, recordElements, recordScrolling, watchMutations } from "./in_page_record.ts";
import { matchRules } from "./in_page_rules.ts";
import type { SweptPane } from "./in_page_sweep.ts";
import { type CaptureArea, measureView } from "./in_page_view.ts";
import { type CapturableFrame, inTurn, step } from "./page.ts";
import { type PictureDigester, shortDigest } from "./picture_digests.ts";

const MAX_ELEMENTS = 25_000;

/** What was read of one document. */
export interface DocumentRecord {
  /** With that of its frames. */
  html: string;
  collected: RecordedElements;
  metadata: Metadata;
  /** Whether it is longer or wider than its viewport. */
  scrolls: boolean;
  /** The frames that have a part in the capture. One that failed has no record. */
  frames: { index: number; frame: RecordedFrame; place: PlacedFrame; record?: DocumentRecord }[];
  swept?: SweptPane[];
}

export interface RecordSettings extends CaptureArea {
  /** One selector for all that is ignored, or "". */
  ignored: string;
  masks: string[];
}

export async function readDocument(
  realm: CapturableFrame,
  children: RecordedFrame[],
  { ignored, masks, ...captureArea }: RecordSettings,
): Promise<DocumentRecord> {
  const [, , masked, places, dom, collected, scrolling, scrolls] = await inTurn(
    realm,
    step(measureView, captureArea),
    step(matchRules),
    masks.length > 0 ? step(recordMasks, masks) : step(() => ({})),
    step(placeFrames),
    step(recordDom, { ignored, unseenTags: UNSEEN_TAGS }),
    step(recordElements, {
      ignored,
      unseenTags: UNSEEN_TAGS,
      shadowTag: SHADOW_ROOT,
      properties: RECORDED,
      readAsWritten: [...READ_AS_WRITTEN],
      maxElements: MAX_ELEMENTS,
    }),
    step(recordScrolling),
    step(() => {
      const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
      return scrollWidth > innerWidth + 1 || scrollHeight > innerHeight + 1;
    }),
    step(watchMutations),
  );
  // A page may have replaced what the checks call, which should cost it no more than them.
  collected.checked = !collected.truncated &&
    await recordFlaws(realm, collected.elements).then(() => true, () => false);
  const placed = places.flatMap((place, index) =>
    place && collected.frames[index] >= 0 ? [{ index, place, frame: children[index] }] : []
  );
  const frames = await Promise.all(placed.map(async (one) => {
    const { frame, place } = one, settings = { ignored: "", masks: [], fullPage: false, place };
    return { ...one, record: await frame.run((inner) => readDocument(inner, frame.children, settings)) };
  }));
  const framed: (string | undefined)[] = [];
  for (const { index, record } of frames) framed[index] = record?.html;
  return { html: domText(dom, framed), collected, metadata: { ...masked, scrolling }, scrolls, frames };
}

/** A document and the frames within it, each before its own. */
export function documentsOf(record: DocumentRecord): DocumentRecord[] {
  return [record, ...record.frames.flatMap(({ record }) => record ? documentsOf(record) : [])];
}

/** A file's name without the hash that a build gave it, which every edit to the file would put in every record. */
export function unhashed(name: string): string {
  return name.replace(
    /(?<=[-._/]|^)(?:[\da-f]{8,}|[\w-]{8})(?=(\.(chunk|min|module))?\.css$)/,
    (hash) => /\d|.[A-Z]/.test(hash) && !/^[a-z]+[-_]?v?\d{0,4}$|^([A-Z][a-z]{2,})+$/.test(hash) ? "*" : hash,
  );
}

/** One list of elements, in which each frame's come after the element that holds them. */
async function collect(top: DocumentRecord, digest: PictureDigester): Promise<CollectedElements> {
  const all: CollectedElements = { ...top.collected, styles: [], rules: [], elements: [], matched: [] };
  const styleNumbers = new Map<string, number>();
  const add = async ({ collected, frames, swept = [] }: DocumentRecord, depth: number): Promise<void> => {
    const styles = collected.styles.map((values) => {
      const bare = values.map(bareCss), key = bare.join("\0");
      if (!styleNumbers.has(key)) styleNumbers.set(key, all.styles.push(bare) - 1);
      return styleNumbers.get(key)!;
    });
    const firstRule = all.rules.length;
    for (const { selector, sheet, css } of collected.rules) {
      all.rules.push({ selector, sheet: sheet && unhashed(sheet), css: bareCss(css) });
    }
    const elements = collected.elements.map((element) => {
      const { style = -1, before = -1, after = -1 } = element;
      return {
        ...element,
        depth: element.depth + depth,
        style: styles[style],
        before: styles[before],
        after: styles[after],
      };
    });
    await Promise.all([
      ...collected.pictures.map(async ([index, addresses]) => elements[index].picture = await digest(addresses)),
      ...swept.map(async ({ index, rows }) =>
        elements[index].passing = await Promise.all(
          rows.map(async ({ text, look, pictures }) => ({
            text,
            look: shortDigest(look),
            picture: await digest(pictures),
          })),
        )
      ),
    ]);
    all.truncated ||= collected.truncated;
    const framesAt = new Map(frames.map((frame) => [collected.frames[frame.index], frame]));
    const places: number[] = [];
    for (const [index, element] of elements.entries()) {
      places.push(all.elements.length);
      all.matched[all.elements.push(element) - 1] = collected.matched[index]?.map((rule) => rule + firstRule);
      const { record, place } = framesAt.get(index) ?? {};
      if (!record) continue;
      if (record.scrolls && place!.isTakenWhole && place!.shown) element.pane = true;
      await add(record, element.depth + 1);
    }
    // A frame's elements may have come between the two of a flaw.
    for (const [index, { flaws = [] }] of elements.entries()) {
      for (const flaw of flaws) flaw.other &&= places[index + flaw.other] - places[index];
    }
  };
  await add(top, 0);
  return { ...all, swept: documentsOf(top).every(({ swept }) => swept) };
}

export async function formatRecord(
  record: DocumentRecord,
  digest: PictureDigester,
): Promise<{ html: string; elements: string }> {
  return { html: LEAN_START + breakLines(record.html), elements: formatElementMap(await collect(record, digest)) };
}
