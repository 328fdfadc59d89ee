/** The ARIA role of an element, whether its page is open or recorded. */
import type { PageNode } from "./page_tree.ts";

const ROLES: Record<string, string> = {
  ...Object.fromEntries(["h1", "h2", "h3", "h4", "h5", "h6"].map((tag) => [tag, "heading"])),
  a: "link",
  img: "image",
  li: "listitem",
  nav: "navigation",
  ol: "list",
  p: "paragraph",
  select: "combobox",
  svg: "image",
  td: "cell",
  textarea: "textbox",
  th: "columnheader",
  tr: "row",
  ul: "list",
};

/** Its role, or its tag if that has none. A page's own strings are passed on only if they are plain words. */
export function roleOf({ tag, attributes }: PageNode): string {
  const role = attributes.get("role") ?? "", type = attributes.get("type") ?? "";
  if (/^[a-z]{1,20}$/.test(role)) return role;
  if (tag !== "input") return Object.hasOwn(ROLES, tag) ? ROLES[tag] : /^[\w-]{1,48}$/.test(tag) ? tag : "element";
  return /^(checkbox|radio)$/.test(type) ? type : /^(submit|button|reset)$/.test(type) ? "button" : "textbox";
}
