/** The lists under the pictures. A line that has a place on the page is a button that zooms to it. */
import { type Box, contains, grow } from "../image/box.ts";
import type { DomEdit, Problem, ReviewCause, StyleEdit } from "../results/review.ts";
import { describeBoxed, numberedList } from "./causes.ts";
import type { Composition, Located } from "../line_up/compose.ts";
import { type HtmlContent, type Markup, markup } from "./markup.ts";
import type { ReportEntry } from "./model.ts";
import { markKindOf } from "../render/marks.ts";
import { countDomEdits, describeDomEdit, describeDomSummary, noteOnStyleEdit, shortSelector } from "./wording.ts";

interface EvidenceLine {
  content: HtmlContent;
  places?: Located[];
  isNumbered?: boolean;
}

/** How far letters may reach out of their element. */
const INK_SPILL = 4;

/** Only this is ever put in a style, so page text cannot become CSS. */
const HEX_COLOR = /(#(?:[\da-f]{8}|[\da-f]{6})\b)/i;

export function withSwatches(text: string): HtmlContent {
  return text.split(HEX_COLOR).map((part, at) =>
    at % 2 === 0 ? part : markup`<span class="color"><i class="swatch" style="--color:${part}"></i>${part}</span>`
  );
}

function renderLine({ content, places = [], isNumbered }: EvidenceLine, composition: Composition): Markup {
  if (places.length === 0) return markup`<li><div class="line">${content}</div></li>`;
  return markup`<li><button class="line" data-places="${JSON.stringify(places.map(composition.place))}"${
    isNumbered && " data-spot"
  }>${content}</button></li>`;
}

/** The boxed places of the causes that list an edit. A block may be far wider than the words that changed in it. */
function placesWithin(box: Box | undefined, listing: ReviewCause[]): Located[] {
  const within = listing.flatMap(({ boxes = [] }) => boxes)
    .filter(({ target }) => !box || target && contains(grow(box, INK_SPILL), target));
  return within.length > 0 || !box ? within : [{ target: box, isInBoth: true }];
}

function isSameEdit(a: StyleEdit | DomEdit, b: StyleEdit | DomEdit): boolean {
  return a.selector === b.selector && a.from === b.from && a.to === b.to;
}

function styleLine(edit: StyleEdit, causes: ReviewCause[]): EvidenceLine {
  const { selector, name, property, from, to, effect, unseen, box } = edit, note = noteOnStyleEdit(edit);
  const content = markup`<span class="${(effect || unseen) && "quiet"}"><code><b>${name ?? selector}</b> ${property}:
    ${withSwatches(from)} → ${withSwatches(to)}</code>${note && markup` <small>${note}</small>`}</span>`;
  const listing = causes.filter((cause) => cause.styleEdits?.some((own) => isSameEdit(own, edit)));
  return { content, places: placesWithin(box, listing) };
}

function domLine(edit: DomEdit, causes: ReviewCause[]): EvidenceLine {
  const { box, kind } = edit, content = markup`<code class="${edit.unseen && "quiet"}">${describeDomEdit(edit)}</code>`;
  if (kind === "added" || kind === "removed") {
    return { content, places: box && [{ [kind === "added" ? "target" : "source"]: box }] };
  }
  const listing = causes.filter((cause) => cause.domEdits?.some((own) => isSameEdit(own, edit)));
  return { content, places: placesWithin(box, listing) };
}

function maskLines({ masks }: ReportEntry): EvidenceLine[] {
  // A selector's mask has a box for each element, on each side.
  const firsts = new Map(masks.toReversed().map((mask) => [mask.label, mask]));
  return [...firsts.values()].reverse().map((mask) => ({
    content: markup`<i class="hatch"></i><code>${mask.label}</code>`,
    places: [{ target: mask, isInBoth: true }],
  }));
}

function causeLine(cause: ReviewCause, at: number): EvidenceLine {
  const content = markup`<b class="number" data-kind="${markKindOf(cause.what)}">${at + 1}</b><span>${
    withSwatches(describeBoxed(cause))
  }</span>`;
  return { content, places: cause.boxes, isNumbered: true };
}

function problemLine({ what, box, description }: Problem): EvidenceLine {
  const content = markup`<b class="number" data-kind="problem">!</b><span><b>${what}</b> ${
    withSwatches(description)
  }</span>`;
  return { content, places: [{ target: box }], isNumbered: true };
}

/** Two columns, of those that have something: the numbered list, and the record's edits one by one. */
export function renderEvidence(entry: ReportEntry, composition: Composition): Markup[] {
  const list = (title: string, lines: EvidenceLine[] = [], omitted: number = 0): HtmlContent =>
    lines.length > 0 &&
    markup`<section><h3>${title}${
      omitted > 0 && markup` <small>${lines.length} of ${lines.length + omitted}</small>`
    }</h3><ul>${lines.map((line) => renderLine(line, composition))}${
      omitted > 0 && markup`<li class="line quiet">and ${omitted} more</li>`
    }</ul></section>`;
  const { dom, environment } = entry, { causes, omitted } = numberedList(entry);
  const restyled = dom?.styleEdits ? undefined : dom?.styleChanges;
  const domSummary = dom?.summary ? describeDomSummary(dom.summary) : "";
  const recorded = [
    list("Style edits", dom?.styleEdits?.map((edit) => styleLine(edit, causes)), dom?.styleEditsOmitted),
    restyled && list(
      "Restyled elements",
      restyled.elements.map((selector) => ({ content: markup`<code>${shortSelector(selector)}</code>` })),
      restyled.count - restyled.elements.length,
    ),
    dom?.summary && dom.edits?.length
      ? list(
        `DOM: ${domSummary}`,
        dom.edits.map((edit) => domLine(edit, causes)),
        countDomEdits(dom.summary) - dom.edits.length,
      )
      : list("DOM", domSummary ? [{ content: domSummary }] : []),
    list("Environment", environment?.differences.map((content) => ({ content }))),
  ];
  const seen = [
    list("Problems", entry.problems?.map(problemLine), entry.problemsOmitted),
    list("Causes", causes.map(causeLine), omitted),
    list("Masks", maskLines(entry)),
  ];
  return [seen, recorded].filter((column) => column.some(Boolean)).map((column) => markup`<div>${column}</div>`);
}
