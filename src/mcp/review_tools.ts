/** The tools of the review, as a client sees them. */
import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { APPROVAL_NOTICE } from "../present/wording.ts";
import { openProject } from "../store/project.ts";
import { asksByForm } from "./consent.ts";
import { progressSender } from "./progress.ts";
import { registerPrompts } from "./prompts.ts";
import { type Answer, registerTool, type ToolCall } from "./tool.ts";

export interface ReviewServerOptions {
  root?: string;
  allowDirs?: string[];
  /** False if `--no-approval-prompt` was given; otherwise the config decides. */
  approvalPrompt?: boolean;
}

const READS = { readOnlyHint: true, openWorldHint: false };
const REPLACES = { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false };

/** About 12,000 tokens of indented JSON. Claude Code refuses a reply of more than 25,000. */
const REPORT_PART = 40_000;

const name = z.string().describe("The snapshot's name, as get_visual_results gives it");

/** Loaded at the first call, so that the server starts sooner. */
const answers = (): Promise<typeof import("./review_answers.ts")> => import("./review_answers.ts");

function registerReading(server: McpServer, root: string | undefined): void {
  registerTool(server, {
    name: "get_visual_results",
    title: "Visual results",
    description: "Start here after UI tests have run. Summarises the latest visual regression report: snapshots that " +
      "share one cause as groups, then a verdict and a reason for each other changed or new snapshot, then baselines " +
      "that got no capture. Says if the captures are newer than the report.",
    annotations: READS,
  }, async () => (await answers()).visualResults({ root }));

  registerTool(server, {
    name: "explain_snapshot",
    title: "Explain a snapshot",
    description:
      "The evidence for one snapshot's verdict, as JSON: its numbered causes, then four layers: pixel (regions and changes), element " +
      "(what lies under each region, page shift), dom (edits, and style edits with old and new values) and " +
      "environment. Ends with what to check. Also explains a missing baseline.",
    input: { name },
    annotations: READS,
  }, async ({ name }) => (await answers()).explanation({ root }, name));

  registerTool(server, {
    name: "triage_changes",
    title: "Triage the changes",
    description: "Sorts each changed snapshot of the latest report into bug, possible-bug, intended or glitch, and " +
      "links each cause to the line of a diff that made it. A page with a new problem is a bug, whatever the diff " +
      "explains. Without a diff nothing is intended.",
    input: { diff: z.string().optional().describe("The text of a unified diff, as `git diff` prints it") },
    annotations: READS,
  }, async ({ diff }) => (await answers()).triaged({ root }, diff));

  registerTool(server, {
    name: "get_report",
    title: "Raw report",
    description: "results.json as it is. A long one comes in parts, each of which says how to get the next. " +
      "Prefer get_visual_results and explain_snapshot.",
    input: {
      offset: z.int().min(0).default(0).describe("Start at this character"),
      limit: z.int().min(1).default(REPORT_PART).describe("At most this many characters"),
    },
    annotations: READS,
  }, async (part) => (await answers()).rawReport({ root }, part));

  for (const [tool, alias] of [["get_diff", ""], ["get_snapshot_diff", " The same as get_diff."]]) {
    registerTool(server, {
      name: tool,
      title: "Snapshot pictures",
      description: "Pictures of one snapshot: baseline, current capture and diff as an overview with the causes " +
        "numbered, then crops at full size. Give cause, or y and height, for that part alone. For a new snapshot or " +
        `a missing baseline, its one picture.${alias}`,
      input: {
        name,
        cause: z.int().min(1).optional().describe("Show only the first place of the cause with this number"),
        region: z.int().min(1).optional().describe("Show only this region of explain_snapshot's pixel layer"),
        y: z.int().min(0).optional().describe("Show only a band of the page, from this row"),
        height: z.int().min(1).optional().describe("The band's height; at most 1024 rows are shown"),
      },
      annotations: READS,
    }, async ({ name, ...framing }, { signal }) => (await answers()).pictures({ root }, name, framing, signal));
  }

  registerTool(server, {
    name: "list_baselines",
    title: "List baselines",
    description: "The names of the committed baselines, and their folder.",
    annotations: READS,
  }, async () => (await answers()).baselines({ root }));
}

/** A config that cannot be read must not stop the server, nor take the prompt away. */
function asksBeforeApproving({ root, approvalPrompt }: ReviewServerOptions): boolean {
  try {
    return approvalPrompt !== false && openProject({ root }).config.mcpApprovalPrompt;
  } catch {
    return true;
  }
}

function registerApproving(server: McpServer, options: ReviewServerOptions): void {
  const asks = asksBeforeApproving(options);
  const shared = { annotations: REPLACES, _meta: asks ? { "anthropic/requiresUserInteraction": true } : undefined };
  const approve = async (names: string[] | "all", call: ToolCall): Promise<Answer> =>
    (await answers()).approval({ root: options.root }, names, asks && asksByForm(server, call) ? call : undefined);
  const terms = `${APPROVAL_NOTICE} A capture that differs from the one in the report is refused. ` +
    "Returns {approved, failed}. `onionskin approve --undo` takes the last approval back.";

  registerTool(server, {
    name: "approve_snapshot",
    title: "Approve a snapshot",
    description: `Makes one capture the baseline. ${terms}`,
    input: { name },
    ...shared,
  }, ({ name }, call) => approve([name], call));
  registerTool(server, {
    name: "approve_all",
    title: "Approve all",
    description: `Makes every changed or new capture the baseline. ${terms}`,
    ...shared,
  }, (_, call) => approve("all", call));
}

export function registerReviewTools(server: McpServer, options: ReviewServerOptions): void {
  const { root, allowDirs } = options;
  registerReading(server, root);
  registerTool(
    server,
    {
      name: "run_report",
      title: "Run the report",
      description: "Compares the present captures with the baselines, replaces the report, and answers as " +
        "get_visual_results does. It runs no tests and changes no baseline.",
      annotations: REPLACES,
    },
    async (_, call) =>
      (await answers()).newReport({ root, signal: call.signal, onProgress: progressSender(call) }, allowDirs),
  );
  registerApproving(server, options);
  registerPrompts(server);
}
