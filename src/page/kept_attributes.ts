/** What a record keeps of an element's attributes and of addresses. Baselines are committed, and the rest can be secret. */
import { createHash } from "node:crypto";

export const TEST_ID_ATTRIBUTES = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];

/** These find an element and switch its styles, so even one that is not drawn keeps them. */
const STRUCTURAL = new Set([
  ...TEST_ID_ATTRIBUTES,
  ..."id class style role type name slot part hidden open popover disabled dir lang".split(" "),
]);

/** What the browser draws or draws from, and what a person calls the element. */
const SHOWN = new Set(
  `src srcset poster value checked selected placeholder alt title label aria-label start reversed min max low high optimum
  colspan rowspan span width height size rows cols wrap multiple readonly required controls align valign bgcolor border
  cellpadding cellspacing color face nowrap`.split(/\s+/),
);

export function isStructural(name: string): boolean {
  return STRUCTURAL.has(name);
}

/** An address without the parts that carry tokens, and without its port, which a test server picks anew. */
function bareAddress(address: string): string {
  if (address.startsWith("blob:")) return "blob:";
  // The fragment that stays names a symbol or a gradient.
  return address.replace(/^((?:\w+:)?\/\/)(?:[^/?#]*@)?([^/?#]*?)(?::\d+)?(?=[/?#]|$)/, "$1$2")
    .replace(/\?[^#]*|;jsessionid=[^?#]*|#.*[=&/].*/gi, "");
}

/** CSS with each of its addresses bare. */
export function bareCss(css: string): string {
  return css.replace(
    /url\((["']?)((?:\\.|[^\\])*?)\1\)/g,
    (whole, quote, address) => address.startsWith("data:") ? whole : `url(${quote}${bareAddress(address)}${quote})`,
  );
}

function bareSource(source: string): string {
  if (!source.startsWith("data:")) return source.replace(/\S*[^\s,]/g, bareAddress);
  const digest = createHash("sha256").update(source).digest("hex").slice(0, 8);
  return source.length > 80 ? `${source.slice(0, 24)}…${digest}` : source;
}

/** The value to keep, if any. In SVG and MathML, attributes are the drawing. */
export function keptValue(name: string, value: string, isDrawing: boolean): string | undefined {
  if (name === "style") return bareCss(value);
  if (/^(src|srcset|poster)$/.test(name)) return bareSource(value);
  // That a link has an address styles it. Where it leads is not drawn.
  if (/(^|:)href$/.test(name)) return isDrawing ? bareSource(value) : "";
  const isKept = STRUCTURAL.has(name) || SHOWN.has(name) || isDrawing && !/^(data-|aria-|on)/.test(name);
  return isKept ? value : undefined;
}
