import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../../scripts/run.ts";
import { assertBrowserGone, browserServer, onionskin } from "../../support/capturing.ts";
import { drivingTest, serveSite } from "../../support/site.ts";
import { assertMatches, draft, listed, match, SECONDS } from "./drafts.ts";

const CARD =
  `<section class="card"><h2 class="title">Weekly digest</h2><p class="note">Three reviews are waiting for you.</p>
<div class="actions"><a class="button">Open reviews</a><a class="button">Remind me</a></div></section>`;

const CARD_CSS = `.card { box-sizing: border-box; width: 340px; padding: 24px; border-radius: 12px; background: #fff }
.title { font-size: 24px }
.note { margin-top: 8px; color: #566070 }
.actions { display: flex; gap: 16px; margin-top: 20px }
.button { padding: 8px 16px; border-radius: 6px; background: #2563eb; color: #fff }
`;

drivingTest("the command's patch makes the page match, and a page that matches gets no fix", async (root) => {
  cpSync(join(ROOT, "fixtures/plans"), root, { recursive: true });
  const args = ["match", "design.png", "index.html", "--seconds", String(SECONDS)],
    css = () => readFileSync(join(root, "style.css"), "utf8");
  const original = css(), { code, stdout, stderr } = await onionskin(root, ...args, "--patch");
  assert.equal(code, 1);
  assert.equal(css(), original);
  assert.match(stderr, /^In a 1024×520 window, with the design at 2x\.$/m);
  assert.match(stderr, /^\.plan +padding: 1\.25rem → 2rem +style\.css:31$/m);
  assert.match(stderr, /^With all 3 applied: noise, (\d+) of \1 objects match\.$/m);
  execFileSync("git", ["apply"], { cwd: root, input: stdout });
  assert.equal(
    css(),
    original.replace("#2f7fd1", "#5b4fe0").replace("1.75rem", "2.25rem").replace("padding: 1.25rem", "padding: 2rem"),
  );
  const again = await onionskin(root, ...args, "--json", "--no-browser-sandbox", "--overview", "both.png");
  assert.equal(readFileSync(join(root, "both.png"), "latin1").slice(1, 4), "PNG");
  assert.deepEqual([again.code, JSON.parse(again.stdout).fixes], [0, []]);
});

drivingTest("a centred card: a flex gap, an inline style and a missing declaration", async (root) => {
  const body = CARD.replace('class="title"', 'class="title" style="color: #b42318"');
  const css = `${CARD_CSS}body { display: grid; place-items: center; min-height: 100vh }\n`;
  await draft(root, { body, css }, ["gap: 16px", "gap: 4px"], ["#b42318", "#1c7a3d"], ["margin-top: 8px; ", ""], [
    "width: 340px",
    "width: 400px",
  ]);
  const result = await match(root), inline = result.fixes.find(({ inline }) => inline);
  assert.deepEqual(
    listed(result).filter((fix) => !fix.includes(" color: ")).map((fix) =>
      fix.replace(".title margin-bottom", ".note margin-top")
    ),
    [
      ".actions gap: 16px style.css:6",
      ".card width: 340px style.css:3",
      ".note margin-top: 8px style.css:undefined",
    ],
  );
  assert.deepEqual([inline.file, inline.line, inline.element.role, inline.element.text], [
    "index.html",
    4,
    "heading",
    "Weekly digest",
  ]);
  assert.match(result.patch, /^\+\.(note|title) \{\n\+ {2}margin-(top|bottom): 8px;\n\+\}$/m);
  assertMatches(result);
});

drivingTest("a 375 px frame at 2x is fixed in its own media query", async (root) => {
  const css = `${CARD_CSS}@media (max-width: 500px) {\n.card { width: auto; margin: 16px; padding: 16px }\n}\n`;
  await draft(root, { body: CARD, css, viewport: [375, 400], scale: 2 }, [
    "margin: 16px; padding: 16px",
    "margin: 16px; padding: 28px",
  ]);
  const result = await match(root);
  assert.deepEqual([result.viewport.width, result.scale, listed(result)], [375, 2, [
    ".card padding: 16px style.css:9",
  ]]);
});

drivingTest("a component is matched by its selector, or found without", async (root) => {
  const body = `<h1>Inbox</h1><div style="padding: 60px 200px">${CARD}</div>`,
    scene = { body, css: CARD_CSS, selector: ".card" };
  await draft(root, { ...scene, scale: 2 }, ["padding: 24px", "padding: 12px"], ["#2563eb", "#0d9488"]);
  assert.deepEqual(listed(await match(root, { selector: ".card" })), [
    ".button background: #2563eb style.css:7",
    ".card padding: 24px style.css:3",
  ]);
  await draft(root, scene, ["gap: 16px", "gap: 8px"]);
  assert.deepEqual(listed(await match(root)), [".actions gap: 16px style.css:6"]);
});

