/** `elements.json`: writing it, and reading each of its formats into one form. */
import { createHash } from "node:crypto";
import * as z from "zod";
import { toAbsolute, toRelative } from "./element_lines.ts";
import { parseJson, SECOND_FORMAT, unreadable, validate } from "./files.ts";
import { fromPaths, type PathElement } from "./element_paths.ts";

const index = z.int().nonnegative();
const styleSchema = z.record(z.string(), z.string());

/** Computed values by CSS property. */
export type ComputedStyle = z.infer<typeof styleSchema>;

const ruleSchema = z.object({ selector: z.string(), sheet: z.string().optional(), css: z.string() });

/** A rule of a stylesheet: `css` is its declarations, and `sheet` is absent for a `<style>`. */
export type StyleRule = z.infer<typeof ruleSchema>;

const boxSchema = z.tuple([z.number(), z.number(), z.number(), z.number()]);

const passingRowSchema = z.object({ text: z.string(), look: z.string(), picture: z.string().optional() });

/** A row that a pane draws only while it is scrolled to: its words, and digests of its styles and its pictures. */
export type PassingRow = z.infer<typeof passingRowSchema>;

const flawSchema = z.object({
  what: z.enum(["overlap", "clipped", "contrast", "covered", "overflow"]),
  /** From the corner of its element's box. */
  box: boxSchema,
  /** The element that overlaps, covers, clips or holds the text, counted on from its own. */
  other: z.int().optional(),
  contrast: z.object({ ratio: z.number(), text: z.string(), backdrop: z.string() }).optional(),
  doubtful: z.boolean().optional(),
});

/** What makes an element's own text hard to read. */
export type RecordedFlaw = z.infer<typeof flawSchema>;

const recordSchema = z.object({
  depth: index,
  tag: z.string(),
  nth: z.int().positive().optional(),
  box: boxSchema.optional(),
  shown: boxSchema.optional(),
  hidden: z.boolean().optional(),
  pane: z.boolean().optional(),
  picture: z.string().optional(),
  passing: z.array(passingRowSchema).optional(),
  overflow: z.number().optional(),
  masked: z.boolean().optional(),
  above: z.boolean().optional(),
  focused: z.boolean().optional(),
  flaws: z.array(flawSchema).optional(),
  rules: z.string().optional(),
  style: index.optional(),
  before: index.optional(),
  after: index.optional(),
});

export type ElementRecord = z.infer<typeof recordSchema>;

const valueMapSchema = z.object({
  formatVersion: z.int().positive(),
  truncated: z.boolean().optional(),
  usedValues: z.boolean().optional(),
  swept: z.boolean().optional(),
  checked: z.boolean().optional(),
  defaults: styleSchema,
  styles: z.array(styleSchema),
  rules: z.record(z.string(), ruleSchema).optional(),
  ruleSets: z.record(z.string(), z.string()).optional(),
  elements: z.array(recordSchema),
});

type ValueMap = z.infer<typeof valueMapSchema>;

/** An element as it is read, whatever wrote it. A record that has only style hashes knows an element by one class. */
type ReadElement = ElementRecord & Pick<PathElement, "styleHash" | "className">;

/** `elements.json` as it is read, whatever wrote it. */
export interface ElementMap extends Omit<ValueMap, "formatVersion" | "elements"> {
  elements: ReadElement[];
  /** Whether it has style hashes and unreliable boxes, in place of style values. */
  hasOnlyHashes?: boolean;
  /** Whether it says which parts of its elements are clipped away. */
  knowsClipping?: boolean;
}

const key = z.string().optional();

/** Format 2, as it is stored. */
const keyedMapSchema = valueMapSchema.extend({
  styles: z.record(z.string(), styleSchema),
  elements: z.array(recordSchema.extend({ style: key, before: key, after: key })),
});

function checkDepths(elements: { depth: number }[], path: string): void {
  elements.forEach(({ depth }, at) => {
    if (depth <= (elements[at - 1]?.depth ?? -1) + 1) return;
    throw unreadable(path, `elements.${at} has depth ${depth}, but no parent comes before it`);
  });
}

function fromKeyed(map: z.infer<typeof keyedMapSchema>, path: string): ValueMap {
  checkDepths(map.elements, path);
  const indexes = new Map(Object.keys(map.styles).map((key, at) => [key, at]));
  const indexOf = (key?: string): number | undefined => key === undefined ? key : indexes.get(key) ?? Infinity;
  const elements = map.elements.map((element) => {
    const { style, before, after } = element;
    return { ...element, style: indexOf(style), before: indexOf(before), after: indexOf(after) };
  });
  return { ...map, styles: Object.values(map.styles), elements: toAbsolute(elements) };
}

