/** A fix is tried as it will be applied, and what cannot be patched says why. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { drivingTest, writeTree } from "../../support/site.ts";
import { assertMatches, draft, match } from "./drafts.ts";

const body =
  `<section class="card"><h2 class="title">Weekly digest</h2><p>Three reviews are waiting for you.</p></section>`;
const CARD = ".card { box-sizing: border-box; max-width: 300px; margin: 40px; padding: 24px; background: #fff }\n";

drivingTest("a stylesheet that is not UTF-8 is named, and not patched", async (root) => {
  await draft(root, { body, css: `/* café */\n${CARD}` }, ["padding: 24px", "padding: 8px"]);
  writeFileSync(join(root, "style.css"), Buffer.from(readFileSync(join(root, "style.css"), "utf8"), "latin1"));
  const { fixes: [{ file, line, to }], patch, notes } = await match(root);
  assert.deepEqual([file, line, to, patch], ["style.css", 4, "24px", ""]);
  assert.deepEqual(notes, ["Fix 1 must be made by hand: style.css is not in UTF-8. Save it as UTF-8 to get a patch."]);
});

drivingTest("an injected rule with no source gets its right value, and no override that would lose", async (root) => {
  await draft(root, { body, css: `${CARD}.title { margin-bottom: 32px }` }, [".title { margin-bottom: 32px }", ""], [
    "</section>",
    `</section><script>document.head.appendChild(document.createElement("style")).sheet.insertRule(".title{margin-bottom:8px}")</script>`,
  ]);
  const result = await match(root);
  assert.deepEqual(
    result.fixes.map(({ element, property, to, file, unpatched }) => [element.text, property, to, file, unpatched]),
    [
      ["Weekly digest", "margin-bottom", "32px", undefined, "no-source"],
    ],
  );
  assert.equal(result.patch, "");
  assertMatches(result);
});

drivingTest("a new rule is tried where its file ends in the bundle, and not where the bundle does", async (root) => {
  await draft(root, { body, css: `${CARD}.title { color: #b42318; font-size: 20px }\n` }, [
    "color: #b42318; font-size: 20px",
    "top: 0",
  ]);
  const read = (name) => readFileSync(join(root, name), "utf8");
  const bundle = () =>
    writeTree(root, { "style.css": `${read("src/a.css")}${read("src/b.css")}/*# sourceMappingURL=gone.map */` });
  writeTree(root, { "src/a.css": read("style.css"), "src/b.css": "[class=title] { font-size: inherit }\n" });
  bundle();
  const { patch, after } = await match(root);
  assert.match(patch, /^\+\.title \{\n\+ {2}color: /m);
  execFileSync("git", ["apply"], { cwd: root, input: patch });
  bundle();
  assert.deepEqual((await match(root, { seconds: 0.001 })).objects, after.objects);
});
