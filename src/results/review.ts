/**
 * The shape of `results.json`. It extends TestivAI's schema 2.3.0: every field of that schema keeps its name, type and
 * meaning. All boxes and distances are in screenshot pixels.
 */
import type { Cause } from "../changes/cause.ts";
import type { Change } from "../changes/change.ts";
import type { Box, Size } from "../image/box.ts";
import type { LineUp, Sides } from "./placing.ts";

/** The TestivAI schema that `results.json` satisfies. */
export const SCHEMA_VERSION = "2.3.0";

/** Every verdict, in the order in which they are tried. */
export const REVIEW_VERDICTS: readonly ReviewVerdict[] = [
  "unreadable",
  "new",
  "size-changed",
  "passed",
  "structural",
  "style-only",
  "styles-not-compared",
  "pixels-only",
  "rendering-drift",
  "large",
  "concentrated",
  "unexplained",
  "likely-noise",
];

/** The verdicts in the order of a review: first those that a reader can least afford to miss. */
export const URGENCY: ReviewVerdict[] = [
  ...REVIEW_VERDICTS.filter((verdict) => verdict !== "new" && verdict !== "likely-noise"),
  "new",
  "likely-noise",
];

/** What the evidence says of one snapshot. */
export type ReviewVerdict =
  | "unreadable"
  | "new"
  | "size-changed"
  | "passed"
  | "structural"
  | "style-only"
  | "styles-not-compared"
  | "pixels-only"
  | "rendering-drift"
  | "large"
  | "concentrated"
  | "unexplained"
  | "likely-noise";

/** `large`: over 1% of pixels differ. `concentrated`: the diff fits a third of the page. Else `scattered`. */
export type DiffShape = "large" | "concentrated" | "scattered";

/** An element of a page. */
export interface NamedElement {
  /** A short selector for it. */
  selector: string;
  /** Where the selector tells a person little: its test id, or its role and text, as in `button "Save"`. */
  name?: string;
}

/** An element under a region. */
export interface RegionElement extends NamedElement {
  /** `shifted` if it is the same in another place. */
  role: "shifted" | "changed";
}

/** Differing pixels that lie close together. */
export interface Region extends Box {
  /** Differing pixels in it. */
  diffPixels: number;
  /** `diffPixels` as a percentage of its own area. */
  diffPercent: number;
  /** The smallest elements under it, at most three. Needs `elements.json` on both sides. */
  elements?: RegionElement[];
  /** `shift` if all that is under it only moved. */
  classification?: "shift" | "change";
  /** For a shift: how far. */
  shift?: { dx: number; dy: number };
}

/** Content below one line moved by one distance. */
export interface PageShift {
  /** Pixels down; negative is up. */
  dy: number;
  /** The line, in the baseline. */
  belowY: number;
  /** Elements that moved so. */
  count: number;
}

/** One edit to the DOM. An added or removed element stands for all that is inside it. */
export interface DomEdit extends NamedElement {
  /** What happened. For `reordered`, the selector is the parent's. */
  kind: "added" | "removed" | "reordered" | "attribute" | "text";
  /** For `attribute`: its name. */
  attribute?: string;
  /** The old text or value, cut short. Absent if there was none. */
  from?: string;
  /** The new text or value, cut short. Absent if there is none. */
  to?: string;
  /** Where the element is; for `removed`, where it was. Absent if it is not visible or has no recorded box. */
  box?: Box;
  /** For the attribute `class`: the names that went and came, with spaces between. */
  classes?: { removed?: string; added?: string };
  /** For `added` and `removed`: it is a wrapper, and what it holds is on both sides. */
  wraps?: true;
  /** Present when it changes no pixel. */
  unseen?: true;
}

/** The declaration that was edited: the element's own, or that of a custom property at the root of its value. */
export interface StyleOrigin {
  /** The property as it is declared, such as `background` or `--color-brand`. */
  property: string;
  /** Its old value. Absent if the declaration is new. */
  from?: string;
  /** Its new value. Absent if the declaration is gone. */
  to?: string;
  /** The selector of its rule. Absent for a `style` attribute. */
  rule?: string;
  /** The path of its stylesheet. Absent for a `<style>`. */
  sheet?: string;
  /** The rule that gave the old value, if that was another. */
  formerRule?: string;
}

