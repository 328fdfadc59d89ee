/** The SDK's transport on standard input and output, which by itself would end the server at a large request. */
import { INVALID_REQUEST, type JSONRPCMessage } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { Buffer } from "node:buffer";
import process from "node:process";
import { PassThrough } from "node:stream";
import { setTimeout } from "node:timers";
import { oneLine } from "../text.ts";

/** Room for two pictures of 24 MB as data URLs. */
const MAX_REQUEST_BYTES = 64 * 2 ** 20;
const TOO_LARGE = `The request is past the limit of ${MAX_REQUEST_BYTES / 2 ** 20} MB. ` +
  "Save the pictures to files, and give their paths.";

/** Calls under way when the input closes get this long to answer, for a script that pipes its requests in. */
const GRACE_MS = 2000;

/** A request's `id` stands before or after its `params`, so it is found within this many bytes of one end. */
const EDGE_BYTES = 1024;
const STRING = String.raw`"(?:[^"\\]|\\.)*"`, MEMBER = String.raw`\s*${STRING}\s*:\s*${STRING}\s*`;
const ID = String.raw`\s*"id"\s*:\s*(-?\d+|${STRING})\s*`;
const LEADING_ID = new RegExp(String.raw`^\s*\{(?:${MEMBER},)*${ID}`);
const TRAILING_ID = new RegExp(String.raw`,${ID}(?:,${MEMBER})*\}\s*$`);

function findId(head: Buffer, tail: Buffer): string | number | undefined {
  try {
    return JSON.parse((LEADING_ID.exec(head.toString()) ?? TRAILING_ID.exec(tail.toString()))?.[1] ?? "");
  } catch {
    return undefined;
  }
}

/** The SDK's own errors quote a request at any length, as that for an unknown tool does. */
class Transport extends StdioServerTransport {
  override send(message: JSONRPCMessage): Promise<void> {
    if (!("error" in message)) return super.send(message);
    return super.send({ ...message, error: { ...message.error, message: oneLine(message.error.message, 300) } });
  }
}

export function createTransport(): StdioServerTransport {
  const lines = new PassThrough();
  const transport = new Transport(lines, process.stdout, { maxBufferSize: Infinity });
  let parts: Buffer[] = [], length = 0, tail = Buffer.alloc(0);

  const append = (part: Buffer): void => {
    if (length <= MAX_REQUEST_BYTES) parts.push(part);
    length += part.length;
    tail = Buffer.concat([tail, part.subarray(-EDGE_BYTES)]).subarray(-EDGE_BYTES);
  };
  const endLine = (): void => {
    if (length <= MAX_REQUEST_BYTES) lines.write(Buffer.concat([...parts, Buffer.from("\n")]));
    else {
      const id = findId(Buffer.concat(parts, EDGE_BYTES), tail);
      // A client that has gone needs no answer.
      transport.send({ jsonrpc: "2.0", id, error: { code: INVALID_REQUEST, message: TOO_LARGE } }).catch(() => {});
    }
    [parts, length] = [[], 0];
  };

  process.stdin.on("data", (chunk: Buffer) => {
    let start = 0;
    for (let end; (end = chunk.indexOf(0x0a, start)) >= 0; start = end + 1) {
      append(chunk.subarray(start, end));
      endLine();
    }
    append(chunk.subarray(start));
  });
  // Ending the lines cancels every call, and an idle worker does not keep the process alive.
  process.stdin.once("end", () => {
    endLine();
    setTimeout(() => lines.end(), GRACE_MS).unref();
  });
  process.stdin.once("error", () => lines.end());
  process.stdout.once("error", () => process.stdin.destroy());
  return transport;
}
