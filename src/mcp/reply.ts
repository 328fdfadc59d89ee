// @ts-types="@modelcontextprotocol/sdk/server/mcp"
import type { ToolCallback } from "@modelcontextprotocol/sdk/server/mcp.js";
import { Buffer } from "node:buffer";
import { messageOf, OnionskinError } from "../errors.ts";
import type { InlinePicture } from "../render/model_pictures.ts";
import { collectGarbage, countCall } from "../workers/garbage.ts";

type Block = { type: "text"; text: string } | { type: "image"; data: string; mimeType: string };

/** A tool's answer. There is no `structuredContent`, since some clients drop text and images beside it. */
export type Reply = { content: Block[]; isError?: boolean };

/** What the SDK gives a handler beside its arguments, such as the signal of a cancellation. */
export type CallContext = Parameters<ToolCallback>[0];

/** An error may quote a client's own input, which can be of any length. */
const MAX_ERROR_LENGTH = 2000;

/** One block of text, then each picture after its caption. */
export function textReply(text: string, pictures: InlinePicture[] = []): Reply {
  const shown = pictures.flatMap(({ caption, png }): Block[] => [
    { type: "text", text: caption },
    { type: "image", data: Buffer.from(png).toString("base64"), mimeType: "image/png" },
  ]);
  return { content: [{ type: "text", text }, ...shown] };
}

/** Wraps a tool's handler so that a failure is an answer, and the server goes on. */
export function answering<Args extends unknown[]>(
  handler: (...args: Args) => Reply | Promise<Reply>,
): (...args: Args) => Promise<Reply> {
  return async (...args) => {
    try {
      return await handler(...args);
    } catch (error) {
      const message = error instanceof OnionskinError ? error.message : `onionskin failed: ${messageOf(error)}`;
      const half = MAX_ERROR_LENGTH / 2;
      const text = message.length > MAX_ERROR_LENGTH ? `${message.slice(0, half)}…${message.slice(-half)}` : message;
      return { ...textReply(text), isError: true };
    } finally {
      countCall(collectGarbage);
    }
  };
}
