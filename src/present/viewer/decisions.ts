/** The reviewer's marks, and the command and the comment that approve what was accepted. */
import type { Row } from "./list.ts";
import type { createMemory } from "./memory.ts";

export type Decision = "accepted" | "rejected";

export interface Decisions {
  /** Gives a row a mark of its own. */
  mark(row: Row, decision: Decision): void;
  /** Marks those of the rows that have no mark of their own, and says whether that changed anything. */
  markGroup(rows: Row[], decision: Decision): boolean;
  /** Takes off a row's mark. One that a group gave it comes off all that got it. */
  unmark(row: Row): void;
  /** Takes back the last `mark` or `markGroup`. */
  undo(): void;
  /** Sets the buttons to the row that is shown. */
  point(row?: Row): void;
}

/** `onChange` is called when marks have changed, in this tab or in another. */
export function createDecisions(rows: Row[], remember: typeof createMemory, onChange: () => void): Decisions {
  /** A mark holds only for what was looked at, which the digest names. `group` is shared by marks given together. */
  type Mark = { digest?: string; decision: Decision; group?: string };
  type Change = [name: string, mark: Mark | undefined];
  const memory = remember("localStorage", "marks", { marks: [] as [name: string, Mark][] });
  const pending = rows.filter(({ isPending }) => isPending);
  const bar = document.querySelector("footer")!;
  const readMarks = (): Map<string, Mark> => new Map(memory.read().marks);
  let undoing: Change[] = [];

  function offer(selector: string, words: string[] | false): void {
    const box = bar.querySelector<HTMLElement>(selector)!;
    box.querySelector("code")!.textContent = words ? box.dataset.start + words.join(" ") : "";
  }

  function point(row?: Row): void {
    for (const button of bar.querySelectorAll<HTMLButtonElement>("[data-decision]")) {
      button.disabled = !row?.isPending || !!row.item.hidden && button.dataset.decision !== "none";
      button.ariaPressed = String(button.dataset.decision === row?.item.dataset.mark);
    }
  }

  function draw(): void {
    const marks = readMarks();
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
    const names = accepted.map(({ name, item }) => item.dataset.shell ?? name);
    const seen = `--seen ${accepted.map(({ item }) => item.dataset.digest).join(",")}`;
    const words = accepted.some(({ name }) => name.startsWith("-")) ? [seen, "--", ...names] : [...names, seen];
    offer(".for-shell", accepted.length > 0 && words);
    offer(".for-comment", accepted.length > 0 && accepted.map(({ name, item }) => item.dataset.comment ?? name));
  }

  /** Returns the changes that take these back. */
  function store(changes: Change[]): Change[] {
    const marks = readMarks(), before = changes.map(([name]): Change => [name, marks.get(name)]);
    for (const [name, mark] of changes) {
      if (mark) marks.set(name, mark);
      else marks.delete(name);
    }
    memory.write({ marks: [...marks] });
    draw();
    return before;
  }

  function apply(changes: Change[]): void {
    undoing = store(changes);
    onChange();
  }

  const marking = (decision: Decision, group?: string) => ({ name, item }: Row): Change => [name, {
    digest: item.dataset.digest,
    decision,
    group,
  }];

  function markGroup(members: Row[], decision: Decision): boolean {
    const marks = readMarks();
    const free = members.filter(({ name }) => !marks.has(name) || marks.get(name)!.group);
    if (free.every(({ item }) => item.dataset.mark === decision)) return false;
    apply(free.map(marking(decision, `${Date.now()} ${free[0].item.dataset.digest}`)));
    return true;
  }

  function unmark({ name }: Row): void {
    const marks = readMarks(), group = marks.get(name)?.group;
    apply(
      [...marks].flatMap(([other, mark]): Change[] =>
        other === name || group && mark.group === group ? [[other, undefined]] : []
      ),
    );
  }

  addEventListener("storage", () => {
    draw();
    onChange();
  });
  draw();
  // A mark that lapsed must not come back if the capture does.
  store(rows.filter(({ item }) => !item.dataset.mark).map(({ name }) => [name, undefined]));
  return {
    mark: (row, decision) => apply([marking(decision)(row)]),
    markGroup,
    unmark,
    undo: () => apply(undoing),
    point,
  };
}
