import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { assertLines, browserServer, captured, onionskin, stored } from "../../support/capturing.ts";
import { drivingTest, serveSite, writeTree } from "../../support/site.ts";

const page = (body) => `<!doctype html><link rel="stylesheet" href="/site.css">${body}`;
const results = (root) => JSON.parse(readFileSync(join(root, "visual-report/results.json"), "utf8"));
const SMALL = ["--viewport", "400x300"];

drivingTest("an agent edits and asks, with no baseline and no approval", async (root) => {
  const theme = (lightness) => `/* Tokens */\n:root {\n  --brand: oklch(${lightness} 0.2 260);\n}\n`;
  const html = (name, words) => page(`\n<h1>Plans</h1>\n<p\n  class="${name}">\n  ${words}\n</p><button>Buy</button>`);
  writeTree(root, {
    "index.html": html("lead", "For every team"),
    "site.css": '@import "theme.css";\nbutton { color: #fff; background: var(--brand) }\n.lifted { margin-top: -50px }',
    "theme.css": theme(0.45),
  });
  const client = await browserServer(root);
  const call = async (name, args = {}) => (await client.callTool({ name, arguments: args })).content[0].text;
  const capture = (more) => call("capture_pages", { targets: ["index.html"], viewports: ["400x300"], ...more });
  const firstLine = async (more) => (await capture(more)).split("\n")[0];
  try {
    assertLines(await capture(), /1 new/, /no baselines, so each call compares with the one before/);

    writeTree(root, { "theme.css": theme(0.55) });
    assert.match(await firstLine(), /^- home \[style-only\] --brand in :root of theme\.css:3 changed button/);
    const [{ file, line }] = results(root).snapshots[0].causes;
    assert.deepEqual([file, line], ["theme.css", 3]);
    const diff =
      "--- a/theme.css\n+++ b/theme.css\n@@ -3 +3 @@\n-  --brand: oklch(45% .2 260);\n+  --brand: oklch(55% .2 260);\n";
    assertLines(await call("triage_changes", { diff }), /home \[intended\]/, /token at theme\.css:3/);
    assert.match(await call("approve_all"), /compares with the last capture, not with the baselines/);
    assert.ok(!existsSync(join(root, ".onionskin/baselines")));
    assert.doesNotMatch(readFileSync(join(root, "visual-report/index.html"), "utf8"), /--seen \w/);

    // Another viewport has a last capture of its own.
    assert.match(await firstLine({ viewports: ["500x300"], against: "last" }), /\[new\] this is its first capture/);
    writeTree(root, { "index.html": html("lead", "For any team") });
    assert.match(await firstLine(), /text: "For every team" → "For any team", at index\.html:5$/);

    writeTree(root, { "index.html": html("lead lifted", "For any team") });
    assert.match(await firstLine(), /\] overlap: .* is printed over .*\. Changed: .*class lifted, at index\.html:4/);
    const lifting = '--- a/index.html\n+++ b/index.html\n@@ -4 +4 @@\n-  class="lead">\n+  class="lead lifted">\n';
    assert.match(await call("triage_changes", { diff: lifting }), /home \[bug\]\n {2}overlap: .*index\.html:4/);

    await call("run_report");
    assert.match(await call("approve_all"), /"approved":\["home"\]/);
    assert.match(await capture(), /1 passed; 0 baselines missing/);
  } finally {
    await client.close();
  }
});

drivingTest("a capture's causes are looked up only within --allow-dir", async (root) => {
  const site = (words) => ({ "public/index.html": `<h1>${words}</h1>` });
  writeTree(root, { ...site("Old title"), "private/copy.js": 'export const title = "New title";' });
  const client = await browserServer(root, "--allow-dir", join(root, "public"));
  const capture = () => client.callTool({ name: "capture_pages", arguments: { targets: ["public/index.html"] } });
  try {
    await capture();
    writeTree(root, site("New title"));
    // Had the other folder been read, the words would be in two places, and neither would be given.
    assertLines((await capture()).content[0].text, /"New title", at public\/index\.html:1$/m);
  } finally {
    await client.close();
  }
});

drivingTest("another build is the reference, as a folder or a URL", async (root) => {
  const site = (color) => ({ "index.html": page("<h1>Home</h1>"), "site.css": `h1 { color: ${color} }` });
  writeTree(join(root, "site"), { ...site("#b91c1c"), "same.html": page("Same"), "new.html": page("New") });
  writeTree(join(root, "old"), { ...site("#1d4ed8"), "same.html": page("Same"), "gone.html": page("Gone") });
  const { code, stdout } = await onionskin(root, "capture", "site", "--against", "old", ...SMALL);
  assertLines(
    stdout,
    /^- home \[style-only\] heading "Home" color: #1d4ed8 → #b91c1c, in site\/site\.css:1/,
    /1 changed, 1 new, 1 passed; 1 missing/,
  );
  assert.deepEqual([code, results(root).missingBaselines, captured(root)], [1, ["gone"], ["home", "new", "same"]]);
  for (const args of [["approve", "--all"], ["prune"]]) {
    assert.match((await onionskin(root, ...args)).stderr, /compares with old, not with the baselines/);
  }

  rmSync(join(root, "site/new.html"));
  const last = await onionskin(root, "capture", "site", "--against", "last", ...SMALL);
  assert.deepEqual([last.code, results(root).missingBaselines], [3, ["new"]]);

  await using staging = serveSite({ "/v1/plans": "Plans", "/v1/down": () => new Response("", { status: 500 }) });
  await using local = serveSite({ "/plans": "Plans", "/down": "Up" });
  const against = `${staging.url.replace("//", "//ann:hunter2@")}/v1/`;
  const remote = await onionskin(root, "capture", `${local.url}/plans`, `${local.url}/down`, "--against", against);
  assertLines(remote.stdout, /Not captured: down .*in the reference, it answered 500/, /1 new, 1 passed/);
  assert.deepEqual([remote.code, results(root).against], [4, `${staging.url}/v1/`]);

  writeTree(root, { "app/index.html": '<!doctype html><meta charset="utf-8">Plans' });
  assert.equal((await onionskin(root, "capture", `${local.url}/plans`, "--against", "app")).code, 0);
});

