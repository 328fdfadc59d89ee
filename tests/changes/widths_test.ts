// The width of a centred container that draws nothing.
import assert from "node:assert/strict";
import { compare } from "../../mod.ts";
import { browserTest, shootHtml } from "../support/browser.ts";

const shoot = (browser, html, way = "same") =>
  shootHtml(browser, { width: 900, height: 300 }, way, `<body style="margin: 0; font: 15px/24px sans-serif">${html}`);

browserTest("its width is told by its left side, though nothing reaches its right one", async (browser) => {
  const page = (width) =>
    `<main style="width: ${width}px; margin: 20px auto"><nav style="text-align: right; padding: 0 18px">Timetables</nav>
    <h2>Ferries to the islands</h2><p>Boats leave on the hour.<p>Bicycles travel for free.<p>Dogs must be on a lead.</main>`;
  const { causes } = await compare(await shoot(browser, page(700)), await shoot(browser, page(780)));
  assert.deepEqual(causes.map(({ what, axis }) => [what, axis]), [["size", "x"]]);
  assert.ok(Math.abs(causes[0].from - 700) <= 2 && causes[0].to - causes[0].from === 80, causes[0].description);
});

browserTest("centred lines that another program sets a little longer are no container", async (browser) => {
  const lines = ["northern", "southern", "western", "eastern"].map((pier) =>
    `<p>Boats for the outer islands leave from the ${pier} pier on the hour, from six until dusk.`
  );
  const page = (spacing) =>
    `<main style="text-align: center; text-rendering: geometricPrecision; letter-spacing: ${spacing}px">${
      lines.join("")
    }</main>`;
  const { causes } = await compare(await shoot(browser, page(0), "2x"), await shoot(browser, page(0.1)));
  assert.deepEqual(causes, []);
});