/** One change of a computed value, with all the elements that share it. */
export interface StyleEdit {
  /** A selector for the elements, with `::before` or `::after` where it applies. */
  selector: string;
  /** Where the selector tells a person little: a name for the first of the elements. */
  name?: string;
  /** The CSS property. */
  property: string;
  /** The old value. Colours are `#rrggbb` or `#rrggbbaa`. */
  from: string;
  /** The new value. */
  to: string;
  /** Elements with this edit. */
  count: number;
  /** Present when it follows from another edit: by inheritance, or as a length that depends on the layout or font. */
  effect?: "inherited" | "layout";
  /** The line behind it. Present when both sides record their rules, and the page could read that one. */
  origin?: StyleOrigin;
  /** Where the first of the elements is. */
  box?: Box;
  /** Present when it changes no pixel. */
  unseen?: true;
}

/** Counts of DOM edits. */
export interface DomSummary {
  /** Elements added, not counting those inside them. */
  added: number;
  /** Elements removed, not counting those inside them. */
  removed: number;
  /** Attributes set, changed or removed. */
  attributeChanges: number;
  /** Elements whose own text changed. */
  textChanges?: number;
  /** Elements whose children changed order. */
  reordered?: number;
}

/** What the DOM and the computed styles show. */
export interface DomEvidence {
  /** Whether the DOM differs. */
  changed: boolean;
  /** Null when it does not. */
  summary: DomSummary | null;
  /** True only for the verdict `likely-noise`, and for a snapshot passed as noise. */
  noiseHint: boolean;
  /** Whether the elements that both sides have are styled alike. Never `match` if some could not be compared. */
  styleCheck: "match" | "mismatch" | "unavailable";
  /** On a mismatch: how many elements are restyled, and selectors for the first ten. */
  styleChanges?: { count: number; elements: string[] };
  /** The first DOM edits, visible ones first; `summary` counts them all. */
  edits?: DomEdit[];
  /** Style edits, causes before effects. Absent when a side has only style hashes. */
  styleEdits?: StyleEdit[];
  /** Style edits left out of the list. */
  styleEditsOmitted?: number;
  /** Edits to the DOM or the styles that change no pixel, and so are no cause. */
  unseenEdits?: number;
  /** Frames and other elements whose content is not in both records, and so was not compared. */
  unread?: number;
}

/** The style edits that show, and do not follow from another. */
export function styleCauses(dom: DomEvidence | undefined): StyleEdit[] {
  return dom?.styleEdits?.filter(({ effect, unseen }) => !effect && !unseen) ?? [];
}

/** Whether an edit to the DOM changes pixels. Those that do are listed first. */
export function hasSeenDomEdit({ dom }: Pick<Evidence, "dom">): boolean {
  return !!dom?.changed && !dom.edits?.[0]?.unseen;
}

/** Whether a style edit changes pixels, or may: hashes do not say. */
export function hasSeenStyleEdit({ dom }: Pick<Evidence, "dom">): boolean {
  return dom?.styleCheck === "mismatch" &&
    (dom.styleEdits?.some(({ unseen, effect }) => !unseen && effect !== "inherited") ?? true);
}

/** The edits that change pixels, and whether they are the whole story. */
export function seenEdits(
  { causes = [], causesOmitted }: Pick<Evidence, "causes" | "causesOmitted">,
): { styles: StyleEdit[]; dom: DomEdit[]; isAll: boolean } {
  return {
    styles: causes.flatMap(({ styleEdits = [] }) => styleEdits),
    // An attribute that switches styles is told by them.
    dom: causes.flatMap(({ styleEdits, domEdits = [] }) => styleEdits ? [] : domEdits),
    isAll: !causesOmitted &&
      !causes.some(({ unexplained, failedLoad, outOfView }) => unexplained || failedLoad || outOfView),
  };
}

/** How the capture's environment differs from the baseline's. */
export interface EnvironmentEvidence {
  /** Each difference in words, as in "browser chromium 140 → chromium 141". */
  differences: string[];
  /** Whether the diff is put down to them: the verdict is `rendering-drift`. */
  drift: boolean;
  /** With drift: the pixel changes that another renderer does not account for. */
  unexplained?: Change[];
}

/** Something that the page asked for and did not get. */
export interface FailedLoad {
  /** What it is. */
  kind: "stylesheet" | "font" | "image";
  /** A font's family, or a file's address without its query. */
  name: string;
  /** Present when it is the baseline that lacks it, and the capture has it. */
  inBaseline?: true;
}

