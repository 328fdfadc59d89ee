import type { ImageInput } from "../compare/inputs.ts";
import type { NodesInput } from "../design/figma/file.ts";
import type { MatchResult } from "../results/match.ts";
import { type MatchOptions, parseMatchOptions } from "./options.ts";

/** The options of {@linkcode matchDesign}. */
export interface MatchDesignOptions extends MatchOptions {
  /** Figma's node tree for the design: a saved reply of its REST API, as a path or parsed. Several may be given. */
  nodes?: NodesInput | NodesInput[];
  /** The project's folder, in which source files are looked for and from which they are named. Default: the working folder. */
  root?: string;
  /** Chrome, Chromium or Edge. By default the one in `CHROME_PATH`, or the one that is installed. */
  browserPath?: string;
  /** Start the browser without its sandbox, as a container may need. Default false. */
  noSandbox?: boolean;
  /** Stops the work and the browser. */
  signal?: AbortSignal;
  /** Hears of each step. */
  onProgress?: (progress: { done: number; total: number; name: string }) => void;
}

/**
 * Renders a page in a browser of its own, compares it with a design, and finds the CSS edits that make it match. Each
 * edit has been tried in that browser. No file is changed.
 *
 * @param design An export of one frame, or a list of the page's frames at different widths, for one patch that serves all.
 * @param url A URL, or the path of an HTML file.
 *
 * @example
 * ```ts
 * import { matchDesign } from "@onionskin/onionskin";
 * import assert from "node:assert/strict";
 *
 * const { fixes, after } = await matchDesign("fixtures/plans/design.png", "fixtures/plans/index.html", { seconds: 300 });
 * assert.ok(fixes.some(({ selector, property, to }) => `${selector} ${property}: ${to}` === ".plan padding: 2rem"));
 * assert.equal(after.objects.matching, after.objects.total);
 * ```
 */
export async function matchDesign(
  design: ImageInput | ImageInput[],
  url: string,
  options: MatchDesignOptions = {},
): Promise<MatchResult> {
  const { nodes = [], root = ".", browserPath, noSandbox, signal, onProgress, ...rest } = options,
    settings = parseMatchOptions(rest);
  // Comparing files loads none of the browser's code.
  const { repair } = await import("./repair.ts");
  const request = { designs: [design].flat(), nodes: [nodes].flat(), url };
  return await repair({ ...request, settings, root, browserPath, noSandbox, signal, onProgress });
}
