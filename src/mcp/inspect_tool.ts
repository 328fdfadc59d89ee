import type { McpServer } from "@modelcontextprotocol/server";
import { resolve } from "node:path";
import * as z from "zod";
import { inlineImage } from "../compare/inline_image.ts";
import { INSPECT_SCHEMAS } from "../design/inspect_options.ts";
import { localPath } from "../given_path.ts";
import type { PathGuard } from "../allowed_paths.ts";
import { textReply } from "./reply.ts";
import { registerTool } from "./tool.ts";

export function registerInspect(server: McpServer, { root, guard }: { root: string; guard: PathGuard }): void {
  const inProject = (path: string): string => guard(resolve(root, localPath(path)));
  registerTool(server, {
    name: "inspect_design",
    title: "Outline a design",
    description:
      "Outlines a design before you write its page: nested boxes, texts and pictures with their sizes, gaps, " +
      "colours, radii, letter heights and line pitch in CSS pixels, the palette and spacing scale, and a numbered " +
      "picture. With design_nodes the values are Figma's own and the words are given; without, read the words from the " +
      "picture. A value that is not sure is left out. Where the reply is cut short, give a `box` to see that part whole. " +
      "It needs no browser and writes no file.",
    input: {
      design_image: z.string().min(1).describe("Path or data URL of the design's export, at any scale"),
      design_nodes: z.string().min(1).optional().describe("Path of Figma's node tree: a saved reply of its REST API"),
      ...INSPECT_SCHEMAS,
      images: z.boolean().default(true).describe("Return the design with its items numbered"),
    },
    annotations: { readOnlyHint: true, openWorldHint: false },
  }, async ({ design_image, design_nodes, ...settings }) => {
    const { inspect } = await import("../design/inspect.ts");
    const design = inlineImage(design_image) ?? inProject(design_image);
    const { description, pictures } = await inspect({
      design,
      nodes: design_nodes && inProject(design_nodes),
      settings,
    });
    return textReply(description, pictures);
  });
}
