/** Short selectors for the elements of one page. They cross open shadow roots as Playwright's do. */
import { append } from "../collections.ts";
import { escapeName } from "../css/selectors.ts";
import { isGenerated, isSemantic } from "./names.ts";
import { commonAncestor, descend, DOCUMENT, type PageNode, SHADOW_ROOT } from "./page_tree.ts";
import { TEST_ID_ATTRIBUTES } from "./kept_attributes.ts";

/** Names that need no escaping. Others are passed over, which also keeps a page's own words out of a selector. */
const PLAIN_NAME = /^[\p{L}_][\p{L}\p{N}_-]{0,47}$/u;
const PLAIN_VALUE = /^[\p{L}\p{N}_.:/-]{1,48}$/u;

/** Past this many steps a selector is cut off at the front, and may match more than one element. */
const MAX_STEPS = 6;

/** A list of selectors ends at this many, or before it grows longer than this. */
const MAX_ALTERNATIVES = 4;
const MAX_LIST_LENGTH = 72;

/** These bound the search for a selector such as `.meter div`: its last step, its first, and the levels between. */
const INNER_STEPS = 3;
const OUTER_STEPS = 6;
const OUTER_LEVELS = 3;

/** A selector, and what it matches. The matches are found as they are asked for, since most candidates fail early. */
type SelectorMatches = [selector: string, matches: Iterable<PageNode>];

function typeSelector({ tag }: PageNode): string {
  return PLAIN_NAME.test(tag) ? tag : "*";
}

const knownSteps = new WeakMap<PageNode, string[]>();

/** The simple selectors that match a node, the most meaningful first. */
function candidateSteps(node: PageNode): string[] {
  if (!knownSteps.has(node)) knownSteps.set(node, findSteps(node));
  return knownSteps.get(node)!;
}

function findSteps(node: PageNode): string[] {
  const { attributes, classes } = node;
  if (node.tag === "html") return ["html"];
  const id = attributes.get("id") ?? "";
  const usable = [...new Set(classes.filter((name) => PLAIN_NAME.test(name)))];
  const semantic = [
    ...PLAIN_NAME.test(id) && !isGenerated(id) && !node.hasUnstableId ? [`#${id}`] : [],
    ...TEST_ID_ATTRIBUTES.filter((name) => PLAIN_VALUE.test(attributes.get(name) ?? ""))
      .map((name) => `[${name}="${attributes.get(name)}"]`),
    ...usable.filter((name) => isSemantic(name, node)).map((name) => `.${name}`),
  ];
  // A generated name is another in the next build, so a selector with one would find nothing.
  const utilities = usable.filter((name) => !isSemantic(name, node) && !isGenerated(name)).map((name) => `.${name}`);
  return [...semantic, typeSelector(node), ...utilities];
}

/** A shadow root stands for its host, and the document for no element. */
function asElement(node: PageNode | undefined): PageNode | undefined {
  return node?.tag === SHADOW_ROOT ? node.parent : node?.tag === DOCUMENT ? undefined : node;
}

function parentElement({ parent }: PageNode): PageNode | undefined {
  return asElement(parent);
}

/** The selector of the elements that have all of these classes. */
export function classSelector(classes: string[]): string {
  return classes.map((name) => `.${escapeName(name)}`).join("");
}

function hasMatchingSibling(node: PageNode, matches: PageNode[]): boolean {
  return matches.some((other) => other !== node && other.parent === node.parent);
}

function stepsAbove(node: PageNode): string[] {
  const steps = new Set<string>();
  for (
    let above = parentElement(node), level = 0;
    above && level < OUTER_LEVELS;
    above = parentElement(above), level++
  ) {
    for (const step of candidateSteps(above)) steps.add(step);
  }
  return [...steps];
}

/** The steps that occur more than once, the commonest first. */
function repeated(steps: string[]): string[] {
  const counts = new Map<string, number>();
  for (const step of steps) counts.set(step, (counts.get(step) ?? 0) + 1);
  return [...counts].filter(([, count]) => count > 1).sort((a, b) => b[1] - a[1]).map(([step]) => step);
}

function* childrenAmong(parents: PageNode[], nodes: PageNode[]): Generator<PageNode> {
  const wanted = new Set<PageNode | undefined>(parents);
  for (const node of nodes) if (wanted.has(parentElement(node))) yield node;
}

/** The matches that are members, or none if any other match is drawn. */
function onlyMembers(matches: Iterable<PageNode>, members: Set<PageNode>): PageNode[] {
  const found: PageNode[] = [];
  for (const node of matches) {
    if (members.has(node)) found.push(node);
    else if (node.box) return [];
  }
  return found;
}

export class Selectors {
  static readonly #alike = new WeakMap<PageNode, string>();
  /** The nodes that each simple selector matches, in document order. */
  readonly #matches = new Map<string, PageNode[]>();
  /** The places in document order of a node and of its last descendant. */
  readonly #spans = new Map<PageNode, [number, number]>();
  readonly #known = new Map<PageNode, string>();

