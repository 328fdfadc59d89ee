/** Which run, test and project a capture belongs to. */
import { randomUUID } from "node:crypto";
import { createRequire } from "node:module";
import process from "node:process";
import type { Run } from "../store/metadata.ts";

/** Set by the reporter, for the workers that the runner starts. */
export const RUN_VARIABLE = "ONIONSKIN_RUN";
export const ROOT_VARIABLE = "ONIONSKIN_ROOT";

interface TestInfo {
  titlePath: string[];
  project: { name: string };
  config: { projects: unknown[] };
}

const PROCESS_ID = randomUUID();
const attempts = new WeakMap<TestInfo, string>();

/** In a worker of Playwright Test the main script is Playwright's own, so this finds the very copy that is running. */
function runningTest(): TestInfo | undefined {
  if (process.env.TEST_WORKER_INDEX === undefined) return undefined;
  try {
    return createRequire(process.argv[1])("playwright/test").test.info();
  } catch {
    // Between tests, or in a process that a test started.
    return undefined;
  }
}

/** `project` is set where several Playwright projects would otherwise share their names. */
export function testContext(): { run: Run; project?: string; root?: string } {
  const root = process.env[ROOT_VARIABLE];
  const test = runningTest();
  if (!test) return { run: { id: PROCESS_ID, test: "", attempt: PROCESS_ID }, root };
  if (!attempts.has(test)) attempts.set(test, randomUUID());
  return {
    run: {
      id: process.env[RUN_VARIABLE] ?? `runner ${process.ppid}`,
      test: [test.project.name, ...test.titlePath].filter(Boolean).join(" › "),
      attempt: attempts.get(test)!,
    },
    project: test.config.projects.length > 1 ? test.project.name : undefined,
    root,
  };
}
