// Nothing is dropped. These scenes are drawn without noise, so every pixel that differs has to lie in a place of some
// cause or, if it differs because something moved, in a move.
import assert from "node:assert/strict";
import { parseOptions } from "../../src/compare/options.ts";
import { comparePictures, loadPair } from "../../src/compare/pipeline.ts";
import { DEFAULT_CONTEXT } from "../../src/compare/context.ts";
import { grow, overlaps } from "../../src/image/box.ts";
import { box, drawn } from "../support/pictures.ts";
import { Random } from "../support/random.ts";

const CELL = { width: 150, height: 96 }, PAGE = "#eef1f5";
const FILLS = ["#ffffff", "#fde68a", "#bfdbfe", "#bbf7d0"], INKS = ["#111827", "#7f1d1d", "#1e3a8a"];

const word = (random) => Array.from({ length: random.int(4, 9) }, () => random.int(1, 15));

/** A letter is a stem, and those of four more strokes that the bits of its number choose. */
function letters(codes, x, y, ink) {
  const strokes = [[0, 0, 7, 2], [0, 4, 7, 2], [0, 9, 7, 2], [5, 0, 2, 11]];
  return codes.flatMap((code, i) =>
    [[0, 0, 2, 11], ...strokes.filter((_, bit) => code >> bit & 1)]
      .map(([left, top, width, height]) => [box(x + 9 * i + left, y + top, width, height), ink])
  );
}

function cardsOf(random, columns, rows) {
  return Array.from({ length: columns * rows }, (_, i) => ({
    x: i % columns * CELL.width + 20,
    y: Math.floor(i / columns) * CELL.height + 18,
    width: random.int(104, 114),
    height: random.int(52, 60),
    fill: random.pick(FILLS),
    ink: random.pick(INKS),
    title: word(random),
    icon: "#9333ea",
    indent: 10,
  }));
}

const darker = (hex, by) =>
  `#${hex.slice(1).replace(/../g, (pair) => Math.max(0, parseInt(pair, 16) - by).toString(16).padStart(2, "0"))}`;

function shapesOf({ x, y, width, height, fill, ink, title, icon, indent, glow, speck, isGone }) {
  if (isGone) return [];
  const rings = Array.from({ length: glow ? 8 : 0 }, (_, i) => {
    const out = 8 - i;
    return [box(x - out, y - out, width + 2 * out, height + 2 * out), darker(PAGE, 4 + 3 * i)];
  });
  return [
    ...rings,
    [box(x, y, width, height), fill],
    ...letters(title, x + indent, y + 9, ink),
    [box(x + 10, y + 30, 14, 14), icon],
    ...speck ? [[box(x + 70, y + 36, 3, 3), ink]] : [],
  ];
}

/** Edits that leave all where it is, and edits that move something. */
const IN_PLACE = {
  fill: () => ({ fill: "#fca5a5" }),
  faint: ({ fill }) => ({ fill: darker(fill, 6) }),
  ink: () => ({ ink: "#0d9488" }),
  icon: () => ({ icon: "#ea580c" }),
  letter: ({ title }) => ({ title: title.with(1, title[1] % 15 + 1) }),
  glow: () => ({ glow: true }),
  speck: () => ({ speck: true }),
  removal: () => ({ isGone: true }),
  "faint and strong": ({ fill }) => ({ fill: darker(fill, 6), icon: "#ea580c" }),
};
const MOVING = {
  shift: ({ y }) => ({ y: y + 2 }),
  slant: ({ x, y }) => ({ x: x - 3, y: y + 1 }),
  indent: ({ indent }) => ({ indent: indent + 1 }),
  width: ({ width }) => ({ width: width + 7 }),
};

function maskOf(width, height, boxes) {
  const mask = new Uint8Array(width * height);
  for (const part of boxes) {
    for (let y = Math.max(0, part.y); y < Math.min(height, part.y + part.height); y++) {
      mask.fill(1, y * width + Math.max(0, part.x), y * width + Math.max(0, Math.min(width, part.x + part.width)));
    }
  }
  return mask;
}

