/** Web servers on loopback, and what tests of onionskin's own browser share. */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { chromiumPath } from "./browser.ts";
import { withFolder } from "./with_folder.ts";

export const html = (body, status = 200) =>
  new Response(`<!doctype html><meta charset="utf-8">${body}`, { status, headers: { "content-type": "text/html" } });

export const redirect = (location) => new Response(null, { status: 302, headers: { location } });

/** A route is a page's HTML, or a function of the request. `requests` lists the paths that were asked for. */
export function serveSite(routes) {
  const requests = [], closing = new AbortController();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const url = new URL(request.url), route = routes[url.pathname];
    requests.push(url.pathname + url.search);
    return typeof route === "function" ? route(request, url) : html(route ?? "Not found", route ? 200 : 404);
  });
  return {
    port: server.addr.port,
    url: `http://127.0.0.1:${server.addr.port}`,
    requests,
    /** An answer that does not come while the site is up. */
    never: () => new Promise((resolve) => closing.signal.addEventListener("abort", () => resolve(html("")))),
    async [Symbol.asyncDispose]() {
      closing.abort();
      await server.shutdown();
    },
  };
}

export function writeTree(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), typeof content === "string" ? content : JSON.stringify(content));
  }
}

/** The ids of the live processes whose command line holds `text`. Linux only. */
export function processesWith(text) {
  return readdirSync("/proc").filter((id) => {
    try {
      return /^\d+$/.test(id) && readFileSync(`/proc/${id}/cmdline`, "utf8").includes(text);
    } catch {
      return false;
    }
  }).map(Number);
}

export async function until(condition, what) {
  for (const deadline = Date.now() + 90_000; !await condition();) {
    if (Date.now() > deadline) throw new Error(`This never came about: ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

/** A test in an empty folder, in which onionskin starts a browser. */
export function drivingTest(name, body) {
  Deno.test({
    name,
    ignore: !chromiumPath && process.env.ONIONSKIN_REQUIRE_BROWSER !== "1",
    sanitizeOps: false,
    sanitizeResources: false,
    fn: (t) => withFolder((folder) => body(folder, t)),
  });
}
