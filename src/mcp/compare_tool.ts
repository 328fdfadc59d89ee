import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { inlineImage } from "../compare/inline_image.ts";
import { type CompareOptions, OPTION_SCHEMAS, parseOptions, spell } from "../compare/options.ts";
import type { CompareResult } from "../results/comparison.ts";
import { runTask } from "../workers/pool.ts";
import type { PathGuard } from "./allowed_paths.ts";
import { textReply } from "./reply.ts";
import { registerTool } from "./tool.ts";

export interface CompareToolOptions {
  /** Where pictures go. A client cannot choose this. */
  outDir?: string;
  guard: PathGuard;
}

const DESCRIPTION =
  `Compares a reference (a design mock, a baseline) with a screenshot and says what changed, in terms \
you can act on. Read \`verdict\` (identical, noise, changed, not-found) and \`summary.description\` first, then \
\`changes\`: each is moved (dx, dy), added, removed, recolored (from, to) or changed, with a box in the target's pixels \
(for removed, the source's). Causes come before their consequences, so fix the first ones first. The images may differ \
in size: a component is found in a page, 1.5x, 2x and 3x exports are detected, and a page that grew is compared whole. \
\`clusters\` say where pixels differ. Pass images: true to see an overview and crops. Reads PNG and JPEG files, and \
writes a heatmap and a composite.`;

const NAMES = (Object.keys(OPTION_SCHEMAS) as (keyof CompareOptions)[]).filter((name) => name !== "outDir");
const MAX_TEXT = 20_000;
const DEFAULT_CLUSTERS = OPTION_SCHEMAS.maxClusters.parse(undefined);

/** The result as JSON. Unless the caller asked for more, the smallest clusters make way to keep it short. */
function resultText(result: CompareResult, maxClusters: number): string {
  const shown = { ...result, clusters: [...result.clusters], pictures: undefined };
  const captions = result.pictures?.reduce((sum, { caption }) => sum + caption.length, 0) ?? 0;
  let text = JSON.stringify(shown);
  while (maxClusters <= DEFAULT_CLUSTERS && text.length + captions >= MAX_TEXT && shown.clusters.pop()) {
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
    return textReply(resultText(result, Number(options.maxClusters)), result.pictures);
  });
}
