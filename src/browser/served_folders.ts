/**
 * Local files as web pages. Each folder gets a loopback origin, whose requests are answered over the protocol: no port
 * is opened, and modules, `fetch` and absolute links work as they do not on `file:`.
 */
import { Buffer, isUtf8 } from "node:buffer";
import { closeSync, openSync, readFileSync, readSync, realpathSync, statSync } from "node:fs";
import { dirname, extname, join, relative, sep } from "node:path";
import { unescape } from "node:querystring";
import { fileError, OnionskinError } from "../errors.ts";
import { isWithin } from "../paths.ts";

/** The URLs of all served folders, as the protocol writes a pattern. */
export const SERVED_PATTERN = "http://*.onionskin.localhost/*";

/** The types that a browser will not sniff. Pictures and fonts it knows by their bytes. */
const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html",
  ".htm": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".xml": "application/xml",
  ".wasm": "application/wasm",
};

export function isHtmlFile(path: string): boolean {
  return CONTENT_TYPES[extname(path).toLowerCase()] === "text/html";
}

export interface ServedResponse {
  status: number;
  headers: Record<string, string>;
  body?: Uint8Array;
}

/** An answer crosses the browser's pipe as base64, in one message of at most 100 MiB. */
const MAX_BODY_BYTES = 70 * 2 ** 20;
/** A browser that is given less of a video than it asked for asks for the rest. */
const OPEN_RANGE_BYTES = 4 * 2 ** 20;

function readPart(file: string, size: number, first: number, last: number): ServedResponse {
  const length = Math.min(size - first, last === Infinity ? OPEN_RANGE_BYTES : last - first + 1, MAX_BODY_BYTES);
  if (length <= 0) return { status: 416, headers: { "content-range": `bytes */${size}` } };
  const body = Buffer.alloc(length), descriptor = openSync(file, "r");
  try {
    readSync(descriptor, body, 0, length, first);
  } finally {
    closeSync(descriptor);
  }
  const range = `bytes ${first}-${first + length - 1}/${size}`;
  return {
    status: 206,
    headers: { "accept-ranges": "bytes", "content-range": range, "content-length": `${length}` },
    body,
  };
}

export class ServedFolders {
  /** For each origin: its folder, then those above it in which a file is also looked for. */
  readonly #folders = new Map<string, string[]>();
  readonly #guardPath: (path: string) => string;
  readonly #singlePageApps = new Set<string>();

  constructor(guardPath: (path: string) => string = (path) => path) {
    this.#guardPath = (path) => realpathSync(guardPath(path));
  }

  /**
   * The URL of a file or folder. A page's `../site.css` or `/site.css` may lie above its own folder, and is found there
   * as far up as `ceiling`.
   */
  serve(path: string, ceiling?: string): URL {
    try {
      const real = this.#guardPath(path), top = ceiling && realpathSync(ceiling);
      const isFolder = statSync(real).isDirectory();
      // A browser would show any text file, a key or a password as readily as a page.
      if (!isFolder && !isHtmlFile(real)) {
        throw new OnionskinError(`Cannot open ${path}: it is not an HTML file or a folder.`);
      }
      const folders = [isFolder ? real : dirname(real)];
      for (let at = folders[0]; !isFolder && top && at !== top && isWithin(top, at);) folders.push(at = dirname(at));
      const [origin] = [...this.#folders].find(([, known]) => String(known) === String(folders)) ??
        [`http://files-${this.#folders.size + 1}.onionskin.localhost`];
      this.#folders.set(origin, folders);
      return urlUnder(origin, relative(folders[0], real));
    } catch (error) {
      throw fileError("read", path, error);
    }
  }

  /** Answers each of an origin's routes with its `index.html`, as the host of a single-page app does. */
  routeToIndex(origin: string): void {
    this.#singlePageApps.add(origin);
  }

  has(url: URL): boolean {
    return this.#folders.has(url.origin);
  }

  /** The file that answers a URL, found as static hosts do: `/about` may be `about.html` or `about/index.html`. */
  fileAt(url: URL): string | undefined {
    const parts = unescape(url.pathname).split(/[/\\]/);
    // This keeps out `..`, and also `.env` and `.git`.
    if (parts.some((part) => part.startsWith("."))) return undefined;
    for (const folder of this.#folders.get(url.origin) ?? []) {
      const path = join(folder, ...parts);
      for (const candidate of [path, ...parts.at(-1) ? [`${path}.html`] : [], join(path, "index.html")]) {
        try {
          const real = this.#guardPath(candidate);
          if (statSync(real).isFile()) return real;
        } catch {
          // Missing or not allowed, which a page must not be able to tell apart.
        }
      }
    }
    return undefined;
  }

  /** `range` is the request's header, with which a browser asks for a video. */
  respond(url: URL, range: string = ""): ServedResponse {
    const file = this.fileAt(url);
    const isRoute = this.#singlePageApps.has(url.origin) && url.pathname !== "/" && !extname(url.pathname);
    if (!file) return isRoute ? this.respond(new URL("/", url)) : { status: 404, headers: {} };
    // A folder's page resolves its relative links against the slash.
    if (file.endsWith(`${sep}index.html`) && !/\/(index(\.html)?)?$/.test(url.pathname)) {
      return { status: 301, headers: { location: `${url.pathname}/${url.search}` } };
    }
    try {
      const type = CONTENT_TYPES[extname(file).toLowerCase()], { size } = statSync(file);
      const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(range) ?? [];
      if (first && size > 0) return readPart(file, size, Number(first), Number(last || Infinity));
      if (size > MAX_BODY_BYTES) return { status: 413, headers: {} };
      const body = readFileSync(file);
      // A browser recognises UTF-8 in a file that it opens itself, but over HTTP it has to be told.
      const charset = type?.startsWith("text/") && isUtf8(body) ? "; charset=utf-8" : "";
      return { status: 200, headers: type ? { "content-type": type + charset } : {}, body };
    } catch {
      return { status: 403, headers: {} };
    }
  }
}

/** The URL of a relative file path. */
export function urlUnder(origin: string, path: string): URL {
  return new URL(`${origin}/${path.split(sep).map(encodeURIComponent).join("/")}`);
}
