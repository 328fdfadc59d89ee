/** HTML in which every value is text, unless it is markup made here. */

export class Markup {
  constructor(readonly source: string) {}
}

/** `false` and `undefined` leave nothing, so that a part can be conditional. */
export type HtmlContent = Markup | string | number | false | undefined | HtmlContent[];

function toHtml(content: HtmlContent): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(toHtml).join("");
  if (content === false || content === undefined) return "";
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template tag. Values are safe between tags and in quoted attributes. */
export function markup(parts: TemplateStringsArray, ...values: HtmlContent[]): Markup {
  // The source's indentation would be repeated for every snapshot.
  return new Markup(parts.map((part, at) => part.replace(/\n\s*/g, "\n") + toHtml(values[at])).join(""));
}
