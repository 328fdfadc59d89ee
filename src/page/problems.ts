/** What makes a page hard to read, and whether an edit added to that. */

export type TextProblem = "hidden" | "clipped" | "covered" | "overlapped" | "faint";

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
