/** The Chrome DevTools Protocol over a pair of pipes: JSON messages, each ended by a zero byte. */
import { Buffer } from "node:buffer";
import { EventEmitter } from "node:events";
import type { Readable, Writable } from "node:stream";

/** The browser refused a command. */
export class ProtocolError extends Error {
  override name = "ProtocolError";
}

interface Message {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: object;
  result?: unknown;
  error?: { message: string };
}

/** Commands to one target, and its events. */
export class Session {
  readonly #write: (message: Message) => void;
  readonly #events = new EventEmitter();
  readonly #calls = new Map<number, (message: Message) => void>();
  readonly #life = new AbortController();
  readonly #waiters = new Set<(reason: unknown) => void>();
  #lastId = 0;

  constructor(write: (message: Message) => void) {
    this.#write = write;
  }

  get isOpen(): boolean {
    return !this.#life.signal.aborted;
  }

  /** The caller states the result's type, from the protocol's reference. */
  send<Result = unknown>(method: string, params: object = {}): Promise<Result> {
    return this.whileOpen(
      new Promise((resolve, reject) => {
        if (!this.isOpen) return;
        this.#calls.set(++this.#lastId, ({ result, error }) => {
          if (error) reject(new ProtocolError(`${method}: ${error.message}`));
          else resolve(result as Result);
        });
        this.#write({ id: this.#lastId, method, params });
      }),
    );
  }

  /** Returns a function that stops the listening. */
  on<Params>(event: string, listener: (params: Params) => void): () => void {
    this.#events.on(event, listener);
    return () => this.#events.off(event, listener);
  }

  /** Settles as `work` does, unless the session ends first. */
  whileOpen<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.isOpen) this.#waiters.add(reject);
      else reject(this.#life.signal.reason);
      work.then(resolve, reject).finally(() => this.#waiters.delete(reject));
    });
  }

  receive(message: Message): void {
    if (message.id === undefined) this.#events.emit(message.method!, message.params);
    else {
      this.#calls.get(message.id)?.(message);
      this.#calls.delete(message.id);
    }
  }

  /** Every command, waiting or yet to come, fails with the first reason given. */
  end(reason: unknown): void {
    this.#life.abort(reason);
    for (const reject of this.#waiters) reject(this.#life.signal.reason);
    this.#waiters.clear();
  }
}

export class Connection {
  /** The session of the browser itself. */
  readonly root: Session;
  readonly #output: Writable;
  readonly #sessions = new Map<string | undefined, Session>();

  constructor(output: Writable, input: Readable) {
    this.#output = output;
    this.root = this.open(undefined);
    let parts: Buffer[] = [];
    input.on("data", (chunk: Buffer) => {
      for (let end; (end = chunk.indexOf(0)) >= 0; chunk = chunk.subarray(end + 1), parts = []) {
        const message: Message = JSON.parse(Buffer.concat([...parts, chunk.subarray(0, end)]).toString());
        this.#sessions.get(message.sessionId)?.receive(message);
      }
      parts.push(chunk);
    });
    // A pipe breaks when the browser exits, and the exit says more.
    for (const pipe of [input, output]) pipe.on("error", () => {});
  }

  /** For a target that has been attached. */
  open(sessionId: string | undefined): Session {
    const session = new Session((message) => this.#output.write(`${JSON.stringify({ ...message, sessionId })}\0`));
    this.#sessions.set(sessionId, session);
    session.on<{ sessionId: string }>("Target.detachedFromTarget", ({ sessionId }) => {
      this.#sessions.get(sessionId)?.end(new ProtocolError("the page was closed"));
      this.#sessions.delete(sessionId);
    });
    return session;
  }

  async attach(targetId: string): Promise<Session> {
    const params = { targetId, flatten: true };
    return this.open((await this.root.send<{ sessionId: string }>("Target.attachToTarget", params)).sessionId);
  }

  end(reason: unknown): void {
    for (const session of this.#sessions.values()) session.end(reason);
  }
}
