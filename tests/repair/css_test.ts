import assert from "node:assert/strict";
import { join } from "node:path";
import { Draft } from "../../src/repair/css/draft.ts";
import { Sources } from "../../src/repair/css/sources.ts";
import { readBlocks, splitValue } from "../../src/repair/css/syntax.ts";
import { quantitiesIn, writeColor } from "../../src/repair/css/values.ts";
import { likelyFramings } from "../../src/repair/framing.ts";
import { parseMatchOptions } from "../../src/repair/options.ts";
import { writeTree } from "../support/site.ts";
import { withFolder } from "../support/with_folder.ts";

Deno.test("declarations are read with their places, past comments, strings and nesting", () => {
  const css = `@import "a;b.css"; /* x { y: z } */
    .a { content: "};"; background: url(data:image/png;base64,A/*A); /* c */ margin : 0 auto ! important;
      @media (width > 1px) { top: 0 } &:hover { color: red } left: 1px }
    .b\\{ { --gap: 4px`;
  const blocks = readBlocks(css);
  assert.deepEqual(blocks.map(({ selector, declarations }) => [selector, ...declarations.map(({ value }) => value)]), [
    [".a", '"};"', "url(data:image/png;base64,A/*A)", "0 auto"],
    [".a", "0"],
    ["&:hover", "red"],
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

Deno.test("a number is rewritten in its own unit, and a colour in its own notation", () => {
  const rewritten = (text, property = "margin") => quantitiesIn(text, property).map(({ write }) => write(6));
  assert.deepEqual(rewritten("-.5rem"), ["6rem"]);
  assert.deepEqual(rewritten("87.5%"), ["6%"]);
  assert.deepEqual(rewritten("0"), ["6px"]);
  assert.deepEqual(rewritten("calc(var(--space-2) * 4)"), ["calc(var(--space-2) * 6)"]);
  assert.deepEqual(rewritten("repeat(3, 200px)"), ["repeat(3, 6px)"]);
  assert.deepEqual(["auto", "#123", "rgb(1, 2, 3)"].flatMap((text) => rewritten(text)), []);
  assert.deepEqual(["red", "rgba(0, 0, 0, 1)", "hsl(0 0% 0%)"].map((like) => writeColor([51, 102, 204, 1], like)), [
    "#3366cc",
    "rgb(51, 102, 204)",
    "hsl(220, 60%, 50%)",
  ]);
});

Deno.test("an edit of some sides leaves a shorthand as short as it can be", () => {
  const edited = (property, value, places) => {
    const declaration = { property, value, parts: splitValue(value).map((text) => ({ text, resolved: text })) };
    return new Draft().with({ declaration, places }, "9px").valueOf(declaration);
  };
  assert.equal(edited("padding", "1rem", [0, 1, 2, 3]), "9px");
  assert.equal(edited("padding", "1rem", [1, 3]), "1rem 9px");
  assert.equal(edited("margin", "0 auto", [0]), "9px auto 0");
  assert.equal(edited("margin", "0", [3]), "0 0 0 9px");
  assert.equal(edited("gap", "4px", [1]), "4px 9px");
  assert.equal(edited("font", '700 1rem/1.5 "A B", serif', [1]), '700 9px/1.5 "A B", serif');
});

Deno.test("a served declaration is found in its source, with a wrong map or with none", () =>
  withFolder(async (root) => {
    writeTree(root, {
      "card.module.css": ".a {\r\n  margin: 0;\r\n}\r\n.b {\r\n  margin: 0;\r\n}\r\n",
      "main.scss": "// The card; and its title\n.card {\n  &-title {\n    color: $ink;\n    margin: 4px;\n  }\n}\n",
    });
    const map = JSON.stringify({ version: 3, sources: ["main.scss"], names: [], mappings: "" });
    const sources = new Sources({ root, fileAt() {}, guardPath: (path) => path, download: () => Promise.resolve(map) });
    const origins = async (text, path?) => {
      const blocks = readBlocks(text),
        { locate } = await sources.ofSheet(text, blocks, { url: new URL("http://localhost/"), isLinked: false, path });
      return blocks.flatMap(({ declarations }) => declarations.map(locate)).map((at) =>
        at && [at.file.name, at.line, at.selector, at.span && at.file.text.slice(...at.span)]
      );
    };
    assert.deepEqual(
      await origins("._a_1x { margin: 0 } ._b_1x { margin: 0 } .made { top: 0 }", join(root, "card.module.css")),
      [
        ["card.module.css", 2, ".a", "0"],
        ["card.module.css", 5, ".b", "0"],
        undefined,
      ],
    );
    assert.deepEqual(await origins(".card-title { color: #111; margin: 4px }\n/*# sourceMappingURL=main.css.map */"), [
      ["main.scss", 4, undefined, undefined],
      ["main.scss", 5, undefined, "4px"],
    ]);
  }));

Deno.test("a design is first tried as a usual frame", () => {
  const first = (width, height, options = {}) => {
    const [{ viewport, scale }] = likelyFramings({ width, height }, parseMatchOptions(options));
    return viewport ? `page ${viewport.width} ${scale}` : "part";
  };
  assert.equal(first(2560, 1600), "page 1280 2");
  assert.equal(first(1125, 2436), "page 375 3");
  assert.equal(first(1300, 900), "page 1300 1");
  assert.equal(first(1440, 900), "page 1440 1");
  assert.equal(first(240, 120), "part");
  assert.equal(first(2560, 1600, { selector: ".card" }), "part");
  assert.equal(first(1800, 900, { viewport: "900x450" }), "page 900 2");
  assert.throws(() => parseMatchOptions({ viewport: "wide" }), /Bad viewport: give a width and a height/);
});
