/** What the commands that start a browser share. */
import process from "node:process";
import { OnionskinError } from "../errors.ts";

export const BROWSER_FLAG = {
  "browser-path": {
    type: "string",
    value: "FILE",
    help: "Chrome, Chromium or Edge (default: CHROME_PATH, or the one that is installed)",
  },
} as const;

export const SANDBOX_FLAG = {
  "no-browser-sandbox": { type: "boolean", help: "Start the browser without its sandbox, as a container may need" },
} as const;

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** Lets `work` remove the browser's profile when the command is interrupted. A second signal ends it at once. */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort(new OnionskinError("Interrupted."));
  for (const name of STOP_SIGNALS) process.once(name, interrupt);
  try {
    return await work(interruption.signal);
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, interrupt);
  }
}

export const STORAGE_FLAG = {
  "storage-state": {
    type: "string",
    value: "FILE",
    help: "Cookies, local storage and IndexedDB, as Playwright saves them",
  },
} as const;

export const STEPS_FLAG = {
  steps: { type: "string", value: "JSON", help: `Input that leads to a state, as in '[{"click": "text=Invite"}]'` },
} as const;

/** What is not JSON is left as it is, for the schema to say what steps look like. */
export function readSteps(json: string | undefined): unknown {
  try {
    return json && JSON.parse(json);
  } catch {
    return json;
  }
}
