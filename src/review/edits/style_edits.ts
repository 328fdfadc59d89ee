/** Which styles changed, grouped across elements, with causes told from effects. */
import { append } from "../../collections.ts";
import type { DomEvidence, StyleEdit } from "../../results/review.ts";
import type { ComputedStyle } from "../../store/element_map.ts";
import { cutPair, oneLine } from "../../text.ts";
import { INHERITED, READ_AS_WRITTEN, SET_BY_LAYOUT } from "../../page/css_properties.ts";
import { nameOf } from "../../page/names.ts";
import { type FoundOrigin, StyleOrigins } from "./origins.ts";
import { closest, type PageNode } from "../../page/page_tree.ts";
import type { PairedPages } from "./paired_pages.ts";
import { diffStyles, type ValueChange } from "./style_diff.ts";

const MAX_EDITS = 30;
const MAX_ELEMENTS = 10;
const MAX_VALUE = 80;

export interface FoundStyleEdit extends ValueChange, Pick<StyleEdit, "effect">, Partial<FoundOrigin> {
  /** The capture's. */
  node: PageNode;
  pseudo: string;
  /** Whether it changes a pixel; unknown until the screenshots are asked. */
  isSeen?: boolean;
}

export interface StyleDiff {
  styles: FoundStyleEdit[];
  /** The capture's nodes whose style changed. */
  restyled: Set<PageNode>;
  /** Whether every element that could be on both sides was compared. */
  isComplete: boolean;
}

type Differ = (old: ComputedStyle, now: ComputedStyle) => ValueChange[];

/** Elements share few styles, so each pair of styles is compared once. */
function cachedDiffer(skipped?: ReadonlySet<string>): Differ {
  const cache = new Map<ComputedStyle, Map<ComputedStyle, ValueChange[]>>();
  return (old, now) => {
    const row = cache.get(old) ?? new Map<ComputedStyle, ValueChange[]>();
    cache.set(old, row);
    if (!row.has(now)) row.set(now, diffStyles(old, now, skipped));
    return row.get(now)!;
  };
}

/** The factor by which a length in pixels changed. */
function growthFactor(change: ValueChange | undefined): number {
  const [from, to] = [change?.from, change?.to].map((value) =>
    value?.endsWith("px") ? Number(value.slice(0, -2)) : NaN
  );
  return to / from;
}

function classifyEffect(
  change: ValueChange,
  context: { own: ValueChange[]; parent: ValueChange[]; usedValues: boolean },
): StyleEdit["effect"] {
  const { own, parent, usedValues } = context;
  const { property, from, to } = change;
  const find = (changes: ValueChange[], name: string): ValueChange | undefined =>
    changes.find((other) => other.property === name);
  const growsWith = (other?: ValueChange): boolean => Math.abs(growthFactor(change) / growthFactor(other) - 1) < 0.002;

  const above = INHERITED.has(property) ? find(parent, property) : undefined;
  if (above && (above.from === from && above.to === to || growsWith(above))) return "inherited";
  // A length in em.
  if (property !== "font-size" && growsWith(find(own, "font-size"))) return "layout";
  // The children of a flex or grid container become blocks.
  if (/^(display|min-width|min-height)$/.test(property) && to !== "none" && find(parent, "display")) return "layout";
  if (usedValues && SET_BY_LAYOUT.has(property) && from.endsWith("px") && to.endsWith("px")) return "layout";
  return undefined;
}

function pseudoChanges(old: ComputedStyle | undefined, now: ComputedStyle | undefined, diff: Differ): ValueChange[] {
  if (old && now) return diff(old, now);
  // Icon fonts use private characters, which show as nothing unless they are escaped.
  const content = (style?: ComputedStyle): string =>
    style?.content?.replace(/\p{Co}/gu, (icon) => `\\${icon.codePointAt(0)!.toString(16)}`) ?? "none";
  return old || now ? [{ property: "content", from: content(old), to: content(now) }] : [];
}

