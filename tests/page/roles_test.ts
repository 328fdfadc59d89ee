import assert from "node:assert/strict";
import { parsePage } from "../../src/page/parse_page.ts";
import { roleOf } from "../../src/page/roles.ts";

Deno.test("a role comes from the attribute, else the tag and type, and never from other text of the page", () => {
  const { children } = parsePage('<div role="tab"></div><h3></h3><input type="radio"><input><a role="<b>"></a>');
  assert.deepEqual(children.map(roleOf), ["tab", "heading", "radio", "textbox", "link"]);
});
