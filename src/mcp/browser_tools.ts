/** The tools that start a browser. This is loaded only with `--browser`. */
import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { type Access, parseOrigin } from "../browser/access.ts";
import { MATCH_SCHEMAS } from "../repair/options.ts";
import { pageSettingsSchema } from "../store/page_schema.ts";
import { confineTo } from "./allowed_paths.ts";
import { progressSender } from "./progress.ts";
import { registerTool } from "./tool.ts";

export interface BrowserServerOptions {
  root: string;
  browserPath?: string;
  noSandbox?: boolean;
  allowDirs?: string[];
  allowOrigins?: string[];
}

/** What every browser tool works within. A client can set none of it. */
interface BrowserSetting {
  root: string;
  browserPath?: string;
  noSandbox?: boolean;
  access: Access;
}

const answers = (): Promise<typeof import("./capture_answer.ts")> => import("./capture_answer.ts");

function registerCapture(server: McpServer, { root, ...browser }: BrowserSetting): void {
  const { maxPages, waitFor, colorScheme, ...sameNamed } = pageSettingsSchema.shape;
  registerTool(
    server,
    {
      name: "capture_pages",
      title: "Capture pages",
      description:
        "Takes screenshots of pages in a browser, with no test suite, compares them with the baselines, and " +
        "answers as get_visual_results does. Call it before a UI edit, have the baselines approved, and call it again " +
        "after: it names the selector, property and values that changed. It changes no baseline. Loopback URLs and " +
        "local files can be opened; other origins only if the server was started with --allow-origin. " +
        "It answers within a minute; if pages are left, the same call again goes on with them.",
      input: {
        targets: z.array(z.string().min(1)).optional().describe(
          "Each a URL, a sitemap's URL, an HTML file, a folder of them, or a Storybook (its URL or built folder). " +
            "Paths are relative to the project. By default, the config's pages",
        ),
        ...sameNamed,
        max_pages: maxPages,
        wait_for: waitFor,
        color_scheme: colorScheme,
        storage_state: z.string().min(1).optional().describe(
          "The path of Playwright's file of cookies and storage",
        ),
      },
      annotations: {
        readOnlyHint: false,
        destructiveHint: true,
        idempotentHint: true,
        openWorldHint: browser.access.origins.length > 0,
      },
    },
    async ({ targets = [], storage_state, max_pages, wait_for, color_scheme, ...rest }, call) =>
      (await answers()).capturedPages(root, {
        ...browser,
        targets,
        settings: { ...rest, maxPages: max_pages, waitFor: wait_for, colorScheme: color_scheme },
        storageState: storage_state,
        signal: call.signal,
        onProgress: progressSender(call),
      }),
  );
}

function registerMatch(server: McpServer, setting: BrowserSetting): void {
  const { waitFor, ...sameNamed } = MATCH_SCHEMAS;
  registerTool(
    server,
    {
      name: "match_design",
      title: "Find the CSS fixes for a design",
      description:
        "Renders a page in a browser, compares it with a design, and returns the CSS edits that make it match, each " +
        "tried in that browser. Use it once a first draft has the design's content. Check that the reply's `viewport` " +
        "and `scale` are the frame's. Apply `fixes` in order: set `property` to `to` at `file` and `line`, or with no " +
        "`line` add that rule at the end of `file`, under its `media` query if it has one; where a fix names a utility " +
        "`class`, swap the class on its `element`. `after` is the page with all of them applied. Its `causes` are what " +
        "is left for you, such as other words, pictures and missing elements. It changes no file. " +
        "Loopback URLs and local files can be opened; other origins only if the server was started with --allow-origin.",
      input: {
        design_image: z.string().min(1).describe("Path or data URL of the design's export, at any scale"),
        url: z.string().min(1).describe("The page: a URL, or the path of an HTML file"),
        ...sameNamed,
        wait_for: waitFor,
      },
      annotations: { readOnlyHint: true, openWorldHint: setting.access.origins.length > 0 },
    },
    async ({ design_image, url, wait_for, ...rest }, call) =>
      (await import("./match_answer.ts")).matchedDesign({
        ...setting,
        design: design_image,
        url,
        settings: { ...rest, waitFor: wait_for },
        signal: call.signal,
        onProgress: progressSender(call),
      }),
  );
}

/** Checks the options at once, and returns what adds the tools to a server. */
export function browserTools(
  { root, browserPath, noSandbox, allowDirs = [], allowOrigins = [] }: BrowserServerOptions,
): (server: McpServer) => void {
  const setting = {
    root,
    browserPath,
    noSandbox,
    access: { origins: allowOrigins.map(parseOrigin), guardPath: confineTo(allowDirs) },
  };
  return (server) => {
    registerMatch(server, setting);
    registerCapture(server, setting);
  };
}
