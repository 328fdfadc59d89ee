import assert from "node:assert/strict";
import { findGroups } from "../../src/review/groups.ts";
import type { DomEvidence, SnapshotResult, StyleEdit } from "../../src/results/review.ts";

function changed(name: string, verdict: SnapshotResult["verdict"], rest: Partial<SnapshotResult> = {}): SnapshotResult {
  const { styleEdits = [], edits = [] } = rest.dom ?? {};
  const causes = [...styleEdits.map((edit) => ({ styleEdits: [edit] })), ...edits.map((edit) => ({ domEdits: [edit] }))]
    .map((facts) => ({ what: "other" as const, count: 1, places: [], description: "", ...facts }));
  return {
    name,
    status: "changed",
    verdict,
    reason: "",
    diffPercent: 1,
    diffCount: 1,
    totalPixels: 100,
    causes,
    ...rest,
  };
}

const groupsOf = (...snapshots: SnapshotResult[]) =>
  findGroups(snapshots).groups.map(({ kind, names }) => [kind, ...names]);
const DOM: DomEvidence = { changed: false, summary: null, noiseHint: false, styleCheck: "mismatch" };

Deno.test("one token groups pages across properties, but not a page with an edit of its own", () => {
  const edit = (property: string, to = "#3b82f6"): StyleEdit => ({
    selector: "a",
    property,
    from: "#4e73df",
    to,
    count: 1,
  });
  const styled = (name: string, ...styleEdits: StyleEdit[]) =>
    changed(name, "style-only", { dom: { ...DOM, styleEdits } });
  assert.deepEqual(
    groupsOf(
      styled("a", edit("color")),
      styled("b", edit("fill")),
      styled("c", edit("color"), edit("fill", "#ff0000")),
    ),
    [["style-edit", "a", "b"]],
  );
});

Deno.test("equal values that come from different rules make no group", () => {
  const styled = (name: string, selector: string, property: string, from: string, to: string) =>
    changed(name, "style-only", { dom: { ...DOM, styleEdits: [{ selector, property, from, to, count: 1 }] } });
  assert.deepEqual(
    groupsOf(
      styled("a", ".card", "padding", "0px", "4px"),
      styled("b", "#total", "padding", "0px", "4px"),
      styled("c", ".card", "border-radius", "0px", "4px"),
      styled("d", ".promo", "display", "block", "none"),
      styled("e", ".promo", "display", "block", "none"),
      styled("f", "#pay", "display", "block", "none"),
    ),
    [["style-edit", "a", "b"], ["style-edit", "d", "e"]],
  );
});

Deno.test("a shift groups pages with the same cause", () => {
  const shifted = (name: string, dy: number, to: string) =>
    changed(name, "structural", {
      pageShift: { dy, belowY: name.length, count: 9 },
      dom: {
        ...DOM,
        changed: true,
        edits: [{ kind: "added", selector: name, to }],
        summary: { added: 1, removed: 0, attributeChanges: 0 },
      },
    });
  assert.deepEqual(
    groupsOf(shifted("a", 66, "Sale"), shifted("bb", 66, "Sale"), shifted("c", 66, "Error"), shifted("d", 40, "Sale")),
    [["page-shift", "a", "bb"]],
  );
});

Deno.test("some verdicts are a signal in themselves; concentrated and approved snapshots are never grouped", () => {
  const verdicts = ["styles-not-compared", "large", "likely-noise", "concentrated", "unexplained"] as const;
  const twice = verdicts.flatMap((verdict) => [changed("a", verdict), changed("b", verdict)]);
  assert.deepEqual(groupsOf(...twice, changed("c", "large", { approvedAt: "2026-01-01" })), [
    ["large", "a", "b"],
    ["styles-not-compared", "a", "b"],
    ["likely-noise", "a", "b"],
  ]);
});
