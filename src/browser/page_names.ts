/** Snapshot names for URLs. They are the same on every machine and port, and every system can check them out. */
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { unescape } from "node:querystring";
import { foldName } from "../store/names.ts";

/** A path's last part and a query share one file name, of at most 255 bytes, with a viewport. */
const MAX_PART_BYTES = 110;

/** Text as one part of a name. If it has to be altered, a hash keeps it apart from what it now looks like. */
export function namePart(text: string): string {
  const legal = text.normalize("NFC").replace(/[^\p{L}\p{M}\p{N}_.,=@+-]+/gu, "-");
  // Windows has devices of these names, and the store has files.
  const isReserved = /^\.|\.$|\.(png|json|html)$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(legal);
  const isShort = Buffer.byteLength(legal) <= MAX_PART_BYTES;
  if (legal === text.normalize("NFC") && !isReserved && isShort) return legal;
  const hash = createHash("sha256").update(text).digest("hex").slice(0, 6);
  return `${[...legal.replaceAll(".", "-")].slice(0, MAX_PART_BYTES / 4).join("")}-${hash}`;
}

/** A fragment is a place in a page, unless it is a router's: `#/about` or `#!/about`. */
function route({ hash }: URL): string {
  return /^#!?(\/.*)/.exec(hash)?.[1] ?? "";
}

function pathParts(url: URL): string[] {
  const path = url.pathname.replace(/(\/index)?\.html?$/i, "") + route(url);
  return path.split("/").filter((part) => part).map((part) => unescape(part));
}

/** Equal for URLs that a site serves as one page, such as `/about`, `/about/` and `/about.html#team`. */
export function pageKey(url: URL): string {
  return JSON.stringify([url.origin, pathParts(url), url.search]);
}

export function pageName(url: URL): string {
  const path = pathParts(url).map(namePart).join("/") || "home";
  // A comma stands for the `&` between two fields, so one within a field is kept apart from that.
  const query = url.search.slice(1).split("&").map((field) => unescape(field).replaceAll(",", "%2C")).join(",");
  return query ? `${path}__${namePart(query)}` : path;
}

/** Hands out each name once, telling names apart as macOS and Windows do. */
export class NameClaims {
  readonly #counts = new Map<string, number>();

  /** The name, or if it is taken, the name with a number. */
  claim(name: string): string {
    const count = (this.#counts.get(foldName(name)) ?? 0) + 1;
    this.#counts.set(foldName(name), count);
    return count === 1 ? name : this.claim(`${name}__${count}`);
  }
}
