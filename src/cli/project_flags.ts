/** What the commands of the review share. */
import { explained, OnionskinError } from "../errors.ts";

export const ROOT_FLAG = {
  root: { type: "string", value: "DIR", help: "The project (default: the working directory)" },
} as const;

/** With `--json`, a failure is JSON too, so that a script always has something to parse. */
export async function failingAsJson(json: boolean | undefined, work: () => Promise<number>): Promise<number> {
  try {
    return await work();
  } catch (thrown) {
    const error = explained(thrown);
    if (json && error instanceof OnionskinError) console.log(JSON.stringify({ error: error.message }));
    throw error;
  }
}
