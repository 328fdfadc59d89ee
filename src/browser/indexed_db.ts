/** The IndexedDB databases that Playwright's `storageState({ indexedDB: true })` saves. */
import * as z from "zod";

const keyPaths = { keyPath: z.string().optional(), keyPathArray: z.array(z.string()).optional() };

export const databaseSchema = z.object({
  name: z.string(),
  version: z.int().positive(),
  stores: z.array(z.object({
    name: z.string(),
    autoIncrement: z.boolean().optional(),
    ...keyPaths,
    records: z.array(z.partialRecord(z.enum(["key", "keyEncoded", "value", "valueEncoded"]), z.unknown())),
    indexes: z.array(
      z.object({ name: z.string(), ...keyPaths, multiEntry: z.boolean().optional(), unique: z.boolean().optional() }),
    ).default([]),
  })),
});

export type Database = z.infer<typeof databaseSchema>;

/** Runs in the page, before its scripts. Requests to open a database take turns, so theirs find it filled. */
export function restoreDatabases(byOrigin: Record<string, Database[]>): void {
  /** What JSON cannot hold is tagged. Lists and objects have had two forms, the newer one a list that starts with its tag. */
  const decode = (encoded: unknown, seen: unknown[] = []): unknown => {
    if (typeof encoded !== "object" || encoded === null) return encoded;
    const { id = seen.length + 1, ...tagged } = Array.isArray(encoded)
      ? { [encoded[0]]: encoded.slice(1) }
      : encoded as Record<string, unknown>;
    const [[tag, value]] = Object.entries(tagged), parts = value as unknown[], text = value as string;
    const fields = value as Record<string, string>;
    const bytes = (): ArrayBuffer => Uint8Array.from(atob(fields.b), (letter) => letter.charCodeAt(0)).buffer;
    const fill = <T>(holder: T, add: (holder: T, value: unknown, key?: unknown) => unknown, hasKeys: boolean): T => {
      seen[Number(id) - 1] = holder;
      const isPaired = hasKeys && !Array.isArray(encoded);
      const flat = isPaired ? (parts as { k: unknown; v: unknown }[]).flatMap(({ k, v }) => [k, v]) : parts;
      for (let at = 0; at < flat.length;) {
        const key = hasKeys ? decode(flat[at++], seen) : undefined;
        add(holder, decode(flat[at++], seen), key);
      }
      return holder;
    };
    const makers: Record<string, () => unknown> = {
      a: () => fill<unknown[]>([], (list, item) => list.push(item), false),
      o: () => fill({}, (object, item, key) => Reflect.set(object, key as string, item), true),
      m: () => fill(new Map(), (map, item, key) => map.set(key, item), true),
      s: () => fill(new Set(), (set, item) => set.add(item), false),
      ref: () => seen[Number(value) - 1],
      v: () => text === "null" ? null : text === "undefined" ? undefined : Number(text),
      d: () => new Date(text),
      bi: () => BigInt(text),
      r: () => new RegExp(fields.p, fields.f),
      e: () => new Error(fields.m),
      ab: bytes,
      ta: () => {
        const [, kind, bits, clamped] = /^(\D+)(\d+)(c?)$/.exec(fields.k)!;
        const name = { i: "Int", ui: "Uint", f: "Float", bi: "BigInt", bui: "BigUint" }[kind];
        return new (Reflect.get(globalThis, `${name}${bits}${clamped && "Clamped"}Array`))(bytes());
      },
    };
    return makers[tag]?.();
  };

  for (const { name, version, stores } of byOrigin[location.origin] ?? []) {
    const request = indexedDB.open(name, version);
    request.onsuccess = () => request.result.close();
    request.onupgradeneeded = () => {
      for (const { name, autoIncrement, keyPath, keyPathArray, indexes, records } of stores) {
        const store = request.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
        for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath!, index);
        for (const { key, keyEncoded, value, valueEncoded } of records) {
          store.add(
            valueEncoded === undefined ? value : decode(valueEncoded),
            (key ?? decode(keyEncoded)) as IDBValidKey,
          );
        }
      }
    };
  }
}
