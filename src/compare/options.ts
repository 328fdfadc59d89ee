import * as z from "zod";
import { OnionskinError } from "../errors.ts";
import type { Box, Point } from "../image/box.ts";

/** How to compare. The MCP tool spells these in snake_case and the command line in kebab-case. */
export interface CompareOptions {
  /** From 0 to 1; lower is more sensitive. Default 0.1. */
  threshold?: number;
  /** Count anti-aliased pixels as different. Default false. */
  includeAa?: boolean;
  /** Smaller components are not listed as clusters. Default 4. */
  minClusterSize?: number;
  /** Merge clusters this close; 0 merges none. Automatic by default. */
  clusterGap?: number;
  /** List coherent changes that stay under the threshold. Default true. */
  includeFaint?: boolean;
  /** Boxes in the target to leave out of everything. */
  ignore?: Box[];
  /** For different sizes: find the smaller image in the larger, or treat both as one page. Default `auto`. */
  mode?: "auto" | "locate" | "page";
  /** Pixels of the mock per pixel of the page. Detected by default. */
  scale?: number;
  /** A point in the page to prefer among places that look alike. */
  near?: Point;
  /** How many clusters to list. Default 50. */
  maxClusters?: number;
  /** Also return an overview and crops, sized for a model. Default false. */
  images?: boolean;
  /** Leave out `changes`, `clusters` and `clustering`. Default false. */
  brief?: boolean;
  /** A box in the target. Also return that place in both images, enlarged and aligned. */
  zoom?: Box;
  /** The folder for the heatmap and composite. By default, a private one in the temp folder. */
  outDir?: string;
}

type Undecided = "clusterGap" | "scale" | "near" | "zoom" | "outDir";

/** Options with their defaults filled in. */
export type Settings = Required<Omit<CompareOptions, Undecided>> & Pick<CompareOptions, Undecided>;

const point = { x: z.number(), y: z.number() };

/** The one declaration of each option's range, default and help text, for every face. */
export const OPTION_SCHEMAS: { [Name in keyof Required<Settings>]: z.ZodType<Settings[Name], CompareOptions[Name]> } = {
  threshold: z.number().min(0).max(1).default(0.1).describe("From 0 to 1; lower is more sensitive"),
  includeAa: z.boolean().default(false).describe("Count anti-aliased pixels as different"),
  minClusterSize: z.number().min(0).default(4).describe("Smaller components are not listed as clusters"),
  clusterGap: z.number().min(0).optional().describe("Merge clusters this close; 0 merges none (default: automatic)"),
  includeFaint: z.boolean().default(true).describe("List coherent changes that stay under the threshold"),
  ignore: z.array(z.object({ ...point, width: z.number().min(0), height: z.number().min(0) })).max(10_000).default([])
    .describe("Boxes in the target's pixels to leave out of everything"),
  mode: z.enum(["auto", "locate", "page"]).default("auto")
    .describe("For different sizes: locate finds a component in a page, page compares two versions of one page"),
  scale: z.number().min(0.125).max(8).optional()
    .describe("Mock pixels per page pixel: 2 for a 2x export, 0.5 for a retina page (default: detected)"),
  near: z.object(point).optional().describe("A point in the page to prefer among places that look alike"),
  maxClusters: z.int().min(0).default(50).describe("How many clusters to list; the rest are counted"),
  images: z.boolean().default(false).describe("Also return an overview and crops with the causes numbered"),
  brief: z.boolean().default(false).describe("Leave out changes and clusters, and answer with the causes alone"),
  zoom: z.object({ ...point, width: z.number().min(1), height: z.number().min(1) }).optional()
    .describe("A box in the target's pixels to return from both images, enlarged, aligned and unmarked"),
  outDir: z.string().min(1).optional().describe("Folder for the heatmap and composite (default: in the temp folder)"),
};

const schema = z.strictObject(OPTION_SCHEMAS);

/** An option's name with its words joined by `separator`, as in `include_aa` or `include-aa`. */
export function spell(name: string, separator: string): string {
  return name.replace(/[A-Z]/g, (letter) => separator + letter.toLowerCase());
}

/** Checks options and fills in the defaults. `spellName` spells an option as the caller knows it. */
export function parseOptions(options: unknown, spellName: (name: string) => string = (name) => name): Settings {
  const { data, error } = schema.safeParse(options);
  if (data) return data;
  const [{ path: [name, ...within], message }] = error.issues;
  const subject = name === undefined ? "options" : [spellName(String(name)), ...within].join(".");
  throw new OnionskinError(`Bad ${subject}: ${message}.`);
}
