import { relative, resolve, sep } from "node:path";
import { shortDigest } from "../capture/picture_digests.ts";
import { attempt } from "../errors.ts";
import { localPath, unquoted } from "../given_path.ts";
import type { PageEntry } from "../store/page_schema.ts";
import type { Project } from "../store/project.ts";
import { isWebUrl } from "./access.ts";
import { parseUrl } from "./browser.ts";
import { variantsOf } from "./variants.ts";

/** Tells a target's snapshots from those of others, on any host or machine. It is committed, so it quotes no query. */
export function sourceName(entry: PageEntry, base: string, { root }: Project): string {
  const target = unquoted(entry.url), url = attempt(() => parseUrl(target));
  const query = url && url.search + url.hash;
  const place = url && isWebUrl(url)
    ? url.pathname.replace(/(?<=.)\/$/, "") + (query && `?${shortDigest(query)}`)
    : relative(root, resolve(base, attempt(() => localPath(target)) ?? target)).replaceAll(sep, "/") || ".";
  const suffixes = variantsOf(entry).map(({ suffix }) => suffix).sort();
  return [entry.crawl ? "crawl" : "open", place, entry.name, ...suffixes].filter(Boolean).join(" ");
}
