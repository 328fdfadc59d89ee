/** The set heights that keep a box from growing with what it holds. First drafts have many. */
import type { Term } from "../objective/term.ts";
import type { Choice } from "./candidates.ts";
import { Parameter } from "./parameter.ts";
import type { SearchState } from "./search_state.ts";

/** The edits that would free some elements, among the candidates of a term that has them between its ends. */
export function heightLimits(state: SearchState, term: Term, elements: number[]): Choice[] {
  const { page, layout, candidatesFor } = state.problem;
  const candidates = candidatesFor({ ...term, quantity: "y", relation: "inset", channel: "layout", elements });
  return [...new Set(candidates)].filter((each): each is Choice => {
    if (each instanceof Parameter) return false;
    const { property, rule } = each.slot.declaration;
    return /^(max-)?height$/.test(property) && page.draft.edits.get(each.slot)?.text !== each.text &&
      rule.elements.some((element) => elements.includes(element)) &&
      rule.elements.every((element) => element > 1 && layout.elements[element].draws !== "picture");
  });
}
