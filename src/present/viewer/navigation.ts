/** Which snapshot is shown: the address, the history, and the steps from one to the next. */
import type { Row } from "./list.ts";
import type { createMemory } from "./memory.ts";

export interface Navigation {
  current(): Row | undefined;
  /** Shows a row and gives it a place in the history. */
  go(row: Row | undefined): void;
  step(by: 1 | -1): void;
  /** During a search: shows the reviewer's own row while it matches, and otherwise one that does. */
  preview(): void;
}

/** `show` is given a row, or a name from the address that no row has. */
export function createNavigation(
  rows: Row[],
  show: (row: Row | string) => void,
  remember: typeof createMemory,
): Navigation {
  const byName = new Map(rows.map((row) => [row.name, row]));
  const memory = remember("sessionStorage", "order", { pending: [] as string[] });
  /** `settled` is the row that the history has; `current` differs from it only during a search. */
  let current: Row | undefined, settled: Row | undefined;
  const isShown = (row?: Row): row is Row => row !== undefined && !row.item.hidden;

  function keepOrder(): void {
    memory.write({ pending: rows.filter(({ isPending }) => isPending).map(({ name }) => name) });
  }

  function display(row: Row): void {
    if (row !== current) show(current = row);
    history.replaceState(null, "", row.link.hash);
  }

  function go(row: Row | undefined): void {
    if (!row) return;
    if (row !== settled) {
      if (settled && settled !== current) history.replaceState(null, "", settled.link.hash);
      history.pushState(null, "", row.link.hash);
      keepOrder();
    }
    display(settled = row);
  }

  function step(by: 1 | -1): void {
    const from = (order: Row[]): Row[] => {
      const ahead = by > 0 ? order : order.toReversed();
      return ahead.slice(ahead.indexOf(current!) + 1).filter(isShown);
    };
    // An approval sends a snapshot to the foot of the list. The next step is still taken from where it stood.
    const former = memory.read().pending.flatMap((name) => byName.get(name) ?? []);
    if (!current || current.isPending || !former.includes(current)) return go(from(rows)[0]);
    go([...from(former), ...rows.filter(isShown)].find(({ isPending }) => isPending) ?? from(rows)[0]);
  }

  function preview(): void {
    const row = [settled, current, ...rows].find(isShown);
    if (row) display(row);
  }

  function decoded(text: string): string {
    try {
      return decodeURIComponent(text);
    } catch {
      return text;
    }
  }

  function followAddress(): void {
    const name = decoded(location.hash.slice(1));
    settled = name ? byName.get(name) : rows.find(isShown) ?? rows[0];
    if (settled) return display(settled);
    current = undefined;
    show(name);
  }

  addEventListener("hashchange", followAddress);
  followAddress();
  if (settled?.isPending) keepOrder();
  return { current: () => current, go, step, preview };
}