/** The first of some edits, each with all the elements that share it, and how many more there are. */
export function listStyleEdits(
  found: FoundStyleEdit[],
  pages: PairedPages,
  limit: number = MAX_EDITS,
): { edits: StyleEdit[]; omitted: number } {
  const groups = new Map<string, FoundStyleEdit[]>();
  for (const edit of found) {
    const { pseudo, property, from, to, effect, origin, isSeen } = edit;
    append(groups, [pseudo, property, from, to, effect, origin?.property, origin?.rule, isSeen].join("\0"), edit);
  }
  const rank = ([{ effect, isSeen }]: FoundStyleEdit[]): number =>
    2 * [undefined, "inherited", "layout"].indexOf(effect) + Number(isSeen === false);
  const sorted = [...groups.values()].sort((a, b) => rank(a) - rank(b) || b.length - a.length);
  const edits = sorted.slice(0, limit).map((group): StyleEdit => {
    const [{ pseudo, property, effect, origin, isSeen, ...values }] = group, nodes = group.map(({ node }) => node);
    const [from, to] = cutPair(values.from, values.to, MAX_VALUE), parts = pages.capture.selectors.ofAll(nodes);
    const name = nameOf(nodes[0], parts.join(", "));
    return {
      selector: parts.map((part) => part === "…" ? part : part + pseudo).join(", "),
      name: name && name + pseudo,
      property: oneLine(property, MAX_VALUE),
      from,
      to,
      count: nodes.length,
      effect,
      origin,
      box: nodes.find(({ box }) => box)?.box,
      unseen: isSeen === false || undefined,
    };
  });
  return { edits, omitted: sorted.length - edits.length };
}

/** An element that went to another parent, or got another tag, is on both sides and in no pair. */
function mayLackPairs({ added, removed, wrappers, isMasked }: PairedPages): boolean {
  return [added, removed].every((tops) => tops.some((top) => !wrappers.has(top) && !top.unlisted && !isMasked(top)));
}

export function findStyleEdits(pages: PairedPages): StyleDiff {
  const { usedValues } = pages.capture, origins = new StyleOrigins();
  const diff = cachedDiffer(usedValues === pages.baseline.usedValues ? undefined : READ_AS_WRITTEN);
  const changesByNode = new Map<PageNode | undefined, ValueChange[]>();
  const styles: FoundStyleEdit[] = [];
  const restyled = new Set<PageNode>();
  let compared = 0;

  for (const [old, now] of pages.pairs) {
    const holder = closest(now.parent, (node) => !pages.wrappers.has(node));
    const parent = changesByNode.get(holder) ?? [];
    if (old.styleHash && now.styleHash) {
      compared++;
      if (old.styleHash !== now.styleHash && !pages.isMasked(now)) restyled.add(now);
    }
    if (!old.style || !now.style) {
      // A shadow root has no style of its own, and passes its host's on.
      changesByNode.set(now, parent);
      continue;
    }
    compared++;
    const own = diff(old.style, now.style);
    changesByNode.set(now, own);
    const edits = own.map((change) => ({
      ...change,
      pseudo: "",
      effect: classifyEffect(change, { own, parent, usedValues }),
    }));
    const isDrawn = old.style.display !== "none" && now.style.display !== "none";
    for (const part of isDrawn ? ["before", "after"] as const : []) {
      const changes = pseudoChanges(old[part], now[part], diff);
      // No browser gives a pseudo-element's lengths as they were written.
      const context = { own: changes, parent: own, usedValues: true };
      for (const change of changes) {
        edits.push({ ...change, pseudo: `::${part}`, effect: classifyEffect(change, context) });
      }
    }
    if (edits.length === 0 || pages.isMasked(now)) continue;
    restyled.add(now);
    for (const edit of edits) {
      const found = edit.effect === "inherited" ? undefined : origins.of(old, now, edit.property, edit.pseudo);
      // A length whose own declaration was edited does not just follow the layout.
      styles.push({ ...edit, node: now, ...found, effect: found ? undefined : edit.effect });
    }
  }
  const isCut = [pages.baseline, pages.capture].some(({ styles }) => styles === "some values");
  return { styles, restyled, isComplete: compared > 0 && !isCut && !mayLackPairs(pages) && pages.unread.length === 0 };
}

export function styleEvidence(
  { styles, restyled, isComplete }: StyleDiff,
  pages: PairedPages,
): Pick<DomEvidence, "styleCheck" | "styleChanges" | "styleEdits" | "styleEditsOmitted"> {
  if (restyled.size === 0) return { styleCheck: isComplete ? "match" : "unavailable" };
  const elements = [...restyled].slice(0, MAX_ELEMENTS).map((node) => pages.capture.selectors.of(node));
  const { edits, omitted } = listStyleEdits(styles, pages);
  return {
    styleCheck: "mismatch",
    styleChanges: { count: restyled.size, elements },
    ...edits.length > 0 && { styleEdits: edits, styleEditsOmitted: omitted || undefined },
  };
}
