/** The page around the snapshots: one file, with its script and styles inside. */
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { percent } from "../text.ts";
import { APPROVE, shellWord } from "./approve_command.ts";
import { approveComment, quoteCommentName } from "./approve_comment.ts";
import { commandBox, noteList, renderDetail } from "./detail.ts";
import { withSwatches } from "./evidence.ts";
import { type HtmlContent, Markup, markup } from "./markup.ts";
import { type ReportEntry, type ReportPage, type ReportSection, STATUSES } from "./model.ts";
import { viewerScript } from "./viewer/script.ts";
import base from "./viewer/base.css" with { type: "text" };
import frame from "./viewer/frame.css" with { type: "text" };
import snapshot from "./viewer/snapshot.css" with { type: "text" };
import stage from "./viewer/stage.css" with { type: "text" };
import phone from "./viewer/phone.css" with { type: "text" };

/** Tells a page of ours from someone's own `index.html`. */
export const GENERATOR = '<meta name="generator" content="onionskin">';

const KEYS = [
  ["j k", "Next and previous snapshot"],
  ["a r u", "Accept, reject, take a mark back"],
  ["A R", "Accept or reject the whole group"],
  ["C P", "Copy the command, or the pull-request comment, for all that is accepted"],
  ["n p", "Zoom to the next and previous change"],
  ["1 2 3 4", "Side by side, swipe, onion skin, heatmap"],
  ["l", "Line up what moved, or not"],
  ["[ ]", "Move the swipe or the blend"],
  ["+ - 0", "Zoom in, zoom out, fit"],
  ["b", "Show or hide the boxes"],
  ["c", "Copy the command that approves this snapshot"],
  ["/ Esc", "Search, and back"],
  ["t", "Light or dark"],
  ["?", "These keys"],
];

/** Colours a difference as the stored heatmaps do: clear for none, then from yellow to red. */
const HEAT_FILTER = markup`<svg width="0" height="0" aria-hidden="true">
  <filter id="heat" x="0" y="0" width="1" height="1" color-interpolation-filters="sRGB">
  <feColorMatrix values="0 0 0 0 1  1 2 1 0 0  0 0 0 0 0  1 2 1 0 0"/><feComponentTransfer>
  <feFuncG type="table" tableValues=".85 .8 .7 .5 .25 .05"/>
  <feFuncA type="table" tableValues="0 .45 .55 .6 .65 .7 .8 .85 .9"/></feComponentTransfer></filter></svg>`;

/** Browsers tell a JPEG by its first bytes, whatever type it is given. */
export function dataUrl(picture: Uint8Array): string {
  return `data:image/png;base64,${Buffer.from(picture).toString("base64")}`;
}

/** The counts that are not zero, as in "3 changed, 1 new". */
function statusCounts({ sections }: ReportPage): [status: string, count: number][] {
  const entries = sections.flatMap((section) => section.entries);
  return STATUSES.map((status): [string, number] => [status, entries.filter((entry) => entry.status === status).length])
    .filter(([, count]) => count > 0);
}

export function countsHeadline(page: ReportPage): string {
  return statusCounts(page).map(([status, count]) => `${count} ${status}`).join(", ");
}

function searchText({ name, verdict, reason, dom }: ReportEntry): string {
  const styles = dom?.styleEdits?.flatMap(({ selector, property, from, to }) => [selector, property, from, to]) ?? [];
  return [...new Set([name, verdict, reason, ...styles, ...dom?.edits?.map(({ selector }) => selector) ?? []])].join(
    " ",
  );
}

/** What the script needs to keep a mark, and to put the name in a command or a comment where it takes quoting. */
function markable({ name, digest }: ReportEntry): HtmlContent {
  const words = Object.entries({ shell: shellWord(name), comment: quoteCommentName(name) });
  return digest !== undefined && [
    markup` data-digest="${digest}"`,
    words.map(([use, word]) => word !== name && markup` data-${use}="${word}"`),
  ];
}

