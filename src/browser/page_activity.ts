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

/** Streams never finish, and beacons change nothing. A frame's own load is part of its parent's. */
const UNAWAITED = ["EventSource", "Media", "Ping", "Prefetch", "Document"];

export class PageActivity {
  /** The last request for the top frame. */
  response: PageResponse = { url: "about:blank" };
  /** Every origin that has been asked for. */
  readonly origins = new Set<string>();
  /** The requests that are under way, with their URLs. */
  readonly pending = new Map<string, string>();
  stage: "navigating" | "parsed" | "loaded" = "loaded";
  lastRequest = "";
  lastChange = performance.now();
  documentRequest?: string;
  /** How many documents the top frame has asked for. */
  navigations = 0;

  constructor(session: Session, topFrame: string) {
    const touch = (): number => this.lastChange = performance.now();
    session.on<RequestEvent>("Network.requestWillBeSent", ({ requestId, loaderId, frameId, type = "", request }) => {
      if (type === "Document" && frameId === topFrame) {
        this.documentRequest = requestId;
        this.navigations++;
        this.response = { url: request.url };
        this.stage = "navigating";
      }
      if (/^https?:/.test(request.url)) this.origins.add(new URL(request.url).origin);
      // A worker's script has no loader, and its end is told to the worker alone.
      if (UNAWAITED.includes(type) || !loaderId) return;
      this.pending.set(requestId, this.lastRequest = request.url);
      touch();
    });
    session.on<{ requestId: string; response: PageResponse }>("Network.responseReceived", ({ requestId, response }) => {
      const { status, mimeType } = response;
      if (requestId === this.documentRequest) Object.assign(this.response, { status, mimeType });
    });
    const finish = ({ requestId, errorText }: { requestId: string; errorText?: string }): void => {
      if (this.pending.delete(requestId)) touch();
      if (requestId === this.documentRequest && errorText) this.response.error = errorText;
    };
    session.on("Network.loadingFinished", finish);
    session.on("Network.loadingFailed", finish);
    session.on<{ frame: { id: string } }>("Page.frameNavigated", ({ frame }) => {
      if (frame.id === topFrame) this.pending.clear();
    });
    const reach = (stage: typeof this.stage) => (): void => {
      this.stage = stage;
      touch();
    };
    session.on("Page.domContentEventFired", reach("parsed"));
    session.on("Page.loadEventFired", reach("loaded"));
  }
}
