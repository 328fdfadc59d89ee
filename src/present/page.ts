/** The page around the snapshots: one file, with its script and styles inside. */
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { percent } from "../text.ts";
import { commandBox, noteList, renderDetail } from "./detail.ts";
import { withSwatches } from "./evidence.ts";
import { Markup, markup } from "./markup.ts";
import { type Entry, type Page, type Section, STATUSES } from "./model.ts";
import { createStage } from "./viewer/stage.ts";
import { startViewer } from "./viewer/viewer.ts";
import styles from "./viewer/viewer.css" with { type: "text" };

/** Tells a page of ours from someone's own `index.html`. */
export const GENERATOR = '<meta name="generator" content="onionskin">';

const KEYS = [
  ["j k", "Next and previous snapshot"],
  ["n p", "Zoom to the next and previous change"],
  ["1 2 3 4", "Side by side, swipe, onion skin, heatmap"],
  ["[ ]", "Move the swipe or the blend"],
  ["+ - 0", "Zoom in, zoom out, fit"],
  ["b", "Show or hide the boxes"],
  ["c", "Copy the approve command"],
  ["/", "Search"],
  ["t", "Light or dark"],
  ["?", "These keys"],
];

/** Browsers tell a JPEG by its first bytes, whatever type it is given. */
export function dataUrl(picture: Uint8Array): string {
  return `data:image/png;base64,${Buffer.from(picture).toString("base64")}`;
}

/** The counts that are not zero, as in "3 changed, 1 new". */
function statusCounts({ sections }: Page): [status: string, count: number][] {
  const entries = sections.flatMap((section) => section.entries);
  return STATUSES.map((status): [string, number] => [status, entries.filter((entry) => entry.status === status).length])
    .filter(([, count]) => count > 0);
}

export function countsHeadline(page: Page): string {
  return statusCounts(page).map(([status, count]) => `${count} ${status}`).join(", ");
}

function searchText({ name, verdict, reason, dom }: Entry): string {
  const styles = dom?.styleEdits?.flatMap(({ selector, property, from, to }) => [selector, property, from, to]) ?? [];
  return [...new Set([name, verdict, reason, ...styles, ...dom?.edits?.map(({ selector }) => selector) ?? []])].join(
    " ",
  );
}

function listed({ title, signal, command, entries }: Section, detail: (entry: Entry) => Markup): Markup {
  const rows = entries.map((entry) =>
    markup`<li data-status="${entry.status}" data-search="${searchText(entry)}">
      <a href="#${encodeURIComponent(entry.name.toWellFormed())}" tabindex="-1"><span>${entry.name}</span>${
      entry.diffPercent !== undefined && markup`<small>${percent(entry.diffPercent).replace("under ", "<")}</small>`
    }</a><template>${detail(entry)}</template></li>`
  );
  return markup`<section class="${signal && "group"}"><h2>${title} <small>${entries.length}</small></h2>
    ${signal && markup`<p>${withSwatches(signal)}</p>`}<ul>${rows}</ul>
    ${commandBox(command, "Copy the command that approves this whole group")}</section>`;
}

export function renderPage(page: Page): string {
  const { title, timestamp, labels, notes, sections, command } = page;
  const urls = new Map<string, number>();
  const pictureNumber = (url: string): number => urls.get(url) ?? urls.set(url, urls.size).size - 1;
  const list = sections.map((section) => listed(section, (entry) => renderDetail(entry, labels, pictureNumber)));
  const counts = statusCounts(page), total = counts.reduce((sum, [, count]) => sum + count, 0);
  const filters = [["all", total], ...counts].map(([status, count]) =>
    markup`<button data-filter="${status}" data-status="${status}"><b>${count}</b> ${status}</button>`
  );
  // The functions' own text is the one form of them that a checkout, a URL, a bundle and a binary all have.
  // A browser reads every line end as a line feed before it takes the hash.
  const script = `(${startViewer})(${createStage});`.replaceAll("\r\n", "\n");
  const policy = "default-src 'none'; base-uri 'none'; img-src 'self' file: data:; style-src 'unsafe-inline'; " +
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`;
  const keys = KEYS.map(([keys, effect]) =>
    markup`<dt>${keys.split(" ").map((key) => markup`<kbd>${key}</kbd>`)}</dt><dd>${effect}</dd>`
  );
  return markup`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">${new Markup(GENERATOR)}
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title}: ${countsHeadline(page)}</title><link rel="icon" href="data:,">
    <style>${new Markup(styles)}</style></head>
    <body class="${total === 1 && "single"}">
    <header class="top"><h1><i class="logo"></i>onionskin <span>${title}</span></h1>
      <div class="filters" role="group" aria-label="Filter">${filters}</div>
      <time datetime="${timestamp}">${timestamp}</time>
      <div class="segments"><button data-action="theme" title="Key: t">Theme</button><button data-action="help"
        title="Key: ?">Keys</button></div>${noteList(notes)}</header>
    <nav aria-label="Snapshots">
      <input type="search" placeholder="Search names or selectors" aria-label="Search">
      <div class="list">${list}</div>${commandBox(command, "Copy the command that approves everything")}</nav>
    <main><noscript><p class="empty">This page needs JavaScript to show its pictures.</p></noscript></main>
    <dialog aria-label="Keys"><dl>${keys}</dl><form method="dialog"><button>Close</button></form></dialog>
    <template id="no-match"><p class="empty">No snapshot matches.</p></template>
    <template id="pictures">${[...urls.keys()].join(" ")}</template>
    <script>${new Markup(script)}</script></body></html>
  `.source;
}