function listed({ title, signal, command, entries }: ReportSection, detail: (entry: ReportEntry) => Markup): Markup {
  const rows = entries.map((entry) =>
    markup`<li data-status="${entry.status}" data-search="${searchText(entry)}"${markable(entry)}>
      <a href="#${encodeURIComponent(entry.name.toWellFormed()).replaceAll("%2F", "/")}" data-action="open"
      tabindex="-1"><span>${entry.name}</span>${
      entry.diffPercent !== undefined && markup`<small>${percent(entry.diffPercent).replace("under ", "<")}</small>`
    }</a><template>${detail(entry)}</template></li>`
  );
  return markup`<section class="${signal && "group"}"><h2>${title} <small>${entries.length}</small></h2>
    ${signal && markup`<p>${withSwatches(signal)}</p>`}<ul>${rows}</ul>${
    command && markup`<div class="segments"><button data-action="acceptGroup" title="Key: A">Accept group</button>
      <button data-action="rejectGroup" title="Key: R">Reject group</button></div>`
  }${commandBox(command, "Copy the command that approves this whole group")}</section>`;
}

function decisionBar({ command }: ReportPage): Markup {
  const offer = (role: string, start: string, box: HtmlContent): Markup =>
    markup`<div class="${role}" data-start="${start}">${box}</div>`;
  return markup`<footer class="${!command && "nothing-to-decide"}">
    <div class="segments steps"><button data-action="previous" aria-label="Previous snapshot">‹</button>
      <button data-action="showList">List</button><button data-action="next" aria-label="Next snapshot">›</button></div>${
    command && markup`<button class="tally" data-action="undecided" title="Go to the next that is left">
      <progress aria-hidden="true"></progress><span role="status"></span></button>
    <div class="segments decide"><button data-action="accept" data-decision="accepted" title="Key: a">Accept</button>
      <button data-action="reject" data-decision="rejected" title="Key: r">Reject</button>
      <button data-action="unmark" data-decision="none" title="Key: u">Unmark</button></div>
    ${offer("for-shell", `${APPROVE} `, commandBox("", "Copy the command that approves the accepted", "Copy command"))}
    ${
      offer(
        "for-comment",
        approveComment([]),
        commandBox("", "Copy the comment that approves the accepted", "Copy comment"),
      )
    }`
  }</footer>`;
}

export function renderPage(page: ReportPage): string {
  const { title, timestamp, labels, notes, sections, command } = page;
  const urls = new Map<string, number>();
  const pictureNumber = (url: string): number => urls.get(url) ?? urls.set(url, urls.size).size - 1;
  const list = sections.map((section) => listed(section, (entry) => renderDetail(entry, labels, pictureNumber)));
  const counts = statusCounts(page), total = counts.reduce((sum, [, count]) => sum + count, 0);
  const filters = [["all", total], ...counts].map(([status, count]) =>
    markup`<button data-action="filter" data-filter="${status}" data-status="${status}"><b>${count}</b> ${status}</button>`
  );
  const markFilters = command &&
    ["left", "accepted", "rejected"].map((mark) =>
      markup`<button data-action="filter" data-filter="${mark}" data-decision="${mark}"><b></b> ${mark}</button>`
    );
  const script = viewerScript();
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
    <style>${new Markup(base + frame + snapshot + stage + phone)}</style></head>
    <body class="${total === 1 && "single"}">
    <header class="top"><h1><i class="logo"></i>onionskin <span>${title}</span></h1>
      <div class="filters" role="group" aria-label="Filter">${filters}${markFilters}</div>
      <time datetime="${timestamp}">${timestamp}</time>
      <div class="segments"><button data-action="theme" title="Key: t">Theme</button><button data-action="help"
        title="Key: ?">Keys</button></div>${noteList(notes)}</header>
    <nav aria-label="Snapshots">
      <input type="search" placeholder="Search names or selectors" aria-label="Search">
      <div class="list">${list}<p class="empty" hidden>No snapshot matches.</p></div>
      ${commandBox(command, "Copy the command that approves everything")}</nav>
    <main><noscript><p class="empty">This page needs JavaScript to show its pictures.</p></noscript></main>
    ${decisionBar(page)}${HEAT_FILTER}
    <dialog aria-label="Keys"><dl>${keys}</dl><form method="dialog"><button>Close</button></form></dialog>
    <template id="unknown"><p class="empty">This report has no snapshot named <q></q>. Choose one from the list.</p></template>
    <template id="pictures">${[...urls.keys()].join(" ")}</template>
    <script>${new Markup(script)}</script></body></html>
  `.source;
}
