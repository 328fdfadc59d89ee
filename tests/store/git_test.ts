import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { approve, report } from "../../mod.ts";
import { breakLines } from "../../src/capture/dom_lines.ts";
import { snapshot } from "../../src/capture/playwright.ts";
import { descend } from "../../src/page/page_tree.ts";
import { parsePage } from "../../src/page/parse_page.ts";
import { toAbsolute, toRelative } from "../../src/store/element_lines.ts";
import { init } from "../../src/store/init.ts";
import { browserTest } from "../support/browser.ts";
import { TestProject } from "../support/project.ts";

function gitIn({ root }: TestProject) {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  const git = (...args: string[]) => spawnSync("git", [...identity, ...args], { cwd: root, encoding: "utf8" }).stdout;
  git("init", "-b", "main");
  return git;
}

const list = ({ icon = "", first = "", footer = "Thanks" }) =>
  `<style>li { height: 20px } li:nth-child(n + 90) { list-style: square }</style><h1>${icon}Orders</h1><ul>${first}${
    Array.from({ length: 40 }, (_, at) => `<li><b style="color: rgb(${at}, 0, 0)">Order ${at}</b></li>`).join("")
  }</ul><footer><p>${footer}</p></footer>`;

browserTest(
  "an edit changes few lines of a baseline, and two branches conflict only in the picture",
  async (browser) => {
    using project = new TestProject();
    const git = gitIn(project), page = await browser.newPage();
    init(project);
    const commit = async (branch: string, edits: object) => {
      git("checkout", "-B", branch, ...branch === "main" ? [] : ["main"]);
      await page.setContent(list(edits));
      await snapshot(page, "orders", { root: project.root });
      await report(project);
      assert.deepEqual((await approve("all", project)).approved, ["orders"]);
      git("add", "-A");
      git("commit", "-m", branch);
      return git("diff", "-U0", "main").split("\n").filter((line) => /^[-+](?!--|\+\+)/.test(line));
    };
    await commit("main", {});
    const row = await commit("row", { first: "<li>New</li>" });
    assert.ok(row.length < 16, row.join("\n"));
    const icon = await commit("icon", { icon: '<svg width="16" height="16"><circle r="8" fill="red"/></svg>' });
    assert.ok(icon.length < 12, icon.join("\n"));
    await commit("footer", { footer: "<em>Thank you</em>" });
    git("merge", "icon");
    assert.equal(git("diff", "--name-only", "--diff-filter=U"), ".onionskin/baselines/orders/screenshot.png\n");
  },
);

Deno.test("init tells git how to treat the baselines, wherever they are, and only once", () => {
  using project = new TestProject();
  const git = gitIn(project);
  project.config({ baselinesDir: "visual tests/{platform}" });
  project.write(".gitattributes", "*.png filter=lfs");
  assert.ok(init(project).includes(project.path(".gitattributes")));
  assert.deepEqual(init(project), []);
  const attributes = (path: string) => git("check-attr", "--all", path).match(/[\w-]+: \w+$/gm)?.sort();
  assert.deepEqual(attributes("visual tests/win32/a/b/dom.html"), ["eol: lf", "linguist-generated: set", "text: set"]);
  assert.deepEqual(attributes("visual tests/linux/a/screenshot.png"), ["filter: lfs", "text: unset"]);
  assert.equal(attributes("src/index.html"), undefined);
  assert.match(readFileSync(project.path(".gitattributes"), "utf8"), /^\*\.png filter=lfs\n/);
});

Deno.test("a DOM in lines reads as it does in one", () => {
  const tag = fc.constantFrom("p", "b", "pre", 'template shadowrootmode="open"');
  const leaf = fc.constantFrom(
    "a",
    " b",
    "\n",
    "<br>",
    '<i data-onionskin-ignored=""></i>',
  );
  const { nodes } = fc.letrec((tie) => ({
    nodes: fc.array(fc.oneof({ maxDepth: 4 }, leaf, leaf, tie("element")), { maxLength: 5 }).map((all) => all.join("")),
    element: fc.tuple(tag, tie("nodes")).map(([tag, inner]) => `<${tag}>${inner}</${tag.split(" ")[0]}>`),
  }));
  const read = (html: string) => descend(parsePage(html)).map(({ tag, nth, text, flow }) => [tag, nth, text, flow]);
  fc.assert(
    fc.property(nodes, (inner) => {
      const html = `<html><head><title>t</title></head><body>${inner}</body></html>`;
      assert.deepEqual(read(breakLines(html)), read(html));
    }),
    { seed: 3, numRuns: 2000 },
  );
  assert.equal(breakLines("<ul><li>a</li><li>b<br></li></ul>"), "<ul>\n<li>a</li>\n<li>b\n<br></li>\n</ul>\n");
});

Deno.test("elements come back from their offsets as they were", () => {
  const box = fc.option(fc.tuple(fc.integer(), fc.integer(), fc.nat(), fc.nat()), { nil: undefined });
  const element = fc.record({
    up: fc.nat(3),
    tag: fc.constantFrom("a", "b"),
    nth: fc.integer({ min: 1, max: 3 }),
    box,
    shown: box,
  });
  fc.assert(
    fc.property(fc.array(element, { maxLength: 30 }), (steps) => {
      let depth = -1;
      const elements = steps.map(({ up, ...rest }) => ({ depth: depth = Math.max(0, depth + 1 - up), ...rest }));
      assert.deepEqual(toAbsolute(JSON.parse(JSON.stringify(toRelative(elements)))), elements);
    }),
    { seed: 3 },
  );
});
