/** Numbers in CSS values: reading them, and writing others in the same way. */

/** A number in a component, such as the 4 of `calc(var(--spacing) * 4)`. */
export interface Dimension {
  value: number;
  unit: string;
  /** The component with another number in its place. */
  write(value: number): string;
}

const NUMBER = /(?<![\w.#-])(-?(?:\d*\.)?\d+)(%|[a-z]*)(?![\w.])/gi;
const KEYWORDS: Record<string, Record<string, string>> = {
  "font-weight": { normal: "400", bold: "700" },
  "letter-spacing": { normal: "0" },
};

export function quantitiesIn(component: string, property: string): Dimension[] {
  const text = KEYWORDS[property]?.[component] ?? component;
  if (!/^(-?[\d.]|(calc|min|max|clamp|minmax|repeat)\()/.test(text)) return [];
  return [...text.matchAll(NUMBER)].flatMap(({ 0: whole, 1: number, 2: written, index }) => {
    if (text.slice(0, index).endsWith("repeat(")) return [];
    const isZero = text === "0", unit = isZero && property !== "line-height" ? "px" : written;
    const write = (value: number): string =>
      value === 0 && text === whole
        ? "0"
        : text.slice(0, index) + Number(value.toFixed(4)) + unit + text.slice(index + whole.length);
    return [{ value: Number(number), unit: unit.toLowerCase(), write }];
  });
}
