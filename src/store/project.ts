/** Where a project keeps its config, baselines, captures and report. */
import { join, resolve } from "node:path";
import process from "node:process";
import { OnionskinError, shownPath } from "../errors.ts";
import { overlaps } from "../paths.ts";
import { type Config, readConfig } from "./config.ts";
import { entryAt } from "./files.ts";

export const STORE_FOLDERS = [".onionskin", ".testivai"];

/** Plain data, so that it can be sent to a worker. Every path is absolute. */
export interface Project {
  root: string;
  storeDir: string;
  baselinesDir: string;
  /** Records of the pages that a test runner's own baselines show. */
  recordsDir: string;
  capturesDir: string;
  /** The lock and the undo data. */
  stateDir: string;
  reportDir: string;
  config: Config;
  warnings: string[];
}

/** Says which project to work on. */
export interface RootOption {
  /** The folder that holds `.onionskin/`; by default, the working directory. */
  root?: string;
}

export function pagePath({ reportDir }: Pick<Project, "reportDir">): string {
  return join(reportDir, "index.html");
}

export function resultsPath({ reportDir }: Pick<Project, "reportDir">): string {
  return join(reportDir, "results.json");
}

/** Captures and report pictures are deleted as a matter of course, so no baseline may lie among them. */
function checkApart({ storeDir, baselinesDir, capturesDir, stateDir, reportDir }: Project): void {
  for (const other of [capturesDir, stateDir, join(reportDir, "images")]) {
    if (overlaps(other, baselinesDir)) {
      throw new OnionskinError(
        `Cannot use ${join(storeDir, "config.json")}: the baselines in ${baselinesDir} overlap ${other}, ` +
          "which onionskin clears. Give baselinesDir and reportDir folders of their own.",
      );
    }
  }
}

/** The store in a folder, ours or else TestivAI's, if it has one. */
export function findStore(root: string): string | undefined {
  return STORE_FOLDERS.map((folder) => join(root, folder)).find(entryAt);
}

export function openProject({ root: given = "." }: RootOption = {}): Project {
  const root = resolve(given);
  const entry = entryAt(root);
  if (!entry || entry.isFile()) {
    throw new OnionskinError(
      `Cannot use ${shownPath(root)} as the project's root: there is no such folder. Check the path.`,
    );
  }
  const storeDir = findStore(root) ?? join(root, STORE_FOLDERS[0]);
  const { config, warnings } = readConfig(join(storeDir, "config.json"));
  // TestivAI fails on a change only when it is told to.
  if (storeDir === join(root, STORE_FOLDERS[1])) config.failOnDiff ??= false;
  const baselines = config.baselinesDir?.replaceAll("{platform}", process.platform);
  const project: Project = {
    root,
    storeDir,
    baselinesDir: baselines ? resolve(root, baselines) : join(storeDir, "baselines"),
    recordsDir: join(storeDir, "records"),
    capturesDir: join(storeDir, "temp"),
    stateDir: join(storeDir, "state"),
    reportDir: resolve(root, config.reportDir),
    config,
    warnings,
  };
  checkApart(project);
  return project;
}
