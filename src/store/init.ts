/** Setting a project up. */
import { appendFileSync, mkdirSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { isWithin } from "../paths.ts";
import { entryAt, FORMAT_VERSION, jsonText, makeUntrackedFolder, readIfPresent, writeWhole, writing } from "./files.ts";
import { openProject, type Project, type RootOption } from "./project.ts";

/** Adds the lines that a file of git's lacks, and says whether it had to. */
function addLines(path: string, lines: string[], key: (line: string) => string): boolean {
  const text = new TextDecoder().decode(readIfPresent(path)),
    present = text.split("\n").map((line) => key(line.trim()));
  const absent = lines.filter((line) => !present.includes(key(line)));
  if (absent.length === 0) return false;
  writing(path, () => appendFileSync(path, `${text === "" || text.endsWith("\n") ? "" : "\n"}${absent.join("\n")}\n`));
  return true;
}

function gitPattern(root: string, folder: string): string {
  return `/${relative(root, folder).split(sep).join("/").replace(/[\\*?[]/g, "\\$&")}/`;
}

/** Records keep their line ends and are folded in a pull request, where the pictures are what to look at. */
function attributeLines({ root, baselinesDir, recordsDir, config }: Project): string[] {
  const baselines = config.baselinesDir ? resolve(root, config.baselinesDir) : baselinesDir;
  return [baselines, recordsDir].filter((folder) => isWithin(root, folder)).flatMap((folder) => {
    const pattern = `${gitPattern(root, folder).replaceAll("{platform}", "*").replaceAll(" ", "[[:space:]]")}**/`;
    const records = ["*.html", "*.json"].map((files) => `${pattern}${files} text eol=lf linguist-generated`);
    return folder === recordsDir ? records : [...records, `${pattern}*.png -text`];
  });
}

/** Makes what is missing of the store, overwriting nothing. Returns the files that it wrote. */
export function init(options: RootOption = {}): string[] {
  const project = openProject(options), { root, storeDir, baselinesDir, capturesDir, reportDir, config } = project;
  const written: string[] = [];
  const configPath = join(storeDir, "config.json");
  if (!entryAt(configPath)) {
    const { threshold, failOnMissing, mask, ignoreSelectors } = config;
    const chosen = { threshold, reportDir: config.reportDir, failOnMissing, mask, ignoreSelectors };
    writeWhole(configPath, jsonText({ formatVersion: FORMAT_VERSION, ...chosen }));
    written.push(configPath);
  }
  writing(baselinesDir, () => mkdirSync(baselinesDir, { recursive: true }));
  makeUntrackedFolder(capturesDir);
  const ignorePath = join(root, ".gitignore");
  const isOwnFolder = isWithin(root, reportDir) && !isWithin(reportDir, baselinesDir) && reportDir !== root;
  const bare = (line: string): string => line.replace(/^\/|\/$/g, "");
  if (isOwnFolder && addLines(ignorePath, [gitPattern(root, reportDir)], bare)) written.push(ignorePath);
  // A pattern that is there already has the attributes that its owner chose.
  const attributesPath = join(root, ".gitattributes");
  if (addLines(attributesPath, attributeLines(project), (line) => line.split(/\s/)[0])) written.push(attributesPath);
  return written;
}
