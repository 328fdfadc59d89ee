import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { snapshot } from "../../src/capture/playwright.ts";
import { describeTriage } from "../../src/present/triage.ts";
import { approve } from "../../src/approval/approve.ts";
import { triage } from "../../src/triage/triage.ts";
import { parseUnifiedDiff } from "../../src/triage/unified_diff.ts";
import { report } from "../../src/workers/report.ts";
import { browserTest } from "../support/browser.ts";
import { TestProject } from "../support/project.ts";

const SITE = {
  "tokens.css": `:root {
  --brand: #4e73df;
  --space: 1rem;
  --ink: hsl(0 0% 20%);
}
`,
  "app.css": `body {
  margin: 0;
  font: 16px/24px sans-serif;
  color: var(--ink);
}
.btn {
  padding: 8px 16px;
  border: 0;
  color: white;
  background: gray;
}
.primary {
  background: var(--brand);
}
.card {
  width: 240px;
  padding: var(--space);
  border: 1px solid #999;
}
.price {
  font-size: 1.25em;
}
.unused {
  margin-top: 4px;
}
.badge_a1 {
  display: block;
  font-size: 12px;
  font-weight: 600;
  text-transform: uppercase;
  letter-spacing: 0.02em;
}
`,
  "page.html": `<nav>
  <button class="btn primary">Buy now</button>
  <button class="btn">Cancel</button>
</nav>
<div class="card">
  <b class="price">$40</b>
  <p class="stock">Ships {{when}}</p>
</div>
<ul class="menu">
  <li>Invoices</li>
  <li>Customers</li>
  <li>Reports</li>
</ul>
<span class="badge_a1">Popular</span>
<!-- Sizes run from 40 to 41 -->
`,
};

type Edit = [file: string, from: string, to: string];

function edited(edits: Edit[]) {
  const files = { ...SITE };
  for (const [file, from, to] of edits) {
    assert.ok(files[file].includes(from), from);
    files[file] = files[file].replace(from, () => to);
  }
  return files;
}

function render(edits: Edit[], when = "today") {
  const files = edited(edits);
  return `<!doctype html><style>${files["tokens.css"]}${files["app.css"]}</style>` +
    files["page.html"].replace("{{when}}", when);
}

function gitDiff(edits: Edit[]) {
  using folder = new TestProject();
  for (const [side, files] of Object.entries({ a: SITE, b: edited(edits) })) {
    for (const [file, text] of Object.entries(files)) folder.write(`${side}/${file}`, text);
  }
  return spawnSync("git", ["diff", "--no-index", "--no-prefix", "a", "b"], { cwd: folder.root, encoding: "utf8" })
    .stdout;
}

const BRAND: Edit = ["tokens.css", "#4e73df", "#DC2626"];