const FORM = `<style>#tip { display: none } #help:hover + #tip { display: block }</style>
<button onclick="ask.showModal()">Invite</button><b id="help">Help</b><p id="tip">Ask us</p><p id="log"></p>
<dialog id="ask"><label>Email <input id="mail" value="old"></label><input id="secret" type="password"
  oninput="copy.value = value"><input id="copy" hidden><select id="rank"><option>Reader<option>Writer</select>
  <button onclick="log.textContent = event.isTrusted && rank.value + ' ' + secret.value.length">Invite</button></dialog>
<script>onkeydown = ({ key, ctrlKey }) => { if (ctrlKey && key === "k") log.textContent = "Search" }</script>`;

drivingTest("steps reach a state with real input, and one that fails is named", async (root) => {
  const state = (name, ...steps) => ({ url: "index.html", viewports: ["600x300"], name, steps });
  const invite = { click: "text=Invite" };
  const pages = [
    state(
      "filled",
      invite,
      { fill: "text=Email", value: "ann@example.com" },
      { fill: "#secret", value: "hunter2" },
      {
        fill: "#rank",
        value: "Writer",
      },
      invite,
      { waitFor: "text=Writer 7" },
    ),
    state(undefined, { hover: "text=Help" }),
    state("keys", { focus: "button" }, { press: "Control+k" }),
    state("lost", invite, { fill: "#none", value: "hunter2" }),
    state("beneath", invite, { click: "#help" }),
  ];
  writeTree(root, { "index.html": FORM, ".onionskin/config.json": { pages } });
  const { code, stdout } = await onionskin(root, "capture", "--timeout", "8");
  assertLines(
    stdout,
    /Not captured: lost \(\/index\.html\): step 2, fill "#none", failed: nothing that matches was drawn/,
    /Not captured: beneath .*step 2, click "#help", failed: something else lies over it/,
  );
  assert.deepEqual([code, captured(root)], [4, ["filled", "home__hover-Help", "keys"]]);
  assertLines(stored(root, "filled", "dom.html"), /value="ann@example.com"/, />Writer 7</);
  assert.match(stored(root, "home__hover-Help", "dom.html"), />Ask us</);
  assert.match(stored(root, "keys", "dom.html"), />Search</);
  assert.match(stored(root, "keys", "elements.json"), /"tag":"button".*"focused":true/);
  for (const entry of readdirSync(root, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile() || entry.name === "config.json") continue;
    assert.ok(!readFileSync(join(entry.parentPath, entry.name)).includes("hunter2"), entry.name);
  }
  for (const steps of ['[{"tap": "b"}]', "click b"]) {
    assert.match((await onionskin(root, "capture", "index.html", "--steps", steps)).stderr, /Bad --steps: .*a step is/);
  }
});

drivingTest("a crawl opens menus, and presses nothing else", async (root) => {
  const menu = (event, inside) =>
    `<button aria-expanded="false" on${event}="ariaExpanded = true; this.after(document.querySelector('#${inside}').content)"
      >${inside}</button>`;
  await using site = serveSite({
    "/": `${menu("click", "pages")}${menu("pointerdown", "user")}<button onclick="fetch('/delete')">Delete</button>
      <form action="/send"><button aria-expanded="false">Send</button></form>
      <template id="pages"><a href="/a">A</a>${menu("click", "more")}</template>
      <template id="more"><a href="/b">B</a></template><template id="user"><a href="/c">C</a></template>`,
    ...{ "/a": "A", "/b": "B", "/c": "C" },
  });
  await onionskin(root, "capture", site.url, "--crawl", ...SMALL);
  assert.deepEqual(captured(root), ["a", "b", "c", "home"]);
  assert.doesNotMatch(stored(root, "home", "dom.html"), /<a/);
  assert.deepEqual(site.requests.filter((path) => /delete|send/.test(path)), []);
});

drivingTest("match signs in and takes its steps before it compares", async (root) => {
  const html = (padding) =>
    `<!doctype html><style>#ask { padding: ${padding}px; margin: 20px; background: #fde68a; font: 20px sans-serif }</style>
    <button onclick="ask.hidden = !document.cookie; this.remove()">Open</button><div id="ask" hidden>Delete this project?</div>`;
  const cookies = [{ name: "user", value: "ann", domain: "127.0.0.1" }], steps = [{ click: "text=Open" }];
  await using site = serveSite({ "/design": html(24), "/draft": html(12) });
  writeTree(root, { "state.json": { cookies } });
  const state = ["--steps", JSON.stringify(steps), "--storage-state", "state.json"];
  await onionskin(root, "capture", `${site.url}/design`, "--name", "design", ...SMALL, ...state);
  const client = await browserServer(root);
  try {
    const design = { design_image: ".onionskin/temp/design/screenshot.png", viewport: "400x300", scale: 1 };
    const args = { ...design, url: `${site.url}/draft`, steps, storage_state: "state.json", seconds: 300 };
    const { content } = await client.callTool({ name: "match_design", arguments: args }, undefined, {
      timeout: 300_000,
    });
    assert.match(content[0].text, /"property":"padding[^}]*"to":"24px"/);
  } finally {
    await client.close();
  }
});
