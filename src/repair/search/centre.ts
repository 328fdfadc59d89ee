/** Gives what the design centres `auto` margins and a width at once, since neither mends anything alone. */
import { numbersOf } from "../../page/layout.ts";
import { lineage } from "../../page/page_tree.ts";
import type { Draft } from "../css/draft.ts";
import type { Term } from "../objective/term.ts";
import { type Choice, withChoice } from "./candidates.ts";
import { Parameter } from "./parameter.ts";
import { LEAST_GAIN, type SearchState } from "./search_state.ts";

/** In pixels. Like margins that are no wider are a padding. */
const NARROWEST = 96;

function isOpposite(left: Term, right: Term): boolean {
  return right.relation === "inset" && left.side === 0 && right.side === 2 && left.container === right.container &&
    Number(left.wanted) > NARROWEST &&
    Math.abs(Number(left.wanted) - Number(right.wanted)) <= left.slack + right.slack + 2;
}

/** For each element between the two ends of an inset: its drafts that are centred, and wider by `more` pixels. */
function centredDrafts(state: SearchState, inset: number, more: number): Draft[] {
  const { page: { draft }, layout, values, objective: { terms } } = state.problem;
  const { elements: [own], container } = terms[inset], candidates = [...new Set(state.candidatesOf(inset))];
  const around = numbersOf(lineage(layout.elements[own]));
  return around.filter((element) => element > Math.max(1, container)).flatMap((element) => {
    const auto = candidates.find((each): each is Choice =>
      !(each instanceof Parameter) && each.text === "auto" && each.slot.declaration.rule.elements.includes(element) &&
      /^margin(-inline)?$/.test(each.slot.declaration.property)
    );
    const widths = candidates.filter((each): each is Parameter =>
      each instanceof Parameter && each.element === element && /^(max-)?width$/.test(each.role) &&
      each.quantity(draft) !== undefined
    );
    return (auto ? widths : []).flatMap((width) => {
      const pixels = width.pixelsIn(draft, layout);
      return pixels
        ? width.near(withChoice(draft, auto!), width.nudge(draft, layout).from + more / pixels, values, layout)
        : [];
    });
  });
}

/** Returns whether it made an edit. */
export async function centre(state: SearchState, wrong: number[] = state.wrong(["x"], false)): Promise<boolean> {
  const { page, objective: { terms } } = state.problem, { errors } = state;
  const drafts = wrong.filter((i) => terms[i].relation === "inset").flatMap((left) => {
    const right = terms.findIndex((term) => isOpposite(terms[left], term));
    return right < 0 ? [] : centredDrafts(state, left, errors[left] + errors[right]);
  });
  const results = await state.try(drafts.map((draft) => ({ draft, channels: ["layout"] })));
  const good = results.map((each, i) => ({ draft: drafts[i], each, total: state.total(drafts[i], each) }))
    .filter(({ each, total }) =>
      total < state.total(page.draft, errors) - LEAST_GAIN && state.wrongCount(each) < state.wrongCount(errors)
    );
  for (const { draft } of good.sort((a, b) => a.total - b.total)) if (await state.adopt(draft)) return true;
  return false;
}
