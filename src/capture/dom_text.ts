/** A recorded DOM as HTML, with only what is drawn and the attributes that style or name an element. */
import { isStructural, keptValue } from "../page/kept_attributes.ts";
import { FRAME_ATTRIBUTE, IGNORED_ATTRIBUTE, UNDRAWN_ATTRIBUTE, VOID_TAGS } from "../page/page_tree.ts";
import type { RecordedDom, StartTag } from "./in_page_dom.ts";

/** What a selector tests for: a state such as `open` or `true`, or a small number. A token or JSON is neither. */
const STATE_WORD = /^([a-z][a-z -]{0,23}|\d{1,2})$/i;

function escape(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function keptAttributes(start: StartTag, selected: Set<string>, printed: Set<string>): string[][] {
  const { tag, attributes, isIgnored, isUndrawn, isDrawing = false } = start;
  if (isIgnored) return [[IGNORED_ATTRIBUTE, ""]];
  if (tag === "template") return attributes;
  let hasLoss = start.hasLostText;
  const kept = attributes.flatMap(([name, written]) => {
    const value = keptValue(name, written, isDrawing) ?? (printed.has(name) ? written : undefined);
    if (value === undefined) return selected.has(name) ? [[name, STATE_WORD.test(written) ? written : ""]] : [];
    if (!isUndrawn || isStructural(name)) return [[name, value]];
    hasLoss = true;
    return [];
  });
  return hasLoss ? [...kept, [UNDRAWN_ATTRIBUTE, ""]] : kept;
}

/** `frames` has the HTML of each frame that was recorded. */
export function domText(dom: RecordedDom, frames: (string | undefined)[]): string {
  const [selected, printed] = [new Set(dom.selected), new Set(dom.printed)], open: string[] = [];
  return dom.tokens.map((token) => {
    if (typeof token === "string") return escape(token);
    if (token === null) return VOID_TAGS.includes(open.at(-1)!) ? (open.pop(), "") : `</${open.pop()}>`;
    open.push(token.tag);
    const framed = frames[token.frame ?? -1];
    const attributes = [...keptAttributes(token, selected, printed), ...framed ? [[FRAME_ATTRIBUTE, ""]] : []];
    const written = attributes.map(([name, value]) => ` ${name}="${escape(value).replaceAll('"', "&quot;")}"`);
    return `<${token.tag}${written.join("")}>${framed ?? ""}`;
  }).join("");
}
