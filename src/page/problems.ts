/** What makes a page hard to read, and whether an edit added to that. */

/** Text is `spilled` if it runs out of the box that is painted behind it, and `squeezed` if it has a word or two to a line. */
export type TextProblem = "hidden" | "clipped" | "covered" | "overlapped" | "faint" | "spilled" | "squeezed";

export interface Problems {
  /** How far the page reaches past its window's right side. */
  overflow: number;
  /** By the numbers of the texts. */
  texts: [text: number, problem: TextProblem][];
}

/** What is wrong now and was not before. Text that was hidden may come out in any state. */
export function newProblems(before: Problems, now: Problems): (TextProblem | "overflow")[] {
  const known = new Set(before.texts.map((each) => each.join()));
  const added = now.texts.filter(([text, problem]) => !known.has(`${text},${problem}`) && !known.has(`${text},hidden`));
  return [
    ...now.overflow > before.overflow + 1 ? ["overflow" as const] : [],
    ...new Set(added.map(([, problem]) => problem)),
  ];
}

/** Whether an edit harms the page at its design's own width, where the design says how narrow a text is to be. */
export function harmsFrame(before: Problems, now: Problems): boolean {
  return newProblems(before, now).some((problem) => problem !== "squeezed");
}
