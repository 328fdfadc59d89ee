import assert from "node:assert/strict";
import { Objective } from "../../src/repair/objective/term.ts";
import { mergeEdits, narrowedQuery } from "../../src/repair/search/merge_edits.ts";
import { isWorse, withSharedSwaps } from "../../src/repair/several_frames.ts";

const holdsAt = (width, media = "") =>
  [...media.matchAll(/(min|max)-width: (\d+)/g)].every(([, bound, at]) => bound === "min" ? width >= at : width <= at);

/**
 * A page that needs no browser. Each frame is its width, the edits found for it, and its loss for some values. Those after
 * the last with edits stand for widths that have no design. A property in capitals is in a `style` attribute.
 */
async function merged(frames, { queries = [], hasTime = () => true } = {}) {
  const edits = frames.filter(([, own]) => own).map(([, own], frame) =>
    Object.entries(own).map(([property, value]) => ({
      frame,
      value,
      declaration: { property, rule: { selector: /^[A-Z]/.test(property) ? "" : ".a" } },
    }))
  );
  const judges = frames.map(([width, , loss]) => {
    const lossWith = (edits) => {
      const live = edits.filter(({ declaration }) => holdsAt(width, declaration.rule.media));
      return loss(Object.fromEntries(live.map(({ declaration, value }) => [declaration.property, value])));
    };
    const accepts = (before, after) => lossWith(after) <= lossWith(before);
    return {
      width,
      accepts: (before, after) => Promise.resolve(accepts(before, after)),
      acceptsWithout: (before, after, spare) =>
        Promise.resolve(spare.find((edit) => accepts(before, after.filter((each) => each !== edit)))),
    };
  });
  const result = await mergeEdits({
    ...{ edits, judges, queries, hasTime },
    scoped: (edit, media) => {
      const { declaration } = edit;
      return declaration.rule.selector
        ? { ...edit, declaration: { ...declaration, rule: { selector: ".a", media } } }
        : undefined;
    },
    isSameDeclaration: ({ declaration: a }, { declaration: b }) =>
      a.property === b.property && a.rule.media === b.rule.media,
  });
  return result.map(({ declaration: { property, rule }, value }) => [property, value, rule.media].join(" ").trim());
}

/** A frame that is right with these values and no others. */
const wanting = (width, values) => [
  width,
  values,
  (now) => Object.keys({ ...values, ...now }).filter((name) => now[name] !== values[name]).length,
];

Deno.test("an edit that all frames want is made once, and one that only some want is scoped to those", async () => {
  assert.deepEqual(await merged([wanting(375, { color: "red" }), wanting(1440, { color: "red", gap: 32 })]), [
    "color red",
    "gap 32 (min-width: 768px)",
  ]);
  const three = [wanting(375, {}), wanting(834, { gap: 32 }), wanting(1440, { gap: 32 })];
  assert.deepEqual(await merged(three), ["gap 32 (min-width: 768px)"]);
  const middle = [wanting(375, {}), wanting(834, { gap: 32 }), wanting(1440, {})];
  assert.deepEqual(await merged(middle), ["gap 32 (min-width: 768px) and (max-width: 1023px)"]);
});

Deno.test("of two values for one declaration, the page's own way of scoping decides which is made in place", async () => {
  const frames = [wanting(375, { size: 24 }), wanting(1440, { size: 40 })];
  assert.deepEqual(await merged(frames), ["size 40", "size 24 (max-width: 767px)"]);
  assert.deepEqual(await merged(frames, { queries: ["(min-width: 40rem)", "(min-width: 80rem)"] }), [
    "size 24",
    "size 40 (min-width: 640px)",
  ]);
});

Deno.test("a fault that two frames mended in two ways is mended once", async () => {
  const loss = ({ above = 0, below = 0 }) => Math.abs(above + below - 16);
  assert.deepEqual(await merged([[375, { above: 16 }, loss], [1440, { below: 16 }, loss]]), ["below 16"]);
});

Deno.test("an edit that harms a width between the frames leaves it out", async () => {
  const frames = [[375, {}, () => 0], wanting(1440, { columns: 4 }), [
    768,
    undefined,
    ({ columns }) => Number(columns === 4),
  ]];
  assert.deepEqual(await merged(frames), ["columns 4 (min-width: 1024px)"]);
});

Deno.test("an edit of a style attribute is dropped if it spoils another frame", async () => {
  const wants = (width, size) => [width, { Size: size }, ({ Size = 32 }) => Math.abs(Size - size)];
  assert.deepEqual(await merged([wanting(375, {}), wanting(1440, { Size: 40 })]), []);
  assert.deepEqual(await merged([wants(375, 24), wants(1440, 40)]), []);
});

Deno.test("with no time to try them, edits keep to their own frames", async () => {
  const frames = [wanting(375, { color: "red" }), wanting(1440, { color: "red" })];
  assert.deepEqual(await merged(frames, { hasTime: () => false }), [
    "color red (min-width: 768px)",
    "color red (max-width: 767px)",
  ]);
});

Deno.test("a narrowed query keeps the terms of the edit's own that it does not tighten", () => {
  assert.equal(narrowedQuery("(min-width: 700px)", [834], [1440], []), "(min-width: 700px) and (max-width: 1023px)");
  assert.equal(narrowedQuery("screen and (min-width: 700px)", [1440], [834], []), "screen and (min-width: 1024px)");
  assert.equal(narrowedQuery(undefined, [320], [430], []), "(max-width: 374px)");
});

Deno.test("a frame refuses what breaks a right measure for any gain, and once it is strict, any change", () => {
  const objective = new Objective([0, 1, 2].map(() => ({ slack: 1, unit: 4, weight: 1 })));
  const refuses = (after, isStrict) => isWorse(objective, [9, 9, 0], after, isStrict);
  assert.deepEqual([[0, 0, 0.5], [0, 0, 3], [40, 9, 0]].map((after) => refuses(after, false)), [false, true, true]);
  assert.deepEqual([[9, 9, 0], [9, 9, 0.5], [0, 9, 0]].map((after) => refuses(after, true)), [false, true, true]);
});

Deno.test("edits of one class that two frames found become one change of it", () => {
  const edit = (frame, property, from) => ({
    frame,
    declaration: { property, rule: { selector: "&", swap: { from } } },
  });
  const edits = withSharedSwaps([
    edit(0, "line-height", "text-2xl"),
    edit(1, "font-size", "text-2xl"),
    edit(1, "padding", "p-4"),
  ]);
  assert.equal(new Set(edits.map(({ declaration }) => declaration.rule.swap)).size, 2);
  assert.deepEqual(edits.map(({ frame, declaration }) => [frame, declaration.property]), [[0, "line-height"], [
    0,
    "font-size",
  ], [1, "padding"]]);
});
