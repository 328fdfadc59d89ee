import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  assertBrowserGone,
  assertLines,
  captured,
  onionskin,
  screenshotSize,
  stored,
} from "../../support/capturing.ts";
import { drivingTest, html, redirect, serveSite, writeTree } from "../../support/site.ts";

const shop = (color) =>
  `<style>.buy { background: ${color}; color: #fff; border: 0; padding: 12px } main { height: 1500px }
    .spinner { width: 30px; height: 30px; border-top: 4px solid; animation: spin 1s linear infinite }
    @keyframes spin { to { rotate: 360deg } }</style>
  <main><h1>Shop</h1><button class="buy">Buy</button><input autofocus><div class="spinner"></div><p id="stock"></p></main>
  <script>fetch("/stock").then((answer) => answer.text()).then((text) => stock.textContent = text)</script>`;

drivingTest("from an empty folder to a style edit", async (root, t) => {
  let color = "#4e73df";
  await using site = serveSite({
    "/": () => html(shop(color)),
    "/stock": () => new Promise((resolve) => setTimeout(() => resolve(new Response("7 left")), Math.random() * 600)),
  });
  const first = await onionskin(root, "capture", site.url);
  assert.equal(first.code, 0, first.stderr);
  assertLines(first.stdout, /^Captured 1 snapshot\./, /home \[new\]/);
  assert.match(stored(root, "home", "dom.html"), /7 left/);
  await assertBrowserGone(root);
  assert.equal((await onionskin(root, "approve", "--all")).code, 0);

  await t.step("twenty captures with no edit have the baseline's bytes", async () => {
    const baseline = readFileSync(join(root, ".onionskin/baselines/home/screenshot.png"));
    const pages = Array.from({ length: 20 }, (_, at) => ({ url: site.url, name: `again-${at}` }));
    writeTree(root, { "again/.onionskin/config.json": { pages } });
    const again = join(root, "again");
    assert.match((await onionskin(again, "capture")).stdout, /^Captured 20 snapshots/);
    for (const { name } of pages) assert.ok(baseline.equals(stored(again, name, "screenshot.png", null)), name);
  });

  color = "#dc2626";
  const { code, stdout } = await onionskin(root, "capture", site.url);
  assert.equal(code, 1);
  assert.match(stdout, /\.buy background-color: #4e73df → #dc2626/);
});

drivingTest("a crawl names what it cannot take, and takes the rest", async (root) => {
  await using other = serveSite({ "/": "Elsewhere" });
  const links = ["/calendar?month=1", "/old", "/away", other.url, "/prices.zip", "/gone", "/busy", "/hangs", "/a#top"];
  await using site = serveSite({
    "/": links.map((link) => `<a href="${link}">${link}</a>`).join(" "),
    "/a": `<a href="/">Home</a> <a href="/a/deep.html">Deep</a> <a href="mailto:a@example.com">Mail</a>`,
    "/a/deep.html": "<script>alert('hello')</script>Deep",
    "/old": () => redirect("/new"),
    "/new": "New",
    "/away": () => redirect(other.url),
    "/prices.zip": () => new Response("PK", { headers: { "content-disposition": "attachment" } }),
    "/calendar": (_, url) => html(`<a href="?month=${Number(url.searchParams.get("month")) + 1}">Next</a>`),
    "/busy": `Busy <script>fetch("/poll")</script>`,
    "/poll": () => site.never(),
    "/hangs": () => site.never(),
  });
  const { code, stdout } = await onionskin(root, "capture", site.url, "--crawl", "--max-pages=7", "--timeout=15");
  assert.deepEqual(captured(root), ["a", "a/deep", "busy", "calendar__month=1", "calendar__month=2", "home", "new"]);
  assertLines(
    stdout,
    /Not captured: hangs \(.*linked from home\): it did not load within 15 s/,
    /Broken link: gone \(.*linked from home\): it answered 404/,
    /Skipped: old .*: it redirects to .*\/new/,
    new RegExp(`Skipped: away .*: it redirects to ${other.url}`),
    /Skipped: prices\.zip .*: it is a download/,
    /Left out by the limit on pages: calendar__month=3\./,
    new RegExp(`Links to other origins were not followed: ${other.url}`),
    /busy: It was captured while still loading "\/poll"/,
  );
  assert.equal(code, 4);
  assert.match(readFileSync(join(root, "visual-report/results.json"), "utf8"), /Broken link: gone/);
  await assertBrowserGone(root);
});

drivingTest("the config's pages have settings of their own, and share no cookies", async (root) => {
  const storedEarly = [];
  const echo = (request) => {
    storedEarly.push(...captured(root));
    return html(`<p>${request.headers.get("cookie")}</p><script>document.write("<p>" + localStorage.theme + "</p>");
      document.cookie = "seen=1"; localStorage.theme = "spoilt"</script>`);
  };
  await using site = serveSite({
    "/sitemap.xml": () =>
      new Response(
        `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
          ${[1, 2, 3, 4, 5].map((id) => `<url><loc>${site.url}/item?id=${id}</loc></url>`).join("")}</urlset>`,
        { headers: { "content-type": "application/xml" } },
      ),
    "/item": echo,
    "/card": `<body style="margin: 0; padding: 900px 30px"><div class="card" style="width: 200px; height: 80px">
      <div class="clock" style="margin-left: 20px; height: 10px"></div></div>
      <script>setTimeout(() => document.body.insertAdjacentHTML("beforeend", "<p class=late>" +
        matchMedia("(prefers-color-scheme: dark)").matches), 1200)</script>`,
  });
  const card = { name: "parts/card", selector: ".card", waitFor: ".late", mask: [".clock"], colorScheme: "dark" };
  const pages = [`${site.url}/sitemap.xml`, { url: `${site.url}/card`, ...card }, {
    url: "site",
    viewports: ["375x667", "800x600"],
  }];
  writeTree(root, {
    ".onionskin/config.json": { pages },
    "site/index.html": "Home",
    "site/pricing/plans.html": "Plans",
    "state.json": {
      cookies: [{ name: "user", value: "ada", domain: "127.0.0.1", path: "/", expires: -1 }],
      origins: [{ origin: site.url, localStorage: [{ name: "theme", value: "teal" }] }],
    },
  });
  const { code, stdout, stderr } = await onionskin(root, "capture", "--storage-state", "state.json", "--json");
  assert.equal(code, 0, stderr);
  assert.equal(JSON.parse(stdout).summary.newSnapshots, 10);
  // A development server would have reloaded the open pages.
  assert.deepEqual(storedEarly, []);
  const items = [1, 2, 3, 4, 5].map((id) => `item__id=${id}`), homes = ["home__375x667", "home__800x600"];
  assert.deepEqual(captured(root), [
    ...homes,
    ...items,
    "parts/card",
    "pricing/plans__375x667",
    "pricing/plans__800x600",
  ]);
  for (const item of items) assertLines(stored(root, item, "dom.html"), /<p>user=ada<\/p>/, /<p>teal<\/p>/);
  assert.deepEqual(screenshotSize(root, "home__375x667"), [375, 667]);
  assert.deepEqual(screenshotSize(root, "parts/card"), [200, 80]);
  assert.match(stored(root, "parts/card", "dom.html"), /<p class="late">true/);
  const [{ x, y, width }] = JSON.parse(stored(root, "parts/card", "metadata.json")).maskRects;
  assert.deepEqual([x, y, width], [20, 0, 180]);

  // A page that has gone is missing, and is not judged by its old capture.
  await onionskin(root, "approve", "--all");
  rmSync(join(root, "site/pricing"), { recursive: true });
  const later = await onionskin(root, "capture", "site", "--viewport=375x667", "--viewport=800x600");
  assert.equal(later.code, 3);
  assertLines(later.stdout, /Missing baselines.*pricing\/plans__375x667/, /kept from earlier runs: item__id=1/);
});

/** What onionskin relies on in a Storybook: its index, its frame and its channel's events. */
const STORYBOOK = {
  "book/index.json": {
    v: 5,
    entries: Object.fromEntries(
      ["docs", "plain", "played", "throws"].map((id) => [id, { id: `ui--${id}`, type: id === "docs" ? id : "story" }]),
    ),
  },
  "book/index.html": "The manager",
  "book/iframe.html": `<!doctype html><body style="margin: 100px"><div id="storybook-root"></div><script type="module">
    const listeners = {}, root = document.body.firstChild, id = new URLSearchParams(location.search).get("id");
    globalThis.__STORYBOOK_ADDONS_CHANNEL__ = { on: (event, listener) => listeners[event] = listener };
    if (id === "ui--throws") listeners.storyThrewException(new Error("no such variant"));
    root.innerHTML = '<div style="width: 60px; height: 20px; background: teal"></div>';
    if (id === "ui--played") root.firstChild.style.width = await new Promise((done) => setTimeout(done, 1500, "90px"));
    listeners.storyFinished({ storyId: id });
  </script>`,
};

drivingTest("each story is cut to its content after its play function, and one that throws is named", async (root) => {
  writeTree(root, STORYBOOK);
  const { code, stdout } = await onionskin(root, "capture", "book");
  assert.deepEqual(captured(root), ["ui--plain", "ui--played"]);
  assert.deepEqual(captured(root).map((name) => screenshotSize(root, name)), [[92, 52], [122, 52]]);
  assert.match(stdout, /Not captured: ui--throws .*: the story threw: no such variant\./);
  assert.equal(code, 4);
});

drivingTest("a page that reloads is taken once it stays, and one too large is refused", async (root) => {
  // Each reloads when a capture begins, which adopts a stylesheet.
  const reloading = (times) =>
    `<script>const loads = sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1; document.write("Load " + loads);
      const watch = () => document.adoptedStyleSheets.length ? location.reload() : requestAnimationFrame(watch);
      if (loads <= ${times}) watch()</script><div style="height: 6000px"></div>`;
  writeTree(root, {
    "once.html": reloading(1),
    "always.html": reloading(99),
    "huge.html": `<p style="height: 9e6px">Tall`,
  });
  const { stdout } = await onionskin(root, "capture", ".");
  assertLines(stdout, /always .*: it keeps reloading/, /huge .*past the limit of 150 megapixels/);
  assert.deepEqual(captured(root), ["once"]);
  assert.match(stored(root, "once", "dom.html"), /Load 2/);
});

drivingTest("bad input is named", async (root) => {
  const refused = async (args, ...patterns) => {
    const { code, stderr } = await onionskin(root, "capture", ...args);
    assertLines(stderr, ...patterns);
    assert.equal(code, 4);
  };
  await refused([], /Nothing to capture.*config\.json/);
  await refused(["a.html", "--viewport", "wide"], /Bad --viewport: a viewport is WIDTHxHEIGHT/);
  await refused(["a.html", "--max-pages", "0"], /Bad --max-pages/);
  await refused(["a.html", "--storage-state", "absent.json"], /Cannot read .*absent\.json: it does not exist/);
  writeTree(root, { "notes.txt": "A secret", "a.html": "A", ".onionskin/config.json": { pages: [{ ulr: "a.html" }] } });
  await refused([], /config\.json.*pages\.0/);
  await refused(
    ["absent.html", "notes.txt", "/", "a.html", "--selector", "p:"],
    /^Nothing was captured/,
    /absent\.html: it does not exist/,
    /that is the whole disk/,
    /notes\.txt: it is not an HTML file/,
    /"p:" is not a valid CSS selector/,
  );
});
