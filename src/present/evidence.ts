/** The lists under the pictures. A line that has a place on the page is a button that zooms to it. */
import type { Change } from "../changes/change.ts";
import { type Box, contains, formatBox, translate } from "../image/box.ts";
import type { DomEdit, StyleEdit } from "../results/review.ts";
import { type Content, type Markup, markup } from "./markup.ts";
import type { Entry } from "./model.ts";
import { describeDomEdit, describeDomSummary, noteOnStyleEdit, shortSelector } from "./wording.ts";

/** A numbered box on the pictures. */
export interface Spot {
  kind: Change["kind"];
  box: Box;
  /** Where the same content is on the earlier side. */
  was: Box;
  description: string;
}

/** Only this is ever put in a style, so page text cannot become CSS. */
const HEX_COLOR = /(#(?:[\da-f]{8}|[\da-f]{6})\b)/i;

export function withSwatches(text: string): Content {
  return text.split(HEX_COLOR).map((part, at) =>
    at % 2 === 0 ? part : markup`<span class="color"><i class="swatch" style="--color:${part}"></i>${part}</span>`
  );
}

/** Where a box of the later side was before any move that carried it. */
function placeBefore(box: Box, { changes = [] }: Entry): Box {
  const move = changes.find((change) => change.kind === "moved" && contains(change.box, box));
  return translate(box, -(move?.dx ?? 0), -(move?.dy ?? 0));
}

/** The changes; or where there are none to tell, as in a report that TestivAI wrote, the regions. */
export function listSpots(entry: Entry): Spot[] {
  const { changes = [], regions = [] } = entry;
  if (changes.length > 0) {
    return changes.map(({ kind, box, description, faint }) => ({
      kind,
      box,
      was: kind === "removed" ? box : placeBefore(box, entry),
      description: faint ? `${description} (faint)` : description,
    }));
  }
  return regions.map((box) => {
    const under = box.elements?.[0] ? `, on ${shortSelector(box.elements[0].selector)}` : "";
    return { kind: "changed", box, was: box, description: `Pixels differ in ${formatBox(box)}${under}.` };
  });
}

function line(content: Content, box?: Box, was: Box | undefined = box, spot?: number): Markup {
  if (!box || !was) return markup`<li><div class="line">${content}</div></li>`;
  const place = [box.x, box.y, box.width, box.height, was.x, was.y].join(" ");
  return markup`<li><button class="line" data-place="${place}"${
    spot !== undefined && markup` data-spot="${spot}"`
  }>${content}</button></li>`;
}

function list(title: string, lines: Markup[], omitted: number = 0): Content {
  return lines.length > 0 &&
    markup`<section><h3>${title}</h3><ul>${lines}${
      omitted > 0 && markup`<li class="line quiet">and ${omitted} more</li>`
    }</ul></section>`;
}

function styleLine(edit: StyleEdit, entry: Entry): Markup {
  const { selector, property, from, to, effect, box } = edit, note = noteOnStyleEdit(edit);
  const content = markup`<span class="${effect && "quiet"}"><code><b>${selector}</b> ${property}:
    ${withSwatches(from)} → ${withSwatches(to)}</code>${note && markup` <small>${note}</small>`}</span>`;
  return line(content, box, box && placeBefore(box, entry));
}

function domLine(edit: DomEdit, entry: Entry): Markup {
  const { box, kind } = edit;
  return line(
    markup`<code>${describeDomEdit(edit)}</code>`,
    box,
    box && kind !== "removed" ? placeBefore(box, entry) : box,
  );
}

function maskLines({ masks }: Entry): Markup[] {
  // A selector's mask has a box for each element, on each side.
  const firsts = new Map(masks.toReversed().map((mask) => [mask.label, mask]));
  return [...firsts.values()].reverse().map((mask) =>
    line(markup`<i class="hatch"></i><code>${mask.label}</code>`, mask)
  );
}

function spotLine({ kind, box, was, description }: Spot, at: number): Markup {
  return line(
    markup`<b class="number" data-kind="${kind}">${at + 1}</b><span>${withSwatches(description)}</span>`,
    box,
    was,
    at,
  );
}

/** Two columns, of those that have something: what the page's record shows, and what the pixels show. */
export function renderEvidence(entry: Entry): Markup[] {
  const { dom, environment } = entry;
  const restyled = dom?.styleEdits ? undefined : dom?.styleChanges;
  const domSummary = dom?.summary ? describeDomSummary(dom.summary) : "";
  const recorded = [
    list("Style edits", dom?.styleEdits?.map((edit) => styleLine(edit, entry)) ?? [], dom?.styleEditsOmitted),
    restyled && list(
      "Restyled elements",
      restyled.elements.map((selector) => line(markup`<code>${shortSelector(selector)}</code>`)),
      restyled.count - restyled.elements.length,
    ),
    dom?.edits?.length
      ? list(`DOM: ${domSummary}`, dom.edits.map((edit) => domLine(edit, entry)))
      : list("DOM", domSummary ? [line(domSummary)] : []),
    list("Environment", environment?.differences.map((text) => line(text)) ?? []),
  ];
  const seen = [list("Changes", listSpots(entry).map(spotLine), entry.changesOmitted), list("Masks", maskLines(entry))];
  return [recorded, seen].filter((column) => column.some(Boolean)).map((column) => markup`<div>${column}</div>`);
}
