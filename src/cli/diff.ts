import { existsSync } from "node:fs";
import { inlineImage } from "../compare/inline_image.ts";
import { isFolder } from "../compare/inputs.ts";
import { writePictures } from "../compare/output_folder.ts";
import { runPipeline } from "../compare/pipeline.ts";
import { fileError, OnionskinError } from "../errors.ts";
import { localPath } from "../given_path.ts";
import { protectInputs, realLocation } from "../paths.ts";
import { type BriefResult, toBrief } from "../results/comparison.ts";
import { COMPARE_FLAGS, settingsFrom } from "./compare_flags.ts";
import { EXIT } from "./exit_codes.ts";
import { parseFlags } from "./flags.ts";
import { saveFile } from "./save_file.ts";
import { REPORT_FLAGS } from "./report_flags.ts";

const COMMAND = {
  usage: "diff SOURCE TARGET [options]",
  about: "Compares a reference (a mock, a baseline) with a screenshot, and says what changed.\n" +
    "Exits with 0 if nothing did, 1 if something did or the mock is not found, and 4 if it could not run.\n\n" +
    "Given two folders, it compares their pictures by relative path, and writes a report to --out-dir (default:\n" +
    "visual-diff). If none changed, it exits with 3 if the target lacks one, else with 2 if the source does.",
  positionals: true,
  flags: {
    json: { type: "boolean", help: "Print the whole result as JSON" },
    overview: {
      type: "string",
      value: "FILE",
      help: "Write source, target and diff as one PNG, with the causes numbered",
    },
    html: { type: "string", value: "FILE", help: "Write a page to look at, as one file with the pictures inside" },
    ...REPORT_FLAGS,
    markdown: { ...REPORT_FLAGS.markdown, help: `${REPORT_FLAGS.markdown.help} (folders)` },
    share: { ...REPORT_FLAGS.share, help: `${REPORT_FLAGS.share.help} (folders)` },
    ...COMPARE_FLAGS,
  },
} as const;

/** The result with its inline pictures as files. */
type Printed = Omit<BriefResult, "pictures"> & {
  overviewPath?: string;
  htmlPath?: string;
  pictures?: { caption: string; path: string }[];
};

function formatSummary(result: Printed, preamble: string): string {
  const { verdict, summary, causes, causesOmitted, objects, notes = [], pictures = [] } = result;
  const width = String(causes.length).length, widest = Math.max(...causes.map(({ what }) => what.length));
  const listed = causes.map(({ what, description, faint }, i) =>
    `  ${String(i + 1).padStart(width)}. ${what.padEnd(widest)}  ${description}${faint ? " (faint)" : ""}`
  );
  const files = {
    Heatmap: result.heatmapPath,
    Composite: result.compositePath,
    Overview: result.overviewPath,
    Page: result.htmlPath,
  };
  return [
    `${verdict}: ${preamble}`.trim(),
    ...listed,
    ...causesOmitted ? [`  and ${causesOmitted} less visible`] : [],
    "",
    ...objects.total > 0 ? [`${objects.matching} of ${objects.total} objects match.`] : [],
    `${summary.diffPixels} of ${summary.totalPixels} pixels differ (${summary.diffPercentage}%), in ` +
    `${summary.clusterCount} ${summary.clusterCount === 1 ? "cluster" : "clusters"}.`,
    ...notes.map((note) => `Note: ${note}`),
    ...Object.entries(files).flatMap(([label, path]) => path ? [`${label}: ${path}`] : []),
    ...pictures.map(({ caption, path }) => `${caption} ${path}`),
  ].join("\n");
}

function label(input: string): string {
  return inlineImage(input) ? "inline picture" : input;
}

export async function run(args: string[]): Promise<number> {
  const parsed = parseFlags(args, COMMAND);
  if (!parsed) return EXIT.ok;
  const { values } = parsed, positionals = parsed.positionals.map(localPath);
  if (positionals.length !== 2) {
    throw new OnionskinError(
      `diff takes two images or two folders, not ${positionals.length}. See \`onionskin diff --help\`.`,
    );
  }
  const settings = await settingsFrom(values);
  const [source, target] = positionals;
  if (positionals.every(isFolder)) {
    return await (await import("./diff_folders.ts")).runOnFolders(positionals, values, settings);
  }
  const folder = positionals.find(isFolder), other = folder === source ? target : source;
  if (folder !== undefined && !existsSync(other)) throw fileError("read", other, { code: "ENOENT" });
  if (values.markdown || values.share) {
    throw new OnionskinError(
      `--${values.share ? "share" : "markdown"} is for two folders. For two images, use --html FILE.`,
    );
  }
  if (values.open && !values.html) throw new OnionskinError("--open needs a page to open. Add --html FILE.");
  protectInputs(positionals, [values.overview, values.html]);
  if (values.overview && values.html && realLocation(values.overview) === realLocation(values.html)) {
    throw new OnionskinError("--overview and --html name the same file. Give each its own.");
  }
  // The page lays one heatmap over both images, which takes their tops together.
  const fromTop = values.html !== undefined;
  const { result: { pictures, ...rest }, analysis, images } = await runPipeline(source, target, {
    ...settings,
    fromTop,
  });
  const result: Printed = { ...settings.brief ? toBrief(rest) : rest, pictures: undefined };
  // Where the heatmap could not be written, these cannot be either, and a note already says why.
  result.pictures = !rest.heatmapPath ? undefined : pictures?.map(({ caption, png }) => ({
    caption,
    path: writePictures({ view: png }, settings.outDir).view,
  }));
  if (values.overview) {
    result.overviewPath = saveFile(values.overview, (await import("../compare/annotated.ts")).overviewPng(analysis));
  }
  if (values.html) {
    const { pairPage } = await import("../report/pair_page.ts");
    result.htmlPath = saveFile(
      values.html,
      pairPage(analysis, { name: `${label(source)} → ${label(target)}`, images, ignore: settings.ignore }),
    );
  }
  console.log(values.json ? JSON.stringify(result, undefined, 2) : formatSummary(result, analysis.preamble));
  if (values.open) await (await import("./open.ts")).openPage(values.html!);
  return result.verdict === "changed" || result.verdict === "not-found" ? EXIT.changed : EXIT.ok;
}
