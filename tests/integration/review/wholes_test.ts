import assert from "node:assert/strict";
import { browserTest } from "../../support/browser.ts";
import { checkEdits } from "../../support/edited_pages.ts";
import { writeTree } from "../../support/site.ts";

const causesAre = (...wanted) => ({ causes }) => assert.deepEqual(causes.map(({ description }) => description), wanted);
const NAMES = ["Tea", "Coffee", "Cocoa", "Water"];
const icon = (name, edited) =>
  `<button>Invite <svg ${name} width="20" height="20" fill="none" stroke="#000">${
    edited ? '<path d="M2 2L18 10L2 18Z"/>' : '<rect x="2" y="4" width="16" height="12"/><path d="M2 4L10 10L18 4"/>'
  }</svg></button>`;

browserTest("what a person makes as one edit is one cause", async (browser, t) => {
  await checkEdits(browser, t, {
    column: {
      html: (edited) =>
        `<table width="100%"><thead><tr><th>Drink${edited ? "<th>Price" : ""}<th>Stock</thead>${
          NAMES.map((name, at) => `<tr><td>${name}${edited ? `<td>$${at + 2}` : ""}<td>${at * 7} left`).join("")
        }</table>`,
      check: causesAre('added the column "Price" (5 cells)'),
    },
    icon: {
      html: (edited) => icon(`class="icon icon-${edited ? "send" : "mail-plus"}"`, edited),
      check: causesAre('svg in button "Invite" is another icon: mail-plus → send, at src/Invite.tsx:2'),
    },
    "nameless-icon": { html: (edited) => icon("", edited), check: causesAre('svg in button "Invite" is another icon') },
    "each-item": {
      html: (edited) =>
        NAMES.map((name) => `<p>${name} ${edited ? `<b class="tag">New ${name}</b>` : ""}</p>`).join(""),
      check: ({ causes }) => assert.deepEqual(causes.map(({ what, count }) => [what, count]), [["added", 4]]),
    },
    "wider-dialog": {
      html: (edited) =>
        `<p>${"Some words that run on under the dialog, ".repeat(9)}</p><style>#ask { position: fixed; top: 30px;
        left: 50%; translate: -50%; height: 90px; width: ${edited ? 230 : 150}px; background: #fff;
        box-shadow: 0 8px 16px #0006 }</style><div id="ask">Delete it?</div>`,
      check: ({ causes }) => assert.deepEqual(causes.map(({ styleEdits }) => styleEdits?.[0].property), ["width"]),
    },
    overlay: {
      html: (edited) =>
        `<img src="/dot.png"><b style="color: #c00">Due</b> today${
          edited ? '<div id="veil" style="position: fixed; inset: 0; background: #0008"></div>' : ""
        }`,
      check: causesAre("added #veil"),
    },
    "whole-line": {
      html: (edited) =>
        `<style>.ring { outline: 3px solid red }</style><p class="field wide ${
          edited ? "" : "ring"
        } valid calm">Name</p>`,
      check: ({ causes: [{ file, line }] }) => assert.deepEqual([file, line], ["src/Field.tsx", undefined]),
    },
    "unseen-class": {
      html: (edited) => `<p class="${edited ? "late" : "early"}">Same</p><p>${edited ? "New" : "Old"}</p>`,
      check({ reason }) {
        assert.match(reason, /1 other edit changes no pixel$/);
      },
    },
  }, {
    tamper: ({ root }) =>
      writeTree(root, {
        "src/Invite.tsx": "<Button>\n  Invite <Send />\n</Button>\n\n\n<Button>Post <Send /></Button>",
        "src/Field.tsx": 'cn(\n  "field wide",\n  "valid calm",\n)',
      }),
  });
});