/** Applies the edit that `names` has for each card, and checks every pixel. */
async function assertCovered(cards, columns, names, label) {
  const [width, height] = [columns * CELL.width, cards.length / columns * CELL.height];
  const edited = cards.map((card, i) => ({ ...card, ...{ ...IN_PLACE, ...MOVING }[names[i]]?.(card) }));
  const images = [cards, edited].map((all) => drawn(width, height, PAGE, ...all.flatMap(shapesOf)));
  const { findings: edits, result: findings } = await comparePictures(
    ...await loadPair(...images, DEFAULT_CONTEXT),
    parseOptions({}),
  );
  assert.equal(findings.verdict, "changed", label);

  const places = edits.flatMap(({ occurrences }) =>
    occurrences.flatMap(({ source, target }) => [source ?? [], target ?? []].flat())
  );
  const moves = findings.changes.filter(({ kind }) => kind === "moved")
    .flatMap(({ box, dx, dy }) => [box, { ...box, x: box.x - dx, y: box.y - dy }]);
  // A box that grew is a consequence of a gap or a size that reaches its new part.
  const lengths = edits.filter(({ what }) => what === "space" || what === "size").flatMap(({ occurrences }) =>
    occurrences
  );
  const grown = cards.filter((_, i) => names[i] === "width").map(({ x, y, width, height }) =>
    box(x + width, y, 7, height)
  )
    .filter((strip) => lengths.some(({ target }) => overlaps(grow(strip, 1), target)));
  const [inPlace, inMove] = [places, [...moves, ...grown]].map((boxes) => maskOf(width, height, boxes));
  const [before, after] = images.map(({ data }) => new Uint32Array(data.buffer));
  for (let i = 0; i < before.length; i++) {
    if (before[i] === after[i] || inPlace[i]) continue;
    const [x, y] = [i % width, Math.floor(i / width)];
    const name = names[Math.floor(y / CELL.height) * columns + Math.floor(x / CELL.width)];
    if (!(name in MOVING && inMove[i])) assert.fail(`${label}: (${x}, ${y}) differs by "${name}", and no cause has it`);
  }
  return { edits, findings };
}

Deno.test("with several random edits at once, every pixel that differs is in a place or a move", async () => {
  const kinds = Object.keys({ ...IN_PLACE, ...MOVING });
  for (let seed = 0; seed < 60; seed++) {
    const random = new Random(seed), count = random.int(2, 6);
    const names = random.shuffled(Array.from({ length: 12 }, (_, i) => i < count ? random.pick(kinds) : "none"));
    await assertCovered(cardsOf(random, 4, 3), 4, names, `seed ${seed}`);
  }
});

Deno.test("a shift of 2 px does not hide a glow elsewhere", async () => {
  for (let seed = 0; seed < 8; seed++) {
    const random = new Random(seed), names = Array.from({ length: 12 }, (_, i) => i < 4 ? "none" : "shift");
    names[random.int(0, 3)] = "glow";
    await assertCovered(cardsOf(random, 4, 3), 4, names, `seed ${seed}`);
  }
});

Deno.test("a strong edit does not hide a faint one beside it or around it", async () => {
  for (let seed = 0; seed < 8; seed++) {
    const names = ["fill", "faint", "none", "none", "none", "faint and strong"];
    const { findings } = await assertCovered(cardsOf(new Random(seed), 3, 2), 3, names, `seed ${seed}`);
    assert.ok(findings.causes.some(({ faint }) => faint) && !findings.causes[0].faint, `seed ${seed}`);
  }
});

Deno.test("of hundreds of places none is dropped, and the reply counts what it leaves out", async () => {
  const random = new Random("many"), cards = cardsOf(random, 12, 30);
  const names = cards.map(() => random.pick(Object.keys(IN_PLACE)));
  const { edits, findings: { causes, causesOmitted = 0 } } = await assertCovered(cards, 12, names, "360 edits");
  assert.deepEqual([causes.length, causes.length + causesOmitted], [12, edits.length]);
  causes.forEach(({ count, places }, i) => {
    assert.deepEqual([count, places.length], [edits[i].occurrences.length, Math.min(8, count)]);
  });
});
