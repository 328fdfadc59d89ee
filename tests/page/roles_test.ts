import assert from "node:assert/strict";
import { roleOf } from "../../src/page/roles.ts";

Deno.test("a role comes from the attribute, else the tag and type, and never from other text of the page", () => {
  const roles = [["div", { role: "tab" }], ["h3", {}], ["input", { type: "radio" }], ["input", {}], ["a", {
    role: "<b>",
  }]];
  assert.deepEqual(roles.map((given) => roleOf(...given)), ["tab", "heading", "radio", "textbox", "link"]);
});
