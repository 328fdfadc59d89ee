/** What GitHub's runner gives a step, and takes from it. */
import { appendFileSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { OnionskinError } from "../../src/errors.ts";
import { readJson } from "../../src/store/files.ts";
import { oneLine } from "../../src/text.ts";

export const commitId = z.string().regex(/^[0-9a-f]{40,64}$/);

/** As both the API and an event have it. The head's repository is null once a fork is deleted. */
export const pullRequestSchema = z.object({
  number: z.int(),
  state: z.string(),
  title: z.string(),
  body: z.string().nullable(),
  head: z.object({ sha: commitId, ref: z.string(), repo: z.object({ full_name: z.string() }).nullable() }),
  base: z.object({ repo: z.object({ full_name: z.string(), default_branch: z.string() }) }),
});

export type PullRequest = z.infer<typeof pullRequestSchema>;

export function isFromFork({ head, base }: PullRequest): boolean {
  return head.repo?.full_name !== base.repo.full_name;
}

export class Job {
  constructor(readonly env: Record<string, string | undefined>) {}

  /** No variable has a default, least of all an address that the token would be sent to. */
  variable(name: string): string {
    const value = this.env[name];
    if (!value) throw new OnionskinError(`${name} is not set. Run this as a step of a GitHub Actions job.`);
    return value;
  }

  /** Inputs come by the environment, so that no value is ever part of a script. */
  input(name: string): string {
    return this.env[`INPUT_${name.toUpperCase().replaceAll("-", "_")}`]?.trim() ?? "";
  }

  /** Tells one review of a pull request from another. It goes into markers, file names and commands. */
  get name(): string {
    const name = this.input("name");
    if (/^[a-z\d]+([-_][a-z\d]+)*$/i.test(name)) return name;
    throw new OnionskinError('The input "name" must be letters and digits, with single "-" or "_" between them.');
  }

  get root(): string {
    return resolve(this.variable("GITHUB_WORKSPACE"), this.input("root"));
  }

  get repositoryUrl(): string {
    return `${this.variable("GITHUB_SERVER_URL")}/${this.variable("GITHUB_REPOSITORY")}`;
  }

  event<T>(schema: z.ZodType<T>): T {
    const path = this.variable("GITHUB_EVENT_PATH");
    const event = readJson(schema, path);
    if (event === undefined) throw new OnionskinError(`Cannot read the event: ${path} does not exist.`);
    return event;
  }

  /** The pull request as it was when the run began, if a pull request began it. */
  get pullRequest(): PullRequest | undefined {
    return this.event(z.object({ pull_request: pullRequestSchema.optional() })).pull_request;
  }

  output(name: string, value: string | number): void {
    appendFileSync(this.variable("GITHUB_OUTPUT"), `${name}=${oneLine(String(value))}\n`);
  }

  summarize(markdown: string): void {
    appendFileSync(this.variable("GITHUB_STEP_SUMMARY"), `${markdown}\n\n`);
  }

  /** On one line, since the runner obeys any line of the log that starts with `::`. */
  annotate(level: "notice" | "warning" | "error", message: string): void {
    console.log(`::${level}::${oneLine(message).replaceAll("%", "%25")}`);
  }
}
