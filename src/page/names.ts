/** What to call an element, so that a person finds it on the page and in the source. */
import { quote } from "../text.ts";
import { descend, type PageNode } from "./page_tree.ts";
import { TEST_ID_ATTRIBUTES } from "./kept_attributes.ts";
import { roleOf } from "./roles.ts";

const MAX_WORDS = 32;

/** Enough of a subtree to quote its first words. */
const EXCERPT_NODES = 40;

/** The vocabulary of Tailwind, and of Bootstrap's helpers: a class that says how a thing looks, not what it is. */
const UTILITY = new RegExp(
  `^-?(${
    `(inline-)?(flex|grid|block) inline hidden contents static fixed absolute relative sticky border rounded shadow ring
  outline grow shrink truncate italic underline uppercase lowercase capitalize antialiased transition transform group peer
  isolate invisible sr-only tabular-nums
  ([mp][trblxyse]?|(min-|max-)?[wh]|size|gap|space|inset|top|right|bottom|left|z|order|col|row|basis|flex|grid|d|fs|fw)-([xy]-)?(\\d.*|\\[.*|px|auto|full|screen|fit|none|x?s|sm|md|lg|xl|flex|block|bold|span-.*|cols-.*|rows-.*|col|row|wrap|column)
  (bg|text|font|border|rounded|shadow|ring|outline|leading|tracking|items|justify|self|align|place|overflow|object|opacity)-.*
  (fill|stroke|from|via|to|divide|cursor|whitespace|transition|duration|ease|animate|aspect|shrink|grow|backdrop|pointer-events)-.*
  (translate|rotate|scale|line-clamp)-.* .*[:\\[/].*`.trim().split(/\s+/).join("|")
  })$`,
);

/** Made by a build or at run time: `css-1a2b3c`, `sc-bdVaJa`, `Card_title__x7Kq2`, `:r1:`, `f-6fmt1l`. */
const GENERATED = [
  /^(css|sc|jsx|svelte|astro|emotion|radix|headlessui|react-aria\d*|mui|ember)-|^(jss|ember)\d|^[:«_]r/,
  /(^|[_-])(?=[a-z\d]{5,}($|[_-]))[a-z]*\d+[a-z]+\d|(^|[_-])\d[a-z]{4}|\d{5}/i,
  /__(?=[\w-]{5,8}$)[\w-]*[A-Z\d]|^_\w+_[a-z\d]{5}_\d+$|^(?=[a-zA-Z]{6}$)[a-z]+[A-Z][a-z]*[A-Z]/,
];

export function isGenerated(name: string): boolean {
  return GENERATED.some((pattern) => pattern.test(name));
}

/** Whether a class says what its element is. `grid` or `border` with no other beside it is as likely to be a name. */
export function isSemantic(className: string, { classes }: PageNode): boolean {
  const standsAlone = classes.length === 1 && classes[0] === className && /^[a-z]+$/.test(className);
  return standsAlone || !UTILITY.test(className) && !isGenerated(className);
}

/** Its role where that says more than its tag. `img` and `svg` say more than "image". */
function nounOf(node: PageNode): string {
  const { tag } = node, role = roleOf(node);
  return role === "image" && /^(img|svg)$/.test(tag) ? tag : role;
}

/** The first words of a subtree, in reading order. */
export function firstWords(root: PageNode): string {
  const read = new Set(descend(root, EXCERPT_NODES));
  const runsOf = (node: PageNode): string[] => {
    const children = node.children.filter((child) => read.has(child));
    return [...children.flatMap((child, at) => [node.runs[at], ...runsOf(child)]), node.runs[children.length]];
  };
  return runsOf(root).join(" ").replace(/\s+/g, " ").trim();
}

function labelOf(node: PageNode): string | undefined {
  const own = ["aria-label", "alt", "title", "placeholder", "name"].map((name) => node.attributes.get(name));
  return own.find(Boolean) || firstWords(node);
}

/** Whether a selector, or each of a list, names its elements in a step or two, by ids or classes that say something. */
function isPlain(selector: string, node: PageNode): boolean {
  return selector.split(", ").every((part) => {
    const names = [...part.replace(/\[.*?\]/g, "").matchAll(/([.#])([^\s.#:]+)/g)];
    const isAnchored = names.length > 0 || part.includes("[") || /^(html|body)$/.test(part);
    return isAnchored && part.split(/ > | /).length <= 2 && !/^#(root|app|__next|__nuxt) /.test(part) &&
      names.every(([, sign, name]) => sign === "#" ? !isGenerated(name) : isSemantic(name, node));
  });
}

/**
 * A name for an element, or the first of several, where their selector would tell a person little. `withWords: false`
 * is for a caller that quotes its words anyway.
 */
export function nameOf(node: PageNode, selector: string, { withWords = true } = {}): string | undefined {
  if (isPlain(selector, node) || !withWords && /^\w+( (> )?\w+)?$/.test(selector)) return undefined;
  const testId = (at: PageNode): string | undefined => {
    const name = TEST_ID_ATTRIBUTES.find((name) => at.attributes.get(name));
    return name && `[${name}=${quote(at.attributes.get(name)!, 48)}]`;
  };
  const named = (at: PageNode, isQuoted: boolean = true): string | undefined => {
    const label = labelOf(at);
    return testId(at) ?? (label ? nounOf(at) + (isQuoted ? ` ${quote(label, MAX_WORDS)}` : "") : undefined);
  };
  const own = named(node, withWords);
  if (own) return own;
  // An icon or a bar has no words, but what holds it mostly has.
  for (let above = node.parent; above?.parent && above.tag !== "body"; above = above.parent) {
    const holder = named(above);
    if (holder) return `${nounOf(node)} in ${holder}`;
  }
  const semantic = node.classes.find((name) => /^[\w-]{1,48}$/.test(name) && isSemantic(name, node));
  if (!node.box || !/[.#]/.test(selector)) return undefined;
  return `${semantic ? `.${semantic}` : nounOf(node)} at (${node.box.x}, ${node.box.y})`;
}
