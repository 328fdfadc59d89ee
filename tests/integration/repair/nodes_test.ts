/** What a node tree adds to `match`, and that the pixels still judge. */
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../../scripts/run.ts";
import { onionskin } from "../../support/capturing.ts";
import { drivingTest, writeTree } from "../../support/site.ts";
import { assertMatches, draft, listed, match, SECONDS } from "./drafts.ts";

const SCENE = {
  body: `<section class="card"><h2 class="title">Pricing</h2><p class="note">Free for <b>three seats</b> or fewer.</p>
<div class="actions"><a class="button">Start a trial</a><a class="button ghost">Talk to sales</a></div></section>`,
  css:
    `.card { width: 320px; margin: 40px; padding: 24px; background: #fff; box-shadow: 0 6px 18px -2px rgba(16, 24, 64, 0.3) }
.title { font-size: 25.5px }
.note { color: #566070 }
.actions { display: flex; gap: 13.5px; margin-top: 20px }
.button { padding: 8px 16px; background: rgba(37, 99, 235, 0.35) }
`,
  viewport: [1024, 280],
  scale: 2,
};

const nodesIn = (root) => JSON.parse(readFileSync(join(root, "design.json"), "utf8"));

drivingTest("a tree's exact values become the fixes, even where the pixels could not tell them", async (root) => {
  await draft(
    root,
    SCENE,
    ["0 6px 18px -2px rgba(16, 24, 64, 0.3)", "none"],
    ["25.5px", "20px"],
    ["#566070", "#5a6474"],
    ["13.5px", "4px"],
    ["rgba(37, 99, 235, 0.35)", "#fde68a"],
  );
  const result = await match(root, { nodes: nodesIn(root) });
  assert.deepEqual(listed(result), [
    ".actions gap: 13.5px style.css:6",
    ".button background: rgba(37, 99, 235, 0.35) style.css:7",
    ".card box-shadow: 0 6px 18px -2px rgba(16, 24, 64, 0.3) style.css:3",
    ".note color: #566070 style.css:5",
    ".title font-size: 25.5px style.css:4",
  ]);
  const from = (property) => result.causes.find((cause) => cause.property === property).from;
  assert.deepEqual([from("box-shadow"), from("font-size")], ["0 6px 18px -2px rgba(16, 24, 64, 0.3)", 25.5]);
  assertMatches(result);
});

drivingTest("causes quote the design's words, and name a missing layer with its text", async (root) => {
  await draft(root, SCENE, [">Pricing<", ">Prices<"], [/<a class="button ghost">.*?<\/a>/, ""]);
  const args = ["match", "design.png", "index.html", "--nodes", "design.json", "--seconds", String(SECONDS), "--json"];
  const { fixes, after } = JSON.parse((await onionskin(root, ...args)).stdout);
  const [removed, text] = ["removed", "text"].map((what) => after.causes.find((cause) => cause.what === what));
  assert.deepEqual([fixes, after.causes.length], [[], 2]);
  assert.equal(text.description, 'h2.title "Prices": the design says "Pricing".');
  assert.deepEqual(removed.layers, [{ name: "button ghost", text: "Talk to sales" }]);
  assert.match(removed.description, /lacks the design's layer "button ghost" \("Talk to sales"\)/);
});

drivingTest("a tree that was edited after the export does not overrule it", async (root) => {
  await draft(root, SCENE);
  const reply = nodesIn(root), [title, note, actions] = Object.values(reply.nodes)[0].document.children[0].children;
  Object.assign(title.children[0].style, { fontWeight: 400, fontSize: 27 });
  note.children[0].fills[0].color = { r: 0.8, g: 0, b: 0, a: 1 };
  // The pixels could not tell this colour from the page's, but they are nearer to the page's.
  actions.children[1].children[0].fills[0].color.r += 0.03;
  actions.children[0].children[0].characters = "Buy it now";
  Object.assign(actions, { layoutMode: "VERTICAL", itemSpacing: 40 });
  const { verdict, fixes } = await match(root, { nodes: reply });
  assert.deepEqual([verdict, fixes], ["noise", []]);
});

drivingTest(
  "a typeface that the page lacks is named and its sizes are the tree's, but another name for it is no fault",
  async (root) => {
    cpSync(join(ROOT, "fixtures/plans"), root, { recursive: true });
    const css = readFileSync(join(root, "style.css"), "utf8"), nodes = join(root, "nodes.json");
    const typeFixes = (result) => listed(result).filter((fix) => / (font|letter)/.test(fix));
    writeTree(root, {
      "style.css": css.replace('"Plans Sans", sans-serif', '"Liberation Sans"').replace(/@font-face[^}]*}/g, ""),
    });
    const lacking = await match(root, { nodes });
    assert.deepEqual(typeFixes(lacking), ["h1 font-size: 2.25rem style.css:14"]);
    assert.match(
      lacking.after.causes[0].description,
      /the design sets it in "Plans Sans", a typeface that the page does not have/,
    );
    writeTree(root, { "style.css": css.replaceAll("Plans Sans", "Body") });
    assertMatches(await match(root, { nodes }));
  },
);

drivingTest("a component's export is matched with its page's tree, which gives its corners", async (root) => {
  const css = `body { background: #047857 }
.card { box-sizing: border-box; width: 240px; margin: 40px; padding: 16px; border: 1px solid #d9d9d9; border-radius: 8px; background: #fff }
`;
  const body = `<section class="card"><h2>Family plan</h2><p>Up to five people</p></section>`;
  await draft(root, { body, css, selector: ".card", scale: 2 }, ["border-radius: 8px; ", ""]);
  const result = await match(root, { nodes: nodesIn(root) });
  assert.deepEqual([result.scale, listed(result)], [2, [".card border-radius: 8px style.css:undefined"]]);
});
