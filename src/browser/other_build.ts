/** Another build or deployment of the site, and where it has each of the target's pages. */
import { resolve } from "node:path";
import { OnionskinError } from "../errors.ts";
import { localPath, unquoted } from "../given_path.ts";
import type { Project } from "../store/project.ts";
import { type Browser, parseUrl } from "./browser.ts";
import { isHtmlFile } from "./served_folders.ts";
import { htmlFiles, type ListedPage, type Target } from "./targets.ts";

export class OtherBuild {
  /** As it was given, without a password. */
  readonly target: string;
  readonly #url: URL;

  constructor(target: string, browser: Browser, project: Project, base: string) {
    const given = parseUrl(unquoted(target));
    const path = !given || given.protocol === "file:" ? resolve(base, localPath(unquoted(target))) : undefined;
    [this.target, this.#url] = [path ?? target, browser.resolve(path ?? unquoted(target), project.root)];
    if (path && this.#url.pathname === "/" && htmlFiles(path, project).join() === "index.html") {
      browser.files.routeToIndex(this.#url.origin);
    }
  }

  /** Throws if this is one page, and the targets are more. */
  check(targets: Target[]): void {
    if (!isHtmlFile(this.#url.pathname) || targets.length === 1 && targets[0].kind === "page") return;
    throw new OnionskinError(`Cannot compare several pages with the one page ${this.target}. Give its site or folder.`);
  }

  /** Its address stands for the root of the site, unless it ends in the path of the target's `first` page. */
  urlOf(page: URL, [first]: ListedPage[]): URL {
    const own = this.#url, bare = (path: string): string => path.replace(/\/$/, "");
    if (isHtmlFile(own.pathname) && page.pathname === first.url.pathname) return new URL(page.search + page.hash, own);
    const [path, start] = [bare(own.pathname), bare(first.url.pathname)];
    const root = path.endsWith(start) ? path.slice(0, path.length - start.length) : path;
    return new URL(own.origin + root + page.pathname + page.search + page.hash);
  }
}
