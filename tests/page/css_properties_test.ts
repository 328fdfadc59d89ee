import assert from "node:assert/strict";
import { sets } from "../../src/page/css_properties.ts";

/** Checks pairs of a declaration and a property. */
function assertSets(wanted: boolean, pairs: string[]) {
  assert.deepEqual(pairs.filter((pair) => sets(...pair.split(" ") as [string, string]) !== wanted), []);
}

Deno.test("a declaration sets itself, its longhands, and a part of its shorthand", () => {
  assertSets(true, [
    ...["color color", "--brand --brand", "flex-wrap flex-wrap"],
    ...["border border-top-color", "border-top border-top-color", "border-color border-top-color", "flex flex-grow"],
    ...["border-radius border-top-left-radius", "font line-height", "gap row-gap", "inset top"],
    ...["place-items align-items", "margin-top margin", "top inset", "row-gap gap", "border-top-width border-width"],
    ...["background-position-x background-position", "white-space-collapse white-space"],
  ]);
});

Deno.test("a logical declaration sets the physical properties", () => {
  assertSets(true, [
    "margin-inline margin-left",
    "padding-block-start padding",
    "inline-size width",
    "inset-inline-end right",
    "border-start-end-radius border-top-right-radius",
  ]);
});

Deno.test("a name that only starts alike sets nothing", () => {
  assertSets(false, [
    ...["margin-top margin-left", "border-width border-top-color", "font-size line-height", "--color color"],
    ...["border border-radius", "border border-collapse", "flex flex-direction", "color color-scheme"],
    ...["transform-origin transform", "font-size-lg font-size", "color-primary color", "size width"],
    "grid-column-start grid-column-end",
  ]);
});
