/** What a browser may open for an MCP client. A person at the command line is not held to this. */
import { OnionskinError } from "../errors.ts";

export interface Access {
  /** The origins that may be reached besides loopback. */
  origins: string[];
  /** Takes a path and returns the real one to read, or throws. */
  guardPath(path: string): string;
}

export function isWebUrl({ protocol }: URL): boolean {
  return protocol === "http:" || protocol === "https:";
}

/** Chromium resolves `localhost` and the names under it by itself, always to loopback. */
export function isLoopback({ hostname }: URL): boolean {
  return /^((.+\.)?localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(hostname);
}

export function parseOrigin(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && isWebUrl(url) && url.href === `${url.origin}/` && /^[\w.:[\]-]+$/.test(url.host)) return url.origin;
  throw new OnionskinError(`Bad --allow-origin: ${text} is not an origin, such as https://staging.example.com.`);
}

export function allowsUrl(access: Access | undefined, url: URL): boolean {
  return isWebUrl(url) && (!access || isLoopback(url) || access.origins.includes(url.origin));
}

export function refusal({ origin }: URL): string {
  return `${origin} is not allowed. A person can start the server with --allow-origin ${origin}`;
}

/**
 * The protocol cannot intercept WebSockets or WebRTC. So all that is not allowed also goes to a proxy on port 0, where
 * nothing can listen.
 */
export function confiningFlags({ origins }: Access): string[] {
  const hosts = origins.map((origin) => new URL(origin))
    .map(({ hostname, port, protocol }) => `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`);
  // The first rule drops Chromium's own exceptions, which take in link-local addresses.
  const direct = ["<-loopback>", "localhost", "*.localhost", "127.0.0.0/8", "[::1]", ...hosts];
  return [
    "--proxy-server=127.0.0.1:0",
    `--proxy-bypass-list=${direct.join(";")}`,
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  ];
}
