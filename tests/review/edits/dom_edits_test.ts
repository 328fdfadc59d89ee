import assert from "node:assert/strict";
import * as fc from "fast-check";
import { countByKind, findDomEdits, listDomEdits } from "../../../src/review/edits/dom_edits.ts";
import { findPageShift } from "../../../src/review/edits/geometry.ts";
import { pairRecords } from "../../../src/review/edits/paired_pages.ts";
import { findStyleEdits, styleEvidence } from "../../../src/review/edits/style_edits.ts";
import { describeDomEdit } from "../../../src/present/wording.ts";
import { parseElementMap } from "../../../src/store/element_map.ts";

function editsOf(old: string, now: string, volatileAttributes: string[] = []) {
  const [a, b] = [old, now].map((body) => ({ html: `<html><body>${body}</body></html>` }));
  const pages = pairRecords([a, b], { volatileAttributes });
  return listDomEdits(findDomEdits(pages), pages).map(describeDomEdit);
}

const list = (...items: unknown[]) => `<ul id="list">${items.map((item) => `<li>${item}</li>`).join("")}</ul>`;
const card = (title: string, price: string) => `<div class="card"><h2>${title}</h2><p>${price}</p></div>`;

Deno.test("an insertion, a removal and a reversal are one edit each", () => {
  assert.deepEqual(editsOf(list("a", "b"), list("new", "a", "b")), ['added #list > li:nth-of-type(1) "new"']);
  assert.deepEqual(editsOf(list("a", "b", "c"), list("a", "c")), ['removed #list > li:nth-of-type(2) "b"']);
  assert.deepEqual(editsOf(list("a", "-", "b", "-", "c"), list("c", "-", "b", "-", "a")), [
    "children of #list reordered",
  ]);
  assert.deepEqual(editsOf("<p>a <b>x</b></p>", "<p><b>x</b> a</p>"), ['children of paragraph "x a" reordered']);
});

Deno.test("an edited card is still itself when another is inserted before it", () => {
  assert.deepEqual(
    editsOf(card("Pro", "$9") + card("Team", "$20"), card("Free", "$0") + card("Pro", "$12") + card("Team", "$20")),
    [
      'added .card:nth-of-type(1) "Free $0"',
      '.card:nth-of-type(2) p text: "$9" → "$12"',
    ],
  );
});

Deno.test("values that swap or repeat are text edits", () => {
  const titled = (a: string, b: string) => card("Pro", a) + card("Team", b);
  assert.deepEqual(editsOf(titled("$9", "$20"), titled("$20", "$9")).map((edit) => edit.split(" text: ")[1]), [
    '"$9" → "$20"',
    '"$20" → "$9"',
  ]);
  assert.equal(editsOf(list(0, 5, 0, 7), list(5, 5, 0, 8)).filter((edit) => edit.includes("text")).length, 2);
});

Deno.test("what cannot be seen is no edit", () => {
  const page = (n: number) =>
    `<!-- ${n} --><script>if (a<b) "${n}</p>"</script><style>p{top:${n}px}</style><template><p>${n}</p></template>` +
    `<img data-v="${n}" class="${n === 1 ? "a b" : "b  a"}">${" ".repeat(n)}x<!-- -->y`;
  assert.deepEqual(editsOf(page(1), page(2), ["data-v"]), []);
  assert.deepEqual(editsOf(page(1), page(2)), ['.b data-v: "1" → "2"']);
});

Deno.test("selectors prefer ids and test ids, and long text is cut where it differs", () => {
  const page = (word: string) => `<b class="x" data-testid="total">${"long ".repeat(99)}${word}</b><b></b>`;
  assert.deepEqual(editsOf(page("one"), page("two")), [
    '[data-testid="total"] text: "…long long long long one" → "…long long long long two"',
  ]);
});

Deno.test("a page nested 20,000 deep is compared", () => {
  const page = (text: string) => "<div>".repeat(20_000) + text + "</div>".repeat(20_000);
  assert.match(editsOf(page("a"), page("b")).join(), /^div text: "a" → "b"$/);
});

Deno.test("any insertions and removals in a list are counted exactly", () => {
  fc.assert(
    fc.property(fc.array(fc.boolean(), { maxLength: 40 }), fc.boolean(), (kept, grows) => {
      const all = kept.map((_, at) => `item ${at}`);
      const pages = [list(...all), list(...all.filter((_, at) => kept[at]))].map((html) => ({ html }));
      const summary = countByKind(findDomEdits(pairRecords(grows ? [pages[1], pages[0]] : [pages[0], pages[1]])));
      const count = kept.filter((keep) => !keep).length;
      const expected = {
        added: grows ? count : 0,
        removed: grows ? 0 : count,
        attributeChanges: 0,
        textChanges: 0,
        reordered: 0,
      };
      assert.deepEqual(summary, count ? expected : null);
    }),
    { seed: 5 },
  );
});

Deno.test("TestivAI's positional paths and style hashes are paired by content", () => {
  const read = (list) => parseElementMap(new TextEncoder().encode(JSON.stringify(list)), "elements.json");
  const page = (items: string[], restyled: string) => ({
    html: `<html><body><ul class="menu">${
      items.map((item) => `<li class="item">${item}</li>`).join("")
    }</ul></body></html>`,
    elements: read(items.map((item, at) => ({
      path: `body > ul.menu > li.item:nth-of-type(${at + 1})`,
      ...{ x: 0, y: 100 + at * 40, width: 200, height: 40 },
      styleHash: item === restyled ? "ffff" : item,
    }))),
  });
  const pages = pairRecords([page(["a", "b", "c"], ""), page(["new", "a", "b", "c"], "b")]);
  assert.deepEqual(findPageShift(pages, 0), { dy: 40, belowY: 100, count: 3 });
  assert.deepEqual(styleEvidence(findStyleEdits(pages), pages).styleChanges, {
    count: 1,
    elements: [".item:nth-of-type(3)"],
  });
});

Deno.test("text is quoted in reading order, and where it differs", () => {
  assert.deepEqual(editsOf("<p>Pay <b>$9</b> now, <i>or</i> later</p>", ""), ['removed p "Pay $9 now, or later"']);
  const terms = "This service is offered under the terms below and either side may cancel it within";
  assert.deepEqual(editsOf(`<p>${terms} thirty days</p>`, `<div>${terms} ninety days</div>`), [
    'added div "…ay cancel it within ninety days"',
    'removed p "…ay cancel it within thirty days"',
  ]);
  assert.match(
    editsOf(`<p>1. ${terms} thirty days. ${terms}</p>`, `<p>2. ${terms} ninety days. ${terms}</p>`)[0],
    /^p text: "1\. This .*….* thirty days.*" → "2\. This .*….* ninety days.*"$/,
  );
});