/** One item of a snapshot's numbered list: what the pixels show, with what the records of the page say of it. */
export interface ReviewCause extends Cause {
  /** Its first 100 places from the top, each in both screenshots. The report's page draws these. */
  boxes?: Sides[];
  /** The first elements that show it. */
  elements?: NamedElement[];
  /** The first style edits that make it. */
  styleEdits?: StyleEdit[];
  /** The first DOM edits that make it. */
  domEdits?: DomEdit[];
  /** Edits left out of those two lists. */
  editsOmitted?: number;
  /** The source file that has the edit, from the project's root. Present where that can be told. */
  file?: string;
  /** Its line in that file, from 1. Absent if the edit took a whole line away. */
  line?: number;
  /** The load that makes it. */
  failedLoad?: FailedLoad;
  /** Present when the records were compared, and no edit in them explains it. */
  unexplained?: true;
  /** Present when it has to be scrolled to, and no screenshot shows it. Its place is that of what holds it. */
  outOfView?: true;
}

/** Every kind of problem, the gravest first. */
export const PROBLEM_KINDS: readonly Problem["what"][] = [
  "covered",
  "overlap",
  "clipped",
  "overflow",
  "contrast",
  "focus",
];

/** Something that is broken in the capture, and was not in the baseline. */
export interface Problem {
  /** `overflow` is of text from its box, or of the page from its viewport. `focus` is a focus ring that is gone. */
  what: "overlap" | "clipped" | "contrast" | "covered" | "overflow" | "focus";
  /** The first elements that have it, and then the one that overlaps, covers, clips or holds them. */
  elements: NamedElement[];
  /** Its first place in the capture. */
  box: Box;
  /** The same in words. */
  description: string;
}

/** An element that makes the page wider than its viewport. */
export interface Overflow extends NamedElement {
  /** How far it reaches past the side, in CSS pixels. */
  pixels: number;
  /** Present when it is the baseline that overflows, and the capture does not. */
  inBaseline?: true;
}

/** Pixels, a ratio between 0 and 1, or a percentage such as `"50%"`. */
export type MaskLength = number | string;

/** What to leave out of a comparison: a CSS selector, a box, or a strip along one edge. */
export type Mask =
  | string
  | { x: MaskLength; y: MaskLength; width: MaskLength; height: MaskLength }
  | { top: MaskLength }
  | { right: MaskLength }
  | { bottom: MaskLength }
  | { left: MaskLength };

/** A box that was left out of a comparison. */
export interface AppliedMask extends Box {
  /** The mask as it was written, and whether in the config or in the call that took the capture. */
  source: { type: "selector" | "region" | "edge"; spec: Mask; origin: "config" | "call" };
  /** Present when it is where a selector's element was in the baseline, and is no longer. */
  former?: true;
}

/** The result for one captured snapshot. */
export interface SnapshotResult {
  /** Its name; slashes are folders. */
  name: string;
  /** `unreadable` counts as changed. An approval leaves this as it was reviewed, and sets `approvedAt`. */
  status: "passed" | "changed" | "new";
  /** What the evidence says. */
  verdict: ReviewVerdict;
  /** Why, in one line. It may quote text from the page. */
  reason: string;
  /** `diffCount` as a percentage of `totalPixels`. */
  diffPercent: number;
  /** Pixels over the threshold, plus those that only one of the two screenshots has. */
  diffCount: number;
  /** Pixels that either screenshot covers; 0 when nothing was compared. */
  totalPixels: number;
  /** The baseline's screenshot, relative to the report folder, with forward slashes and not URL-encoded. */
  baselinePath?: string;
  /** The capture's screenshot, likewise. */
  currentPath?: string;
  /** The heatmap over the baseline, with masks hatched, likewise. Absent when the screenshots are equal. */
  diffPath?: string;
  /** The heatmap alone, transparent where pixels match, likewise. */
  heatmapPath?: string;
  /** The size of the baseline's screenshot. */
  baselineSize?: Size;
  /** The size of the capture's screenshot. */
  currentSize?: Size;
  /** How the differing pixels are spread. */
  shape?: DiffShape;
  /** What is newly broken, the gravest first. Absent if nothing is. No tolerance passes a snapshot that has any. */
  problems?: Problem[];
  /** Problems left out of the list. */
  problemsOmitted?: number;
  /** What a person would edit, the most visible first. The reason, the pictures and the page number them from 1. */
  causes?: ReviewCause[];
  /** Causes left out of the list. */
  causesOmitted?: number;
  /** Present when overflow is why the widths differ. */
  overflow?: Overflow;
  /** What happened, told from pixels alone. */
  changes?: Change[];
  /** Changes left out of the list. */
  changesOmitted?: number;
  /** The largest regions, from the top left. */
  regions?: Region[];
  /** Regions left out of the list. */
  regionsOmitted?: number;
  /** How the report's page sets what moved against its earlier self. */
  lineUp?: LineUp;
  /** Present when content below a line moved as one. */
  pageShift?: PageShift;
  /** Present when pixels differ and both sides have a DOM. */
  dom?: DomEvidence;
  /** Present when both sides record an environment and the two differ. */
  environment?: EnvironmentEvidence;
  /** The boxes left out. */
  masks?: AppliedMask[];
  /** Masks that match nothing or cover the page. */
  maskWarnings?: string[];
  /** What else the reader should know, such as a page that never held still. */
  warnings?: string[];
  /** The configured criterion that passed it. */
  autoPassed?: "threshold" | "noise" | "shift";
  /** For `unreadable`: the side at fault. */
  unreadable?: "capture" | "baseline";
  /** When the baseline was last approved, in ISO 8601; or if it does not record that, when its file was written. */
  baselineApprovedAt?: string;
  /** A SHA-256 of the capture as it was reviewed. Approval refuses any other. */
  captureDigest?: string;
  /** A SHA-256 of the baseline that it was compared with. Approval replaces no other. */
  baselineDigest?: string;
  /** For a test runner's failed assertion: the runner's own baseline, from the root and with forward slashes. */
  baselineFile?: string;
  /** For a capture that an earlier run left, because its test did not run again: when it was taken, in ISO 8601. */
  capturedAt?: string;
  /** For `new`: the missing baseline that has the same picture, or else the same DOM. */
  renamedFrom?: string;
  /** When this capture became the baseline, if that was after the report was made. */
  approvedAt?: string;
}

