import type { ImageInput } from "../compare/inputs.ts";
import type { InspectResult } from "../results/inspection.ts";
import type { NodesInput } from "./figma/file.ts";
import { type InspectOptions, parseInspectOptions } from "./inspect_options.ts";

/** The options of {@linkcode inspectDesign}. */
export interface InspectDesignOptions extends InspectOptions {
  /** Figma's node tree for the design: a saved reply of its REST API, as a path or parsed. */
  nodes?: NodesInput;
}

/**
 * Outlines a design before any page exists: its boxes, texts and pictures with their sizes, gaps and colours. It needs no
 * browser, and writes no file.
 *
 * @example
 * ```ts
 * import { inspectDesign } from "@onionskin/onionskin";
 * import assert from "node:assert/strict";
 *
 * const { outline, palette, description } = await inspectDesign("fixtures/plans/design.png");
 * assert.equal(outline.box.width, 1024);
 * assert.ok(palette.some(({ color }) => color === "#5b4fe0"));
 * console.log(description);
 * ```
 */
export async function inspectDesign(design: ImageInput, options: InspectDesignOptions = {}): Promise<InspectResult> {
  const { nodes, ...rest } = options, settings = parseInspectOptions(rest);
  const { inspect } = await import("./inspect.ts");
  return await inspect({ design, nodes, settings });
}
