import assert from "node:assert/strict";
import { escapeName } from "../../src/css/selectors.ts";
import { readDeclarations } from "../../src/css/syntax.ts";
import { readObject } from "../../src/source/object_literals.ts";
import { Sources } from "../../src/source/sources.ts";
import { Utilities } from "../../src/source/tailwind/utilities.ts";
import { writeTree } from "../support/site.ts";
import { withFolder } from "../support/with_folder.ts";

/** `change` takes a class of `served`, or none, and the declarations that are wanted. */
const withUtilities = (files, head, served, body) =>
  withFolder(async (root) => {
    writeTree(root, files);
    const text = `${head}\n${
      Object.entries(served).map(([name, css]) => `.${escapeName(name)} { ${css} }`).join("\n")
    }`;
    const sources = new Sources({ root }),
      source = await sources.ofSheet({ text, url: new URL("http://localhost/a.css"), isLinked: true });
    const utilities = new Utilities(sources.files, text, source, false);
    const change = (name, css, more = {}) =>
      utilities.write({
        from: name && utilities.read(name, readDeclarations(served[name])),
        settings: readDeclarations(css),
        siblings: [],
        ...more,
      });
    body((...args) => change(...args)?.classes.join(" "), change);
  });

const VERSION_4 = {
  "app.css":
    '@import "tailwindcss";\n@theme {\n  --color-*: initial;\n  --color-ink: #102030;\n  --spacing-gutter: 34px;\n}',
  "node_modules/tailwindcss/theme.css": `@theme default {
    --spacing: 0.25rem; --color-rose: #ff0055; --breakpoint-md: 48rem; --font-weight-bold: 700;
    --text-xl: 1.25rem; --text-xl--line-height: calc(1.75 / 1.25); --text-big: 2rem; --text-big--line-height: 1.1;
    --text-hero: 3rem; --text-hero--font-weight: 900; --text-shadow-s: 0 1px red }`,
};
const HEAD_4 = "/*! tailwindcss v4 */ @layer utilities;";
const SERVED_4 = {
  "p-4": "padding: calc(var(--spacing) * 4)",
  "md:hover:-mt-2!": "margin-top: calc(var(--spacing) * -2) !important",
  "text-xl": "font-size: var(--text-xl); line-height: var(--tw-leading, var(--text-xl--line-height))",
  "bg-ink": "background-color: var(--color-ink)",
  "items-start": "align-items: flex-start",
};

Deno.test("a class keeps its variants, and takes a step of the project's scale before an arbitrary value", () =>
  withUtilities(VERSION_4, HEAD_4, SERVED_4, (swap) => {
    assert.equal(swap("p-4", "padding: calc(var(--spacing) * 10)"), "p-10");
    assert.equal(swap("p-4", "padding: 34px"), "p-gutter");
    assert.equal(swap("p-4", "padding: 10.4px"), "p-[10.4px]");
    assert.equal(swap("md:hover:-mt-2!", "margin-top: -1rem"), "md:hover:-mt-4!");
    assert.equal(swap("md:hover:-mt-2!", "margin-top: 1rem"), "md:hover:mt-4!");
    assert.equal(swap("items-start", "align-items: center"), "items-center");
    assert.equal(swap("bg-ink", "background-color: rgba(16, 32, 48, 0.5)"), "bg-ink/50");
    assert.equal(
      swap("bg-ink", "background-color: #ff0055"),
      "bg-[#ff0055]",
      "the project has dropped the default colours",
    );
    assert.equal(swap("bg-ink", "background-color: var(--own)"), "bg-[color:var(--own)]");
  }));

Deno.test("some sides are changed by classes that are sure to win, or not at all", () =>
  withUtilities(VERSION_4, HEAD_4, SERVED_4, (swap) => {
    assert.equal(swap("p-4", "padding: 1rem 2rem"), "px-8 py-4");
    assert.equal(swap("p-4", "padding: 2rem 1rem 1rem"), "p-4 pt-8");
    assert.equal(swap("p-4", "padding: 2rem 1rem", { siblings: ["px-2"] }), "p-4 py-8");
    assert.equal(swap("p-4", "padding: 1rem 2rem", { siblings: ["px-2"] }), undefined);
    assert.equal(swap(undefined, "border: 1px solid #102030", { siblings: ["border"] }), "border-ink");
    assert.equal(swap(undefined, "margin-inline: auto; font-weight: 700"), "mx-auto font-bold");
  }));

