/** A stand-in for GitHub on loopback: one repository with one pull request, its API, its artifacts and git over HTTP. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { checkRequest } from "./openapi.ts";

export const REPOSITORY = "acme/shop", TOKEN = "default-token", PUSH_TOKEN = "personal-token";
export const BOT = { id: 1, login: "github-actions[bot]", type: "Bot" };

export function git(cwd: string, ...args: string[]): string {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "core.quotePath=false"];
  return execFileSync("git", [...identity, ...args], { cwd, encoding: "utf8", stdio: "pipe" }).trimEnd();
}

export class StandIn {
  comments = [];
  statuses = [];
  artifacts = [];
  permissions = { writer: "write", owner: "admin", reader: "read" };
  pull = { state: "open", headRepository: REPOSITORY };
  isReadOnly = false;
  /** Each operation that was asked for, and the token of each push. */
  calls: string[] = [];
  pushTokens: string[] = [];
  /** By operation: replies to give in place of the real one, each once. */
  faults = {};
  /** Awaited when a push has learnt where the branches are, and has yet to send its commit. */
  beforePush = async () => {};

  #violations = [];
  #seconds = 0;
  #api = this.#serve((request) => this.#answer(request));
  /** Artifacts come from another origin, which must not be sent the token. */
  #storage = this.#serve((request) => {
    assert.equal(request.headers.get("authorization"), null);
    return new Response(this.artifacts[Number(new URL(request.url).pathname.slice(1)) - 1].bytes);
  });
  url = `http://127.0.0.1:${this.#api.addr.port}`;
  bare: string;

  constructor(readonly folder: string) {
    this.bare = join(folder, `${REPOSITORY}.git`);
    git(folder, "init", "--bare", "--initial-branch=main", this.bare);
    git(this.bare, "config", "http.receivepack", "true");
    git(this.bare, "config", "uploadpack.allowAnySHA1InWant", "true");
  }

  #serve(handler) {
    const onError = (error) => {
      this.#violations.push(error);
      return Response.json({ message: String(error) }, { status: 400 });
    };
    return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {}, onError }, handler);
  }

  async close() {
    await Promise.all([this.#api.shutdown(), this.#storage.shutdown()]);
    assert.deepEqual(this.#violations, []);
  }

  get head(): string {
    return git(this.bare, "rev-parse", "feature");
  }

  #now(): string {
    return new Date(Date.UTC(2026, 0, 1, 0, 0, ++this.#seconds)).toISOString();
  }

  addComment(user, body: string) {
    const now = this.#now(), comment = { id: this.comments.length + 1, user, body, created_at: now, updated_at: now };
    this.comments.push(comment);
    return comment;
  }

  pullRequest() {
    return {
      number: 7,
      state: this.pull.state,
      title: "Make the button red",
      body: null,
      head: { sha: this.head, ref: "feature", repo: { full_name: this.pull.headRepository } },
      base: { repo: { full_name: REPOSITORY, default_branch: "main" } },
    };
  }

  #files() {
    const diff = (...args) => git(this.bare, "diff", "main...feature", ...args);
    return diff("--name-only", "-z").split("\0").filter(Boolean).map((filename) => {
      const patch = /^@@[^]*/m.exec(diff("--", filename))?.[0];
      return { filename, changes: patch ? 1 : 0, ...patch && { patch } };
    });
  }

  async #git(request: Request, url: URL): Promise<Response> {
    const token = atob(request.headers.get("authorization")?.split(" ")[1] ?? "").split(":")[1];
    if (![TOKEN, PUSH_TOKEN].includes(token)) return new Response(null, { status: 401 });
    const input = await request.bytes();
    if (url.pathname.endsWith("git-receive-pack")) {
      this.pushTokens.push(token);
      await this.beforePush();
    }
    const output = execFileSync("git", ["http-backend"], {
      input: Buffer.from(input),
      stdio: "pipe",
      env: {
        PATH: Deno.env.get("PATH"),
        GIT_PROJECT_ROOT: this.folder,
        GIT_HTTP_EXPORT_ALL: "1",
        GIT_PROTOCOL: request.headers.get("git-protocol") ?? "",
        PATH_INFO: url.pathname,
        QUERY_STRING: url.search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers.get("content-type") ?? "",
        HTTP_CONTENT_ENCODING: request.headers.get("content-encoding") ?? "",
      },
    });
    const end = output.indexOf("\r\n\r\n");
    const headers = output.toString("latin1", 0, end).split("\r\n").map((line) => line.split(": "));
    return new Response(output.subarray(end + 4), { headers });
  }

  async #answer(request: Request): Promise<Response> {
    const url = new URL(request.url);
    if (url.pathname.startsWith(`/${REPOSITORY}.git/`)) return await this.#git(request, url);
    assert.equal(request.headers.get("authorization"), `Bearer ${TOKEN}`);
    const body = request.method === "GET" ? undefined : await request.json();
    const { id, parameters, reply } = checkRequest(request.method, url, body);
    assert.equal(`${parameters.owner}/${parameters.repo}`, REPOSITORY);
    this.calls.push(id);
    const [status, value, headers] = this.faults[id]?.shift() ??
      (body && this.isReadOnly ? [403, { message: "Resource not accessible by integration" }] : undefined) ??
      this.#operate(id, parameters, body, url);
    return new Response(reply(status, value), { status, headers });
  }

  #operate(id: string, parameters, body, url: URL) {
    const paged = (all, wrap = (items) => items) => {
      const { page = 1, per_page: size = 30 } = parameters, end = page * Math.min(size, 100);
      url.searchParams.set("page", page + 1);
      return [200, wrap(all.slice(end - size, end)), end < all.length ? { link: `<${url}>; rel="next"` } : {}];
    };
    const described = ({ bytes: _bytes, deleted: _deleted, ...artifact }) => artifact;
    const artifact = this.artifacts.find(({ id, deleted }) => id === parameters.artifact_id && !deleted);
    const notFound = [404, { message: "Not Found" }];
    // Limits that the description leaves out.
    assert.ok((body?.body ?? "").length <= 65_536 && (body?.description ?? "").length <= 140);
    switch (id) {
      case "pulls/get":
        return [200, this.pullRequest()];
      case "pulls/list-files":
        return paged(this.#files());
      case "issues/list-comments":
        return paged(this.comments);
      case "issues/create-comment":
        return [201, this.addComment(BOT, body.body)];
      case "issues/update-comment":
        return [200, Object.assign(this.comments[parameters.comment_id - 1], body, { updated_at: this.#now() })];
      case "repos/create-commit-status":
        git(this.bare, "cat-file", "-e", parameters.sha);
        this.statuses.push({ sha: parameters.sha, ...body });
        return [201, body];
      case "repos/get-collaborator-permission-level": {
        const permission = this.permissions[parameters.username];
        return permission ? [200, { permission }] : notFound;
      }
      case "actions/list-artifacts-for-repo": {
        const named = this.artifacts.filter(({ name, deleted }) => name === parameters.name && !deleted);
        return paged(named.toReversed().map(described), (artifacts) => ({ total_count: named.length, artifacts }));
      }
      case "actions/get-artifact":
        return artifact ? [200, described(artifact)] : notFound;
      case "actions/download-artifact":
        return artifact.expired
          ? [410, { message: "Artifact has expired" }]
          : [302, undefined, { location: `http://127.0.0.1:${this.#storage.addr.port}/${artifact.id}` }];
      default:
        assert.fail(`The stand-in lacks ${id}`);
    }
  }
}
