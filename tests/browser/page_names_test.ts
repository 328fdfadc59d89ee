import assert from "node:assert/strict";
import * as fc from "fast-check";
import { NameClaims, pageName } from "../../src/browser/page_names.ts";
import { checkName } from "../../src/store/names.ts";

const nameOf = (path) => pageName(new URL(`http://localhost:3000${path}`));

Deno.test("a page is named by its path and its query", () => {
  const names = {
    "/": "home",
    "/index.html": "home",
    "/pricing/plans": "pricing/plans",
    "/pricing/plans.html#faq": "pricing/plans",
    "/docs/": "docs",
    "/#/settings": "settings",
    "/search?q=tea&page=2": "search__q=tea,page=2",
    "/caf%C3%A9": "café",
  };
  for (const [path, name] of Object.entries(names)) assert.equal(nameOf(path), name);
  assert.notEqual(nameOf("/?q=a*b"), nameOf("/?q=a:b"));
  assert.notEqual(nameOf("/?q=a,r=b"), nameOf("/?q=a&r=b"));
  assert.notEqual(nameOf("/?q=a%26r=b"), nameOf("/?q=a&r=b"));
  const claims = new NameClaims();
  assert.deepEqual(["About", "about"].map((name) => claims.claim(name)), ["About", "about__2"]);
});

Deno.test("any URL gives a name that the store takes", () => {
  const part = fc.oneof(
    fc.string({ unit: "binary", maxLength: 300, size: "max" }),
    fc.constantFrom("dom.html", ".git", "diff.png"),
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 3 }), part, (parts, query) => {
      checkName(`${nameOf(`/${parts.map(encodeURIComponent).join("/")}?${encodeURIComponent(query)}`)}__1280x720`);
    }),
    { seed: 1 },
  );
});
