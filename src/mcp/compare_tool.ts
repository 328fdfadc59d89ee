import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { inlineImage } from "../compare/inline_image.ts";
import { OPTION_SCHEMAS, parseOptions } from "../compare/options.ts";
import { type CompareOptions, DEFAULTS, spell } from "../compare/settings.ts";
import { type CompareResult, toBrief } from "../results/comparison.ts";
import { runTask } from "../workers/pool.ts";
import type { PathGuard } from "../allowed_paths.ts";
import { textReply } from "./reply.ts";
import { registerTool } from "./tool.ts";

export interface CompareToolOptions {
  /** Where pictures go. A client cannot choose this. */
  outDir?: string;
  guard: PathGuard;
}

const DESCRIPTION =
  `Compares a reference (a design mock, a baseline) with a screenshot and says what changed, in terms \
you can act on. Read \`verdict\` (identical, noise, changed, not-found) and \`causes\`: the few edits that a person \
would make (a colour, a text size, a gap, a width, other words), each with the source's value (from), the target's (to) \
and places in the target's pixels. What an edit only pushed along is not listed. \`objects\` counts what already matches. \
The images may differ in size: a component is found in a page, exports at another scale are detected, and a page that \
grew is compared whole. Pass brief: true to leave out \`changes\` (each place and each move) and \`clusters\` (where \
pixels differ), images: true to see an overview, and zoom to see one place enlarged. Reads PNG and JPEG files, and \
writes a heatmap and a composite.`;

const NAMES = (Object.keys(OPTION_SCHEMAS) as (keyof CompareOptions)[]).filter((name) => name !== "outDir");
const MAX_TEXT = 20_000;

/** The result as JSON. Unless the caller asked for more, the smallest clusters make way to keep it short. */
function resultText(result: CompareResult, maxClusters: number): string {
  const shown = { ...result, clusters: [...result.clusters], pictures: undefined };
  const captions = result.pictures?.reduce((sum, { caption }) => sum + caption.length, 0) ?? 0;
  let text = JSON.stringify(shown);
  while (maxClusters <= DEFAULTS.maxClusters && text.length + captions >= MAX_TEXT && shown.clusters.pop()) {
    shown.clustersOmitted = (shown.clustersOmitted ?? 0) + 1;
    text = JSON.stringify(shown);
  }
  return text;
}

export function registerCompareTool(server: McpServer, { outDir, guard }: CompareToolOptions): void {
  const input: Record<string, z.ZodType> = {
    source_image: z.string().min(1).describe("Path or data URL of the reference: a design mock or a baseline"),
    target_image: z.string().min(1).describe("Path or data URL of the screenshot to check"),
    ...Object.fromEntries(NAMES.map((name) => [spell(name, "_"), OPTION_SCHEMAS[name]])),
  };
  registerTool(server, {
    name: "get_diff_of_images",
    title: "Compare two images",
    description: DESCRIPTION,
    input,
    annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false },
  }, async (args, { signal, notes }) => {
    const options: CompareOptions = Object.fromEntries(NAMES.map((name) => [name, args[spell(name, "_")]]));
    const [source, target] = [args.source_image, args.target_image].map(String)
      .map((given) => inlineImage(given) ?? guard(given));
    const result = await runTask("compare", [source, target, parseOptions({ ...options, outDir })], signal);
    if (notes.length > 0) result.notes = [...notes.splice(0), ...result.notes ?? []];
    const text = options.brief
      ? JSON.stringify({ ...toBrief(result), pictures: undefined })
      : resultText(result, Number(options.maxClusters));
    return textReply(text, result.pictures);
  });
}
