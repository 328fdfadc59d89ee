import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { placeOf } from "../../src/source/class_lists.ts";
import { addRules, makePatch } from "../../src/source/patch.ts";
import { Sources } from "../../src/source/sources.ts";
import { writeTree } from "../support/site.ts";
import { withFolder } from "../support/with_folder.ts";

const inProject = (files, body) =>
  withFolder((root) => {
    writeTree(root, files);
    return body(new Sources({ root }), root);
  });

const told = (origin) =>
  origin && [`${origin.file.name}:${origin.line}`, origin.obstacle ?? origin.file.obstacle ?? []].flat().join(" ");
const trace = (sources, text, more = {}) =>
  sources.ofSheet({ text, url: new URL("http://localhost/"), isLinked: false, ...more });
const linked = (path) => ({ url: new URL(path, "http://localhost/"), isLinked: true });
const originsOf = ({ blocks, locate }) => blocks.flatMap(({ declarations }) => declarations.map(locate));
const places = async (...args) => originsOf(await trace(...args)).map(told);
const mapLink = (map) =>
  `\n/*# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify({ version: 3, names: [], ...map }))} */`;

Deno.test("a served declaration is found in its source, with a wrong map or with none", () =>
  inProject({
    "card.module.css": ".a {\r\n  margin: 0;\r\n}\r\n.b {\r\n  margin: 0;\r\n}\r\n",
    "main.scss": "// The card; and it's title\n.card {\n  &-title {\n    color: $ink;\n    margin: 4px;\n  }\n}\n",
  }, async (sources, root) => {
    const path = join(root, "card.module.css");
    const origins = originsOf(
      await trace(sources, "._a_1x { margin: 0 } ._b_1x { margin: 0 } .made { top: 0 }", { path }),
    );
    assert.deepEqual(origins.map(told), ["card.module.css:2", "card.module.css:5", undefined]);
    assert.equal(origins[1].selector, ".b");
    assert.match(makePatch([origins[1].edit("8px")]), /^ \.b \{\r\n- {2}margin: 0;\r\n\+ {2}margin: 8px;\r\n/m);
    const css = ".card-title { color: #111; margin: 4px }" + mapLink({ sources: ["main.scss"], mappings: "" });
    assert.deepEqual(await places(sources, css), ["main.scss:4 computed", "main.scss:5"]);
  }));

Deno.test("rules that are alike in two modules are told apart by their neighbours, or not at all", () =>
  inProject({
    "a.module.css": ".card { top: 0 }\n.title { color: red }",
    "b.module.css": ".title { color: red }\n.list { left: 0 }",
  }, async (sources) => {
    assert.deepEqual(
      await places(sources, ".x_card{top:0}.x_title{color:red}.y_title{color:red}.y_list{left:0}", linked("1.css")),
      ["a.module.css:1", "a.module.css:2", "b.module.css:1", "b.module.css:2"],
    );
    const tied = await trace(sources, ".x_title{color:red}");
    assert.deepEqual([originsOf(tied), tied.rulesOf(tied.blocks[0]).length], [[undefined], 2]);
  }));

Deno.test("a line that several rules come from is shared, and a rule that a minifier merged has no one line", () =>
  inProject({
    "a.scss": "@mixin pad {\n  padding: 4px;\n}\n.a { @include pad }\n.b { @include pad }",
    "b.css": ".c { top: 0 }\n.d { top: 0 }",
  }, async (sources) => {
    const mixed = ".a{padding:4px}\n.b{padding:4px}" + mapLink({ sources: ["a.scss"], mappings: "GACE;GAAA" });
    assert.deepEqual(await places(sources, mixed), ["a.scss:2 shared", "a.scss:2 shared"]);
    assert.deepEqual(await places(sources, ".c,.d{top:0}" + mapLink({ sources: ["b.css"], mappings: "AAAA" })), [
      undefined,
    ]);
  }));

Deno.test("generated CSS is never the source", () => {
  const files = {
    "output.css": "/*! tailwindcss v4.0.0 */\n.p-4 { padding: 1rem }\n.own { top: 0 }\n",
    "input.css": '@import "tailwindcss";\n.own { top: 0 }\n',
    "dist/site.css": ".a { left: 0 }\n",
    "src/site.css": "\n.a { left: 0 }\n",
    "css/theme.css": ".b .c {\n  right: 0;\n}\n",
    "scss/theme.scss": ".b {\n  .c {\n    right: 0;\n  }\n}\n",
    "lost.css": ".d { bottom: 0 }\n/*# sourceMappingURL=lost.css.map */",
    "build/by-hand.css": ".e { width: 0 }\n",
  };
  return inProject(files, async (sources) => {
    const found = await Promise.all(
      ["output.css", "dist/site.css", "css/theme.css", "lost.css", "build/by-hand.css"].map((name) =>
        places(sources, files[name], linked(name))
      ),
    );
    assert.deepEqual(found, [[undefined, "input.css:2"], ["src/site.css:2"], ["scss/theme.scss:3"], [undefined], [
      "build/by-hand.css:1",
    ]]);
  });
});

Deno.test("a file that shares a rule or two with a sheet is not taken for its source", () =>
  inProject({ "other.css": "body { margin: 0 }\n.x { top: 0; left: 0 }" }, async (sources) => {
    assert.deepEqual(await places(sources, "body { margin: 0 }", linked("a.css")), ["http://localhost/a.css:1 remote"]);
  }));

Deno.test("a stylesheet that is not UTF-8 is named, with its line", () =>
  inProject({}, async (sources, root) => {
    const css = "/* café */\n.a {\n  top: 0;\n}\n";
    writeFileSync(join(root, "latin.css"), Buffer.from(css, "latin1"));
    writeFileSync(join(root, "wide.css"), Buffer.from(`\ufeff${css}`, "utf16le"));
    writeFileSync(join(root, "marked.css"), `\ufeff${css.replaceAll("\n", "\r\n")}`);
    const found = await Promise.all(
      ["latin.css", "wide.css", "marked.css"].map((name) => places(sources, css, linked(name))),
    );
    assert.deepEqual(found.flat(), ["latin.css:3 encoding", "wide.css:3 encoding", "marked.css:3"]);
  }));

Deno.test("an injected rule is traced by its text to a template or an object, if they account for all of it", () =>
  inProject({
    "a.jsx": "const A = styled.a`\n  color: ${({ tone }) => tone};\n  top: 4px;\n  &:hover { top: 5px }\n`;\n" +
      'const b = css({\n  fontSize: 24,\n  margin: "0 auto",\n});\n',
  }, async (sources) => {
    assert.deepEqual(await places(sources, ".css-1{color:red;top:4px;}.css-1:hover{top:5px;}"), [
      "a.jsx:2 computed",
      "a.jsx:3",
      "a.jsx:4",
    ]);
    assert.deepEqual(await places(sources, ".css-2{color:red;top:4px;left:0;}"), [undefined, undefined, undefined]);
    const [size, margin] = originsOf(await trace(sources, ".css-3{font-size:24px;margin:0px auto;}"));
    assert.match(
      makePatch([size.edit("32px"), margin.edit("8px auto")]),
      /^\+ {2}fontSize: 32,\n\+ {2}margin: "8px auto",$/m,
    );
    assert.deepEqual(await places(sources, ".css-4{color:blue;top:4px;}"), ["a.jsx:2 computed", "a.jsx:3 shared"]);
  }));

Deno.test("a new rule goes in the style element that its neighbour is in", () =>
  inProject(
    { "A.vue": "<style scoped>\n.a {\n  top: 0;\n}\n</style>\n<style>\nb { left: 0 }\n</style>\n" },
    async (sources) => {
      const { blocks, rulesOf } = await trace(sources, ".a[data-v-12ab]{top:0}", linked("x.css"));
      const patch = makePatch([
        addRules(rulesOf(blocks[0])[0].sheet, [{ selector: ".a", property: "left", value: "1px" }]),
      ]);
      assert.match(patch, /^\+\.a \{\n\+ {2}left: 1px;\n\+\}\n <\/style>\n <style>/m);
    },
  ));

Deno.test("a captured declaration leads to its line, through a build or with no sheet's name", () =>
  inProject({
    "site.css": ".a { top: 0 }\n@media (min-width: 1px) {\n  .a { top: 4px }\n}\n",
    "src/theme.css": '@import "tailwindcss";\n@theme {\n  --color-brand: oklch(1 0 0);\n}\n',
  }, async (sources) => {
    const find = async (sheet, selector, property, value) =>
      told(await sources.findDeclaration({ sheet, selector, property, value }));
    assert.equal(await find("site.css", ".a", "top", "4px"), "site.css:3");
    assert.equal(await find("assets/index-1a2b.css", ":root", "--color-brand", "#ffffff"), "src/theme.css:3");
    assert.equal(await find(undefined, ".a", "top", "0px"), "site.css:1");
    assert.equal(await find("site.css", ".a", "top", "9px"), undefined);
  }));

Deno.test("a class is found in the list that its element has it from", () =>
  inProject({
    "index.html":
      '<!doctype html>\n<p class="p-4">\n<!-- <p class="p-4"> -->\n<b class="p-4 m-1">\n<b class="m-1 p-4">',
    "about.html": '<!doctype html>\n<p class="p-4">',
    "dist/index.html": '<p class="p-4">',
    "a.tsx":
      "<>It's\n<i className={cn('flex p-4 h-9 w-2 rounded', on && 'ring')} />\n<u className={`w-1 ${x} p-4 [&>a]:z-1`} /></>",
    "a.test.tsx": "cn('flex p-4 h-9 w-2 rounded')",
    "b.vue": '<s class="p-4 z-2" :class="{ \'h-8\': tall }">',
    "c.svelte": '<q class="p-4 z-3 {extra}">',
  }, (sources) => {
    const lists = sources.classLists(new URL("http://localhost/"));
    const find = (tag, classes) =>
      lists.find({ tag, classes: classes.split(" ") }, "p-4").map((list) => told(placeOf(list, "p-4")));
    assert.deepEqual(find("p", "p-4"), ["index.html:2"]);
    assert.deepEqual(find("b", "m-1 p-4"), ["index.html:4", "index.html:5"]);
    assert.deepEqual(find("i", "flex p-4 h-9 w-2 rounded ring"), ["a.tsx:2"]);
    assert.deepEqual(find("i", "flex p-4 h-8 w-2 rounded"), ["a.tsx:2"]);
    assert.deepEqual(find("u", "w-1 p-4 [&>a]:z-1"), ["a.tsx:3"]);
    assert.deepEqual(find("s", "p-4 z-2 h-8"), ["b.vue:1"]);
    assert.deepEqual(find("q", "p-4 z-3"), ["c.svelte:1"]);
    assert.deepEqual(find("p", "p-4 from-a-library"), []);
  }));

Deno.test("a map tells two like styles of a script apart", () => {
  const script = "const A = styled.a`\n  top: 0;\n`;\nconst B = styled.b`\n  top: 0;\n`;\n";
  return inProject({ "src/a.jsx": script }, async (sources) => {
    const map = mapLink({ sources: ["a.jsx"], sourcesContent: [script], mappings: "AAGU" });
    assert.deepEqual(await places(sources, ".css-1{top:0;}"), [undefined]);
    assert.deepEqual(await places(sources, `.css-1{top:0;}${map}`), ["src/a.jsx:5"]);
  });
});

Deno.test("a style attribute is found in the page's source or in a component, and never in a built page", () =>
  inProject({
    "dist/index.html": '<!doctype html><p style="top: 1px"><p style="left: 2px"><p style="right: 3px">',
    "index.html": '<!doctype html>\n<p style="top: 1px">',
    "other.html": '<!doctype html>\n<p style="right: 3px">',
    "a.jsx": "<p style={{ left: 2 }} />;\n<p style={{ bottom: '4px' }} />",
  }, (sources) => {
    const found = sources.ofAttributes(
      ["top: 1px", "left: 2px;", "right: 3px", "bottom: 4px;", "bottom: 4px;"],
      new URL("http://localhost/"),
    );
    assert.deepEqual(found.flatMap(originsOf).map(told), [
      "index.html:2",
      "a.jsx:1",
      undefined,
      "a.jsx:2 shared",
      "a.jsx:2 shared",
    ]);
  }));

Deno.test("a file that the guard refuses is not read", () =>
  inProject({ "secret/a.css": ".a { top: 0 }" }, async (_, root) => {
    const guardPath = (path) => path.includes("secret") ? assert.fail() : path;
    assert.deepEqual(
      await places(new Sources({ root, guardPath }), ".a{top:0}", { path: join(root, "secret/a.css") }),
      [undefined],
    );
  }));

Deno.test("a class that a component is given is not taken from a longer list that happens to fit", () =>
  inProject({
    "card.tsx": `cn("flex flex-col gap-6 rounded [&_a:not([class*='x-'])]:z-1 border", className)`,
    "page.tsx": '<Card className="max-w-sm gap-4" />\n<Card className="border m-1" />',
    "form.tsx": '<Form className="flex flex-col gap-4" />',
  }, (sources) => {
    const base = ["flex", "flex-col", "rounded", "[&_a:not([class*='x-'])]:z-1", "border"];
    const find = (more, name) =>
      sources.classLists().find({ tag: "div", classes: [...base, ...more] }, name).map((list) =>
        told(placeOf(list, name))
      );
    assert.deepEqual(find(["max-w-sm", "gap-4"], "gap-4"), ["page.tsx:1"]);
    assert.deepEqual(find(["max-w-sm", "gap-4"], "border"), ["card.tsx:1"]);
    assert.deepEqual(find(["gap-6", "m-1"], "border"), ["card.tsx:1", "page.tsx:2"]);
  }));

Deno.test("a picture that is written into a page or a script does not stop the search", () => {
  const data = "A".repeat(12_000_000);
  return inProject(
    { "a.html": `<img src="data:${data}"><p class="p-4">`, "a.js": `css({ a: "${data}", top: 1 })` },
    async (sources) => {
      assert.equal(sources.classLists().find({ tag: "p", classes: ["p-4"] }, "p-4").length, 1);
      assert.deepEqual(await places(sources, ".a { left: 0 }"), [undefined]);
    },
  );
});
