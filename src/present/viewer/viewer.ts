/** Joins the parts of the page, and says what each button and key does. */
import type { createAddress } from "./address.ts";
import type { bindControls, copyCommand } from "./controls.ts";
import type { createDecisions, Decision } from "./decisions.ts";
import type { drawHeat } from "./heat.ts";
import type { createList, Row } from "./list.ts";
import type { createMemory } from "./memory.ts";
import type { createNavigation } from "./navigation.ts";
import type { placeNumbers } from "./numbers.ts";
import type { createPanes } from "./panes.ts";
import type { Mode, ViewSettings } from "./settings.ts";
import type { createSheets } from "./sheets.ts";
import type { createStage, PictureStage } from "./stage.ts";

export interface ViewerParts {
  bindControls: typeof bindControls;
  copyCommand: typeof copyCommand;
  createAddress: typeof createAddress;
  createDecisions: typeof createDecisions;
  createList: typeof createList;
  createMemory: typeof createMemory;
  createNavigation: typeof createNavigation;
  createPanes: typeof createPanes;
  createSheets: typeof createSheets;
  createStage: typeof createStage;
  drawHeat: typeof drawHeat;
  placeNumbers: typeof placeNumbers;
}

export function startViewer(parts: ViewerParts): void {
  const one = <Kind extends HTMLElement>(selector: string): Kind => document.querySelector<Kind>(selector)!;
  const detail = one("main"), search = one<HTMLInputElement>("nav input");
  const urls = one<HTMLTemplateElement>("#pictures").content.textContent!.split(" ");
  const remember = parts.createMemory;
  const theme = remember("localStorage", "theme", { scheme: "" });
  const view = remember<ViewSettings>("sessionStorage", "view", { mode: "side", mix: 50, boxes: true, linedUp: true });
  const settings = view.read();
  let stage: PictureStage | undefined;

  document.documentElement.style.colorScheme = theme.read().scheme;
  const list = parts.createList(search, remember), { rows } = list;
  const decisions = parts.createDecisions(rows, remember, () => {
    list.narrow();
    point(navigation.current());
  });
  list.narrow();
  const navigation = parts.createNavigation(rows, show, { remember, openAddress: parts.createAddress });
  /** The last marking, while the reviewer is still on the row that it led to, and the row that it was made from. */
  let last: { from?: Row; to?: Row; isGroup: boolean } | undefined;

  function point(row?: Row): void {
    list.point(row);
    decisions.point(row);
    if (row) one("main .unlisted").hidden = !row.item.hidden;
  }

  function show(chosen: Row | string): void {
    const row = typeof chosen === "string" ? undefined : chosen;
    stage?.dispose();
    stage = undefined;
    const template = row?.item.querySelector("template") ?? one<HTMLTemplateElement>("#unknown");
    detail.replaceChildren(template.content.cloneNode(true));
    if (!row) one("main q").textContent = String(chosen);
    // On a phone the page itself scrolls, and the search is at its foot.
    if (document.activeElement !== search) scrollTo(0, 0);
    point(row);
    if (!detail.querySelector(".stage")) return;
    const sheets = parts.createSheets(detail, urls, parts);
    stage = parts.createStage(detail, settings, sheets, parts.createPanes(detail, sheets, settings));
  }

  function change(to: Partial<ViewSettings>): void {
    Object.assign(settings, to);
    stage?.update();
  }

  function toggleTheme(): void {
    const { style } = document.documentElement;
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    theme.write({ scheme: style.colorScheme = isDark ? "light" : "dark" });
  }

  const isUndecided = ({ isPending, item }: Row): boolean => isPending && !item.dataset.mark;

  /** Goes to the next snapshot that is listed and has no mark, round from the end. It leaves one that is unlisted. */
  function goToUndecided(): void {
    const current = navigation.current(), next = rows.indexOf(current!) + 1;
    const listed = [...rows.slice(next), ...rows.slice(0, next)].filter(({ item }) => !item.hidden);
    navigation.go(listed.find(isUndecided) ?? (current?.item.hidden ? listed[0] : undefined));
  }

  const decide = (decision: Decision) => (): void => {
    const from = navigation.current();
    if (!from?.isPending || from.item.hidden) return;
    settle();
    decisions.mark(from, decision);
    goToUndecided();
    last = { from, to: navigation.current(), isGroup: false };
  };

  const decideGroup = (decision: Decision) => (button?: HTMLElement): void => {
    const from = navigation.current();
    if (!button && from?.item.hidden) return;
    const section = (button ?? from?.item)?.closest("section");
    const members = rows.filter(({ item, isPending }) => isPending && !item.hidden && section?.contains(item));
    settle();
    if (!decisions.markGroup(members, decision)) return;
    if (members.includes(from!)) goToUndecided();
    last = { from, to: navigation.current(), isGroup: true };
  };

  /** A marking moves on from what it marked, so just after one, it is that marking which is taken back. */
  function unmark(): void {
    const row = navigation.current();
    if (last && last.to === row && (last.isGroup || !row?.item.dataset.mark)) {
      decisions.undo();
      navigation.go(last.from);
    } else if (row) decisions.unmark(row);
    last = undefined;
  }

  function narrow(filter?: string): void {
    list.narrow(filter);
    navigation.preview();
    point(navigation.current());
  }

  /** A match of a search gets its place in the history once the reviewer takes it. */
  function settle(): void {
    if (!navigation.current()?.item.hidden) navigation.go(navigation.current());
  }

  function leaveSearch(): void {
    search.blur();
    settle();
    navigation.current()?.link.focus({ preventScroll: true });
  }

  const mode = (mode: Mode) => (): void => change({ mode });
  const slide = (by: number) => (): void => change({ mix: Math.min(100, Math.max(0, settings.mix + by)) });
  const copy = (selector: string) => (button?: HTMLElement): void => void parts.copyCommand(button ?? one(selector));
  parts.bindControls({
    next: ["j list:ArrowDown", () => navigation.step(1)],
    previous: ["k list:ArrowUp", () => navigation.step(-1)],
    open: ["", (link) => {
      navigation.go(rows.find((row) => row.link === link));
      scrollTo(0, 0);
    }],
    showList: ["", () => one("nav").scrollIntoView()],
    filter: ["", (button) => {
      narrow(button!.dataset.filter);
      settle();
    }],
    showAll: ["", () => {
      navigation.go(navigation.current());
      search.value = "";
      narrow("all");
    }],
    search: ["/", () => search.select()],
    endSearch: ["search:Enter search:ArrowDown", leaveSearch],
    cancelSearch: ["search:Escape", () => {
      search.value = "";
      narrow();
      leaveSearch();
    }],
    accept: ["a", decide("accepted")],
    reject: ["r", decide("rejected")],
    unmark: ["u", unmark],
    acceptGroup: ["A", decideGroup("accepted")],
    rejectGroup: ["R", decideGroup("rejected")],
    undecided: ["", goToUndecided],
    nextChange: ["n", () => stage?.step(1)],
    previousChange: ["p", () => stage?.step(-1)],
    side: ["1", mode("side")],
    swipe: ["2", mode("swipe")],
    onion: ["3", mode("onion")],
    heat: ["4", mode("heat")],
    lineUp: ["l", () => change({ linedUp: !settings.linedUp })],
    boxes: ["b", () => change({ boxes: !settings.boxes })],
    less: ["[", slide(-10)],
    more: ["]", slide(10)],
    in: ["+ =", () => stage?.zoomBy(1.5)],
    out: ["-", () => stage?.zoomBy(1 / 1.5)],
    fit: ["0 Escape", () => stage?.zoomTo()],
    actual: ["", () => stage?.zoomTo(1)],
    copy: ["c", copy("main .command button")],
    copyAccepted: ["C", copy(".for-shell button")],
    copyComment: ["P", copy(".for-comment button")],
    theme: ["t", toggleTheme],
    help: ["?", () => one<HTMLDialogElement>("dialog").showModal()],
  });
  detail.addEventListener("click", ({ target }) => {
    const element = (target as Element).closest<HTMLElement>("[data-places], [data-stop]");
    if (element) stage?.choose(element);
  });
  search.addEventListener("input", () => narrow());
  detail.addEventListener("pointerdown", settle);
  addEventListener("pagehide", () => view.write(settings));

  const time = one<HTMLTimeElement>("time"), date = new Date(time.dateTime);
  if (date.getTime()) time.textContent = date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
