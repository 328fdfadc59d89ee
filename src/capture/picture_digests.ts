/** Digests of the pictures that a screenshot does not show, from the bytes that the browser has loaded. */
import { createHash } from "node:crypto";
import type { DevToolsSession } from "./page.ts";

interface FrameTree {
  frame: { id: string };
  resources: { url: string }[];
  childFrames?: FrameTree[];
}

export function shortDigest(text: string): string {
  return createHash("sha256").update(text).digest("base64url").slice(0, 8);
}

/** Gives one digest for some addresses, or undefined if the content of any cannot be had. */
export type PictureDigester = (addresses: string[]) => Promise<string | undefined>;

/** Only the developer tools can read another origin's picture. Without them, only data URLs have a digest. */
export function pictureDigester(session: DevToolsSession | undefined): PictureDigester {
  const digests = new Map<string, Promise<string | undefined>>();
  let frameIds: Promise<Map<string, string>> | undefined;
  const listResources = async (): Promise<Map<string, string>> => {
    await session!.send("Page.enable");
    const trees = [(await session!.send("Page.getResourceTree") as { frameTree: FrameTree }).frameTree];
    for (const { childFrames = [] } of trees) trees.push(...childFrames);
    return new Map(trees.flatMap(({ frame, resources }) => resources.map(({ url }) => [url, frame.id])));
  };
  const read = async (url: string): Promise<string | undefined> => {
    if (url.startsWith("data:")) return shortDigest(url);
    const frameId = session && (await (frameIds ??= listResources())).get(url.replace(/#.*/, ""));
    if (!frameId) return undefined;
    const { content } = await session.send("Page.getResourceContent", { frameId, url }) as { content: string };
    return content ? shortDigest(content) : undefined;
  };
  return async (addresses) => {
    // The browser refuses a picture that failed to load, or that it has dropped from memory.
    for (const url of addresses) if (!digests.has(url)) digests.set(url, read(url).catch(() => undefined));
    const all = await Promise.all(addresses.map((url) => digests.get(url)));
    return all.length > 0 && all.every(Boolean) ? shortDigest(all.join()) : undefined;
  };
}
