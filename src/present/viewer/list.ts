/** The list of snapshots, with its filter and its search. */
import type { createMemory } from "./memory.ts";

export interface Row {
  name: string;
  item: HTMLElement;
  link: HTMLAnchorElement;
  /** Whether it waits for a decision. */
  isPending: boolean;
}

export interface List {
  rows: Row[];
  /** Hides the rows that the search and the filter leave out. The filter stays as it is unless one is given. */
  narrow(filter?: string): void;
  /** Marks a row as the one that is shown, and scrolls to it. */
  point(row?: Row): void;
}

export function createList(search: HTMLInputElement, remember: typeof createMemory): List {
  const list = document.querySelector<HTMLElement>(".list")!;
  const buttons = [...document.querySelectorAll<HTMLElement>("[data-filter]")];
  const rows = [...list.querySelectorAll("li")].map((item) => ({
    name: item.querySelector("span")!.textContent!,
    item,
    link: item.querySelector("a")!,
    isPending: "digest" in item.dataset,
    text: item.dataset.search!.toLowerCase(),
  }));
  const memory = remember("sessionStorage", "list", { filter: "all", search: "" });
  let pointed: Row | undefined;

  function narrow(wanted: string = memory.read().filter): void {
    // An approval can take the last snapshot of a status, and its button with it.
    const filter = buttons.some(({ dataset }) => dataset.filter === wanted) ? wanted : "all";
    memory.write({ filter, search: search.value });
    const words = search.value.toLowerCase().split(/\s+/);
    const found = new Set(rows.filter(({ text }) => words.every((word) => text.includes(word))));
    const passes = ({ item: { dataset }, isPending }: Row, name?: string): boolean =>
      name === "all" || name === dataset.status || isPending && name === (dataset.mark || "left");
    for (const row of rows) row.item.hidden = !found.has(row) || !passes(row, filter);
    for (const button of buttons) {
      button.ariaPressed = String(button.dataset.filter === filter);
      button.firstChild!.textContent = String([...found].filter((row) => passes(row, button.dataset.filter)).length);
    }
    for (const section of list.querySelectorAll("section")) {
      const [shown, total] = ["li:not([hidden])", "li"].map((selector) => section.querySelectorAll(selector).length);
      section.hidden = shown === 0;
      section.querySelector("h2 small")!.textContent = shown < total ? `${shown} of ${total}` : String(total);
    }
    list.querySelector<HTMLElement>(".empty")!.hidden = rows.some(({ item }) => !item.hidden);
  }

  function point(row?: Row): void {
    if (pointed) [pointed.link.ariaCurrent, pointed.link.tabIndex] = [null, -1];
    const hadFocus = document.activeElement?.matches(".list a");
    pointed = row;
    if (!row) return;
    [row.link.ariaCurrent, row.link.tabIndex] = ["true", 0];
    if (row.item.hidden) return;
    if (hadFocus) row.link.focus({ preventScroll: true });
    // Only the list scrolls: in a narrow window, the page would jump away from the pictures.
    const view = list.getBoundingClientRect(), place = row.item.getBoundingClientRect();
    list.scrollBy(0, Math.min(0, place.top - view.top - 32) + Math.max(0, place.bottom - view.bottom + 32));
  }

  search.value = memory.read().search;
  return { rows, narrow, point };
}
