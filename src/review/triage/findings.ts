/** The one place where triage reads what changed in a snapshot. */
import { grow, overlaps } from "../../image/box.ts";
import type { SnapshotResult } from "../../results/review.ts";
import type { Finding } from "../../results/triage.ts";

/** How far a shadow, an outline or a glyph may be drawn outside its element's box. */
const OVERHANG = 16;

export function listFindings({ dom, changes = [], pageShift }: SnapshotResult): Finding[] {
  const { edits = [], styleEdits = [], styleEditsOmitted = 0, summary, styleChanges } = dom ?? {};
  const causes = styleEdits.filter(({ effect }) => !effect);
  const all: (Finding & { type: "style" | "dom" })[] = [
    ...edits.map((edit) => ({ type: "dom" as const, edit })),
    // A length that only follows the layout is a cause when nothing else is.
    ...(causes.length + edits.length > 0 ? causes : styleEdits).map((edit) => ({ type: "style" as const, edit })),
  ];
  // What has no box is not drawn, as a token in a hidden field. Hiding an element also takes its box away.
  const drawn = all.filter(({ edit }) =>
    edit.box || ("property" in edit ? /^(display|visibility)$/.test(edit.property) : edit.attribute === "class")
  );
  const findings: Finding[] = drawn.length > 0 ? drawn : all;

  // Causes are listed before effects, and drawn edits first, so what was cut matters only if those fill the list.
  const domCount = Object.values(summary ?? {}).reduce((sum: number, count) => sum + (count ?? 0), 0);
  const unlisted = (edits.every(({ box }) => box) ? Math.max(0, domCount - edits.length) : 0) +
    (causes.length === styleEdits.length ? styleEditsOmitted : 0) +
    (styleEdits.length === 0 ? styleChanges?.count ?? 0 : 0);
  if (unlisted > 0) findings.push({ type: "unlisted", count: unlisted });

  // Pixels can be set against edits only while each edit has its box, and nothing has moved.
  const isPlaced = !pageShift && unlisted === 0 && styleEdits.every(({ count }) => count === 1) &&
    changes.every(({ kind }) => kind !== "moved");
  const boxes = [...edits, ...styleEdits].flatMap(({ box }) => box ? [grow(box, OVERHANG)] : []);
  const strays = isPlaced && boxes.length > 0 && drawn.every(({ edit }) => edit.box) || findings.length === 0
    ? changes.filter((change) => !boxes.some((box) => overlaps(box, change.box)))
    : [];
  return [...findings, ...strays.map((change) => ({ type: "pixels" as const, change }))];
}
