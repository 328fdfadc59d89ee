import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { pageSettingsSchema } from "../store/page_schema.ts";
import type { BrowserSetting } from "./browser_setting.ts";
import { progressSender } from "./progress.ts";
import { registerTool } from "./tool.ts";

const answers = (): Promise<typeof import("./capture_answer.ts")> => import("./capture_answer.ts");

export function registerCapture(server: McpServer, { root, ...browser }: BrowserSetting): void {
  const { maxPages, waitFor, colorScheme, ...sameNamed } = pageSettingsSchema.shape;
  registerTool(
    server,
    {
      name: "capture_pages",
      title: "Capture pages",
      description:
        "Says what your edit changed and what it broke. Call it before a UI edit and again after, with the same " +
        "arguments: the first line then gives any new problem (overlap, clipped, contrast, covered, overflow, focus) " +
        "and the edit, with its values, file and line. It takes screenshots in a browser, needs no tests and no " +
        "approval, and changes no baseline. Use steps to open a dialog, hover or focus. Loopback URLs and " +
        "local files can be opened; other origins only if the server was started with --allow-origin. " +
        "It answers within a minute; if pages are left, the same call again goes on with them.",
      input: {
        targets: z.array(z.string().min(1)).optional().describe(
          "Each a URL, a sitemap's URL, an HTML file, a folder of them, or a Storybook (its URL or built folder). " +
            "Paths are relative to the project. By default, the config's pages",
        ),
        against: z.string().min(1).optional().describe(
          'What to compare with: "last" (the previous capture of these pages), the URL or folder of another build, or ' +
            '"baselines". By default the baselines, or "last" if these pages have none',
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
        idempotentHint: false,
        openWorldHint: browser.access.origins.length > 0,
      },
    },
    async ({ targets = [], against, storage_state, max_pages, wait_for, color_scheme, ...rest }, call) =>
      (await answers()).capturedPages(root, {
        ...browser,
        targets,
        against,
        settings: { ...rest, maxPages: max_pages, waitFor: wait_for, colorScheme: color_scheme },
        storageState: storage_state,
        signal: call.signal,
        onProgress: progressSender(call),
      }),
  );
}
