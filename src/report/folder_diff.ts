/** Two folders of plain screenshots, compared by relative path. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isFolder } from "../compare/inputs.ts";
import { fileError, OnionskinError } from "../errors.ts";
import { protectInputs, realLocation } from "../paths.ts";
import type { Results } from "../results/review.ts";
import type { Config } from "../store/config.ts";
import { type BatchReviewer, compareAll, type ReportOptions } from "./report.ts";
import { replaceReport } from "./report_folder.ts";

const PICTURE_FILE = /\.(png|jpe?g|webp|tiff?)$/i;

/** A file's path without `.png`, unless it could then be taken for another file. */
function snapshotName(path: string): string {
  const bare = path.replace(/\.png$/, "");
  return PICTURE_FILE.test(bare) ? path : bare;
}

/** The pictures under a folder, as name and relative path. Links are followed, but not in a circle. */
function picturesIn(base: string, reportDir: string): Map<string, string> {
  const paths: string[] = [];
  const visit = (within: string, ancestors: string[]): void => {
    const folder = join(base, within);
    try {
      const real = realLocation(folder);
      if (ancestors.includes(real) || real === reportDir) return;
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        // Such as the ._home.png that macOS leaves beside home.png, which is no picture.
        if (entry.name.startsWith(".")) continue;
        const path = within + entry.name;
        if (entry.isDirectory() || entry.isSymbolicLink() && isFolder(join(base, path))) {
          visit(`${path}/`, [...ancestors, real]);
        } else if (PICTURE_FILE.test(entry.name)) paths.push(path);
      }
    } catch (error) {
      throw fileError("read", folder, error);
    }
  };
  visit("", []);
  return new Map(paths.sort().map((path) => [snapshotName(path), path]));
}

interface FolderOptions extends Pick<ReportOptions, "onProgress"> {
  reportDir: string;
  /** A file that the caller will write afterwards. */
  html?: string;
  config: Config;
  reviewAll: BatchReviewer;
}

export async function diffFolders(
  folders: string[],
  { reportDir, html, config, reviewAll, ...options }: FolderOptions,
): Promise<Results> {
  const [source, target] = folders;
  const inside = folders.find((folder) => realLocation(folder) === realLocation(reportDir));
  if (inside) {
    throw new OnionskinError(
      `Cannot write the report to ${reportDir}: it would lie among ${inside}. Choose another --out-dir.`,
    );
  }
  const [before, after] = folders.map((folder) => picturesIn(folder, realLocation(reportDir)));
  const pictures = [before, after].flatMap((side, at) => [...side.values()].map((path) => join(folders[at], path)));
  protectInputs([...folders, ...pictures], [join(reportDir, "images"), html]);
  if (before.size + after.size === 0) {
    throw new OnionskinError(`Nothing to compare: there is no PNG or JPEG file in ${source} or ${target}.`);
  }
  const sides = {
    ...{ config, baselinesDir: source, capturesDir: target, warnings: [] },
    baselines: [...before.keys()],
    captures: [...after.keys()],
    files: new Map([...before, ...after]),
  };
  return await replaceReport(
    { reportDir, kind: "folders" },
    (outDir, touch) => compareAll(sides, { outDir, touch, reviewAll }, options),
  );
}