Deno.test("an edit for some widths takes a breakpoint's prefix", () =>
  withUtilities(VERSION_4, HEAD_4, SERVED_4, (swap) => {
    assert.equal(swap("p-4", "padding: 2rem", { media: "(min-width: 768px)" }), "p-4 md:p-8");
    assert.equal(
      swap("p-4", "padding: 2rem", { media: "(min-width: 500px) and (max-width: 767px)" }),
      "p-4 min-[500px]:max-md:p-8",
    );
    assert.equal(swap("p-4", "padding: 2rem", { media: "(min-width: 768px)", siblings: ["pt-2"] }), undefined);
    assert.equal(
      swap("p-4", "padding: 2rem", { media: "(min-width: 500px)", siblings: ["md:p-2", "hover:p-1"] }),
      "p-4 min-[500px]:p-8",
    );
    assert.equal(swap("p-4", "padding: 2rem", { media: "(min-width: 900px)", siblings: ["md:pt-2"] }), undefined);
  }));

Deno.test("a size is tried with the line height that its class will bring", () =>
  withUtilities(VERSION_4, HEAD_4, SERVED_4, (swap, change) => {
    const lineHeight = (...args) => change(...args).settings.find(({ property }) => property === "line-height")?.value;
    assert.deepEqual([swap("text-xl", "font-size: 32px"), lineHeight("text-xl", "font-size: 32px")], [
      "text-big",
      "var(--tw-leading, 1.1)",
    ]);
    assert.deepEqual([swap("text-xl", "font-size: 3rem"), lineHeight("text-xl", "font-size: 3rem")], [
      "text-[3rem]/[1.4]",
      "1.4",
    ]);
    assert.equal(swap("text-xl", "font-size: 3rem", { siblings: ["leading-6"] }), "text-[3rem]");
  }));

Deno.test("Tailwind 3's scale is its config over the installed defaults", () =>
  withUtilities(
    {
      "app.css": "@tailwind utilities;",
      "tailwind.config.ts":
        "export default { theme: { borderRadius: { card: '14px' }, extend: { colors: { brand: { DEFAULT: '#123456' } } } } }",
      "node_modules/tailwindcss/src/public/colors.js": "export default { sky: { 500: '#00aaff' } }",
      "node_modules/tailwindcss/stubs/config.full.js":
        "module.exports = { theme: { spacing: { 10: '2.5rem' }, borderRadius: { lg: '8px' } } }",
    },
    "/*! tailwindcss v3 */",
    {
      "py-4": "padding-top: 1rem; padding-bottom: 1rem",
      "rounded-card": "border-radius: 14px",
      "bg-white": "--tw-bg-opacity: 1; background-color: rgb(255 255 255 / var(--tw-bg-opacity, 1))",
    },
    (swap, change) => {
      assert.deepEqual(["40px", "4.5rem"].map((length) => swap("py-4", `padding-block: ${length}`)), [
        "py-10",
        "py-[4.5rem]",
      ]);
      assert.equal(swap("rounded-card", "border-radius: 8px"), "rounded-[8px]");
      assert.deepEqual(["#123456", "#0af"].map((color) => swap("bg-white", `background-color: ${color}`)), [
        "bg-brand",
        "bg-sky-500",
      ]);
      assert.equal(
        change("bg-white", "background-color: #0af").settings[0].value,
        "rgb(0 170 255 / var(--tw-bg-opacity, 1))",
      );
    },
  ));

Deno.test("where nothing will build the stylesheet anew, only its own classes are used", () =>
  withUtilities({}, "/*! tailwindcss v3 */", { "p-4": "padding: 1rem", "p-8": "padding: 2rem" }, (swap) => {
    assert.deepEqual(["2rem", "3rem"].map((length) => swap("p-4", `padding: ${length}`)), ["p-8", undefined]);
  }));

Deno.test("the constants of an object are read past comments, calls and spreads", () => {
  const script =
    `{ /* } */ a: "x", 'b-c': [1.5, { d: f(1, {e: 2}) }], ...g, h: ({ i }) => ({ j: \`y\` }), // k: 1\n l: 1 + 2 }`;
  assert.deepEqual(readObject(script, 0).map(({ path, value }) => `${path.join(".")}=${value}`), [
    "a=x",
    "b-c.0=1.5",
    "b-c.1.d=undefined",
    "...g=undefined",
    "h.j=y",
    "l=undefined",
  ]);
});
