/** Which snapshot is shown: the one in the address, a match of a search, and the steps from one to the next. */
import type { createAddress } from "./address.ts";
import type { Row } from "./list.ts";
import type { createMemory } from "./memory.ts";

export interface Navigation {
  current(): Row | undefined;
  /** Shows a row and gives it a place in the history. */
  go(row: Row | undefined): void;
  step(by: 1 | -1): void;
  /** During a search: shows the reviewer's own row while it matches, and otherwise one that does, which the history does not get. */
  preview(): void;
}

/** `show` is given a row, or a name from the address that no row has. */
export function createNavigation(
  rows: Row[],
  show: (row: Row | string) => void,
  { remember, openAddress }: { remember: typeof createMemory; openAddress: typeof createAddress },
): Navigation {
  const byName = new Map(rows.map((row) => [row.name, row]));
  const memory = remember("sessionStorage", "order", { pending: [] as string[] });
  const address = openAddress(followAddress);
  /** `settled` is the row that the history has; `current` differs from it only during a search. */
  let current: Row | undefined, settled: Row | undefined;
  const isShown = (row?: Row): row is Row => row !== undefined && !row.item.hidden;

  function keepOrder(): void {
    memory.write({ pending: rows.filter(({ isPending }) => isPending).map(({ name }) => name) });
  }

  function display(row: Row): void {
    if (row !== current) show(current = row);
  }

  function go(row: Row | undefined): void {
    if (!row) return;
    if (row !== settled) {
      address.write(row.link.hash);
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

  function followAddress(): void {
    const name = address.read();
    settled = name ? byName.get(name) : rows.find(isShown) ?? rows[0];
    if (settled && !name) address.write(settled.link.hash, true);
    if (settled) return display(settled);
    current = undefined;
    show(name);
  }

  followAddress();
  if (settled?.isPending) keepOrder();
  return { current: () => current, go, step, preview };
}
