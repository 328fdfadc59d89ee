import assert from "node:assert/strict";
import { unhashed } from "../../src/capture/record.ts";
import { keptValue } from "../../src/page/kept_attributes.ts";

Deno.test("an address keeps what names its file", () => {
  for (
    const [name, given, kept] of [
      ["src", "https://ada:pw@cdn.example:8443/a.png?sig=1#access_token=2", "https://cdn.example/a.png"],
      ["src", "/a.png;jsessionid=77", "/a.png"],
      ["src", "blob:http://localhost/1234", "blob:"],
      ["srcset", "a.png?t=1,2 1x, //cdn.example/b.png?t=3 2x", "a.png 1x, //cdn.example/b.png 2x"],
      [
        "style",
        `color: red; background: url("a.png?t=1"), url(b.png?t=2)`,
        `color: red; background: url("a.png"), url(b.png)`,
      ],
      ["style", `mask: url("data:image/svg+xml,<?xml?>")`, `mask: url("data:image/svg+xml,<?xml?>")`],
      ["href", "/reset/1234", ""],
      ["onclick", "send(1234)", undefined],
    ]
  ) assert.equal(keptValue(name, given, false), kept);
  assert.equal(keptValue("href", "icons.svg?v=2#cart", true), "icons.svg#cart");
  assert.deepEqual(["d", "data-user"].map((name) => keptValue(name, "M0", true)), ["M0", undefined]);
});

Deno.test("a stylesheet's name loses a build's hash, and no word", () => {
  for (
    const name of [
      "assets/index-BDPifUtS.css",
      "index-c_9X-k2L.css",
      "main.3f9a1c07.chunk.css",
      "css/7d1e0c4b2a9f8e6d.css",
      "styles-5INURTSO.css",
    ]
  ) assert.match(unhashed(name), /^(assets\/index-|index-|main\.|css\/|styles-)\*(\.chunk)?\.css$/);
  for (const name of ["tailwind.css", "app-settings.css", "src/NavPanel.module.css", "theme-v2.css", "site2024.css"]) {
    assert.equal(unhashed(name), name);
  }
});
