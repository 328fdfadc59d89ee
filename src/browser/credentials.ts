/** Headers and passwords for the targets' own origins. They go to no other, and into no file or message. */
import { Buffer } from "node:buffer";
import { unescape } from "node:querystring";
import { attempt, OnionskinError } from "../errors.ts";
import { unquoted } from "../given_path.ts";
import { isWebUrl } from "./access.ts";
import { type ExtraHeaders, parseUrl } from "./browser.ts";

/** Names are in lower case. */
type HeaderValues = Record<string, string>;

/** From `Name: value`. */
export function parseHeaders(lines: string[]): HeaderValues {
  return Object.fromEntries(lines.map((line) => {
    const [, name, value] = /^([\w!#$%&'*+.^`|~-]+):[ \t]*([^\0\r\n]*)$/.exec(line) ?? [];
    if (name) return [name.toLowerCase(), value.trim()];
    throw new OnionskinError('Bad --header: give a name, a colon and a value, as in "Authorization: Bearer TOKEN".');
  }));
}

export class Credentials implements ExtraHeaders {
  readonly #headers: HeaderValues;
  /** By origin, the Authorization header that its URL's user and password make. */
  readonly #origins = new Map<string, string | undefined>();

  constructor(headers: HeaderValues = {}) {
    this.#headers = headers;
  }

  /** Notes a target's origin, and returns the target without its user and password. */
  admit(target: string): string {
    const [, scheme = "", secret, rest = target] = /^(https?:\/\/)(?:([^/?#]*)@)?(.*)$/is.exec(unquoted(target)) ?? [];
    const bare = scheme + rest, url = attempt(() => parseUrl(bare));
    if (!url || !isWebUrl(url) || !secret && Object.keys(this.#headers).length === 0) return bare;
    const pair = secret && unescape(secret.includes(":") ? secret : `${secret}:`);
    // A site that is given as http mostly sends its visitors on to https.
    for (const origin of [url.origin, url.origin.replace(/^http:/, "https:")]) {
      this.#origins.set(origin, pair ? `Basic ${Buffer.from(pair).toString("base64")}` : this.#origins.get(origin));
    }
    return bare;
  }

  patterns(): string[] {
    return [...this.#origins.keys()].map((origin) => `${origin}/*`);
  }

  /** A request's headers with those for its origin, if it has any. A page's own Authorization wins over a password. */
  headersFor({ origin }: URL, own: HeaderValues): HeaderValues | undefined {
    if (!this.#origins.has(origin)) return undefined;
    const authorization = this.#origins.get(origin);
    const lower = Object.entries(own).map(([name, value]) => [name.toLowerCase(), value]);
    return { ...authorization && { authorization }, ...Object.fromEntries(lower), ...this.#headers };
  }
}
