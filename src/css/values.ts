/** CSS values: their components, and whether two spellings mean the same. */
import parseValue from "postcss-value-parser";
import { formatHex, parseColor } from "./colors.ts";

/** Shorthands for four sides or corners, and for two, in which the later values may be left out. */
const OF_FOUR = /^(margin|padding|inset|border-(width|color|radius))$/;
const OF_TWO = /^((margin|padding)-(inline|block)|(grid-)?gap)$/;

/** A value's components. A function is one, and so is each `/` and `,` between them. */
export function splitValue(value: string): string[] {
  return parseValue(value).nodes.flatMap((node) =>
    node.type === "space" || node.type === "comment"
      ? []
      : node.type === "div"
      ? node.value
      : parseValue.stringify(node)
  );
}

export function joinValue(parts: string[]): string {
  return parts.join(" ").replace(/ ,/g, ",").replace(/ \/ /g, "/");
}

/** How many sides or corners a shorthand is for. */
export function sidesOf(property: string): number | undefined {
  return OF_FOUR.test(property) ? 4 : OF_TWO.test(property) ? 2 : undefined;
}

/** A shorthand's values, with those that were left out. */
export function allSides<Side>([top, right = top, bottom = top, left = right]: Side[], count: number): Side[] {
  return [top, right, bottom, left].slice(0, count);
}

function partsOf(node: parseValue.Node): string[] {
  if (node.type === "string") return valueParts(node.value);
  if (node.type !== "word" && node.type !== "function") return [];
  const text = parseValue.stringify(node), color = parseColor(text);
  if (color) return [formatHex(color)];
  if (node.type === "function") {
    return node.value === "url" ? [text.replace(/["'\s]/g, "")] : [node.value, ...node.nodes.flatMap(partsOf)];
  }
  const quantity = parseValue.unit(text), word = text.toLowerCase();
  if (!quantity) return [word === "bold" ? "700" : word];
  return [Number(quantity.number) === 0 ? "0" : Number(quantity.number) + quantity.unit.toLowerCase()];
}

/** The colours, lengths, numbers and words of a value, each in one spelling. */
export function valueParts(value: string): string[] {
  return parseValue(value).nodes.flatMap(partsOf);
}

/** A build that converts a colour may round it the other way. */
function isSamePart(a: string, b: string): boolean {
  const byte = (hex: string, at: number): number => parseInt(hex.slice(at, at + 2) || "ff", 16);
  return a === b ||
    a[0] === "#" && b[0] === "#" && [1, 3, 5, 7].every((at) => Math.abs(byte(a, at) - byte(b, at)) <= 1);
}

/** A value's parts, with what a shorthand leaves out. */
export function comparableParts(property: string, value: string): string[] {
  const count = sidesOf(property), components = count ? splitValue(value) : [];
  const parts = valueParts(
    components.length > 0 && !components.includes("/") ? allSides(components, count!).join(" ") : value,
  );
  return property === "font-weight" && parts[0] === "normal" ? ["400"] : parts;
}

export function areSameParts(a: string[], b: string[]): boolean {
  return a.length === b.length && a.every((part, i) => isSamePart(part, b[i]));
}

/** Whether a minifier or the CSSOM could have made one of two values from the other. */
export function isSameValue(property: string, a: string, b: string): boolean {
  return a === b || areSameParts(comparableParts(property, a), comparableParts(property, b));
}

/** A value with each `var()` that `lookUp` knows, or that has a fallback, filled in. */
export function fillVariables(value: string, lookUp: (name: string) => string | undefined, depth: number = 8): string {
  if (depth === 0 || !value.includes("var(")) return value;
  return parseValue.stringify(parseValue(value).nodes, (node) => {
    if (node.type !== "function" || node.value !== "var") return undefined;
    const [name, comma, ...fallback] = node.nodes;
    const filled = (name && lookUp(name.value)) ?? (comma && parseValue.stringify(fallback));
    return filled === undefined ? undefined : fillVariables(filled, lookUp, depth - 1);
  });
}