  constructor(root: PageNode) {
    const nodes = descend(root);
    for (const node of nodes) {
      for (const step of candidateSteps(node)) append(this.#matches, step, node);
    }
    for (let at = nodes.length - 1; at >= 0; at--) {
      const last = nodes[at].children.at(-1);
      this.#spans.set(nodes[at], [at, last ? this.#spans.get(last)![1] : at]);
    }
  }

  /** A selector for an element and those like it, as a rule would have: by its classes or id, or else by its parent's. */
  static like(node: PageNode): string {
    if (!this.#alike.has(node)) {
      const { tag, classes, attributes } = node, id = attributes.get("id"), parent = parentElement(node);
      const own = classSelector(classes) || id && `#${escapeName(id)}`;
      this.#alike.set(node, own || (parent && tag !== "body" ? `${this.like(parent)} > ${tag}` : tag));
    }
    return this.#alike.get(node)!;
  }

  /** A selector for one element. */
  of(node: PageNode): string {
    if (!this.#known.has(node)) this.#known.set(node, this.#path(node, MAX_STEPS));
    return this.#known.get(node)!;
  }

  /** A list of selectors for these elements and no other that is drawn; it ends in "…" if it leaves some out. */
  ofAll(nodes: PageNode[]): string[] {
    const members = new Set(nodes), left = new Set(nodes);
    const parts: string[] = [];
    while (left.size > 0 && parts.length < MAX_ALTERNATIVES) {
      const [selector, covered] = this.#widest(left, members);
      if (parts.length > 0 && [...parts, selector].join(", ").length > MAX_LIST_LENGTH) break;
      parts.push(selector);
      for (const node of covered) left.delete(node);
    }
    return left.size > 0 ? [...parts, "…"] : parts;
  }

  /** Of the selectors that match only members, the one that covers most of those left. */
  #widest(left: Set<PageNode>, members: Set<PageNode>): SelectorMatches {
    const nodes = [...left];
    let best: string | undefined, covered = nodes.slice(0, 1);
    for (const [selector, matches] of this.#candidates(nodes)) {
      const found = onlyMembers(matches, members).filter((node) => left.has(node));
      if (found.length > covered.length) [best, covered] = [selector, found];
      if (covered.length === left.size) break;
    }
    return [best ?? this.of(nodes[0]), covered];
  }

  /** Selectors that two or more of the nodes may share, the simplest first. */
  *#candidates(nodes: PageNode[]): Generator<SelectorMatches> {
    const all = (step: string): PageNode[] => this.#matches.get(step)!;
    const shared = repeated(nodes.flatMap(candidateSteps));
    for (const step of shared) yield [step, all(step)];
    for (const inner of shared.slice(0, INNER_STEPS)) {
      const holders = nodes.filter((node) => candidateSteps(node).includes(inner));
      for (const outer of repeated(holders.flatMap(stepsAbove)).slice(0, OUTER_STEPS)) {
        yield [`${outer} ${inner}`, this.#inside(all(outer), all(inner))];
        yield [`${outer} > ${inner}`, childrenAmong(all(outer), all(inner))];
      }
      const around = commonAncestor(holders), scope = asElement(holders.includes(around) ? around.parent : around);
      if (scope) yield [`${this.of(scope)} ${inner}`, this.#inside([scope], all(inner))];
    }
  }

  /** The nodes that lie inside any of the scopes. Both lists are in document order, so one pass serves. */
  *#inside(scopes: PageNode[], nodes: PageNode[]): Generator<PageNode> {
    let next = 0, reach = -1;
    for (const node of nodes) {
      const [at] = this.#spans.get(node)!;
      for (; next < scopes.length && this.#spans.get(scopes[next])![0] < at; next++) {
        reach = Math.max(reach, this.#spans.get(scopes[next])![1]);
      }
      if (at <= reach) yield node;
    }
  }

  #holds(ancestor: PageNode, node: PageNode | undefined): boolean {
    if (!node) return false;
    const [[first, last], [at]] = [this.#spans.get(ancestor)!, this.#spans.get(node)!];
    return first < at && at <= last;
  }

  #rarestStep(node: PageNode): { step: string; matches: PageNode[] } {
    return candidateSteps(node).map((step) => ({ step, matches: this.#matches.get(step)! }))
      .reduce((best, next) => next.matches.length < best.matches.length ? next : best);
  }

  /** The rarest step, with the node's place where that tells it from siblings of its class. */
  #ownStep(node: PageNode): { step: string; matches: PageNode[] } {
    const { step, matches } = this.#rarestStep(node);
    if (step === typeSelector(node) || !hasMatchingSibling(node, matches)) return { step, matches };
    return { step: `${step}:nth-of-type(${node.nth})`, matches: matches.filter(({ nth }) => nth === node.nth) };
  }

  #path(node: PageNode, stepsLeft: number): string {
    if (node.tag === SHADOW_ROOT && node.parent) return this.#path(node.parent, stepsLeft);
    const { step, matches } = this.#ownStep(node);
    const parent = parentElement(node);
    if (matches.length === 1 || !parent || stepsLeft === 1) return step;

    // Climb while the step singles the node out, which its two neighbours among the matches decide.
    const at = matches.indexOf(node);
    const isAloneIn = (scope: PageNode): boolean =>
      !this.#holds(scope, matches[at - 1]) && !this.#holds(scope, matches[at + 1]);
    let scope: PageNode | undefined;
    for (let next: PageNode | undefined = parent; next && isAloneIn(next); next = parentElement(next)) {
      scope = next;
      if (this.#rarestStep(scope).matches.length === 1) break;
    }
    if (scope) return `${this.#path(scope, stepsLeft - 1)} ${step}`;
    const own = hasMatchingSibling(node, matches) ? `${typeSelector(node)}:nth-of-type(${node.nth})` : step;
    return `${this.#path(parent, stepsLeft - 1)} > ${own}`;
  }
}
