import assert from "node:assert/strict";
import { parseColor, withHexColors, writeColor } from "../../src/css/colors.ts";
import { classesIn, escapeName, nestSelector, soleClass } from "../../src/css/selectors.ts";
import { readBlocks } from "../../src/css/syntax.ts";
import { fillVariables, isSameValue, splitValue } from "../../src/css/values.ts";

Deno.test("declarations are read with their places, past comments, strings and nesting", () => {
  const css = `@import "a;b.css"; /* x { y: z } */
    .a { content: "};"; background: url(data:image/png;base64,A/*A); /* c */ margin : 0 auto ! important;
      @media (width > 1px) { top: 0 } &:hover { color: red } left: 1px }
    .b\\{ { --gap: 4px`;
  const blocks = readBlocks(css);
  assert.deepEqual(blocks.map(({ selector, declarations }) => [selector, ...declarations.map(({ value }) => value)]), [
    [".a", '"};"', "url(data:image/png;base64,A/*A)", "0 auto"],
    [".a", "0"],
    [".a:hover", "red"],
    [".a", "1px"],
    [".b\\{", "4px"],
  ]);
  const { start, valueStart, valueEnd, important } = blocks[0].declarations[2];
  assert.deepEqual([css.slice(start, valueStart), css.slice(valueStart, valueEnd), important], [
    "margin : ",
    "0 auto ! important",
    true,
  ]);
});

Deno.test("a mistake in a stylesheet costs no more than it does in a browser", () => {
  const values = (css) => readBlocks(css).flatMap(({ declarations }) => declarations.map(({ value }) => value));
  assert.deepEqual(values("} a { oops; top: 1px;; } b { left: 2px } /* open"), ["1px", "2px"]);
  assert.deepEqual(values("\ufeffa {\r\n  top: 1px;\r\n}"), ["1px"]);
});

Deno.test("selectors are flattened, and their classes read", () => {
  assert.equal(nestSelector(".a, .b", "&-x, :is(c, d) > e"), ".a-x, .a :is(c, d) > e, .b-x, .b :is(c, d) > e");
  assert.deepEqual(classesIn('a[href=".pdf"].md\\:p-1\\.5 .\\32 xl\\:flex'), ["md:p-1.5", "2xl:flex"]);
  assert.equal(soleClass(`.${escapeName("2xl:w-[50%]")}`), "2xl:w-[50%]");
  assert.equal(soleClass(".a.b"), undefined);
});

Deno.test("a colour is read in any notation, and written in that of the one it replaces", () => {
  for (
    const text of [
      "#36c",
      "rgb(51 102 204 / 1)",
      "HSL(220, 60%, 50%)",
      "oklch(53.25% 0.1679 262.29)",
      "hwb(220 20% 20%)",
    ]
  ) {
    assert.deepEqual(parseColor(text), [51, 102, 204, 1], text);
  }
  assert.deepEqual(
    ["100", "fade", "rgb(var(--x))", "rgb(1px 2 3)", "constructor"].map(parseColor),
    Array(5).fill(undefined),
  );
  assert.equal(
    withHexColors("0 1px rgba(0, 0, 0, 0.5), inset 0 0 lab(100 0 0), rgba(0, 0, 0, 0)"),
    "0 1px #00000080, inset 0 0 #ffffff, transparent",
  );
  assert.deepEqual(["red", "rgba(0, 0, 0, 1)", "hsl(0 0% 0%)"].map((like) => writeColor([51, 102, 204, 1], like)), [
    "#3366cc",
    "rgb(51, 102, 204)",
    "hsl(220, 60%, 50%)",
  ]);
  assert.deepEqual(parseColor(writeColor([51, 102, 204, 0.5], "oklch(0 0 0)")), [51, 102, 204, 0.5]);
});

Deno.test("a value is the same as what a minifier makes of it, and no other", () => {
  const same = [
    ["padding", "0.50rem 0px 0.5rem", ".5rem 0"],
    ["color", "white", "#FFF"],
    ["font", '16px/1.5 "A B", serif', "16px / 1.5 A B,serif"],
    ["font-weight", "normal", "400"],
  ];
  const different = [["padding", "1px 2px", "2px 1px"], ["width", "1rem", "16px"], [
    "background",
    "url(a.png)",
    "url(a-1x.png)",
  ]];
  assert.deepEqual(same.filter((each) => !isSameValue(...each)), []);
  assert.deepEqual(different.filter((each) => isSameValue(...each)), []);
  assert.deepEqual(splitValue('700 calc(1px + 2px)/1.5 "A, B", serif'), [
    "700",
    "calc(1px + 2px)",
    "/",
    "1.5",
    '"A, B"',
    ",",
    "serif",
  ]);
  assert.equal(fillVariables("var(--a, var(--b)) var(--c)", (name) => ({ "--b": "1px" })[name]), "1px var(--c)");
});