/** `edits` are in the diff. `unseen` ones are not, as a dependency's would not be. */
const CASES: Record<string, { edits: Edit[]; unseen?: Edit[]; when?: string; expected: string }> = {
  "a colour token": { edits: [BRAND], expected: "intended: token tokens.css:2" },
  "an inherited token in hsl": {
    edits: [["tokens.css", "0 0% 20%", "220 60% 30%"]],
    expected: "intended: token tokens.css:4",
  },
  "a length token in rem": { edits: [["tokens.css", "1rem", "1.5rem"]], expected: "intended: token tokens.css:3" },
  "a shorthand": { edits: [["app.css", "8px 16px", "8px 28px"]], expected: "intended: rule app.css:7" },
  "a relative unit": { edits: [["app.css", "1.25em", "2em"]], expected: "intended: rule app.css:21" },
  "a relative unit in a rule whose selector the hunk does not show": {
    edits: [["app.css", "0.02em", "0.1em"]],
    expected: "intended: rule app.css:31",
  },
  "a class that the bundler renames": {
    edits: [["app.css", "uppercase", "lowercase"]],
    unseen: [["page.html", "badge_a1", "badge_b2"], ["app.css", "badge_a1", "badge_b2"]],
    expected: "intended: rule app.css:30",
  },
  "a named colour": { edits: [["app.css", "gray", "teal"]], expected: "intended: rule app.css:10" },
  "a removed declaration": {
    edits: [["app.css", "  border: 1px solid #999;\n", ""]],
    expected: "intended: rule app.css:18",
  },
  "a class": { edits: [["page.html", '"btn"', '"btn primary"']], expected: "intended: class page.html:3" },
  "a text": { edits: [["page.html", "Buy now", "Order now"]], expected: "intended: text page.html:2" },
  "a price": { edits: [["page.html", "$40", "$45"]], expected: "intended: text page.html:6" },
  "a new item": {
    edits: [["page.html", "  <li>Reports", "  <li>Suppliers</li>\n  <li>Reports"]],
    expected: "intended: markup page.html:12",
  },
  "a removed item": { edits: [["page.html", "  <li>Invoices</li>\n", ""]], expected: "intended: markup page.html:10" },
  "an edit beside the diff's": {
    edits: [BRAND],
    unseen: [["app.css", "240px", "200px"]],
    expected: "possible-bug: token tokens.css:2, none",
  },
  "data that changed": { edits: [BRAND], when: "in March", expected: "possible-bug: none, token tokens.css:2" },
  "the same value in another rule": {
    edits: [["app.css", "margin-top: 4px", "margin-top: 12px"]],
    unseen: [["app.css", ".price {", ".card { margin-top: 12px }\n.price {"]],
    expected: "possible-bug: none",
  },
  "the same class on another element": {
    edits: [["page.html", "</ul>", '</ul><!-- <a class="link primary"> -->']],
    unseen: [["page.html", '"btn"', '"btn primary"']],
    expected: "possible-bug: none",
  },
  "the same numbers in another sentence": {
    edits: [["page.html", "from 40 to 41", "from 40 to 45"]],
    unseen: [["page.html", "$40", "$45"]],
    expected: "possible-bug: none",
  },
  "a value that was never set": { edits: [], when: "undefined", expected: "bug: none" },
  "a page that overflows": { edits: [["app.css", "240px", "900px"]], expected: "bug: rule app.css:16" },
};

browserTest("triage links what a real page shows to the lines that made it", async (browser, t) => {
  using project = new TestProject();
  const { root } = project, page = await browser.newPage({ viewport: { width: 400, height: 360 } });
  const capture = async (name, html) => {
    await page.setContent(html);
    await snapshot(page, name, { root, stabilize: false });
  };
  const [first, ...others] = Object.keys(CASES);
  await capture(first, render([]));
  project.copyCapture(first, others);
  await report({ root });
  await approve("all", { root });
  for (const [name, { edits, unseen = [], when }] of Object.entries(CASES)) {
    await capture(name, render([...edits, ...unseen], when));
  }
  await report({ root });

  const named = (name, diff?) => describeTriage(triage({ root, diff })).snapshots.find((one) => one.name === name);
  for (const [name, { edits, expected }] of Object.entries(CASES)) {
    await t.step(name, () => {
      const { verdict, causes } = named(name, parseUnifiedDiff(gitDiff(edits), name));
      const lines = causes.map(({ source }) => source ? `${source.kind} ${source.path}:${source.line}` : "none");
      const [wanted, sources] = expected.split(": ");
      assert.deepEqual([verdict, new Set(lines)], [wanted, new Set(sources.split(", "))], JSON.stringify(causes));
      assert.match(named(name).verdict, /bug$/, "With no diff, nothing shows that it was meant");
    });
  }
  await t.step("no other case's diff explains it", () => {
    const meant = Object.entries(CASES).filter(([, { expected }]) => expected.startsWith("intended"));
    for (const [name, { edits }] of meant) {
      const verdicts = triage({ root, diff: parseUnifiedDiff(gitDiff(edits), name) })
        .filter((one) => meant.some(([other]) => other === one.name));
      assert.deepEqual(verdicts.filter(({ verdict }) => verdict === "intended").map(({ name }) => name), [name]);
    }
  });
});
