/**
 * The declaration behind a changed value. Both sides record the rules that match each element, so the line that was
 * edited is the one that differs between them, reached through any `var()`.
 */
import type { StyleOrigin } from "../../results/review.ts";
import type { RecordedDeclaration } from "../../source/sources.ts";
import type { StyleRule } from "../../store/element_map.ts";
import { cutPair, oneLine } from "../../text.ts";
import { withHexColors } from "../../css/colors.ts";
import { readDeclarations } from "../../css/syntax.ts";
import { sets } from "../../page/css_properties.ts";
import { lineage, type PageNode } from "../../page/page_tree.ts";

const MAX_TEXT = 80;

interface MatchedDeclaration {
  property: string;
  value: string;
  isImportant: boolean;
  /** Absent for a `style` attribute. */
  rule?: StyleRule;
}

export interface FoundOrigin {
  origin: StyleOrigin;
  /** The new declaration in full, by which its source is found. */
  declared?: RecordedDeclaration;
}

function parseDeclarations(css: string, rule?: StyleRule): MatchedDeclaration[] {
  return readDeclarations(css).map(({ property, value, important }) => ({
    property,
    value,
    isImportant: important,
    rule,
  }));
}

function appliesTo({ selector }: StyleRule, pseudo: string): boolean {
  return pseudo ? selector.includes(pseudo) : selector.split(",").some((part) => !part.includes("::"));
}

function toOrigin(old: MatchedDeclaration | undefined, now: MatchedDeclaration | undefined): FoundOrigin {
  const { property, rule } = (now ?? old)!;
  const [from, to] = cutPair(withHexColors(old?.value ?? ""), withHexColors(now?.value ?? ""), MAX_TEXT);
  const short = (text?: string): string | undefined => text && oneLine(text, MAX_TEXT);
  const origin = {
    property: short(property)!,
    from: from || undefined,
    to: to || undefined,
    // Tailwind and others declare their theme so, for documents and shadow roots alike.
    rule: short(rule?.selector.replace(/^:root, :host$/, ":root")),
    sheet: short(rule?.sheet),
    formerRule: old?.rule?.selector === rule?.selector ? undefined : short(old?.rule?.selector),
  };
  return {
    origin,
    declared: now?.rule && { sheet: rule!.sheet, selector: rule!.selector, property, value: now.value },
  };
}

export class StyleOrigins {
  /** Elements share few lists of rules, so each is searched once for each property. */
  readonly #found = new Map<StyleRule[], Map<string, MatchedDeclaration[]>>();
  readonly #parsed = new Map<StyleRule, MatchedDeclaration[]>();

  /** Undefined if a side recorded no rules, or the edit is in a sheet that the page could not read. */
  of(old: PageNode, now: PageNode, property: string, pseudo: string): FoundOrigin | undefined {
    if (!old.rules || !now.rules) return undefined;
    const [olds, nows] = [old, now].map((node) => this.#declarations(node, property, pseudo));
    const lacking = (others: MatchedDeclaration[]) => (one: MatchedDeclaration): boolean =>
      !others.some(({ property, value }) => property === one.property && value === one.value);
    const gone = olds.filter(lacking(nows));
    for (const declaration of nows) {
      if (lacking(olds)(declaration)) {
        const before = gone.find(({ rule }) => rule?.selector === declaration.rule?.selector) ?? gone[0];
        return toOrigin(before, declaration);
      }
      if (gone[0] && gone[0] === olds[0]) break;
      const origin = this.#throughVariables(declaration.value, [old, now], pseudo, new Set());
      if (origin) return origin;
    }
    return gone[0] && toOrigin(gone[0], undefined);
  }

  #throughVariables(value: string, nodes: PageNode[], pseudo: string, seen: Set<string>): FoundOrigin | undefined {
    for (const [, name] of value.matchAll(/var\(\s*(--[^\s,)]+)/g)) {
      if (seen.has(name)) continue;
      seen.add(name);
      const [old, now] = nodes.map((node) => this.#definition(node, name, pseudo));
      if (old?.declaration.value !== now?.declaration.value) return toOrigin(old?.declaration, now?.declaration);
      const origin = old && now && this.#throughVariables(now.declaration.value, [old.node, now.node], pseudo, seen);
      if (origin) return origin;
    }
    return undefined;
  }

  /** Where a custom property gets its value: on the element, or the nearest above it. */
  #definition(
    start: PageNode,
    name: string,
    pseudo: string,
  ): { node: PageNode; declaration: MatchedDeclaration } | undefined {
    const [own] = pseudo ? this.#declarations(start, name, pseudo) : [];
    if (own) return { node: start, declaration: own };
    for (const node of lineage(start)) {
      const [declaration] = this.#declarations(node, name, "");
      if (declaration) return { node, declaration };
    }
    return undefined;
  }

  /** An element's declarations that bear on a property, the strongest first. */
  #declarations({ rules = [], attributes }: PageNode, property: string, pseudo: string): MatchedDeclaration[] {
    const bears = (declaration: MatchedDeclaration): boolean => sets(declaration.property, property);
    const known = this.#found.get(rules) ?? new Map<string, MatchedDeclaration[]>();
    if (rules.length > 0) this.#found.set(rules, known);
    if (!known.has(pseudo + property)) {
      const all = rules.filter((rule) => appliesTo(rule, pseudo)).flatMap((rule) => {
        if (!this.#parsed.has(rule)) this.#parsed.set(rule, parseDeclarations(rule.css, rule));
        return this.#parsed.get(rule)!;
      });
      known.set(pseudo + property, all.filter(bears));
    }
    const inline = pseudo ? [] : parseDeclarations(attributes.get("style") ?? "").filter(bears);
    return [...known.get(pseudo + property)!, ...inline].reverse()
      .sort((a, b) => Number(b.isImportant) - Number(a.isImportant));
  }
}
