/** The reviewer's marks, and the command and the comment that approve what was accepted. */
import type { Row } from "./list.ts";
import type { createMemory } from "./memory.ts";

export type Decision = "accepted" | "rejected";

export interface Decisions {
  /** Marks those of the rows that wait for a decision; with none given, takes their marks off. */
  mark(rows: Row[], decision?: Decision): void;
  /** Sets the buttons to the row that is shown. */
  point(row?: Row): void;
}

export function createDecisions(rows: Row[], remember: typeof createMemory): Decisions {
  /** A mark holds only for what was looked at, which the digest names. */
  type Marks = [name: string, { digest?: string; decision: Decision }][];
  const memory = remember("localStorage", "marks", { marks: [] as Marks });
  const pending = rows.filter(({ isPending }) => isPending);
  const bar = document.querySelector("footer")!;
  let shown: Row | undefined;

  function offer(selector: string, words: string[]): void {
    const box = bar.querySelector<HTMLElement>(selector)!;
    box.hidden = words.length === 0;
    box.querySelector("code")!.textContent = box.dataset.start + words.join(" ");
  }

  function point(row?: Row): void {
    shown = row;
    for (const button of bar.querySelectorAll<HTMLButtonElement>("[data-decision]")) {
      button.disabled = !row?.isPending;
      button.ariaPressed = String(button.dataset.decision === row?.item.dataset.mark);
    }
  }

  function draw(): void {
    const marks = new Map(memory.read().marks);
    for (const { name, item: { dataset } } of pending) {
      const mark = marks.get(name);
      dataset.mark = mark && mark.digest === dataset.digest ? mark.decision : "";
    }
    if (pending.length === 0) return;
    const [accepted, rejected, left] = ["accepted", "rejected", ""].map((decision) =>
      pending.filter(({ item }) => item.dataset.mark === decision)
    );
    bar.querySelector("progress")!.value = 1 - left.length / pending.length;
    bar.querySelector("[role=status]")!.textContent =
      `${left.length} left, ${accepted.length} accepted, ${rejected.length} rejected`;
    const endOfFlags = accepted.some(({ name }) => name.startsWith("-")) ? ["--"] : [];
    offer(".for-shell", [...endOfFlags, ...accepted.map(({ name, item }) => item.dataset.shell ?? name)]);
    offer(".for-comment", accepted.map(({ name, item }) => item.dataset.comment ?? name));
    point(shown);
  }

  function mark(chosen: Row[], decision?: Decision): void {
    const marks = new Map(memory.read().marks);
    for (const { name, isPending, item } of chosen) {
      if (decision && isPending) marks.set(name, { digest: item.dataset.digest, decision });
      else marks.delete(name);
    }
    memory.write({ marks: [...marks] });
    draw();
  }

  // Another tab may be marking the same report.
  addEventListener("storage", draw);
  draw();
  // A mark that lapsed must not come back if the capture does.
  mark(rows.filter(({ item }) => !item.dataset.mark));
  return { mark, point };
}
