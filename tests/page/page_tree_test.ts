import assert from "node:assert/strict";
import { linkLayout } from "../../src/page/layout.ts";
import { commonAncestor, descend, isInside, lineage } from "../../src/page/page_tree.ts";
import { parsePage } from "../../src/page/parse_page.ts";

const tags = (nodes) => nodes.map(({ tag }) => tag).join(" ");

Deno.test("a record and an open page give the same tree", () => {
  const sent = [["html", -1], ["main", 0], ["p", 1], ["b", 2], ["ul", 1], ["nav", 0]]
    .map(([tag, parent], number) => ({ tag, parent, number, nth: 1, classes: [], attributes: [] }));
  const [recorded] = parsePage("<html><main><p><b></b></p><ul></ul></main><nav></nav></html>").children;
  for (const root of [recorded, linkLayout({ elements: sent }).elements[0]]) {
    const nodes = descend(root), [, main, p, b, ul, nav] = nodes;
    assert.equal(tags(nodes), "html main p b ul nav");
    assert.equal(tags(lineage(b).slice(0, 4)), "b p main html");
    assert.deepEqual([b, main, nav, root].map((node) => isInside(node, main)), [true, true, false, false]);
    assert.equal(tags([[b], [b, p], [p, b], [b, ul], [b, nav, ul]].map(commonAncestor)), "b p p main html");
  }
});
