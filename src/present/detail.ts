/** One snapshot's part of the page. It waits in a template, so its pictures load only when it is chosen. */
import { percent } from "../text.ts";
import { renderEvidence, withSwatches } from "./evidence.ts";
import { compose, type Composition } from "../line_up/compose.ts";
import { type HtmlContent, type Markup, markup } from "./markup.ts";
import type { PagePicture, ReportEntry, ReportPage } from "./model.ts";
import { numberedList } from "./causes.ts";

/** Gives a URL's number in the page's table, so that a picture that is used twice is stored once. */
export type PictureNumbering = (url: string) => number;

const MODES = { side: "Side by side", swipe: "Swipe", onion: "Onion skin", heat: "Heatmap" };

export function commandBox(command: string | undefined, label: string, button: string = "Copy"): HtmlContent {
  return command !== undefined &&
    markup`<div class="command"><code>${command}</code><button data-action="copy" data-label="${button}"
      aria-label="${label}" title="${label}">${button}</button></div>`;
}

export function noteList(notes: string[]): HtmlContent {
  return notes.length > 0 && markup`<ul class="notes">${notes.map((note) => markup`<li>${note}</li>`)}</ul>`;
}

function toolbar(entry: ReportEntry, { layouts }: Composition, labels: ReportPage["labels"]): Markup {
  const { before, after, heat } = entry;
  const modes = Object.entries(MODES).map(([mode, title], at) =>
    markup`<button data-action="${mode}" title="Key: ${at + 1}"${
      mode === "heat" && !heat && " disabled"
    }>${title}</button>`
  );
  return markup`<div class="toolbar">${
    before && after && markup`<div class="segments modes" role="group" aria-label="View">${modes}</div>
    <label class="mix">${labels[0]}<input type="range" min="0" max="100" aria-label="Blend">${labels[1]}</label>`
  }
    <div class="segments zoom" role="group" aria-label="Layout and zoom">${
    layouts.length > 1 &&
    markup`<button data-action="lineUp" title="Set what moved against its earlier self. Key: l">Line up</button>`
  }
      <button data-action="boxes" title="Key: b"${numberedList(entry).causes.length === 0 && " disabled"}>Boxes</button>
      <button data-action="out" aria-label="Zoom out" title="Key: -">−</button>
      <button data-action="actual" title="Actual size"><output></output></button>
      <button data-action="in" aria-label="Zoom in" title="Key: +">+</button>
      <button data-action="fit" title="Key: 0">Fit</button>
    </div></div>`;
}

/** The panes, with empty layers: the script fills them from the layouts. */
function stage(
  entry: ReportEntry,
  composition: Composition,
  labels: ReportPage["labels"],
  pictureNumber: PictureNumbering,
): HtmlContent {
  const { before, after, heat } = entry;
  if (!before && !after) return markup`<p class="empty">There is no picture to show.</p>`;

  const layer = (role: string, label: string, picture?: PagePicture): HtmlContent =>
    picture && markup`<div class="layer ${role}" role="img" aria-label="${label}"
      data-picture="${pictureNumber(picture.url)}" data-size="${picture.size.width} ${picture.size.height}"></div>`;
  const caption = (role: string, label: string, picture?: PagePicture): HtmlContent =>
    picture && markup`<span class="${role}"><b>${label}</b> ${picture.size.width} × ${picture.size.height}</span>`;
  const pane = (role: string, label: string, captions: HtmlContent, layers: HtmlContent): Markup =>
    markup`<figure class="pane ${role}"><figcaption>${captions}</figcaption>
      <div class="scroller" tabindex="0" role="group" aria-label="${label}"><div class="sheet">${layers}<div
      class="marks"></div></div></div></figure>`;

  const [first, second] = [layer("before", labels[0], before), layer("after", labels[1], after)];
  const [firstCaption, secondCaption] = [caption("before", labels[0], before), caption("after", labels[1], after)];
  const panes = before && after
    ? [
      pane("first", labels[0], firstCaption, first),
      pane("second", labels[1], [firstCaption, markup`<i class="handle" aria-hidden="true">↔</i>`, secondCaption], [
        [first, second, layer("heat", "Heatmap", heat)],
        markup`<div class="divider"></div>`,
      ]),
    ]
    : pane("only", labels[before ? 0 : 1], [firstCaption, secondCaption], [first, second]);
  return markup`${toolbar(entry, composition, labels)}
    <div class="stage" data-layouts="${JSON.stringify(composition.layouts)}">${panes}</div>`;
}

export function renderDetail(
  entry: ReportEntry,
  labels: ReportPage["labels"],
  pictureNumber: PictureNumbering,
): Markup {
  const { name, status, verdict, reason, diffPercent, command, notes, before, after } = entry;
  const isResized = before?.size.width !== after?.size.width || before?.size.height !== after?.size.height;
  const composition = compose(entry), evidence = renderEvidence(entry, composition);
  return markup`<header>
      <div class="heading"><h2>${name}</h2><span class="badge" data-status="${status}">${verdict}</span>${
    status === "approved" && markup`<span class="badge" data-status="approved">approved</span>`
  }${
    diffPercent !== undefined &&
    markup`<small>${percent(diffPercent)} of ${isResized ? "the pixels that both have" : "pixels"}</small>`
  }</div>
      ${commandBox(command, "Copy the command that approves this snapshot")}
      <p class="unlisted" hidden>The filter or the search leaves this one out of the list, so it takes no mark.
        <button data-action="showAll">Show all</button></p>
      <p class="reason">${withSwatches(reason)}</p>${noteList(notes)}
    </header>
    ${stage(entry, composition, labels, pictureNumber)}
    ${evidence.length > 0 && markup`<div class="evidence">${evidence}</div>`}`;
}
