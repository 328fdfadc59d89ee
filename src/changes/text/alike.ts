// Letters that touched and now stand apart, or that grew heavier, can fit as badly as other letters do. A word that
// changed its measures just as the restyled words of the pair did is one of those.
import type { Edit } from "../edit.ts";
import { PARAMETERS } from "../parameters.ts";
import { lengthOf, type MeasuredWord, type Ratios, ratiosOf } from "./style.ts";

const MOST_COMPARED = 200;

function isStyle({ what }: Edit): boolean {
  return what === "letter-spacing" || what === "text-size" || what === "text-weight";
}

/** Changes the kind of such words' edits. `verdicts` has the edits that touch each word. */
export function tellRestyledAlike(verdicts: Map<MeasuredWord, Edit[]>[]): void {
  const all = verdicts.flatMap((verdict) => [...verdict]), wordsOf = new Map<Edit, MeasuredWord[]>();
  for (const [word, edits] of all) for (const edit of edits) wordsOf.set(edit, [...wordsOf.get(edit) ?? [], word]);
  const restyled = all.filter(([{ letters }, edits]) => letters >= 3 && edits.some(isStyle)).slice(0, MOST_COMPARED)
    .map(([word, edits]) => ({ ratios: ratiosOf([word]), style: edits.find(isStyle)! }));
  for (const [edit, words] of restyled.length > 0 ? wordsOf : []) {
    if (edit.what !== "text" || words.some(({ mismatch }) => mismatch > PARAMETERS.restyledWordLimit)) continue;
    const own = ratiosOf(words), slack = 0.04 + 1 / lengthOf(words);
    if (Math.abs(own.width) <= slack && Math.abs(own.cover) <= 0.2) continue;
    const isAlike = ({ width, height, cover }: Ratios): boolean =>
      Math.abs(width - own.width) <= slack && Math.abs(height - own.height) <= 0.05 &&
      Math.abs(cover - own.cover) <= 0.12;
    const like = restyled.find(({ ratios }) => isAlike(ratios))?.style;
    if (like) Object.assign(edit, { what: like.what, from: like.from, to: like.to, weight: 1e-6 });
  }
}
