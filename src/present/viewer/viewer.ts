/** Joins the parts of the page, and says what each button and key does. */
import type { bindControls, copyCommand } from "./controls.ts";
import type { createDecisions, Decision } from "./decisions.ts";
import type { drawHeat } from "./heat.ts";
import type { createList, Row } from "./list.ts";
import type { createMemory } from "./memory.ts";
import type { createNavigation } from "./navigation.ts";
import type { createPanes } from "./panes.ts";
import type { Mode, ViewSettings } from "./scene.ts";
import type { createSheets } from "./sheets.ts";
import type { createStage, Stage } from "./stage.ts";

export interface Parts {
  bindControls: typeof bindControls;
  copyCommand: typeof copyCommand;
  createDecisions: typeof createDecisions;
  createList: typeof createList;
  createMemory: typeof createMemory;
  createNavigation: typeof createNavigation;
  createPanes: typeof createPanes;
  createSheets: typeof createSheets;
  createStage: typeof createStage;
  drawHeat: typeof drawHeat;
}

export function startViewer(parts: Parts): void {
  const one = <Kind extends HTMLElement>(selector: string): Kind => document.querySelector<Kind>(selector)!;
  const detail = one("main"), search = one<HTMLInputElement>("nav input");
  const urls = one<HTMLTemplateElement>("#pictures").content.textContent!.split(" ");
  const remember = parts.createMemory;
  const theme = remember("localStorage", "theme", { scheme: "" });
  const view = remember<ViewSettings>("sessionStorage", "view", { mode: "side", mix: 50, boxes: true, linedUp: true });
  const settings = view.read();
  let stage: Stage | undefined;

  document.documentElement.style.colorScheme = theme.read().scheme;
  const list = parts.createList(search, remember), { rows } = list;
  const decisions = parts.createDecisions(rows, remember);
  const navigation = parts.createNavigation(rows, show, remember);

  function show(chosen: Row | string): void {
    const row = typeof chosen === "string" ? undefined : chosen;
    stage?.dispose();
    stage = undefined;
    const template = row?.item.querySelector("template") ?? one<HTMLTemplateElement>("#unknown");
    detail.replaceChildren(template.content.cloneNode(true));
    if (!row) one("main q").textContent = String(chosen);
    // On a phone the page itself scrolls, and the search is at its foot.
    if (document.activeElement !== search) scrollTo(0, 0);
    list.point(row);
    decisions.point(row);
    if (!detail.querySelector(".stage")) return;
    const sheets = parts.createSheets(detail, urls, parts.drawHeat);
    stage = parts.createStage(detail, settings, sheets, parts.createPanes(detail, sheets.layouts[0].width, settings));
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

  /** Goes to the next snapshot that is listed and has no mark, round from the end. */
  function goToUndecided(): void {
    const next = rows.indexOf(navigation.current()!) + 1;
    navigation.go([...rows.slice(next), ...rows.slice(0, next)].find((row) => isUndecided(row) && !row.item.hidden));
  }

  const decide = (decision?: Decision) => (): void => {
    const row = navigation.current();
    if (!row?.isPending) return;
    decisions.mark([row], decision);
    if (decision) goToUndecided();
  };

  /** A group's mark leaves alone those that have their own, unless all do. */
  const decideGroup = (decision: Decision) => (button?: HTMLElement): void => {
    const section = (button ?? navigation.current()?.item)?.closest("section");
    const members = rows.filter(({ item, isPending }) => isPending && !item.hidden && section?.contains(item));
    decisions.mark(members.some(isUndecided) ? members.filter(isUndecided) : members, decision);
    if (members.includes(navigation.current()!)) goToUndecided();
  };

  function narrow(filter?: string): void {
    list.narrow(filter);
    navigation.preview();
    list.point(navigation.current());
  }

  function leaveSearch(): void {
    search.blur();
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
      navigation.go(navigation.current());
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
    unmark: ["u", decide()],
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
  search.addEventListener("blur", () => navigation.go(navigation.current()));
  addEventListener("pagehide", () => view.write(settings));

  const time = one<HTMLTimeElement>("time"), date = new Date(time.dateTime);
  if (date.getTime()) time.textContent = date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
