/** Adds to a document's record what makes its text hard to read, by the checks that `match` also uses. */
import { type Box, translate, union } from "../image/box.ts";
import { indexPage } from "../page/in_page_layout.ts";
import { findProblems, type MeasuredPage } from "../page/in_page_problems.ts";
import type { TextProblem } from "../page/problems.ts";
import type { ElementRecord, RecordedFlaw } from "../store/element_map.ts";
import type { PageState } from "./in_page_state.ts";
import { type CapturableFrame, inTurn, step } from "./page.ts";

type Indexed = PageState & MeasuredPage;

const KINDS = {
  overlapped: "overlap",
  clipped: "clipped",
  faint: "contrast",
  covered: "covered",
  spilled: "overflow",
} as const satisfies Partial<Record<TextProblem, RecordedFlaw["what"]>>;

/** Runs in the page. Returns each indexed element's place in the record, and how the viewport lies in the screenshot. */
function readPlaces({ elements, recorded, view }: Indexed): { places: number[]; unit: Box } {
  const unit = view.toPixels({ left: 0, top: 0, right: 1, bottom: 1 });
  return { places: elements.map((element) => recorded.get(element) ?? -1), unit };
}

/** The page must be as it was when its `elements` were recorded. The lines of one element make one flaw. */
export async function recordFlaws(realm: CapturableFrame, elements: ElementRecord[]): Promise<void> {
  const indexed = <Result>(code: (state: Indexed) => Result) => step(code as (state: PageState) => Result);
  const [, { flaws }, { places, unit }] = await inTurn(
    realm,
    indexed(indexPage),
    indexed(findProblems),
    indexed(readPlaces),
  );
  const toBox = ([x, y, width, height]: number[]): Box => ({ x, y, width, height });
  for (const { problem, element, other, rect: { left, top, right, bottom }, contrast, isDoubtful } of flaws) {
    const record = elements[places[element]], what = KINDS[problem];
    if (!record || other !== undefined && places[other] < 0) continue;
    const [x = 0, y = 0] = record.box ?? [];
    const scaled = toBox([left, top, right - left, bottom - top].map((length) => length * unit.width));
    const by = other === undefined ? undefined : places[other] - places[element];
    const known = (record.flaws ??= []).find((flaw) => flaw.what === what && flaw.other === by);
    const own = translate(scaled, unit.x - x, unit.y - y), whole = known ? union(own, toBox(known.box)) : own;
    const box = [whole.x, whole.y, whole.width, whole.height].map(Math.round) as RecordedFlaw["box"];
    const rounded = contrast && { ...contrast, ratio: Math.floor(contrast.ratio * 10) / 10 };
    if (known) known.box = box;
    else record.flaws.push({ what, box, other: by, contrast: rounded, doubtful: isDoubtful || undefined });
  }
}
