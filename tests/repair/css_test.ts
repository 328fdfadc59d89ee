import assert from "node:assert/strict";
import { splitValue } from "../../src/css/values.ts";
import { Draft } from "../../src/repair/css/draft.ts";
import { quantitiesIn } from "../../src/repair/css/values.ts";
import { likelyFramings } from "../../src/repair/framing.ts";
import { parseMatchOptions } from "../../src/repair/options.ts";

Deno.test("a number is rewritten in its own unit", () => {
  const rewritten = (text, property = "margin") => quantitiesIn(text, property).map(({ write }) => write(6));
  assert.deepEqual(rewritten("-.5rem"), ["6rem"]);
  assert.deepEqual(rewritten("87.5%"), ["6%"]);
  assert.deepEqual(rewritten("0"), ["6px"]);
  assert.deepEqual(rewritten("calc(var(--space-2) * 4)"), ["calc(var(--space-2) * 6)"]);
  assert.deepEqual(rewritten("repeat(3, 200px)"), ["repeat(3, 6px)"]);
  assert.deepEqual(["auto", "#123", "rgb(1, 2, 3)"].flatMap((text) => rewritten(text)), []);
});

Deno.test("an edit of some sides leaves a shorthand as short as it can be", () => {
  const edited = (property, value, places) => {
    const declaration = { property, value, parts: splitValue(value).map((text) => ({ text, resolved: text })) };
    return new Draft().with({ declaration, places }, "9px").valueOf(declaration);
  };
  assert.equal(edited("padding", "1rem", [0, 1, 2, 3]), "9px");
  assert.equal(edited("padding", "1rem", [1, 3]), "1rem 9px");
  assert.equal(edited("margin", "0 auto", [0]), "9px auto 0");
  assert.equal(edited("margin", "0", [3]), "0 0 0 9px");
  assert.equal(edited("gap", "4px", [1]), "4px 9px");
  assert.equal(edited("font", '700 1rem/1.5 "A B", serif', [1]), '700 9px/1.5 "A B", serif');
});

Deno.test("a design is first tried as a usual frame", () => {
  const first = (width, height, options = {}) => {
    const [{ viewport, scale }] = likelyFramings({ width, height }, parseMatchOptions(options));
    return viewport ? `page ${viewport.width} ${scale}` : "part";
  };
  assert.equal(first(2560, 1600), "page 1280 2");
  assert.equal(first(1125, 2436), "page 375 3");
  assert.equal(first(1300, 900), "page 1300 1");
  assert.equal(first(1440, 900), "page 1440 1");
  assert.equal(first(240, 120), "part");
  assert.equal(first(2560, 1600, { selector: ".card" }), "part");
  assert.equal(first(1800, 900, { viewport: "900x450" }), "page 900 2");
  assert.throws(() => parseMatchOptions({ viewport: "wide" }), /Bad viewport: give a width and a height/);
});
