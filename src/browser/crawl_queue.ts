/** The links that a crawl has yet to follow. Its order does not depend on which page loads first. */
import { pageKey } from "./page_names.ts";

export interface CrawlLink {
  url: URL;
  /** The name of the page on which it was found. */
  from: string;
}

/** Equal for pages that differ only in their numbers or their query's values, as a calendar's do. */
function pattern({ pathname, searchParams }: URL): string {
  return `${pathname.replace(/\d+/g, "0")}?${[...searchParams.keys()]}`;
}

export class CrawlQueue {
  waiting: CrawlLink[] = [];
  readonly #seen = new Set<string>();
  readonly #patterns = new Set<string>();

  /** Whether the page is new to the crawl. From now on it is not. */
  meet(url: URL): boolean {
    const key = pageKey(url);
    return !this.#seen.has(key) && Boolean(this.#seen.add(key));
  }

  add(link: CrawlLink): void {
    if (this.meet(link.url)) this.waiting.push(link);
  }

  /** The next links, breadth first. New patterns go first, so that an endless series gets only the room that is left. */
  take(room: number): CrawlLink[] {
    const novel: CrawlLink[] = [];
    for (const link of this.waiting) {
      if (novel.length === room || this.#patterns.has(pattern(link.url))) continue;
      this.#patterns.add(pattern(link.url));
      novel.push(link);
    }
    const taken = new Set(novel.length > 0 ? novel : this.waiting.slice(0, room));
    this.waiting = this.waiting.filter((link) => !taken.has(link));
    return [...taken];
  }
}
