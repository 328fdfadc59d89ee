/** From what a user names to the pages that it stands for. */
import { existsSync, readdirSync } from "node:fs";
import { basename, join, parse, relative, resolve } from "node:path";
import { fileError, OnionskinError } from "../errors.ts";
import { localPath, unquoted } from "../given_path.ts";
import { isWithin } from "../paths.ts";
import type { PageEntry } from "../store/page_schema.ts";
import type { Project } from "../store/project.ts";
import { type Browser, parseUrl } from "./browser.ts";
import { LoadError, type Page } from "./page.ts";
import { namePart, pageKey, pageName } from "./page_names.ts";
import { isHtmlFile, urlUnder } from "./served_folders.ts";
import { mayBeSitemap, readSitemap } from "./sitemap.ts";
import { checkVersion, parseStoryIndex, storyUrl } from "./storybook.ts";

export interface ListedPage {
  name: string;
  url: URL;
}

export interface Target {
  kind: "page" | "sitemap" | "folder" | "storybook";
  pages: ListedPage[];
}

export interface TargetContext {
  browser: Browser;
  project: Project;
  /** The folder that paths are relative to. */
  base: string;
  /** Runs `work` on a blank page, within the time limit. */
  withPage<T>(work: (page: Page) => Promise<T>): Promise<T>;
}

/** Sitemaps do not nest by their standard, but some do. */
const MAX_SITEMAP_DEPTH = 3;

const listed = (url: URL): ListedPage => ({ name: pageName(url), url });

export function htmlFiles(folder: string, { reportDir }: Project): string[] {
  const files: string[] = [], folders = [folder];
  for (const parent of folders) {
    try {
      for (const entry of readdirSync(parent, { withFileTypes: true })) {
        const path = join(parent, entry.name);
        if (entry.name.startsWith(".") || entry.name === "node_modules" || path === reportDir) continue;
        if (entry.isDirectory()) folders.push(path);
        else if (isHtmlFile(entry.name)) files.push(relative(folder, path));
      }
    } catch (error) {
      throw fileError("read", parent, error);
    }
  }
  return files.sort();
}

async function sitemapPages(url: URL, context: TargetContext, depth: number = 1): Promise<URL[] | undefined> {
  const sitemap = await context.withPage((page) => readSitemap(page, url));
  if (!sitemap?.isIndex) return sitemap?.urls;
  if (depth === MAX_SITEMAP_DEPTH) throw new OnionskinError(`its sitemaps nest more than ${MAX_SITEMAP_DEPTH} deep`);
  const pages: URL[] = [];
  for (const part of sitemap.urls) {
    const urls = await sitemapPages(part, context, depth + 1).catch((error) => {
      throw error instanceof LoadError ? new OnionskinError(`it lists ${part}, and ${error.message}`) : error;
    });
    for (const page of urls ?? []) pages.push(page);
  }
  return pages;
}

/** A Storybook's own address for one story, `?path=/story/ID`, stands for that story alone. */
async function stories(url: URL, { withPage }: TargetContext): Promise<ListedPage[] | undefined> {
  const ids = await withPage(async (page) => {
    const response = await page.goto(new URL("index.json", url)).catch((error) => {
      if (!(error instanceof LoadError)) throw error;
    });
    const ids = response?.mimeType?.endsWith("json") ? parseStoryIndex(await page.source()) : undefined;
    if (ids?.length) await checkVersion(page, storyUrl(url, ids[0]));
    return ids;
  });
  const only = /^\/story\/(.+)/.exec(url.searchParams.get("path") ?? "")?.[1];
  return ids && (only ? [only] : ids).map((id) => ({ name: namePart(id), url: storyUrl(url, id) }));
}

export async function listTarget(entry: PageEntry, context: TargetContext): Promise<Target> {
  const { browser, project, base } = context;
  const target = unquoted(entry.url), given = parseUrl(target);
  const path = !given || given.protocol === "file:" ? resolve(base, localPath(target)) : undefined;
  if (path && path === parse(path).root) {
    throw new OnionskinError(
      "that is the whole disk. For a site's home page give its URL, such as http://localhost:3000/",
    );
  }
  const url = browser.resolve(given ? target : path!, project.root);
  const isFolder = path !== undefined && url.pathname === "/";

  if (path ? isFolder && existsSync(join(path, "iframe.html")) : /\/(index\.html)?$/.test(url.pathname)) {
    const pages = await stories(url, context);
    if (pages) return { kind: "storybook", pages };
  }
  if (isFolder) {
    return { kind: "folder", pages: htmlFiles(path, project).map((file) => listed(urlUnder(url.origin, file))) };
  }
  const urls = mayBeSitemap(url) ? await sitemapPages(url, context) : undefined;
  if (urls) return { kind: "sitemap", pages: [...new Map(urls.map((url) => [pageKey(url), listed(url)])).values()] };
  if (!path) return { kind: "page", pages: [listed(url)] };
  const place = urlUnder(url.origin, isWithin(project.root, path) ? relative(project.root, path) : basename(path));
  return { kind: "page", pages: [{ name: pageName(new URL(url.search + url.hash, place)), url }] };
}
