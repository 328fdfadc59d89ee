import { Buffer } from "node:buffer";
import { errorMessage, explained, OnionskinError } from "../errors.ts";
import type { InlinePicture } from "../render/model_pictures.ts";

type ContentBlock = { type: "text"; text: string } | { type: "image"; data: string; mimeType: string };

/** A tool's answer. There is no `structuredContent`, since some clients drop text and images beside it. */
export type Reply = { content: ContentBlock[]; isError?: boolean };

/** An error may quote a client's own input, which can be of any length. */
const MAX_ERROR_LENGTH = 2000;

/** One block of text, then each picture after its caption. */
export function textReply(text: string, pictures: InlinePicture[] = []): Reply {
  const shown = pictures.flatMap(({ caption, png }): ContentBlock[] => [
    { type: "text", text: caption },
    { type: "image", data: Buffer.from(png).toString("base64"), mimeType: "image/png" },
  ]);
  return { content: [{ type: "text", text }, ...shown] };
}

/** A stretch of a text, in characters. */
export interface TextRange {
  offset: number;
  limit: number;
}

/** Part of a file, ending with a whole line if it has one. A second block then says how to get the rest. */
export function partReply(text: string, path: string, { offset, limit }: TextRange): Reply {
  if (offset > text.length) throw new OnionskinError(`Bad offset: ${path} has only ${text.length} characters.`);
  if (offset + limit >= text.length) return textReply(text.slice(offset));
  const most = text.slice(offset, offset + limit), part = most.slice(0, most.lastIndexOf("\n") + 1) || most;
  const end = offset + part.length;
  const rest = `Cut short at character ${end} of ${text.length}. For the next part, call again with offset: ${end}. ` +
    `The whole file is ${path}.`;
  return { content: [{ type: "text", text: part }, { type: "text", text: rest }] };
}

export function errorReply(thrown: unknown): Reply {
  const error = explained(thrown);
  const message = error instanceof OnionskinError ? error.message : `onionskin failed: ${errorMessage(error)}`;
  const half = MAX_ERROR_LENGTH / 2;
  const text = message.length > MAX_ERROR_LENGTH ? `${message.slice(0, half)}…${message.slice(-half)}` : message;
  return { ...textReply(text), isError: true };
}
