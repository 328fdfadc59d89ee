/** The one comment that an action keeps up to date. */
import * as z from "zod";
import type { GitHub } from "./github.ts";
import { type PullRequest, pullRequestSchema } from "./job.ts";

/** Whom the default token speaks as. Anyone can write a marker, but only a workflow can be this author. */
const AUTHOR = "github-actions[bot]";

const commentSchema = z.object({
  id: z.int(),
  body: z.string().default(""),
  updated_at: z.string(),
  user: z.object({ login: z.string() }).nullable(),
});

export type Comment = z.infer<typeof commentSchema>;

export class StickyComment {
  readonly #marker: string;

  constructor(private readonly github: GitHub, private readonly pull: PullRequest, kind: string, name: string) {
    this.#marker = `<!-- onionskin:${kind} ${name} -->\n`;
  }

  /** The marker counts only at the very start, where another workflow that quotes someone would not have it. */
  async find(): Promise<Comment | undefined> {
    for await (const comment of this.github.list(`/issues/${this.pull.number}/comments`, z.array(commentSchema))) {
      if (comment.user?.login === AUTHOR && comment.body.startsWith(this.#marker)) return comment;
    }
    return undefined;
  }

  /** A run that ends after the branch has moved on writes nothing, or it could replace a later run's comment. */
  async write(markdown: string, { create }: { create: boolean }): Promise<void> {
    const { number, head } = this.pull;
    const existing = await this.find();
    if ((await this.github.get(`/pulls/${number}`, pullRequestSchema)).head.sha !== head.sha) return;
    const body = this.#marker + markdown;
    if (existing) await this.github.write("PATCH", `/issues/comments/${existing.id}`, { body });
    else if (create) await this.github.write("POST", `/issues/${number}/comments`, { body });
  }
}
