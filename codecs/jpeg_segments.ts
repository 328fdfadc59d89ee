import { Buffer } from "node:buffer";
import { cutShort, damaged, dataView } from "./format.ts";

export const JPEG_SIGNATURE = "\xff\xd8\xff";

export const SCAN = 0xda;
const FIRST_FRAME = 0xc0, FIRST_RESTART = 0xd0, START = 0xd8, END = 0xd9;

/** More than the largest file holds in full segments, and few enough to keep. */
const MAX_SEGMENTS = 10_000;

export interface Segment {
  marker: number;
  body: Uint8Array;
  /** The coded data that follows a scan's header. */
  data?: Uint8Array;
}

/** Where the next marker is that opens a segment or ends the file. Like libjpeg, passes over whatever comes first. */
function findMarker(file: Uint8Array, from: number): number {
  for (let at = file.indexOf(0xff, from); at >= 0; at = file.indexOf(0xff, at + 1)) {
    const marker = file[at + 1];
    if (marker >= FIRST_FRAME && marker < 0xff && (marker < FIRST_RESTART || marker > START)) return at;
  }
  throw cutShort();
}

/** The segments of a JPEG file, without stray bytes between them. With `headerOnly`, those before the first scan. */
export function readSegments(file: Uint8Array, headerOnly = false): Segment[] {
  const segments: Segment[] = [];
  for (let at = findMarker(file, 2); file[at + 1] !== END && !(headerOnly && file[at + 1] === SCAN);) {
    if (at + 4 > file.length) throw cutShort();
    const marker = file[at + 1], end = at + 2 + dataView(file).getUint16(at + 2), next = findMarker(file, end);
    const data = marker === SCAN ? file.subarray(end, next) : undefined;
    if (segments.push({ marker, body: file.subarray(at + 4, end), data }) > MAX_SEGMENTS) {
      throw damaged(`it has more than ${MAX_SEGMENTS} segments`);
    }
    at = next;
  }
  return segments;
}

export function writeSegments(segments: Segment[]): Uint8Array {
  const parts = segments.flatMap(({ marker, body, data }) => {
    const length = body.length + 2;
    return [Uint8Array.of(0xff, marker, length >> 8, length), body, ...data ? [data] : []];
  });
  return Buffer.concat([Uint8Array.of(0xff, START), ...parts, Uint8Array.of(0xff, END)]);
}
