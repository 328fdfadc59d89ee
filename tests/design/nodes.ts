/** Figma nodes in few words, and a small frame with its export. */
import { box, drawn, rgba } from "../support/pictures.ts";

export function solid(hex, more = {}) {
  const [r, g, b] = rgba(hex).map((level) => level / 255);
  return { type: "SOLID", blendMode: "NORMAL", color: { r, g, b, a: 1 }, ...more };
}

/** Its place is from the frame's corner, which is not the canvas's. */
export const placed = (x, y, width, height) => box(x + 5000, y - 300, width, height);

export const node = (name, edges, fill, more = {}) => ({
  ...{ id: name, name, type: "FRAME", absoluteBoundingBox: placed(...edges), fills: fill ? [solid(fill)] : [] },
  ...more,
});

export const text = (characters, edges, more = {}) =>
  node(characters, edges, "#111111", {
    ...{
      type: "TEXT",
      characters,
      style: { fontFamily: "Inter", fontSize: 16, fontWeight: 400, lineHeightPx: 22.399999618 },
    },
    ...more,
  });

/** A page with a card, which has a text and a button. `more` are further children of the card. */
export const frame = (...more) =>
  node("Home", [0, 0, 375, 240], "#eef1f6", {
    children: [node("Card", [24, 24, 327, 192], "#ffffff", {
      children: [text("Hello", [48, 48, 80, 22]), node("Button", [48, 150, 120, 40], "#2563eb"), ...more],
    })],
  });

/** `more` are further boxes, in CSS pixels. Five bars stand in for the letters. */
export function exported(scale = 2, more = [], margin = 0) {
  const letters = [0, 1, 2, 3, 4].map((i) => [box(50 + 12 * i, 52, 4, 12), "#111111"]);
  const boxes = [
    [box(0, 0, 375, 240), "#eef1f6"],
    [box(24, 24, 327, 192), "#ffffff"],
    [box(48, 150, 120, 40), "#2563eb"],
    ...letters,
    ...more,
  ];
  const inPixels = ({ x, y, width, height }) =>
    box(...[x + margin, y + margin, width, height].map((length) => length * scale));
  return drawn(
    (375 + 2 * margin) * scale,
    (240 + 2 * margin) * scale,
    "#00000000",
    ...boxes.map(([part, color]) => [inPixels(part), color]),
  );
}

export const itemsIn = (item) => [item, ...item.children.flatMap(itemsIn)];
