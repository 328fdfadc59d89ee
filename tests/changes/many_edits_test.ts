// Many edits of one kind, each with values of its own, are no sign that any is false.
import assert from "node:assert/strict";
import { compare } from "../../mod.ts";
import { browserTest, shootHtml } from "../support/browser.ts";

const STYLES = {
  "color fill": (i, on) => `background: hsl(${i * 30} 90% ${on ? 30 : 70}%); font-size: 0`,
  "color text": (i, on) => `color: hsl(${i * 30} 90% ${on ? 40 : 8}%)`,
  "color border": (i, on) => `border: 2px solid hsl(${i * 30} 90% ${on ? 30 : 70}%)`,
  "size": (i, on) => `width: ${on ? 220 + 17 * i : 200}px`,
  "radius": (i, on) => `border-radius: ${on ? 4 + 2 * i : 0}px`,
  "space": (i, on) => `padding-left: ${on ? 6 + 5 * i : 0}px`,
};

browserTest("many edits of one kind keep it", async (browser, t) => {
  for (const [kind, styleOf] of Object.entries(STYLES)) {
    await t.step(kind, async () => {
      const row = (i, on) =>
        `<div style="box-sizing: border-box; width: 400px; height: 48px; margin: 10px; background: #dde3ee;
        font: 16px/44px sans-serif; ${styleOf(i, on)}">Ferry to pier ${i}</div>`;
      const shoot = (on) =>
        shootHtml(
          browser,
          { width: 480, height: 720 },
          "same",
          Array.from({ length: 12 }, (_, i) => row(i, on)).join(""),
        );
      const { causes } = await compare(await shoot(false), await shoot(true));
      const kinds = causes.map(({ what, of }) => of ? `${what} ${of}` : what);
      assert.ok(kinds.includes(kind) && !kinds.includes("other"), `${kinds} ${causes.at(-1).count}`);
    });
  }
});
