import type { Cause, ObjectCount } from "../changes/cause.ts";
import type { Box, Size } from "../image/box.ts";
import type { InlinePicture } from "../render/model_pictures.ts";
import type { Verdict } from "./comparison.ts";

/** An element of the page, as a person would look for it. */
export interface ElementName {
  /** Its classes or id, or else its place in an element that has some. */
  selector: string;
  /** Its ARIA role, or its tag. */
  role: string;
  /** Its tag. */
  tag: string;
  /** The start of its text. Under a `text` cause, the words that the page has there. */
  text?: string;
}

/** A layer of the design's node tree. */
export interface LayerName {
  /** As the design tool lists it. */
  name: string;
  /** The start of all that it says. */
  text?: string;
}

/** A cause, with its places in the CSS pixels of the page. */
export interface PageCause extends Cause {
  /** The first few elements that show it. */
  elements: ElementName[];
  /** The CSS property that differs. For a distance, the one that its fix sets. */
  property?: string;
  /** With a node tree: the first few layers that the page lacks, or whose words or picture it has otherwise. */
  layers?: LayerName[];
  /** With several designs: the one that it is in, numbered from 1. */
  frame?: number;
}

/** A cause in full, before it is put into words. */
export interface PageFinding
  extends Pick<PageCause, "what" | "of" | "axis" | "from" | "to" | "property" | "elements" | "layers"> {
  /** In the design and in the page, in CSS pixels. */
  places: { source: Box; target: Box }[];
  /** What a distance is, the side that it is on, and what it is measured from. */
  relation?: "gap" | "alignment" | "inset" | "extent" | "wrap" | "lines" | "place" | "order" | "overflow";
  side?: number;
  other?: ElementName;
  /** The page's words that the design lacks. */
  words?: string;
  /** The font that did not load. For a picture that did not, it is empty. */
  unloaded?: string;
}

/** How a rendering of the page compares with the design. */
export interface PageStanding {
  /** The outcome in one word. */
  verdict: Verdict;
  /** The same in a sentence or two. */
  description: string;
  /** How many of the design's boxes, lines of text and pictures the page has unchanged. */
  objects: ObjectCount;
  /** What differs, the most visible first. */
  causes: PageCause[];
  /** Causes left out of the list; absent when there are none. */
  causesOmitted?: number;
}

/** One edit of one declaration, which the browser showed to bring the page nearer to the design. */
export interface Fix {
  /** The selector of its rule. For a `style` attribute, one for its element. */
  selector: string;
  /** As it is written, shorthand or not. */
  property: string;
  /** The value now. For a new declaration, the computed one. */
  from: string;
  /** The whole new value, with any `!important`. */
  to: string;
  /** A path from the project's folder, or a URL. Absent if the rule has no source file. */
  file?: string;
  /** The line of the declaration or the class, from 1. Absent for a new rule, which goes at the end of `file`. */
  line?: number;
  /** For a new rule: the media query that it goes in. */
  media?: string;
  /** The causes that it answers, numbered from 1. */
  causes: number[];
  /** Present if the declaration is in a `style` attribute. */
  inline?: true;
  /** The utility class that gives the present value. */
  class?: string;
  /** What to write in the place of `class`, or without one, to add to the element's. `file` and `line` are that list's. */
  newClass?: string;
  /** For a class, or a rule whose selector nobody wrote: the first element that it styles. */
  element?: ElementName;
  /** Why the patch leaves it out. Absent if the patch makes it. */
  unpatched?: Obstacle;
  /** If it is `ambiguous`: the first few places that it could belong in. */
  candidates?: { file: string; line: number }[];
}

/** How the page compares with one of several designs. */
export interface FrameStanding extends Pick<PageStanding, "verdict" | "objects"> {
  /** The same with all the fixes applied. */
  after: Pick<PageStanding, "verdict" | "objects">;
  /** The window in which the page was rendered, in CSS pixels. */
  viewport: Size;
  /** Pixels of the design for each CSS pixel. */
  scale: number;
}

/**
 * Why a fix cannot be patched: its source was not found, or could be any of several places; no class is known to give
 * the value; a preprocessor or a script works the value out; other rules share the line; or its file is not on this
 * disk, or not in UTF-8.
 */
export type Obstacle = "no-source" | "ambiguous" | "no-class" | "computed" | "shared" | "remote" | "encoding";

/** The page as it stands, the edits that make it match, and the page with them. */
export interface MatchResult extends PageStanding {
  /** In the order in which to apply them. */
  fixes: Fix[];
  /** The page rendered with all the fixes applied. */
  after: PageStanding;
  /** The window in which the page was rendered, in CSS pixels. */
  viewport: Size;
  /** Pixels of the design for each CSS pixel. */
  scale: number;
  /** With several designs: each of them, in order. `viewport` and `scale` are then the first one's. */
  frames?: FrameStanding[];
  /** Present if the search was cut short by `seconds`. */
  timedOut?: true;
  /** What the reader should know; absent when there is nothing. */
  notes?: string[];
  /** The fixes to local files as a unified diff; empty if there are none. */
  patch: string;
  /** With the `images` option: the design beside the page with the fixes applied. */
  pictures?: InlinePicture[];
}
