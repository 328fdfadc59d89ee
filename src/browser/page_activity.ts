/** What a page is loading, from the protocol's events. */
import type { Session } from "./devtools.ts";

/** The answer to the request for a page. */
export interface PageResponse {
  /** After redirects. */
  url: string;
  status?: number;
  mimeType?: string;
  /** Chromium's name for a failure, such as `net::ERR_CONNECTION_REFUSED`. */
  error?: string;
}

interface RequestEvent {
  requestId: string;
  loaderId: string;
  frameId?: string;
  type?: string;
  request: { url: string };
}

/** Streams never finish, and beacons, manifests and favicons, which are among the `Other`, draw nothing. */
const UNAWAITED = ["EventSource", "Media", "Ping", "Prefetch", "Manifest", "Other"];

/** A page that has asked for one path so often is polling. */
const POLLS = 3;

export interface PendingRequest {
  url: string;
  type: string;
  frameId?: string;
  loaderId: string;
  /** Whether it is a poll or a stream, and so may go on for ever. */
  isEndless: boolean;
}

export class PageActivity {
  /** The last request for the top frame. */
  response: PageResponse = { url: "about:blank" };
  /** Every origin that has been asked for. */
  readonly origins = new Set<string>();
  /** The requests that are under way, by their ids. */
  readonly pending = new Map<string, PendingRequest>();
  stage: "navigating" | "parsed" | "loaded" = "loaded";
  lastRequest?: PendingRequest;
  /** When the top frame last asked for a document. */
  startedAt = performance.now();
  lastChange = performance.now();
  /** The same without the polls and streams. */
  lastProgress = performance.now();
  /** How many frames, scripts, stylesheets and data it has asked for, without those. */
  loads = 0;
  documentRequest?: string;
  /** How many documents the top frame has asked for. */
  navigations = 0;
  readonly #topFrame: string;
  readonly #timesAsked = new Map<string, number>();

  constructor(session: Session, topFrame: string) {
    this.#topFrame = topFrame;
    this.watch(session);
    const reach = (stage: typeof this.stage) => (): void => {
      this.stage = stage;
      this.#touch();
    };
    session.on("Page.domContentEventFired", reach("parsed"));
    session.on("Page.loadEventFired", reach("loaded"));
  }

  #touch(request?: PendingRequest): void {
    this.lastChange = performance.now();
    if (!request?.isEndless) this.lastProgress = this.lastChange;
  }

  /** The requests of a document that has gone may never be said to end. */
  #forget(isGone: (request: PendingRequest) => boolean): void {
    for (const [id, request] of this.pending) if (isGone(request)) this.pending.delete(id);
  }

  #begin({ requestId, loaderId, frameId, type = "", request: { url } }: RequestEvent): void {
    if (/^https?:/.test(url) && type !== "Other" && URL.canParse(url)) this.origins.add(new URL(url).origin);
    if (type === "Document" && frameId === this.#topFrame) {
      [this.documentRequest, this.response, this.stage] = [requestId, { url }, "navigating"];
      this.navigations++;
      this.startedAt = performance.now();
      return this.#timesAsked.clear();
    }
    // A worker's script has no loader, and its end is told to the worker alone.
    if (UNAWAITED.includes(type) || !loaderId) return;
    const path = url.replace(/\?.*/, ""), isEndless = (this.#timesAsked.get(path) ?? 0) >= POLLS;
    if (!isEndless && type !== "Image" && type !== "Font") this.loads++;
    this.pending.set(requestId, this.lastRequest = { url, type, frameId, loaderId, isEndless });
    this.#touch(this.lastRequest);
  }

  /** Follows the page's session, or that of a frame with a process of its own. A frame's request may span both. */
  watch(session: Session): void {
    session.on<RequestEvent>("Network.requestWillBeSent", (event) => this.#begin(event));
    session.on<{ requestId: string; response: PageResponse }>("Network.responseReceived", ({ requestId, response }) => {
      const { status, mimeType } = response, request = this.pending.get(requestId);
      if (requestId === this.documentRequest) Object.assign(this.response, { status, mimeType });
      if (request?.type === "Fetch" || request?.type === "XHR") request.isEndless = true;
    });
    const finish = ({ requestId, errorText }: { requestId: string; errorText?: string }): void => {
      const request = this.pending.get(requestId);
      if (requestId === this.documentRequest && errorText) this.response.error = errorText;
      if (!request) return;
      const path = request.url.replace(/\?.*/, ""), times = this.#timesAsked.get(path) ?? 0;
      this.#timesAsked.set(path, times + 1);
      this.pending.delete(requestId);
      this.#touch({ ...request, isEndless: times >= POLLS });
    };
    session.on("Network.loadingFinished", finish);
    session.on("Network.loadingFailed", finish);
    session.on<{ frame: { id: string; loaderId: string } }>("Page.frameNavigated", ({ frame: { id, loaderId } }) => {
      this.#forget((request) => id === this.#topFrame || request.frameId === id && request.loaderId !== loaderId);
    });
    session.on<{ frameId: string; reason: string }>("Page.frameDetached", ({ frameId, reason }) => {
      if (reason === "remove") this.#forget((request) => request.frameId === frameId);
    });
  }
}
