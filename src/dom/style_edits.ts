/** Which styles changed, grouped across elements, with causes told from effects. */
import type { DomEvidence, StyleEdit } from "../results/review.ts";
import type { Style } from "../store/element_map.ts";
import { cutPair, oneLine } from "../text.ts";
import { INHERITED, READ_AS_WRITTEN, SET_BY_LAYOUT } from "./css_properties.ts";
import type { PageNode } from "./page_tree.ts";
import type { PairedPages } from "./paired_pages.ts";
import { diffStyles, type ValueChange } from "./style_diff.ts";

const MAX_EDITS = 30;
const MAX_ELEMENTS = 10;
const MAX_VALUE = 80;

export interface StyleFindings {
  evidence: Pick<DomEvidence, "styleCheck" | "styleChanges" | "styleEdits" | "styleEditsOmitted">;
  /** The capture's nodes whose style changed. */
  restyled: Set<PageNode>;
}

interface Found extends ValueChange, Pick<StyleEdit, "effect"> {
  pseudo: string;
}

type Differ = (old: Style, now: Style) => ValueChange[];

/** Elements share few styles, so each pair of styles is compared once. */
function cachedDiffer(skipped?: ReadonlySet<string>): Differ {
  const cache = new Map<Style, Map<Style, ValueChange[]>>();
  return (old, now) => {
    const row = cache.get(old) ?? new Map<Style, ValueChange[]>();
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

function pseudoChanges(old: Style | undefined, now: Style | undefined, diff: Differ): ValueChange[] {
  if (old && now) return diff(old, now);
  // Icon fonts use private characters, which show as nothing unless they are escaped.
  const content = (style?: Style): string =>
    style?.content?.replace(/\p{Co}/gu, (icon) => `\\${icon.codePointAt(0)!.toString(16)}`) ?? "none";
  return old || now ? [{ property: "content", from: content(old), to: content(now) }] : [];
}

function groupEdits(
  found: [PageNode, Found][],
  pages: PairedPages,
): Pick<DomEvidence, "styleEdits" | "styleEditsOmitted"> {
  const groups = new Map<string, { edit: Found; nodes: PageNode[] }>();
  for (const [node, edit] of found) {
    const key = [edit.pseudo, edit.property, edit.from, edit.to, edit.effect].join("\0");
    if (!groups.get(key)?.nodes.push(node)) groups.set(key, { edit, nodes: [node] });
  }
  const rank = ({ effect }: Found): number => [undefined, "inherited", "layout"].indexOf(effect);
  const sorted = [...groups.values()].sort((a, b) => rank(a.edit) - rank(b.edit) || b.nodes.length - a.nodes.length);
  const styleEdits = sorted.slice(0, MAX_EDITS).map(({ edit, nodes }): StyleEdit => {
    const [from, to] = cutPair(edit.from, edit.to, MAX_VALUE);
    return {
      selector: pages.capture.selectors.ofAll(nodes).map((part) => part === "…" ? part : part + edit.pseudo).join(", "),
      property: oneLine(edit.property, MAX_VALUE),
      from,
      to,
      count: nodes.length,
      effect: edit.effect,
      box: nodes.find(({ box }) => box)?.box,
    };
  });
  return { styleEdits, styleEditsOmitted: sorted.length - styleEdits.length || undefined };
}

export function findStyleEdits(pages: PairedPages): StyleFindings {
  const { usedValues } = pages.capture;
  const diff = cachedDiffer(usedValues === pages.baseline.usedValues ? undefined : READ_AS_WRITTEN);
  const changesByNode = new Map<PageNode | undefined, ValueChange[]>();
  const found: [PageNode, Found][] = [];
  const restyled = new Set<PageNode>();
  let compared = 0;

  for (const [old, now] of pages.pairs) {
    const parent = changesByNode.get(now.parent) ?? [];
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
    for (const edit of edits) found.push([now, edit]);
  }

  if (restyled.size === 0) return { evidence: { styleCheck: compared > 0 ? "match" : "unavailable" }, restyled };
  const elements = [...restyled].slice(0, MAX_ELEMENTS).map((node) => pages.capture.selectors.of(node));
  const styleChanges = { count: restyled.size, elements };
  return {
    evidence: { styleCheck: "mismatch", styleChanges, ...found.length > 0 && groupEdits(found, pages) },
    restyled,
  };
}
