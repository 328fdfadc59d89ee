import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { MATCH_SCHEMAS } from "../repair/options.ts";
import type { BrowserSetting } from "./browser_setting.ts";
import { progressSender } from "./progress.ts";
import { registerTool } from "./tool.ts";

export function registerMatch(server: McpServer, setting: BrowserSetting): void {
  const { waitFor, storageState, ...sameNamed } = MATCH_SCHEMAS,
    path = z.string().min(1),
    paths = z.union([path, z.array(path)]);
  registerTool(
    server,
    {
      name: "match_design",
      title: "Find the CSS fixes for a design",
      description:
        "Renders a page in a browser, compares it with a design, and returns the CSS edits that make it match, each " +
        "tried in that browser. Use it once a first draft has the design's content. Check that the reply's `viewport` " +
        "and `scale` are the frame's. Apply `fixes` in order: set `property` to `to` at `file` and `line`, or with no " +
        "`line` add that rule at the end of `file`, under its `media` query if it has one; where a fix has " +
        "`newClass`, write that in the place of its `class`, or add it. `after` is the page with all of them applied. Its `causes` are what " +
        "is left for you, such as other words, pictures and missing elements. It changes no file. " +
        "Loopback URLs and local files can be opened; other origins only if the server was started with --allow-origin.",
      input: {
        design_image: paths.describe(
          "Path or data URL of the design's export, at any scale; or a list of the page's frames at different widths, for fixes that serve them all",
        ),
        design_nodes: paths.optional().describe(
          "Path of Figma's node tree (a saved REST reply), or a list of them. Gives exact values and the design's words",
        ),
        url: z.string().min(1).describe("The page: a URL, or the path of an HTML file"),
        ...sameNamed,
        wait_for: waitFor,
        storage_state: storageState,
      },
      annotations: { readOnlyHint: true, openWorldHint: setting.access.origins.length > 0 },
    },
    async ({ design_image, design_nodes = [], url, wait_for, storage_state, ...rest }, call) =>
      (await import("./match_answer.ts")).matchedDesign({
        ...setting,
        designs: [design_image].flat(),
        nodes: [design_nodes].flat(),
        url,
        settings: { ...rest, waitFor: wait_for, storageState: storage_state },
        signal: call.signal,
        onProgress: progressSender(call),
      }),
  );
}
