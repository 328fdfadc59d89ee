/** GitHub's REST API, for one repository: pages, rate limits and errors. */
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { errorMessage, OnionskinError } from "../../src/errors.ts";
import { validate } from "../../src/store/files.ts";
import type { Job } from "./job.ts";

const ATTEMPTS = 4;
/** The hourly limit can take an hour to lift, for which a runner is not worth holding. */
const MAX_WAIT_SECONDS = 120;
const TIMEOUT_MS = 300_000;

type Method = "GET" | "POST" | "PATCH";

export class GitHubError extends OnionskinError {
  constructor(readonly status: number, message: string) {
    super(message);
  }
}

/** The seconds to wait, if a reply is a rate limit. GitHub asks for a minute where it names no time. */
function rateLimitDelay({ status, headers }: Response, message: string): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  if (headers.has("retry-after")) return Number(headers.get("retry-after"));
  if (headers.get("x-ratelimit-remaining") === "0") {
    return Math.max(1, Number(headers.get("x-ratelimit-reset")) - Date.now() / 1000);
  }
  return status === 429 || /rate limit/i.test(message) ? 60 : undefined;
}

async function send(url: string, init: RequestInit = {}): Promise<Response> {
  try {
    return await fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
  } catch (error) {
    throw new OnionskinError(`Cannot reach ${new URL(url).origin}: ${errorMessage(error)}. Try again.`);
  }
}

export class GitHub {
  readonly #base: string;
  readonly #token: string;

  constructor(job: Job) {
    this.#base = `${job.variable("GITHUB_API_URL")}/repos/${job.variable("GITHUB_REPOSITORY")}`;
    this.#token = job.variable("GITHUB_TOKEN");
  }

  async #request(method: Method, path: string, body?: object): Promise<Response> {
    for (let attempt = 1;; attempt++) {
      // A redirect to another host, as for an artifact, is followed without the token.
      const response = await send(this.#base + path, {
        method,
        body: body && JSON.stringify(body),
        headers: {
          "accept": "application/vnd.github+json",
          "authorization": `Bearer ${this.#token}`,
          "x-github-api-version": "2022-11-28",
          ...body && { "content-type": "application/json" },
        },
      });
      if (response.ok) return response;
      const reply = z.object({ message: z.string() }).safeParse(await response.json().catch(() => undefined));
      const message = reply.data?.message ?? response.statusText;
      const limit = rateLimitDelay(response, message);
      // A POST that failed on the server may have had its effect, and would have it twice.
      const delay = limit ?? (response.status >= 500 && method !== "POST" ? attempt : Infinity);
      if (attempt < ATTEMPTS && delay <= MAX_WAIT_SECONDS) await sleep(delay * 1000);
      else if (limit === undefined) {
        throw new GitHubError(response.status, `GitHub answered ${method} ${path} with ${response.status}: ${message}`);
      } else throw new OnionskinError(`GitHub's rate limit is reached. Try again in ${Math.ceil(limit / 60)} min.`);
    }
  }

  async get<T>(path: string, schema: z.ZodType<T>): Promise<T> {
    return validate(schema, await (await this.#request("GET", path)).json(), `GitHub's reply to ${path}`);
  }

  /** The items of every page. Pages are asked for by number, so the token goes to no address that a reply gave. */
  async *list<T>(path: string, schema: z.ZodType<T[]>, query: Record<string, string> = {}): AsyncGenerator<T> {
    for (let page = 1;; page++) {
      const search = new URLSearchParams({ ...query, per_page: "100", page: String(page) });
      const response = await this.#request("GET", `${path}?${search}`);
      yield* validate(schema, await response.json(), `GitHub's reply to ${path}`);
      if (!response.headers.get("link")?.includes('rel="next"')) return;
    }
  }

  async write(method: "POST" | "PATCH", path: string, body: object): Promise<void> {
    await (await this.#request(method, path, body)).body?.cancel();
  }

  async download(path: string): Promise<Uint8Array> {
    return new Uint8Array(await (await this.#request("GET", path)).arrayBuffer());
  }
}

/** What `request` gives, or undefined if GitHub answers with one of these statuses. */
export async function unlessStatus<T>(statuses: number[], request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof GitHubError && statuses.includes(error.status)) return undefined;
    throw error;
  }
}
