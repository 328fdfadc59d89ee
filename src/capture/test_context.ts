/** Which run, test and project a capture belongs to. */
import { randomUUID } from "node:crypto";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import process from "node:process";
import type { Run } from "../store/metadata.ts";
import { findStore } from "../store/project.ts";

/** Set by the reporter, for the workers that the runner starts. */
export const RUN_VARIABLE = "ONIONSKIN_RUN";
export const ROOT_VARIABLE = "ONIONSKIN_ROOT";

export interface TestInfo {
  titlePath: string[];
  project: { name: string };
  config: { projects: unknown[]; configFile?: string; version?: string };
}

/** Before this, Playwright does not say which baseline a `toHaveScreenshot` uses. */
export const OLDEST_PLAYWRIGHT = "1.53";

export function isOldPlaywright(version: string = OLDEST_PLAYWRIGHT): boolean {
  return version.localeCompare(OLDEST_PLAYWRIGHT, "en", { numeric: true }) < 0;
}

const PROCESS_ID = randomUUID();
const attempts = new WeakMap<TestInfo, string>();

/** In a worker of Playwright Test the main script is Playwright's own, so this finds the very copy that is running. */
export function runningPlaywright<Module>(): Module | undefined {
  return process.env.TEST_WORKER_INDEX === undefined ? undefined : createRequire(process.argv[1])("playwright/test");
}

export function runningTest(): TestInfo | undefined {
  try {
    return runningPlaywright<{ test: { info(): TestInfo } }>()?.test.info();
  } catch {
    // Between tests, or in a process that a test started.
    return undefined;
  }
}

/** So that a run from any folder uses one store. One that is in the working directory already stays in use. */
export function defaultRoot(configFile: string | undefined): string {
  return configFile && !findStore(process.cwd()) ? dirname(configFile) : process.cwd();
}

/** The same in a worker and in the reporter. */
export function testName(titlePath: string[]): string {
  return titlePath.filter(Boolean).join(" › ");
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
      test: testName([test.project.name, ...test.titlePath]),
      attempt: attempts.get(test)!,
    },
    project: test.config.projects.length > 1 ? test.project.name : undefined,
    root: root ?? defaultRoot(test.config.configFile),
  };
}
