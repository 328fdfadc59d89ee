// A comparison's options, with their defaults and help. Their ranges stand apart, as checking them loads a large library.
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

export const DEFAULTS: Readonly<Omit<Settings, Undecided>> = {
  threshold: 0.1,
  includeAa: false,
  minClusterSize: 4,
  includeFaint: true,
  ignore: [],
  mode: "auto",
  maxClusters: 50,
  images: false,
  brief: false,
};

export const OPTION_HELP: Record<keyof CompareOptions, string> = {
  threshold: "From 0 to 1; lower is more sensitive",
  includeAa: "Count anti-aliased pixels as different",
  minClusterSize: "Smaller components are not listed as clusters",
  clusterGap: "Merge clusters this close; 0 merges none (default: automatic)",
  includeFaint: "List coherent changes that stay under the threshold",
  ignore: "Boxes in the target's pixels to leave out of everything",
  mode: "For different sizes: locate finds a component in a page, page compares two versions of one page",
  scale: "Mock pixels per page pixel: 2 for a 2x export, 0.5 for a retina page (default: detected)",
  near: "A point in the page to prefer among places that look alike",
  maxClusters: "How many clusters to list; the rest are counted",
  images: "Also return an overview and crops with the causes numbered",
  brief: "Leave out changes and clusters, and answer with the causes alone",
  zoom: "A box in the target's pixels to return from both images, enlarged, aligned and unmarked",
  outDir: "Folder for the heatmap and composite (default: in the temp folder)",
};

/** An option's name with its words joined by `separator`, as in `include_aa` or `include-aa`. */
export function spell(name: string, separator: string): string {
  return name.replace(/[A-Z]/g, (letter) => separator + letter.toLowerCase());
}
