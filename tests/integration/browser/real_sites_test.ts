import assert from "node:assert/strict";
import { rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { decodeImage } from "../../../codecs/decode.ts";
import { capturedPages } from "../../../src/mcp/capture_answer.ts";
import { chromiumPath, launch } from "../../support/browser.ts";
import { assertLines, captured, onionskin, stored } from "../../support/capturing.ts";
import { BLINKING_GIF, recordVideo } from "../../support/media.ts";
import { filesUnder } from "../../support/project.ts";
import { drivingTest, html, redirect, serveSite, writeTree } from "../../support/site.ts";

const after = (ms, answer) => () => new Promise((resolve) => setTimeout(() => resolve(answer()), ms));
const script = (code) => new Response(code, { headers: { "content-type": "text/javascript" } });
const dom = (root, name) => stored(root, name, "dom.html");

drivingTest("a page is taken when it is whole, and not if it is blank or a sign-in page", async (root) => {
  await using other = serveSite({
    "/":
      '<script>fetch("/late").then((r) => r.text()).then((text) => document.body.append(text + new Date().getFullYear()))</script><body>',
    "/late": after(1000, () => new Response("Framed in ")),
  });
  const pages = {
    "/slow": '<h1>Shell</h1><script>onload = () => import("/app.js")</script>',
    "/busy": '<p aria-busy="true" id="p">…</p><script>setTimeout(() => p.outerHTML = "Arrived", 1500)</script>',
    "/lazy": `<p style="height:9000px">Top</p><iframe loading="lazy" src="${
      other.url.replace("127.0.0.1", "localhost")
    }"></iframe>`,
    "/polls": '<link rel="icon" href="/never">Polls<script>setInterval(() => fetch("/login"), 100)</script>',
    "/worker":
      `<body><script>new Worker(URL.createObjectURL(new Blob(["postMessage('Worked')"]))).onmessage = ({ data }) => document.body.append(data)</script>`,
    "/shape": '<div style="height:9px;background:teal"></div>',
    "/blank": '<div style="height:100vh;background:white"></div><script></script>',
    "/empty": "<body>",
    "/stuck": '<h1>Shell</h1><script>onload = () => import("/never")</script>',
    "/private": () => redirect("/login?next=/private"),
    "/routed": '<script>history.replaceState(0, "", "/welcome")</script><input type="password">',
    "/login": '<input type="password">',
  };
  await using site = serveSite({
    ...pages,
    "/never": () => site.never(),
    "/app.js": after(6000, () => script('document.body.append("Arrived")')),
  });
  const { code, stdout } = await onionskin(
    root,
    "capture",
    ...Object.keys(pages).map((path) => site.url + path),
    "--timeout=15",
  );
  assert.deepEqual(captured(root), ["busy", "lazy", "login", "polls", "shape", "slow", "worker"], stdout);
  for (const name of ["slow", "busy"]) assert.match(dom(root, name), /Arrived/);
  assert.match(dom(root, "lazy"), /Framed in 2025/);
  assertLines(
    stdout,
    /blank .*: it was still blank after 15 s/,
    /empty .*: it is blank/,
    /stuck .*: it was still loading "\/never" after 15 s/,
    /private .*: it redirects to the sign-in page \/login\./,
    /routed .*: it redirects to the sign-in page \/welcome\./,
  );
  assert.doesNotMatch(stdout, /captured while.*never/);
  assert.equal(code, 4);
});

drivingTest("a password and headers go to the target's origin alone, and into no file", async (root) => {
  const heard = [];
  const hear = ({ headers }) => (heard.push(headers.get("authorization"), headers.get("x-key")), html("Other"));
  await using other = serveSite({ "/": hear });
  const guarded = (answer) => ({ headers }) =>
    headers.get("authorization") === `Basic ${btoa("ada:plum@tart")}` && headers.get("x-key") === "quince"
      ? answer()
      : html("No", 401);
  await using site = serveSite({
    "/": guarded(() =>
      html(`<a href="/team">Team</a><iframe src="${other.url}"></iframe><iframe src="/away"></iframe>`)
    ),
    "/team": guarded(() => html("Team")),
    "/away": guarded(() => redirect(other.url)),
  });
  const [url, gone] = [site.url, `${site.url}/gone.xml`].map((url) => url.replace("//", "//ada:plum%40tart@"));
  const { stdout, stderr } = await onionskin(root, "capture", url, gone, "--crawl", "--header", "X-Key: quince");
  assert.deepEqual(captured(root), ["home", "team"]);
  assert.deepEqual(heard, [null, null, null, null]);
  assert.match(stdout, /gone\.xml: it answered 404/);
  for (const text of [stdout, stderr, ...Object.values(filesUnder(root))]) assert.doesNotMatch(text, /plum|quince/);
  assert.match((await onionskin(root, "capture", url, "--header", "quince")).stderr, /^Bad --header: give a name/);
});

drivingTest("time, chance and endless motion are the same on every run", async (root) => {
  const browser = await launch(), video = await (await browser.newPage()).evaluate(recordVideo);
  await browser.close();
  const page = (code) => `<p id="out">Start</p><script>const say = (text) => out.textContent = text; ${code}</script>`;
  writeTree(root, {
    "date.html": page(
      `say([new Date().toISOString(), new Intl.DateTimeFormat("en").format(), Temporal.Now.plainDateISO(), Math.random()])`,
    ),
    "later.html": page(
      `(async () => { await new Promise((done) => setTimeout(done, 300)); say(new Date().toISOString()) })()`,
    ),
    "entrance.html": page(
      `const start = Date.now(), step = () => Date.now() - start < 3000 ? requestAnimationFrame(step) : say("Entered"); step()`,
    ),
    "spins.html": page(
      `let frames = 0; requestAnimationFrame(function step(time) { say(++frames + " " + time); requestAnimationFrame(step) })`,
    ),
    "ticks.html": page(`let ticks = 0; setInterval(() => say(++ticks + " ticks"), 50)`),
    "renders.html": page(`const { port1, port2 } = new MessageChannel(); let frames = 0;
      (port1.onmessage = () => requestAnimationFrame(() => port2.postMessage(say(++frames + " renders"))))()`),
    "notice.html": page(`setTimeout(() => say("Noticed"), 4000)`),
    "scripts.html": page(`const first = Math.random(); import("./other.js").then(({ next }) => say(first === next))`),
    "other.js": "export const next = Math.random()",
    "waits.html": page(`for (const end = Date.now() + 20; Date.now() < end;); say("Waited")`),
    "cookie.html": page(
      `document.cookie = "seen=1; expires=" + new Date(Date.now() + 864e5).toUTCString(); say(document.cookie)`,
    ),
    "media.html":
      `<body style="margin:0"><div style="height:20px;background:url(a.gif)"></div><video src="a.webm" autoplay muted></video>`,
  });
  writeFileSync(join(root, "a.gif"), BLINKING_GIF);
  // Too large for the browser's pipe in one piece.
  writeFileSync(join(root, "a.webm"), new Uint8Array(video));
  truncateSync(join(root, "a.webm"), 90e6);
  const first = await onionskin(root, "capture", ".");
  assert.doesNotMatch(first.stdout, /Warnings|Not captured/);
  const texts = {
    date: /2025-01-15T12:00:00.000Z,1\/1[56]\/2025,2025-01-1[56],0\./,
    later: /12:00:00.300Z/,
    entrance: /Entered/,
    spins: />300 6000/,
    ticks: /100 ticks/,
    renders: /300 renders/,
    notice: /Noticed/,
    scripts: />true/,
    waits: /Waited/,
    cookie: /seen=1/,
  };
  for (const [name, text] of Object.entries(texts)) assert.match(dom(root, name), text);
  const { data, width } = await decodeImage(stored(root, "media", "screenshot.png", null), "media");
  for (const y of [9, 90]) {
    assert.ok(data[(y * width + 9) * 4 + 2] > 200 && data[(y * width + 9) * 4 + 1] < 60, `row ${y}`);
  }
  await onionskin(root, "approve", "--all");
  assert.match((await onionskin(root, "capture", ".")).stdout, /0 changed, 0 new, 11 passed/);
  assert.equal((await onionskin(root, "capture", "date.html", "--no-freeze")).code, 1);
  assert.doesNotMatch(dom(root, "date"), /2025-01-15/);
});

drivingTest("a screenshot's own resizing reaches no transition or script", async (root) => {
  await using site = serveSite({
    "/":
      `<style>b { display: block; width: 9px; background: teal; transition: width 9s } @media (width > 700px) { b { width: 600px } }</style>
      <b>Wide</b><p id="out" style="height:2000px"></p><script>const phone = () => out.textContent = "Phone";
      matchMedia("(width < 700px)").onchange = ({ matches }) => matches && phone();
      new ResizeObserver(() => out.clientWidth < 700 && phone()).observe(out)</script>`,
  });
  const pages = Array.from({ length: 12 }, (_, at) => ({ url: site.url, name: `page-${at}` }));
  writeTree(root, { ".onionskin/config.json": { pages } });
  assert.doesNotMatch((await onionskin(root, "capture")).stdout, /Warnings/);
  for (const { name } of pages) {
    assert.doesNotMatch(dom(root, name), /Phone/);
    const { data, width } = await decodeImage(stored(root, name, "screenshot.png", null), name);
    assert.deepEqual([...data.slice((12 * width + 607) * 4).slice(0, 3)], [0, 128, 128]);
  }
});

drivingTest("sitemaps are read as they are published", async (root) => {
  const xml = (path, head = "") =>
    `<?xml version="1.0"?>${head}<urlset><url><loc>${site.url}${path}</loc></url></urlset>`;
  const typed = (type, body) => () => new Response(body(), { headers: { "content-type": type } });
  await using site = serveSite({
    "/styled.xml": typed("application/xml", () => xml("/a", '<?xml-stylesheet type="text/xsl" href="/look.xsl"?>')),
    "/moved.xml": () => redirect("/index.xml"),
    "/index.xml": typed(
      "text/xml",
      () => `<sitemapindex><sitemap><loc>${site.url}/part.xml.gz</loc></sitemap></sitemapindex>`,
    ),
    "/part.xml.gz": typed("application/gzip", () => gzipSync(xml("/b"))),
    "/urls.txt": typed("text/plain", () => `\ufeff${site.url}/c\r\n\r\n${site.url}/d\r\n`),
    "/cut.xml.gz": typed("application/gzip", () => gzipSync(xml("/b")).subarray(0, 30)),
    ...Object.fromEntries(["/a", "/b", "/c", "/d", "/sitemap"].map((path) => [path, "Page"])),
  });
  const targets = ["styled.xml", "moved.xml", "urls.txt", "sitemap", "cut.xml.gz"].map((path) => `${site.url}/${path}`);
  assert.match((await onionskin(root, "capture", ...targets)).stdout, /cut\.xml\.gz: it cannot be unzipped/);
  assert.deepEqual(captured(root), ["a", "b", "c", "d", "sitemap"]);
});

drivingTest("what Playwright saves of IndexedDB signs a page in", async (root) => {
  await using site = serveSite({
    "/": `<body><script>const request = indexedDB.open("auth", 2);
      request.onupgradeneeded = () => request.result.createObjectStore("users", { keyPath: "id" }).createIndex("names", "name");
      const store = (mode) => request.result.transaction("users", mode).objectStore("users");
      request.onsuccess = () => store().index("names").get("Ada").onsuccess = ({ target: { result: user } }) =>
        document.body.append(user ? [user.name, user.since.getFullYear(), user.key[1], user.roles[0].of, user.self === user] : "Signed out")</script>`,
  });
  const browser = await launch(), page = await browser.newPage();
  await page.goto(site.url);
  await page.getByText("Signed out").waitFor();
  await page.evaluate(
    `new Promise((done) => { const user = { id: 1, name: "Ada", since: new Date(2001, 5), key: new Uint8Array([1, 7]), roles: [{ of: "team" }] };
    user.self = user; store("readwrite").add(user).transaction.oncomplete = () => done() })`,
  );
  await page.context().storageState({ path: join(root, "state.json"), indexedDB: true });
  await browser.close();
  await onionskin(root, "capture", site.url, "--storage-state", "state.json");
  assert.match(dom(root, "home"), /Ada,2001,7,team,true/);
});

drivingTest(
  "two schemes are two snapshots, and no target's baseline is lost by another or by a failure",
  async (root) => {
    writeTree(root, {
      "shop/cart.html": "Cart",
      "shop/old.html": "Old",
      "blog/post.html": '<meta name="color-scheme" content="light dark">Post',
    });
    await onionskin(root, "capture", "shop");
    await onionskin(root, "capture", "blog", "--color-scheme", "light", "--color-scheme", "dark");
    assert.deepEqual(captured(root), ["cart", "old", "post__dark", "post__light"]);
    assert.notEqual(...["dark", "light"].map((scheme) => stored(root, `post__${scheme}`, "screenshot.png")));
    await onionskin(root, "approve", "--all");
    rmSync(join(root, ".onionskin/temp"), { recursive: true });
    const pruned = async () => JSON.parse((await onionskin(root, "prune", "--json")).stdout).pruned;
    writeTree(root, { "shop/old.html": "" });
    assert.equal((await onionskin(root, "capture", "shop")).code, 4);
    assert.deepEqual(await pruned(), []);
    rmSync(join(root, "shop/old.html"));
    assert.equal((await onionskin(root, "capture", "./shop/")).code, 3);
    assert.deepEqual(await pruned(), ["old"]);
  },
);

drivingTest("capture_pages answers with what it has when its time is up, and the next call goes on", async (root) => {
  let stop = new AbortController();
  await using site = serveSite({
    "/": '<a href="/a">A</a> <a href="/hangs">Hangs</a>',
    "/a": "A",
    "/hangs": () => (stop.abort(), site.never()),
  });
  const request = { targets: [site.url], settings: { crawl: true }, browserPath: chromiumPath };
  const call = async () => (await capturedPages(root, request, (stop = new AbortController()).signal)).content[0].text;
  assertLines(
    await call(),
    /Not finished: the time ran out before .*hangs.*\. Make the same call again/,
    /home \[new\]/,
  );
  assertLines(await call(), /Not captured: hangs .*more time than one call has/, /went on from the last call/);
  assert.equal(site.requests.filter((path) => path === "/").length, 1);
  assert.ok(captured(root).includes("home"));
});

drivingTest("a browser that cannot have its sandbox, or a Storybook that is too old, is named", async (root) => {
  const browser = join(root, "browser.sh");
  // Root is given one --no-sandbox in any case.
  const lines = [
    "#!/bin/sh",
    `[ "$(printf '%s\\n' "$@" | grep -cx -- --no-sandbox)" -gt "$([ "$(id -u)" = 0 ] && echo 1 || echo 0)" ] && exec "${chromiumPath}" "$@"`,
    'echo "FATAL:zygote_host_impl_linux.cc(128)] No usable sandbox!" >&2; exit 1',
  ];
  writeFileSync(browser, lines.join("\n"), { mode: 0o755 });
  writeTree(root, {
    "book/index.json": { v: 5, entries: { a: { id: "a" }, b: { id: "b" } } },
    "book/iframe.html":
      '<script type="module">globalThis.__STORYBOOK_MODULE_CORE_EVENTS__ = { STORY_RENDERED: "storyRendered" }</script>',
  });
  const capture = async (...flags) =>
    (await onionskin(root, "capture", "book", "--browser-path", browser, ...flags)).stderr;
  assert.match(await capture(), /cannot start its sandbox.*--no-browser-sandbox/);
  assert.match(
    await capture("--no-browser-sandbox"),
    /^Nothing was captured\.\n- Not captured: book: its Storybook is older than 8\.5[^\n]*\n$/,
  );
});
