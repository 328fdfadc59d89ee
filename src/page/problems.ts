/** What makes a page hard to read, and whether an edit added to that. */

/** Text is `spilled` if it runs out of the box that is painted behind it, and `squeezed` if it has a word or two to a line. */
export type TextProblem = "hidden" | "clipped" | "covered" | "overlapped" | "faint" | "spilled" | "squeezed";

/** A rectangle in CSS pixels from the viewport's corner. */
export type ClientRect = Pick<DOMRect, "left" | "top" | "right" | "bottom">;

/** A problem of one line that a reader can see, and that does not look meant, as a dialog over its page does. */
export interface Flaw {
  problem: Exclude<TextProblem, "hidden" | "squeezed">;
  /** The number of the text's element, and of the one that overlaps, covers, clips or holds it. */
  element: number;
  other?: number;
  rect: ClientRect;
  /** For `faint`: WCAG's ratio, and the two colours. */
  contrast?: { ratio: number; text: string; backdrop: string };
  /** It looks like a drawer, or like a part that is folded away, unless both elements were drawn before. */
  isDoubtful?: boolean;
}

export interface Problems {
  /** How far the page reaches past its window's right side. */
  overflow: number;
  /**
   * All that may be wrong, by the numbers of the texts. No fix may add to these. What covers a text is told apart by its
   * element, since an underline that lies on a link does not excuse a picture that comes to lie there.
   */
  texts: [text: number, problem: TextProblem, cover?: number][];
  /** What is surely wrong, which a review reports. */
  flaws: Flaw[];
}

/** What is wrong now and was not before. Text that was hidden may come out in any state. */
export function newProblems(before: Problems, now: Problems): (TextProblem | "overflow")[] {
  const known = new Set(before.texts.map((each) => each.join()));
  const added = now.texts.filter((each) => !known.has(each.join()) && !known.has(`${each[0]},hidden`));
  return [
    ...now.overflow > before.overflow + 1 ? ["overflow" as const] : [],
    ...new Set(added.map(([, problem]) => problem)),
  ];
}

/** Whether an edit harms the page at its design's own width, where the design says how narrow a text is to be. */
export function harmsFrame(before: Problems, now: Problems): boolean {
  return newProblems(before, now).some((problem) => problem !== "squeezed");
}
