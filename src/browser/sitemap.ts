/** The pages that a sitemap lists. */
import { Buffer } from "node:buffer";
import { gunzipSync } from "node:zlib";
import { errorMessage, OnionskinError } from "../errors.ts";
import { isLoopback, isWebUrl } from "./access.ts";
import type { Page } from "./page.ts";

export interface Sitemap {
  /** Whether the URLs are those of further sitemaps. */
  isIndex: boolean;
  urls: URL[];
}

const SITEMAP_PATH = /\.xml(\.gz)?$|sitemap[^/]*$/i;
/** The standard's limit. */
const MAX_BYTES = 50 * 2 ** 20;

/** A text file of another name is one only if it lists nothing but URLs. */
export function mayBeSitemap({ pathname }: URL): boolean {
  return SITEMAP_PATH.test(pathname) || /\.txt(\.gz)?$/i.test(pathname);
}

/** Runs in the page. */
function parseSitemap(xml: string): { root: string; locations: string[] } {
  const parsed = new DOMParser().parseFromString(xml, "application/xml");
  // An image's or a video's `loc` lies a level deeper.
  const locations = [...parsed.querySelectorAll(":root > * > loc")].map((node) => node.textContent!.trim());
  return { root: parsed.querySelector("parsererror") ? "" : parsed.documentElement.localName, locations };
}

interface PausedResponse {
  requestId: string;
  responseStatusCode?: number;
  responseHeaders?: { name: string; value: string }[];
}

/** A URL's bytes, taken before the browser would style, download or show them. The page is left blank. */
async function fetchBytes(page: Page, url: URL): Promise<{ bytes: Buffer; isHtml: boolean }> {
  const { session } = page, answer = { bytes: Buffer.alloc(0), isHtml: false };
  const take = async ({ requestId, responseStatusCode, responseHeaders = [] }: PausedResponse): Promise<unknown> => {
    if (responseStatusCode !== 200) return await session.send("Fetch.continueRequest", { requestId });
    const { body, base64Encoded } = await session.send<{ body: string; base64Encoded: boolean }>(
      "Fetch.getResponseBody",
      { requestId },
    );
    answer.bytes = Buffer.from(body, base64Encoded ? "base64" : "utf8");
    answer.isHtml = responseHeaders.some(({ name, value }) => /^content-type: text\/html/i.test(`${name}: ${value}`));
    const blank = { responseCode: 200, responseHeaders: [{ name: "content-type", value: "text/html" }], body: "" };
    return await session.send("Fetch.fulfillRequest", { requestId, ...blank });
  };
  const stop = session.on<PausedResponse>("Fetch.requestPaused", (paused) => {
    take(paused).catch(() => session.send("Fetch.failRequest", { requestId: paused.requestId, errorReason: "Failed" }))
      .catch(() => {});
  });
  await session.send("Fetch.enable", { patterns: [{ resourceType: "Document", requestStage: "Response" }] });
  await page.goto(url);
  await session.send("Fetch.disable");
  stop();
  return answer;
}

function unzipped(bytes: Buffer): Buffer {
  try {
    return bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes, { maxOutputLength: MAX_BYTES }) : bytes;
  } catch (error) {
    throw new OnionskinError(`it cannot be unzipped (${errorMessage(error)})`);
  }
}

/** Undefined if the URL is an ordinary page. */
export async function readSitemap(page: Page, url: URL): Promise<Sitemap | undefined> {
  const { bytes, isHtml } = await fetchBytes(page, url), text = new TextDecoder().decode(unzipped(bytes)).trim();
  const lines = text.split(/\s*[\r\n]\s*/), isList = lines.every((line) => /^https?:\/\/\S+$/i.test(line));
  const { root, locations } = isList ? { root: "urlset", locations: lines } : await page.call(parseSitemap, text);
  if (root !== "urlset" && root !== "sitemapindex") {
    if (isHtml || !SITEMAP_PATH.test(url.pathname)) return undefined;
    throw new OnionskinError("it is not a well-formed sitemap");
  }
  const urls = locations.filter((text) => URL.canParse(text, url)).map((text) => new URL(text, url)).filter(isWebUrl);
  // A site on this machine lists its pages under the address that it will have in production.
  const local = (page: URL): URL =>
    isLoopback(url) && !isLoopback(page) ? new URL(url.origin + page.pathname + page.search + page.hash) : page;
  return { isIndex: root === "sitemapindex", urls: urls.map(local) };
}
