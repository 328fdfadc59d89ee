/** The pages that a sitemap lists. */
import { OnionskinError } from "../errors.ts";
import { isLoopback, isWebUrl } from "./access.ts";
import type { Page } from "./page.ts";

export interface Sitemap {
  /** Whether the URLs are those of further sitemaps. */
  isIndex: boolean;
  urls: URL[];
}

export function mayBeSitemap({ pathname }: URL): boolean {
  return /\.xml$|sitemap[^/]*$/i.test(pathname);
}

/** Runs in the page. */
function parseSitemap(xml: string): { root: string; locations: string[] } {
  const parsed = new DOMParser().parseFromString(xml.trim(), "application/xml");
  // An image's or a video's `loc` lies a level deeper.
  const locations = [...parsed.querySelectorAll(":root > * > loc")].map((node) => node.textContent!.trim());
  return { root: parsed.querySelector("parsererror") ? "" : parsed.documentElement.localName, locations };
}

/** Undefined if the URL is an ordinary page. */
export async function readSitemap(page: Page, url: URL): Promise<Sitemap | undefined> {
  const { mimeType } = await page.goto(url);
  if (mimeType === "text/html") return undefined;
  const xml = await page.source();
  await page.reset();
  const { root, locations } = await page.call(parseSitemap, xml);
  if (root !== "urlset" && root !== "sitemapindex") throw new OnionskinError("it is not a well-formed sitemap");
  const urls = locations.filter((text) => URL.canParse(text, url)).map((text) => new URL(text, url)).filter(isWebUrl);
  // A site on this machine lists its pages under the address that it will have in production.
  const local = (page: URL): URL =>
    isLoopback(url) && !isLoopback(page) ? new URL(url.origin + page.pathname + page.search + page.hash) : page;
  return { isIndex: root === "sitemapindex", urls: urls.map(local) };
}
