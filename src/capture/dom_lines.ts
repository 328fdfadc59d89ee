/** A recorded DOM with an element to a line, so that git can show and merge edits to it. */
import { IGNORED_ATTRIBUTE } from "../page/page_tree.ts";

/** A tag or a run of text. In a record, every other `<` and `>` is escaped. */
const TOKEN = /<(\/?)([^\s>]+)[^>]*>|[^<]+/g;

/**
 * Breaks lines only where a reader of the file makes nothing of white space: not in `<pre>`, and not between two texts
 * that only an ignored element parts. There is no indentation, which a new wrapper would change on every line inside it.
 */
export function breakLines(html: string): string {
  let preformatted = 0, isInBody = false, isAfterText = false, previous = "\n";
  return html.replace(TOKEN, (token: string, slash: string, tag: string | undefined) => {
    const before = previous;
    previous = token;
    if (tag === undefined) {
      isAfterText = isInBody;
      return token;
    }
    const isUnseen = (slash ? before : token).includes(IGNORED_ATTRIBUTE);
    const wantsLine = slash ? before.startsWith("</") : !/\n[ \t]*$/.test(before.slice(-200));
    const breaks = wantsLine && preformatted === 0 && !(isUnseen && isAfterText);
    isAfterText &&= isUnseen;
    isInBody ||= tag === "body";
    if (tag === "pre") preformatted += slash ? -1 : 1;
    return breaks ? `\n${token}` : token;
  }) + "\n";
}