drivingTest("other words and a missing element get no fix, and remain", async (root) => {
  const scene = { body: CARD, css: `${CARD_CSS}.card { margin: 40px }\n` };
  await draft(root, scene, ["Weekly digest", "Your notifications"]);
  const reworded = await match(root);
  assert.deepEqual(reworded.fixes, []);
  assert.deepEqual(reworded.after.causes.map(({ what, elements }) => [what, elements[0].text]), [[
    "text",
    "Your notifications",
  ]]);
  assert.equal((await match(root, { ignore: [".title"] })).after.causes.length, 0);

  await draft(root, scene, [/<p class="note">.*<\/p>/, ""]);
  const shortened = await match(root);
  assert.deepEqual([shortened.fixes, shortened.after.causes[0].what], [[], "removed"]);
});

drivingTest("a generated utility class is swapped on its element, and a theme's variable is edited", async (root) => {
  const theme = ":root {\n  --spacing: 0.25rem;\n  --color-brand: #2563eb;\n}\n";
  const utilities = [2, 4, 6].map((n) => `.p-${n} { padding: calc(var(--spacing) * ${n}) }`).join("\n");
  const css =
    `${theme}@layer utilities { ${utilities} .bg-brand { background-color: var(--color-brand) } .bg-white { background-color: #fff } .w { width: 300px } }`;
  const body =
    `<main class="p-4"><div class="bg-white p-6 w"><p>Storage is nearly full</p><div class="bg-brand p-4">Upgrade now</div></div></main>`;
  await draft(root, { body, css }, ["bg-white p-6", "bg-white p-4"], ["#2563eb", "#d97706"]);
  const result = await match(root), swap = result.fixes.find((fix) => fix.class);
  assert.deepEqual([swap.class, swap.newClass, swap.file, swap.line, swap.element.selector], [
    "p-4",
    "p-6",
    "index.html",
    4,
    ".bg-white.p-4.w",
  ]);
  assert.deepEqual(listed(result).slice(1), [":root --color-brand: #2563eb style.css:5"]);
  assert.match(result.patch, /^\+<main class="p-4"><div class="bg-white p-6 w">/m);
  assert.doesNotMatch(result.patch, /padding: calc\(var\(--spacing\) \* 6\);/);
  assertMatches(result);
});

drivingTest("the tool sends progress, keeps to its seconds, can be cancelled, and explains bad input", async (root) => {
  await draft(root, { body: CARD, css: CARD_CSS }, ["padding: 24px", "padding: 12px"]);
  await using site = serveSite({});
  const client = await browserServer(root, "--allow-dir", root), steps = [];
  const call = (args, options = {}) =>
    client.callTool(
      { name: "match_design", arguments: { design_image: "design.png", url: "index.html", seconds: SECONDS, ...args } },
      undefined,
      { timeout: 1000 * SECONDS, ...options },
    );
  try {
    const { content } = await call({ images: true }, { onprogress: ({ progress }) => steps.push(progress) }),
      reply = JSON.parse(content[0].text);
    assert.deepEqual(listed(reply), [".card padding: 24px style.css:3"]);
    assert.ok(reply.fixes[0].causes.length > 0 && reply.causes.every(({ elements }) => elements.length > 0));
    assert.ok(content.some(({ type }) => type === "image"));
    assert.deepEqual(steps.slice(0, 3), [1, 2, 3]);

    const hurried = JSON.parse((await call({ seconds: 0.001 })).content[0].text);
    assert.deepEqual([hurried.timedOut, hurried.fixes, hurried.after.verdict], [true, [], "changed"]);
    assert.match(hurried.notes[0], /The time was up/);

    const stop = new AbortController();
    await assert.rejects(
      call({}, { signal: stop.signal, onprogress: ({ progress }) => progress === 2 && stop.abort() }),
    );
    await assertBrowserGone(root);

    const bad = [
      [{ design_image: join(ROOT, "fixtures/before.png") }, /not a file within the folders/],
      [{ url: `${site.url}/gone` }, /Cannot open .*\/gone: it answered 404\./],
      [{ selector: "a[" }, /"a\[" is not a valid CSS selector/],
      [{ viewport: "wide" }, /Bad viewport/],
    ];
    for (const [args, message] of bad) assert.match((await call(args)).content[0].text, message);
  } finally {
    await client.close();
  }
});

drivingTest("a small design of something that the page lacks is not found", async (root) => {
  const scene = {
    body: `<p class="tag">Shipping is free</p>`,
    css: ".tag { width: 200px; padding: 12px }",
    selector: ".tag",
  };
  await draft(root, scene, [/<p class="tag">.*<\/p>/, CARD]);
  const { verdict, fixes, after, patch } = await match(root);
  assert.deepEqual([verdict, fixes, after.verdict, patch], ["not-found", [], "not-found", ""]);
});

drivingTest("a box in `ignore` leaves out other words, and not a fault beside them", async (root) => {
  await draft(root, { body: CARD, css: CARD_CSS }, ["Weekly digest", "Your notifications"], ["gap: 16px", "gap: 4px"]);
  const result = await match(root, { ignore: [{ x: 20, y: 20, width: 300, height: 42 }] });
  assert.deepEqual(listed(result), [".actions gap: 16px style.css:6"]);
  assertMatches(result);
});
