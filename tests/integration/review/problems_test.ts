import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { outlineResults } from "../../../src/report/outline.ts";
import { assessChange } from "../../../src/triage/rules.ts";
import { browserTest } from "../../support/browser.ts";
import { checkEdits, lines } from "../../support/edited_pages.ts";

const CARD = `<style>.card { width: 240px; background: #e0e7ff } h2, p { margin: 0 }</style>
<div class="card"><h2 id="title">Plans</h2><p id="about">Cover for all that you own, wherever you take it</p></div>`;
const OVERLAY = `<div id="overlay" style="position: fixed; inset: 0; z-index: 5; background: #0008"></div>`;
const dialog = (role) =>
  `${OVERLAY}<style>#ask { position: fixed; z-index: 6; top: 20px; left: 20px; background: #fff }</style>
  <div id="ask" ${role}><b>Delete it?</b> <i>For good.</i></div>`;
const FIELD = `<style>input:focus-visible { outline: 0; box-shadow: 0 0 0 3px #2563eb }</style><input id="mail">`;
const tab = (page) => page.keyboard.press("Tab");

/** The page, what the edit adds to it, and the problems that it makes. */
const EDITS = {
  overlap: [CARD, "<style>#about { margin-top: -24px }</style>", "overlap: #about is printed over #title"],
  lines: [CARD, "<style>#about { line-height: 4px; padding: 20px 0 }</style>", /^overlap: #about has lines/],
  clipped: [CARD, "<style>.card { height: 60px; overflow: hidden }</style>", "clipped: #about is cut off by .card"],
  "clipped-around-a-clamp": [
    `${CARD}<style>#about { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden }</style>`,
    "<style>.card { height: 36px; overflow: hidden }</style>",
    "clipped: #about is cut off by .card",
  ],
  "over-a-later-box": [
    `${CARD}<p id="next" style="background: #fde68a">Get a quote</p>`,
    "<style>#next { margin-top: -24px }</style>",
    "overlap: #next is printed over #about",
  ],
  contrast: [
    CARD,
    "<style>#about { color: #c7d2fe }</style>",
    "contrast: #about is hard to read: #c7d2fe on #e0e7ff has a contrast of 1.2:1",
  ],
  covered: [
    CARD,
    `<b id="tag" style="position: absolute; top: 0; left: 10px; width: 40px; height: 22px; background: red"></b>`,
    "covered: #title is covered by #tag",
  ],
  "behind-its-overlay": [
    CARD + dialog('role="dialog"'),
    "<style>#ask { z-index: 4 }</style>",
    "covered: #ask is covered by an overlay, #overlay",
  ],
  "behind-with-no-role": [
    CARD + dialog(""),
    "<style>#ask { z-index: 4 }</style>",
    /^covered: .*#overlay \(2 elements\)$/,
  ],
  spilled: [CARD, "<style>#about { white-space: nowrap }</style>", "overflow: #about runs out of .card"],
  wide: [CARD, "<style>.card { width: 500px }</style>", "overflow: .card overflows the viewport by 100 px"],
  focus: [
    FIELD,
    "<style>#mail:focus-visible { box-shadow: none }</style>",
    "focus: #mail has lost its focus ring",
    tab,
  ],

  dialog: [CARD, dialog('role="dialog"')],
  "dialog-with-no-role": [CARD, dialog("")],
  "second-dialog": [
    CARD + dialog('role="dialog"'),
    `${
      OVERLAY.replace("5", "7")
    }<p role="dialog" style="position: fixed; z-index: 8; top: 20px; background: #fff">Sure?</p>`,
  ],
  menu: [CARD, `<ul role="menu" style="position: absolute; top: 0; margin: 0; background: #fff"><li>Rename it</ul>`],
  caption: [
    `<img src="/dot.png" width="200" height="100">`,
    `<p style="position: absolute; top: 40px; color: #fff">A blue square</p>`,
  ],
  ellipsis: [CARD, "<style>#about { white-space: nowrap; overflow: hidden; text-overflow: ellipsis }</style>"],
  pane: [CARD, "<style>.card { height: 60px; overflow: auto }</style>"],
  "scripted-pane": [
    `<div style="height: 60px; overflow: hidden">${lines(6)}</div>`,
    "<style>.line { padding: 5px }</style>",
  ],
  stripes: [
    `<style>p:nth-of-type(odd) { color: #ddd }</style>${lines(3)}`,
    "<script>document.body.prepend(Object.assign(document.createElement('p'), { className: 'line', textContent: 'New' }))</script>",
  ],
  "for-screen-readers": [
    CARD,
    "<style>#title { position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0, 0, 0, 0) }</style>",
  ],
  "faint-already": [`${CARD}<style>p { color: #ddd }</style>`, "<style>.card { padding: 8px }</style>"],
  "one-more-faint": [`<style>p { color: #ddd }</style><p>One</p>`, "<p>Two</p>"],
  "other-mark-of-focus": [FIELD, "<style>#mail:focus-visible { box-shadow: none; background: gold }</style>", , tab],
};

browserTest("what an edit breaks is a problem, and what it means to lay over the page is none", async (browser, t) => {
  const cases = Object.entries(EDITS).map(([name, [page, edit, wanted, act]]) => [name, {
    html: (edited) => page + (edited ? edit : ""),
    act,
    check(result) {
      const told = result.problems?.map(({ what, description }) => `${what}: ${description}`).join("; ");
      assert.equal(result.status, "changed");
      if (wanted instanceof RegExp) assert.match(told, wanted);
      else assert.equal(told, wanted);
      if (wanted) assert.ok(result.reason.startsWith(`${told}. Changed: `), result.reason);
      assert.equal(assessChange(result).verdict === "bug", !!wanted);
    },
  }]);
  const { named, results } = await checkEdits(browser, t, Object.fromEntries(cases));
  const [{ elements, box }] = named.overlap.problems;
  assert.deepEqual(elements, [{ selector: "#about" }, { selector: "#title" }]);
  assert.ok(box.x === 0 && box.y < 10 && box.y + box.height > 14 && box.height < 30, JSON.stringify(box));
  assert.deepEqual(named["behind-its-overlay"].causes.map(({ styleEdits }) => styleEdits?.[0].property), ["z-index"]);
  assert.equal(outlineResults(results, "review").sections[0].title, "Problems");
});

browserTest("no tolerance passes a problem, and a baseline that was not checked shows none", async (browser, t) => {
  const html = (edited) => CARD + (edited ? EDITS.contrast[1] : "");
  await checkEdits(browser, t, {
    checked: { html, check: ({ status }) => assert.equal(status, "changed") },
    unchecked: { html, check: ({ status, problems }) => assert.deepEqual([status, problems], ["passed", undefined]) },
  }, {
    config: { maxDiffPercent: 50 },
    tamper({ root }) {
      const path = join(root, ".onionskin/baselines/unchecked/elements.json");
      writeFileSync(path, readFileSync(path, "utf8").replace('"checked":true,', ""));
    },
  });
});
