/**
 * The list, the filter and the keys. This runs in the browser, and reaches it as the text of one function, so it can
 * use nothing from outside that function but types.
 */
import type { createStage, Mode, Stage, ViewSettings } from "./stage.ts";

export function startViewer(makeStage: typeof createStage): void {
  const one = <Kind extends HTMLElement>(selector: string): Kind => document.querySelector<Kind>(selector)!;
  const all = (selector: string): HTMLElement[] => [...document.querySelectorAll<HTMLElement>(selector)];
  const detail = one("main"), search = one<HTMLInputElement>("nav input"), help = one<HTMLDialogElement>("dialog");
  const pictures = one<HTMLTemplateElement>("#pictures").content.textContent!.split(" ");
  const rows = all(".list li").map((item) => ({
    item,
    link: item.querySelector("a")!,
    text: item.dataset.search!.toLowerCase(),
  }));
  type Row = typeof rows[number];
  const settings: ViewSettings = { mode: "side", mix: 50, boxes: true };
  let current: Row | undefined, stage: Stage | undefined, filter = "all";

  const shownRows = (): Row[] => rows.filter(({ item }) => !item.hidden);

  function show(row: Row | undefined): void {
    if (row && row === current) return;
    stage?.dispose();
    if (current) [current.link.ariaCurrent, current.link.tabIndex] = [null, -1];
    current = row;
    const template = row ? row.item.querySelector("template")! : one<HTMLTemplateElement>("#no-match");
    detail.replaceChildren(template.content.cloneNode(true));
    for (const image of detail.querySelectorAll("img")) {
      image.onerror = () => image.parentElement!.classList.add("broken");
      image.src = pictures[Number(image.dataset.picture)];
    }
    const element = detail.querySelector<HTMLElement>(".stage");
    stage = element ? makeStage(detail, element, settings) : undefined;
    if (!row) return;
    [row.link.ariaCurrent, row.link.tabIndex] = ["true", 0];
    // Only the list scrolls: in a narrow window, the page would jump away from the pictures.
    const list = one(".list"), view = list.getBoundingClientRect(), place = row.item.getBoundingClientRect();
    list.scrollBy(0, Math.min(0, place.top - view.top - 32) + Math.max(0, place.bottom - view.bottom + 32));
  }

  function go(row: Row | undefined): void {
    show(row);
    if (row) history.replaceState(null, "", row.link.hash);
  }

  function applyFilter(): void {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const { item, text } of rows) {
      item.hidden = filter !== "all" && item.dataset.status !== filter || !words.every((word) => text.includes(word));
    }
    for (const section of all(".list section")) section.hidden = !section.querySelector("li:not([hidden])");
    for (const button of all("[data-filter]")) button.ariaPressed = String(button.dataset.filter === filter);
  }

  function narrow(): void {
    applyFilter();
    if (!current || current.item.hidden) go(shownRows()[0]);
  }

  function followAddress(): void {
    const row = rows.find(({ link }) => link.hash === location.hash) ?? current ?? rows[0];
    if (row.item.hidden) [filter, search.value] = ["all", ""];
    applyFilter();
    show(row);
  }

  function step(by: number): void {
    const shown = shownRows(), row = shown[shown.indexOf(current!) + by];
    if (!row) return;
    const isInList = document.activeElement?.closest(".list");
    go(row);
    if (isInList) row.link.focus({ preventScroll: true });
  }

  function stepChange(by: number): void {
    const lines = all(".line[data-spot]"), at = lines.findIndex((line) => line.classList.contains("active"));
    const line = lines.at((at < 0 && by < 0 ? by : at + by) % lines.length);
    line?.scrollIntoView({ block: "nearest" });
    if (line) stage?.reveal(line);
  }

  function change(to: Partial<ViewSettings>): void {
    Object.assign(settings, to);
    stage?.update();
  }

  async function copy(button: HTMLElement | null): Promise<void> {
    if (!button) return;
    const command = button.previousElementSibling!;
    try {
      await navigator.clipboard.writeText(command.textContent!);
      button.textContent = "Copied";
    } catch {
      // A page that is served without HTTPS may not use the clipboard.
      getSelection()!.selectAllChildren(command);
      button.textContent = "Selected";
    }
    setTimeout(() => button.textContent = "Copy", 1500);
  }

  function toggleTheme(): void {
    const { style } = document.documentElement;
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
  }

  const view = (mode: Mode) => (): void => change({ mode });
  const slide = (by: number) => (): void => change({ mix: Math.min(100, Math.max(0, settings.mix + by)) });
  /** Each action, by the name that buttons give it, with its keys. */
  const actions: Record<string, [keys: string, run: (button?: HTMLElement) => void]> = {
    next: ["j", () => step(1)],
    previous: ["k", () => step(-1)],
    nextChange: ["n", () => stepChange(1)],
    previousChange: ["p", () => stepChange(-1)],
    side: ["1", view("side")],
    swipe: ["2", view("swipe")],
    onion: ["3", view("onion")],
    heat: ["4", view("heat")],
    less: ["[", slide(-10)],
    more: ["]", slide(10)],
    in: ["+ =", () => stage?.zoomBy(1.5)],
    out: ["-", () => stage?.zoomBy(1 / 1.5)],
    fit: ["0 Escape", () => stage?.zoomTo()],
    actual: ["", () => stage?.zoomTo(1)],
    boxes: ["b", () => change({ boxes: !settings.boxes })],
    copy: ["c", (button) => copy(button ?? detail.querySelector(".command button"))],
    search: ["/", () => search.select()],
    theme: ["t", toggleTheme],
    help: ["?", () => help.showModal()],
  };

  document.addEventListener("click", ({ target }) => {
    const element = (target as Element).closest<HTMLElement>("[data-action], [data-filter], [data-place], .mark");
    if (!element) return;
    const { action, spot, filter: chosen } = element.dataset;
    if (action) actions[action][1](element);
    else if (chosen) {
      filter = chosen;
      narrow();
    } else if (element.matches(".line.active")) stage?.zoomTo();
    else stage?.reveal(spot ? one(`.line[data-spot="${spot}"]`) : element);
  });

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    // Some layouts type a bracket with AltGr, which Windows reports as Ctrl and Alt.
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (isShortcut || help.open || event.isComposing) return;
    if (target === search) {
      if (key !== "Enter" && key !== "ArrowDown") return;
      current?.link.focus();
    } else if ((key === "ArrowDown" || key === "ArrowUp") && (target as Element).closest(".list")) {
      step(key === "ArrowDown" ? 1 : -1);
    } else {
      const action = Object.values(actions).find(([keys]) => keys.split(" ").includes(key));
      if (!action) return;
      action[1]();
    }
    event.preventDefault();
  });

  search.addEventListener("input", narrow);
  addEventListener("hashchange", followAddress);
  const time = one<HTMLTimeElement>("time"), date = new Date(time.dateTime);
  if (date.getTime()) time.textContent = date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  followAddress();
}
