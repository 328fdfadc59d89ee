// What Deno 1.41 lacks of the Node interface. In the test's bundle, this stands for node:buffer, node:zlib,
// node:worker_threads and node:child_process.
import { Buffer } from "node:buffer";
import { spawn as spawnPlainly } from "node:child_process";
import { EventEmitter } from "node:events";
import process from "node:process";

Object.assign(globalThis, { Buffer, process });

export * from "node:zlib";
export { Buffer };

export const isUtf8 = (bytes) => Buffer.from(Buffer.from(bytes).toString()).equals(bytes);

const TABLE = Int32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = value >>> 1 ^ (value & 1) * 0xedb88320;
  return value;
});

export function crc32(bytes, start = 0) {
  return ~bytes.reduce((crc, byte) => crc >>> 8 ^ TABLE[(crc ^ byte) & 255], ~start) >>> 0;
}

/** That runtime has only the three standard pipes, so a shell moves two of them to the numbers that a browser wants. */
export function spawn(program, args, options) {
  if (options.stdio.length !== 5) return spawnPlainly(program, args, options);
  const script = 'exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null';
  const child = spawnPlainly("/bin/sh", ["-c", script, program, ...args], { ...options, stdio: "pipe" });
  return Object.assign(child, { stdio: [null, null, child.stderr, child.stdin, child.stdout] });
}

/** Node's worker, on the web's. That one always keeps the process alive, so here an idle one ends. */
export class Worker extends EventEmitter {
  #worker;
  #idleTimer;

  constructor(url, { workerData: { role } }) {
    super();
    // That runtime cannot hand a port to a worker, so a helper never starts.
    if (role.name === "helper") return;
    this.#worker = new globalThis.Worker(url, { type: "module" });
    this.#worker.onmessage = ({ data }) => this.emit("message", data);
  }
  postMessage(message) {
    this.#worker.postMessage(message);
  }
  ref() {
    clearTimeout(this.#idleTimer);
  }
  unref() {
    this.#idleTimer = setTimeout(() => this.emit("exit", 0), 500);
  }
  terminate() {
    this.#worker?.terminate();
  }
}

export class MessageChannel {}
export const workerData = { role: { name: "alone" }, stopFlag: new Int32Array(1) };
export const parentPort = {
  on: (event, listener) => globalThis.addEventListener(event, ({ data }) => listener(data)),
  postMessage: (message) => globalThis.postMessage(message),
};
