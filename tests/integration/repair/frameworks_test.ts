/** Real builds: three faults are made in a project's source, its patch is applied, and it is built again. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { matchDesign } from "../../../mod.ts";
import { chromiumPath } from "../../support/browser.ts";
import { drawDesign, FrameworkProject, installFrameworks } from "../../support/framework_project.ts";
import { drivingTest } from "../../support/site.ts";
import { match, SECONDS } from "./drafts.ts";

const VITE = "vite/bin/vite.js", NEXT = "next/dist/bin/next";
const viteBuild = (project) => project.built([VITE, "build"], "dist");
const viteServer = (project) => project.served([VITE, "--host", "127.0.0.1", "--port"]);

const NEXT_FAULTS = [
  ["app/globals.css", "#2563eb", "#d97706"],
  ["app/page.module.css", "2.25rem", "1.5rem"],
  ["components/card.module.css", "padding: 1.5rem", "padding: 0.75rem"],
];

/** A fault is a file, its right text and the wrong one. */
const CASES = [
  ["Vite's server with Tailwind 4", "tailwind-4", viteServer, [
    ["src/card.jsx", "md:p-10", "md:p-6"],
    ["src/main.jsx", "text-4xl", "text-2xl"],
    ["src/index.css", "#2563eb", "#d97706"],
  ]],
  ["Vite's build with Tailwind 3", "tailwind-3", viteBuild, [
    ["src/index.css", "px-4 py-2", "px-4 py-4"],
    ["index.html", "gap-gutter", "gap-2"],
    ["tailwind.config.js", "#5b4fe0", "#d97706"],
  ]],
  [
    "Tailwind's command",
    "tailwind-cli",
    (project) => project.built(["@tailwindcss/cli/dist/index.mjs", "-i", "input.css", "-o", "output.css"], "."),
    [
      ["index.html", "border-gray-400", "border-black"],
      ["index.html", "bg-white p-10", "bg-white p-4"],
      ["index.html", "space-y-4", "space-y-1"],
    ],
  ],
  [
    "Next.js's server with Turbopack",
    "next",
    (project) => project.served([NEXT, "dev", "-H", "127.0.0.1", "-p"]),
    NEXT_FAULTS,
  ],
  [
    "Next.js's server with webpack",
    "next",
    (project) => project.served([NEXT, "dev", "--webpack", "-H", "127.0.0.1", "-p"]),
    NEXT_FAULTS,
  ],
  ["Vue's scoped styles", "vue", viteBuild, [
    ["src/Card.vue", "#2563eb", "#d97706"],
    ["src/Card.vue", "padding: 1.5rem", "padding: 0.75rem"],
    ["src/App.vue", "2.25rem", "1.5rem"],
  ]],
];

drivingTest("a patch mends the source of a real build", async (folder, t) => {
  installFrameworks(folder);
  const drawn = new Set();
  /** Returns the project with its faults, and a function that builds it and matches its page. */
  const spoil = async (name, opener, faults) => {
    const project = new FrameworkProject(join(folder, name)), { root } = project, open = opener(project);
    if (!drawn.has(name)) {
      await open((page) => drawDesign(page, join(root, "design.png"), { width: 1024, height: 520 }));
    }
    drawn.add(name);
    for (const fault of faults) project.replace(...fault);
    return { project, buildAndMatch: () => open((page) => match(root, { scale: 1, waitFor: "h1" }, page)) };
  };

  for (const [title, name, opener, faults] of CASES) {
    await t.step(title, async () => {
      const files = [...new Set(faults.map(([file]) => file))].sort();
      const original = files.map((file) => new FrameworkProject(join(folder, name)).read(file));
      const { project, buildAndMatch } = await spoil(name, opener, faults),
        { verdict, patch, fixes, notes } = await buildAndMatch();
      assert.deepEqual([verdict, fixes.length, notes], ["changed", 3, undefined]);
      assert.deepEqual([...patch.matchAll(/^\+\+\+ b\/(.*)/gm)].map(([, file]) => file).sort(), files);
      project.apply(patch);
      assert.deepEqual(files.map((file) => project.read(file)), original);
      assert.equal((await buildAndMatch()).verdict, "noise");
    });
  }

  await t.step("Emotion, where a value that a script works out is told and not patched", async () => {
    const { project, buildAndMatch } = await spoil("emotion", viteBuild, [
      ["src/main.jsx", "0 0 32px", "0 0 8px"],
      ["src/main.jsx", "gap: 24", "gap: 8"],
      ["src/main.jsx", '"#2563eb"', '"#d97706"'],
    ]);
    const { fixes, patch } = await buildAndMatch();
    assert.deepEqual(
      fixes.map(({ element, property, to, line, unpatched }) => [element.tag, property, to, line, unpatched]).sort(),
      [
        ["a", "background", "rgb(37, 99, 235)", 29, "computed"],
        ["div", "gap", "24px", 14, undefined],
        ["h1", "margin", "0 0 32px", 10, undefined],
      ],
    );
    project.apply(patch);
    project.replace("src/main.jsx", '"#d97706"', '"rgb(37, 99, 235)"');
    assert.equal((await buildAndMatch()).verdict, "noise");
  });

  await t.step("two frames get one patch, with a variant only where they disagree", async () => {
    const project = new FrameworkProject(join(folder, "tailwind-3")), { root } = project, open = viteBuild(project);
    const [original, config] = ["index.html", "tailwind.config.js"].map((file) => project.read(file));
    const designs = [1024, 375].map((width) => join(root, `${width}.png`));
    project.replace("index.html", "p-10", "p-4 md:p-10");
    await open(async (page) => {
      for (const [i, width] of [1024, 375].entries()) await drawDesign(page, designs[i], { width, height: 620 });
    });
    project.replace("index.html", " md:p-10", "");
    project.replace("index.html", "text-4xl", "text-2xl");
    project.replace("tailwind.config.js", "#5b4fe0", "#d97706");
    const matchBoth = () =>
      open((page) => matchDesign(designs, page, { root, scale: 1, browserPath: chromiumPath, seconds: SECONDS }));
    project.apply((await matchBoth()).patch);
    assert.deepEqual([project.read("index.html"), project.read("tailwind.config.js")], [
      original.replace("p-10", "p-4 md:p-10"),
      config,
    ]);
    assert.equal((await matchBoth()).verdict, "noise");
    project.replace("index.html", "p-4 md:p-10", "p-10");
  });

  await t.step("a class is added where one is lacking, and a list that is written twice is left alone", async () => {
    const { project, buildAndMatch } = await spoil("tailwind-3", viteBuild, [
      ["index.html", "text-4xl font-bold", "text-4xl"],
      ["index.html", "mt-2", "mt-8"],
      ["index.html", "mt-2", "mt-8"],
    ]);
    const { fixes, patch, notes } = await buildAndMatch(), tied = fixes.find(({ unpatched }) => unpatched);
    assert.deepEqual([tied.class, tied.newClass, tied.file], ["mt-8", "mt-2", undefined]);
    assert.match(notes[0], /by hand: it could belong at any of index\.html:10, index\.html:15\.$/);
    project.apply(patch);
    assert.match(project.read("index.html"), /"mb-6 text-4xl text-brand font-bold"[^]*mt-8[^]*mt-8/);
  });
});
