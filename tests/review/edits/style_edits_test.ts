import assert from "node:assert/strict";
import { pairRecords } from "../../../src/review/edits/paired_pages.ts";
import { findStyleEdits, listStyleEdits } from "../../../src/review/edits/style_edits.ts";
import { describeStyleEdit } from "../../../src/present/wording.ts";

type Style = Record<string, string>;
const sides = (name: string, value: string) =>
  Object.fromEntries(["top", "right", "bottom", "left"].map((side) => [name.replace("*", side), value]));

/** A `.box` with a `.child`, each with a style. */
function page([box, child = {}]: Style[], usedValues: boolean) {
  const elements = [{ depth: 0, tag: "div", style: 0 }, { depth: 1, tag: "p", style: 1 }];
  return {
    html: '<div class="box"><p class="child"></p></div>',
    elements: { formatVersion: 1, usedValues, defaults: {}, styles: [box, child], elements },
  };
}

function editsOf(old: Style[], now: Style[], used = [false, false]) {
  const pages = pairRecords([page(old, used[0]), page(now, used[1])]);
  return listStyleEdits(findStyleEdits(pages).styles, pages).edits.map(describeStyleEdit);
}

Deno.test("a colour that borders follow is one edit, and four equal sides are one property", () => {
  const style = (
    color: string,
    padding: string,
  ) => [{ color, ...sides("border-*-color", color), ...sides("padding-*", padding) }];
  assert.deepEqual(editsOf(style("rgb(0, 0, 0)", "4px"), style("rgba(255, 0, 0, 0.5)", "8px")), [
    ".box color: #000000 → #ff000080",
    ".box padding: 4px → 8px",
  ]);
});

Deno.test("what follows from a font size or a display comes after it", () => {
  const sized = (px: number) => [{ "margin-top": `${px}px`, "font-size": `${px}px` }, { "font-size": `${px * 2}px` }];
  assert.deepEqual(editsOf(sized(16), sized(20)), [
    ".box font-size: 16px → 20px",
    ".child font-size: 32px → 40px (inherited)",
    ".box margin-top: 16px → 20px (follows from the layout)",
  ]);
  assert.deepEqual(
    editsOf([{ display: "block" }, { display: "inline" }], [{ display: "flex" }, { display: "block" }]),
    [
      ".box display: block → flex",
      ".child display: inline → block (follows from the layout)",
    ],
  );
});

Deno.test("a property that one side lacks, or reads another way, is not compared", () => {
  assert.deepEqual(editsOf([{ color: "red" }], [{ color: "red", zoom: "2" }]), []);
  assert.deepEqual(editsOf([{ width: "auto" }], [{ width: "90px" }], [false, true]), []);
  assert.deepEqual(editsOf([{ width: "80px" }], [{ width: "90px" }], [true, true]), [
    ".box width: 80px → 90px (follows from the layout)",
  ]);
});
