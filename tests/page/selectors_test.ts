import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { descend } from "../../src/page/page_tree.ts";
import { parsePage } from "../../src/page/parse_page.ts";
import { Selectors } from "../../src/page/selectors.ts";
import { browserTest } from "../support/browser.ts";
import { fixture } from "../support/pictures.ts";
import { Random } from "../support/random.ts";

/** A page in which every element is drawn. */
function drawn(html: string) {
  const root = parsePage(html), nodes = descend(root).slice(1);
  for (const node of nodes) node.box = { x: 0, y: 0, width: 1, height: 1 };
  return { nodes, selectors: new Selectors(root) };
}

/** The selector for the elements that have the attribute `hit`. */
function selectorOf(body: string) {
  const { nodes, selectors } = drawn(`<html><body><div></div>${body}</body></html>`);
  return selectors.ofAll(nodes.filter(({ attributes }) => attributes.has("hit"))).join(", ");
}

const meter = (inner: string) => `<div class="meter">${inner}</div>`;
const [HIT, MISS] = ["<div hit></div>", "<div></div>"];

Deno.test("elements with no class are named by what holds them", () => {
  assert.equal(selectorOf(meter(HIT).repeat(3)), ".meter div");
  assert.equal(selectorOf(meter(`<div hit>${MISS}</div>`).repeat(3)), ".meter > div");
  assert.equal(selectorOf(meter(HIT).repeat(3) + '<a class="button" hit></a><a></a>'), ".meter div, .button");
  assert.equal(selectorOf(meter(MISS) + meter(HIT)), ".meter:nth-of-type(3) div");
  assert.equal(selectorOf("<nav><a hit></a><a hit></a></nav><a></a>"), "nav a");
});

Deno.test("a list of selectors is cut short, and says so", () => {
  assert.equal(
    selectorOf((meter(HIT) + meter(MISS)).repeat(9)),
    ".meter:nth-of-type(2) div, .meter:nth-of-type(4) div, …",
  );
});

browserTest("in the browser, a selector matches its elements and no other", async (browser) => {
  const page = await browser.newPage(), random = new Random("selectors");
  for (const name of ["dashboard", "invoices", "pricing"]) {
    await page.setContent(readFileSync(fixture(`pages/${name}.html`), "utf8").replace(/<link[^>]*>/g, ""));
    await page.evaluate(() => {
      document.head.remove();
      document.querySelectorAll("*").forEach((element, at) => element.setAttribute("at", String(at)));
    });
    const { nodes, selectors } = drawn(await page.content());
    const sets = [
      ...nodes.map((node) => [node]),
      ...nodes.map((node) => nodes.filter(({ tag, parent }) => tag === node.tag && parent.tag === node.parent.tag)),
      ...Array.from({ length: 200 }, () => nodes.filter(() => random.int(0, 19) === 0)).filter((set) => set.length > 0),
    ];
    const lists = sets.map((set) => selectors.ofAll(set));
    const found = await page.evaluate(
      (all) => all.map((list) => [...document.querySelectorAll(list)].map((element) => element.getAttribute("at"))),
      lists.map((list) => list.filter((part) => part !== "…").join(", ")),
    );
    sets.forEach((set, at) => {
      const wanted = set.map(({ attributes }) => attributes.get("at"));
      const expected = lists[at].includes("…") ? wanted.filter((id) => found[at].includes(id)) : wanted;
      assert.deepEqual(found[at], expected, lists[at].join(", "));
    });
  }
});

Deno.test("an element and those like it go by its classes, or its id, or its parent", () => {
  const body = '<ul id="1 a"><li><a class="2xl:p-4 -"></a><b id="b\tc"></b></li></ul><p></p>';
  assert.deepEqual(descend(parsePage(`<html><body>${body}`)).slice(1).map((node) => Selectors.like(node)), [
    ...["html", "body", "#\\31 \\ a", "#\\31 \\ a > li", ".\\32 xl\\:p-4.\\-", "#b\\9 c", "body > p"],
  ]);
});
