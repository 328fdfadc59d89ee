/** Where code runs: a page's own document, or a frame's. */
import type { FrameHandle } from "../capture/frames.ts";
import type { CapturableFrame } from "../capture/page.ts";
import type { Session } from "./devtools.ts";

interface Evaluated {
  result: { value?: unknown; objectId?: string };
  exceptionDetails?: { text: string; exception?: { description?: string } };
}

interface OwnerNode {
  frameId?: string;
  /** Present if the frame is in the same process. */
  contentDocument?: { backendNodeId: number };
}

export class Realm implements CapturableFrame {
  readonly #session: Session;
  /** The sessions of the page's frames that have a process of their own, by frame. */
  readonly #frameSessions: Map<string, Session>;
  /** For a frame that shares its session: its document. */
  readonly #objectId?: string;

  constructor(session: Session, frameSessions: Map<string, Session>, objectId?: string) {
    this.#session = session;
    this.#frameSessions = frameSessions;
    this.#objectId = objectId;
  }

  async #run(expression: string, returnByValue: boolean): Promise<Evaluated["result"]> {
    const objectId = this.#objectId, how = { returnByValue, awaitPromise: true };
    const { result, exceptionDetails: thrown } =
      await (objectId
        ? this.#session.send<Evaluated>("Runtime.callFunctionOn", {
          objectId,
          functionDeclaration: `() => ${expression}`,
          ...how,
        })
        : this.#session.send<Evaluated>("Runtime.evaluate", { expression, ...how }));
    if (thrown) throw new Error(thrown.exception?.description?.split("\n")[0] ?? thrown.text);
    return result;
  }

  async evaluate(expression: string): Promise<unknown> {
    return (await this.#run(expression, true)).value;
  }

  async evaluateHandle(expression: string): Promise<FrameHandle> {
    const session = this.#session, frames = this.#frameSessions, { objectId } = await this.#run(expression, false);
    return {
      async contentFrame(): Promise<Realm | null> {
        const { node } = await session.send<{ node: OwnerNode }>("DOM.describeNode", { objectId });
        if (!node.contentDocument) {
          return frames.has(node.frameId!) ? new Realm(frames.get(node.frameId!)!, frames) : null;
        }
        const { backendNodeId } = node.contentDocument;
        const { object } = await session.send<{ object: { objectId: string } }>("DOM.resolveNode", { backendNodeId });
        return new Realm(session, frames, object.objectId);
      },
      // It goes with its document.
      dispose: () => Promise.resolve(),
    };
  }
}
