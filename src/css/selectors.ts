/** Selectors as text. */

/** Nested selectors multiply. One that is longer than this is no person's, and grows no further. */
const MAX_LENGTH = 10_000;
const CLASS = /\[(?:\\.|"[^"]*"|[^\]\\"])*\]|\.((?:\\[\da-f]{1,6} ?|\\.|[\w\u0080-\uffff-])+)/gi;

/** The selectors of a list. */
export function splitSelectors(list: string): string[] {
  const selectors = [""];
  let depth = 0;
  for (const [token] of list.matchAll(/\\.|"[^"]*"|'[^']*'|[^\\"'()[\],]+|./g)) {
    depth += Number(token === "(" || token === "[") - Number(token === ")" || token === "]");
    if (token === "," && depth === 0) selectors.push("");
    else selectors[selectors.length - 1] += token;
  }
  return selectors.map((selector) => selector.trim());
}

/** A nested rule's selector on its own, as Sass and other builds flatten it. */
export function nestSelector(outer: string, inner: string): string {
  if (!outer || outer.length > MAX_LENGTH) return outer || inner;
  return splitSelectors(outer).flatMap((around) =>
    splitSelectors(inner).map((own) =>
      /(?<!\\)&/.test(own) ? own.replace(/(?<!\\)&/g, () => around) : `${around} ${own}`
    )
  ).join(", ");
}

function unescapeName(name: string): string {
  return name.replace(
    /\\(?:([\da-f]{1,6}) ?|(.))/gi,
    (_, code?: string, plain?: string) => plain ?? String.fromCodePoint(Math.min(0x10ffff, parseInt(code!, 16))),
  );
}

/** As `CSS.escape` does. */
export function escapeName(name: string): string {
  return name.replace(
    /([^ -~\u0080-\uffff]|(?<=^-?)\d)|[^\w\u0080-\uffff-]|^-$/g,
    (char, byCode?: string) => byCode ? `\\${char.charCodeAt(0).toString(16)} ` : `\\${char}`,
  );
}

/** `replace` is given each class's name and its text in the selector. */
export function replaceClasses(selector: string, replace: (name: string, text: string) => string): string {
  return selector.replace(CLASS, (text, name?: string) => name ? replace(unescapeName(name), text) : text);
}

export function classesIn(selector: string): string[] {
  return [...selector.matchAll(CLASS)].flatMap(([, name]) => name ? unescapeName(name) : []);
}

/** The class that is all of a selector. */
export function soleClass(selector: string): string | undefined {
  return replaceClasses(selector, () => ".") === "." ? classesIn(selector)[0] : undefined;
}

/** The same for the spellings that the CSSOM and minifiers give one selector. */
export function selectorKey(selector: string): string {
  return selector.replace(/["']|\*(?=[:.#[])/g, "").replace(/\s*([>+~,()])\s*/g, "$1").replaceAll("::", ":").trim();
}