export function parseElementMap(bytes: Uint8Array, path: string): ElementMap {
  const json = parseJson(bytes, path, SECOND_FORMAT);
  if (Array.isArray(json)) {
    return { defaults: {}, styles: [], elements: fromPaths(json, path), hasOnlyHashes: true };
  }
  const map = (json as Partial<ValueMap> | null)?.formatVersion === SECOND_FORMAT
    ? fromKeyed(validate(keyedMapSchema, json, path), path)
    : validate(valueMapSchema, json, path);
  checkDepths(map.elements, path);
  map.elements.forEach(({ style = -1, before = -1, after = -1 }, at) => {
    if (Math.max(style, before, after) < map.styles.length) return;
    throw unreadable(path, `elements.${at} refers to a style that is not in styles`);
  });
  // Rules and clipping came to be recorded together.
  return { ...map, knowsClipping: map.rules !== undefined };
}

/** What a page's collector returns: each distinct style as its values, in the order of `properties`. */
export interface CollectedElements {
  properties: string[];
  styles: string[][];
  elements: ElementRecord[];
  rules: StyleRule[];
  /** For each element, its rules as indexes, the weakest first. */
  matched: (number[] | undefined)[];
  truncated: boolean;
  usedValues: boolean;
  /** Whether its panes were scrolled through, so that one with no `passing` has none. */
  swept?: boolean;
  /** Whether its text was checked, so that an element with no `flaws` has none. */
  checked?: boolean;
}

/** Gives each text a short key, which stays the same when others come and go. A text that repeats gets another. */
function keyMaker(): (text: string) => string {
  const taken = new Set<string>();
  return (text) => {
    let key = text;
    do key = createHash("sha256").update(key).digest("base64url").slice(0, 5); while (taken.has(key));
    taken.add(key);
    return key;
  };
}

/** Keys for the rules and for each distinct list of them. A rule keeps its key when its values are edited. */
function keyRules(
  { rules, matched, elements }: CollectedElements,
): Required<Pick<ValueMap, "rules" | "ruleSets" | "elements">> {
  const [ruleKey, setKey] = [keyMaker(), keyMaker()];
  const keys = rules.map(({ selector }) => ruleKey(selector));
  const sets = new Map<string, string>(), used = new Set<number>();
  const keyed = elements.map((element, at) => {
    const list = matched[at]?.map((rule) => used.add(rule) && keys[rule]).join(" ");
    if (list && !sets.has(list)) sets.set(list, setKey(list));
    return { ...element, rules: list && sets.get(list) };
  });
  return {
    rules: Object.fromEntries(rules.flatMap((rule, at) => used.has(at) ? [[keys[at], rule]] : [])),
    ruleSets: Object.fromEntries([...sets].map(([list, key]) => [key, list])),
    elements: keyed,
  };
}

/**
 * The file's text, an entry to a line. A style holds what differs from the body's: values that were chosen by counting
 * would change with one more element, and every style with them.
 */
export function formatElementMap(collected: CollectedElements): string {
  const { properties, truncated, usedValues, swept = false, checked = false } = collected,
    { rules, ruleSets, elements } = keyRules(collected);
  const defaults = collected.styles[elements.find(({ tag }) => tag === "body")?.style ?? 0] ?? [];
  const named = (values: string[], keep: (at: number) => boolean): ComputedStyle =>
    Object.fromEntries(properties.flatMap((property, at) => keep(at) ? [[property, values[at]]] : []));
  const styleKey = keyMaker(),
    styles = collected.styles.map((values): [string, ComputedStyle] => {
      const style = named(values, (at) => values[at] !== defaults[at]);
      return [styleKey(JSON.stringify(style)), style];
    });
  const keyOf = (index?: number): string | undefined => index === undefined ? index : styles[index][0];
  const elementLines = toRelative(elements).map((element) => {
    const { style, before, after } = element;
    return JSON.stringify({ ...element, style: keyOf(style), before: keyOf(before), after: keyOf(after) })
      .replace(/(?<=[[,])(?=\{"text":")/g, "\n");
  });
  const keyedLines = (entries: [string, unknown][]): string =>
    `{\n${entries.map(([key, entry]) => `"${key}":${JSON.stringify(entry)}`).join(",\n")}\n}`;
  return `{"formatVersion":${SECOND_FORMAT},"truncated":${truncated},"usedValues":${usedValues},"swept":${swept},` +
    `"checked":${checked},\n` +
    `"defaults":${keyedLines(Object.entries(named(defaults, () => true)))},\n"styles":${keyedLines(styles)},\n` +
    `"rules":${keyedLines(Object.entries(rules))},\n"ruleSets":${keyedLines(Object.entries(ruleSets))},\n` +
    `"elements":[\n${elementLines.join(",\n")}\n]}\n`;
}
