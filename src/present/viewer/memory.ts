/** What the page keeps in the browser's storage. */

export interface Memory<Value> {
  read(): Value;
  write(changes: Partial<Value>): void;
}

/** Every file on a disk may share one storage, so each page has keys of its own. */
export function createMemory<Value extends object>(
  area: "localStorage" | "sessionStorage",
  name: string,
  initial: Value,
): Memory<Value> {
  const key = `onionskin ${name} ${location.pathname}`;
  let value = initial, isStored = true;

  function read(): Value {
    try {
      if (isStored) value = { ...initial, ...JSON.parse(globalThis[area].getItem(key) ?? "{}") };
    } catch {
      // A sandboxed page has no storage, and then remembers only while it is open.
    }
    return value;
  }

  function write(changes: Partial<Value>): void {
    value = { ...read(), ...changes };
    try {
      globalThis[area].setItem(key, JSON.stringify(value));
    } catch {
      isStored = false;
    }
  }

  return { read, write };
}