/** All that is known of a compared pair before it is judged. */
export type Evidence = Omit<SnapshotResult, "name" | "status" | "verdict" | "reason">;

/** What is still waiting for a decision. */
export function isPending({ status, approvedAt }: SnapshotResult): boolean {
  return status !== "passed" && approvedAt === undefined;
}

/** Two or more changed snapshots with one signal. A snapshot is in at most one group. */
export interface SignalGroup {
  /** What they share. */
  kind:
    | "rendering-drift"
    | "style-edit"
    | "failed-load"
    | "page-shift"
    | "styles-not-compared"
    | "large"
    | "likely-noise";
  /** The same in words. */
  signal: string;
  /** The snapshots. */
  names: string[];
}

/** An environment change that two or more changed snapshots share. */
export interface SharedEnvironment {
  /** Each difference in words. */
  differences: string[];
  /** The snapshots. */
  names: string[];
  /** How many of them are rendering drift. */
  drift: number;
}

/** Counts of snapshots. `passed`, `changed` and `newSnapshots` add up to `total`. */
export interface ResultsSummary {
  /** Captures in this run. */
  total: number;
  /** Those that passed. */
  passed: number;
  /** Those that changed or could not be read. */
  changed: number;
  /** Those with no baseline. */
  newSnapshots: number;
  /** Baselines with no capture. */
  missing: number;
  /** Snapshots approved since the report was made; absent when there are none. */
  approved?: number;
}

/** The whole of `results.json`. */
export interface Results {
  /** The TestivAI schema that the file satisfies. */
  version: string;
  /** The version of onionskin's own fields. Absent from a report that TestivAI wrote. */
  formatVersion?: number;
  /** Present if the tool that wrote the report gave no verdicts, so that they were drawn from its evidence. */
  verdictsInferred?: true;
  /** When the comparison began, in ISO 8601. */
  timestamp: string;
  /**
   * Present if the captures were not compared with the baselines: `last`, or the address of another build. That
   * reference then stands for the baselines in every field, and nothing can be approved.
   */
  against?: string;
  /** Counts. */
  summary: ResultsSummary;
  /** One for each capture, by name. */
  snapshots: SnapshotResult[];
  /** Baselines with no capture, by name. */
  missingBaselines: string[];
  /** Baselines with no capture whose test or target did not run in full, which does not show that they are missing. */
  notRun?: string[];
  /** Those of `notRun` whose target ran, and failed to capture a page. */
  notCaptured?: string[];
  /** How many of the test runner's own screenshot assertions passed. Only those that fail become snapshots. */
  passedAssertions?: number;
  /** The most widely shared environment change. */
  sharedEnvironment?: SharedEnvironment;
  /** Snapshots that can be reviewed together. */
  groups?: SignalGroup[];
  /** Warnings about the run as a whole, such as an unknown config key. */
  warnings?: string[];
}
