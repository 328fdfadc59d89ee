/** Several frames of one page, and the one patch that serves them. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { matchDesign } from "../../../mod.ts";
import { chromiumPath } from "../../support/browser.ts";
import { browserServer, onionskin } from "../../support/capturing.ts";
import { drivingTest, writeTree } from "../../support/site.ts";
import { draft, SECONDS } from "./drafts.ts";

const BODY = `<section class="card"><h1 class="title">Your week</h1><p class="note">Three reviews are waiting.</p>
<a class="button">Open reviews</a></section>`;

const CSS = `.card { margin: 16px; padding: 40px; background: #fff }
.title { font-size: 40px }
.button { display: inline-block; margin-top: 16px; padding: 8px 16px; background: #2563eb; color: #fff }
@media (max-width: 767px) { .card { padding: 16px } .title { font-size: 24px } }
`;

/** The draft has no media query. Its title suits neither frame, its padding only the phone's, and its colour is wrong in both. */
async function twoFrames(root) {
  const faults = [[/@media.*\n/, ""], ["font-size: 40px", "font-size: 32px"], ["padding: 40px", "padding: 16px"], [
    "#2563eb",
    "#0d9488",
  ]];
  await draft(root, { body: BODY, css: CSS, name: "desktop", viewport: [1280, 300] });
  await draft(root, { body: BODY, css: CSS, name: "mobile", viewport: [375, 300], scale: 2 }, ...faults);
}

const match = (root, names, options) =>
  matchDesign(names.map((name) => join(root, `${name}.png`)), join(root, "index.html"), {
    ...{ root, browserPath: chromiumPath, seconds: SECONDS, ...options },
  });

const told = ({ fixes }) =>
  fixes.map(({ selector, property, to, media }) => `${selector} ${property}: ${to} ${media ?? "everywhere"}`).sort();

drivingTest(
  "either frame alone spoils the other, and together they get a patch that is scoped where they disagree",
  async (root) => {
    await twoFrames(root);
    const original = readFileSync(join(root, "style.css"), "utf8");
    const wrongWith = async (patch, name) => {
      execFileSync("git", ["apply"], { cwd: root, input: patch });
      const { causes } = await match(root, [name], { seconds: SECONDS });
      writeTree(root, { "style.css": original });
      return causes.filter(({ what }) => what === "text-size").map(({ from, to }) => [from, to]);
    };
    // The title is 8 px off in each frame at first.
    assert.deepEqual(await wrongWith((await match(root, ["desktop"])).patch, "mobile"), [[24, 40]]);
    assert.deepEqual(await wrongWith((await match(root, ["mobile"])).patch, "desktop"), [[40, 24]]);

    const args = ["match", "desktop.png", "mobile.png", "index.html", "--seconds", String(SECONDS)];
    const { code, stdout } = await onionskin(root, ...args, "--json", "--overview", "both.png"),
      result = JSON.parse(stdout);
    assert.equal(code, 1);
    assert.deepEqual(told(result), [
      ".button background: #2563eb everywhere",
      ".card padding: 40px (min-width: 768px)",
      ".title font-size: 24px (max-width: 767px)",
      ".title font-size: 40px everywhere",
    ]);
    assert.deepEqual(
      result.frames.map(({ viewport, scale, verdict, after }) => [viewport.width, scale, verdict, after.verdict]),
      [
        [1280, 1, "changed", "noise"],
        [375, 2, "changed", "noise"],
      ],
    );
    const colour = result.fixes.find(({ property }) => property === "background");
    assert.deepEqual(colour.causes.map((number) => result.causes[number - 1].frame).sort(), [1, 2]);
    assert.match(result.causes[1].description, /^At 375 px, /);
    assert.equal(readFileSync(join(root, "both.png"), "latin1").slice(1, 4), "PNG");

    execFileSync("git", ["apply"], { cwd: root, input: result.patch });
    const again = await onionskin(root, ...args);
    assert.equal(again.code, 0, again.stdout);
    assert.match(again.stdout, /^In a 375×300 window, with the design at 2x: noise, /m);
  },
);

drivingTest("the tool takes lists of designs and trees, and refuses two frames of one width", async (root) => {
  await draft(root, { body: BODY, css: CSS, name: "desktop", viewport: [1280, 300] });
  await draft(root, { body: BODY, css: CSS, name: "mobile", viewport: [375, 300] }, [
    "padding: 16px }",
    "padding: 28px }",
  ], ["margin-top: 16px", "margin-top: 4px"]);
  const client = await browserServer(root, "--allow-dir", root);
  const call = async (args) =>
    (await client.callTool(
      { name: "match_design", arguments: { url: "index.html", seconds: SECONDS, ...args } },
      undefined,
      { timeout: 1000 * SECONDS },
    )).content;
  try {
    const both = { design_image: ["mobile.png", "desktop.png"], design_nodes: ["desktop.json", "mobile.json"] };
    const content = await call({ ...both, images: true }), reply = JSON.parse(content[0].text);
    assert.deepEqual(reply.fixes.map(({ property, to, line, media }) => [property, to, line, media]).sort(), [
      ["margin-top", "16px", 5, undefined],
      ["padding", "16px", 6, undefined],
    ]);
    assert.equal(reply.after.verdict, "noise");
    assert.equal(content.filter(({ type }) => type === "image").length, 2);
    const bad = [
      [
        { design_image: ["mobile.png", "mobile.png"] },
        /Cannot match both .*mobile.png and .*: each shows the page in a window 375 px wide/,
      ],
      [{ ...both, viewport: { width: 375, height: 300 } }, /Bad viewport: give one for each design/],
      [{ ...both, design_nodes: "mobile.json" }, /Cannot use .*mobile.json for .*desktop.png: no frame has the shape/],
      [{ ...both, design_nodes: import.meta.filename }, /not a file within the folders/],
      [{ design_image: [] }, /Give from 1 to 6 designs, not 0/],
    ];
    for (const [args, message] of bad) assert.match((await call(args))[0].text, message);
  } finally {
    await client.close();
  }
});
