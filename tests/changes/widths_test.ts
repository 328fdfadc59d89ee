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

browserTest("columns that changed sides have no container of less than no width", async (browser) => {
  const page = (direction) =>
    `<main style="display: flex; flex-direction: ${direction}; justify-content: space-between; width: 700px; margin: auto">
    <div style="width: 150px">North pier and quay<br>Boats leave at six<br>Dogs travel for free</div>
    <div style="width: 150px; margin-top: 120px">Outer harbour wall<br>Trams run until ten<br>Prams must fold flat</div></main>`;
  const { causes } = await compare(await shoot(browser, page("row")), await shoot(browser, page("row-reverse")));
  assert.ok(causes.length > 0 && causes.every(({ to = 0 }) => to >= 0), JSON.stringify(causes));
});
