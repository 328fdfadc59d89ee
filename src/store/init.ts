/** Setting a project up. */
import { appendFileSync, mkdirSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { isWithin } from "../paths.ts";
import { entryAt, FORMAT_VERSION, jsonText, makeUntrackedFolder, readIfPresent, writeWhole, writing } from "./files.ts";
import { openProject, type RootOption } from "./project.ts";

/** Adds a folder to the project's .gitignore, and says whether it had to. */
function ignoreInGit(path: string, folder: string): boolean {
  const text = new TextDecoder().decode(readIfPresent(path));
  const pattern = folder.split(sep).join("/").replace(/[\\*?[]/g, "\\$&");
  if (text.split("\n").some((line) => line.trim().replace(/^\/|\/$/g, "") === pattern)) return false;
  writing(path, () => appendFileSync(path, `${text === "" || text.endsWith("\n") ? "" : "\n"}/${pattern}/\n`));
  return true;
}

/** Makes what is missing of the store, overwriting nothing. Returns the files that it wrote. */
export function init(options: RootOption = {}): string[] {
  const { root, storeDir, baselinesDir, capturesDir, reportDir, config } = openProject(options);
  const written: string[] = [];
  const configPath = join(storeDir, "config.json");
  if (!entryAt(configPath)) {
    const { threshold, failOnDiff, failOnMissing, mask, ignoreSelectors } = config;
    const chosen = { threshold, reportDir: config.reportDir, failOnDiff, failOnMissing, mask, ignoreSelectors };
    writeWhole(configPath, jsonText({ formatVersion: FORMAT_VERSION, ...chosen }));
    written.push(configPath);
  }
  writing(baselinesDir, () => mkdirSync(baselinesDir, { recursive: true }));
  makeUntrackedFolder(capturesDir);
  const ignorePath = join(root, ".gitignore");
  const isOwnFolder = isWithin(root, reportDir) && !isWithin(reportDir, baselinesDir) && reportDir !== root;
  if (isOwnFolder && ignoreInGit(ignorePath, relative(root, reportDir))) written.push(ignorePath);
  return written;
}
