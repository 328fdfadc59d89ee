// Deno's `postMessage` visits every element of a typed array, which takes 0.15 ms for each thousand. So an array
// crosses between threads as its buffer and its bounds. A shared buffer is then shared, and any other is copied.

const ARRAYS = { Uint8Array, Int32Array, Float64Array };

interface Packed {
  packedArray: keyof typeof ARRAYS;
  buffer: ArrayBufferLike;
  byteOffset: number;
  length: number;
}

/** A copy of plain objects and arrays, in which `replace` has had its say on every object. */
function mapped(value: unknown, replace: (part: object) => unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  const replaced = replace(value);
  if (replaced) return replaced;
  if (Array.isArray(value)) return value.map((part) => mapped(part, replace));
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  const copy: Record<string, unknown> = { ...value };
  for (const key in copy) copy[key] = mapped(copy[key], replace);
  return copy;
}

/** A message made ready to post. */
export function pack(message: unknown): unknown {
  return mapped(message, (part): Packed | undefined => {
    if (!ArrayBuffer.isView(part)) return undefined;
    const packedArray = (Object.keys(ARRAYS) as Packed["packedArray"][]).find((name) => part instanceof ARRAYS[name]);
    const { buffer, byteOffset, length } = part as Uint8Array;
    return packedArray && { packedArray, buffer, byteOffset, length };
  });
}

/** The message that was packed. */
export function unpack(message: unknown): unknown {
  return mapped(message, (part) => {
    const { packedArray, buffer, byteOffset, length } = part as Packed;
    return ArrayBuffer.isView(part) || !(buffer instanceof ArrayBuffer || buffer instanceof SharedArrayBuffer)
      ? undefined
      : new ARRAYS[packedArray](buffer as ArrayBuffer, byteOffset, length);
  });
}
