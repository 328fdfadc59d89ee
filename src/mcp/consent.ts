/** Asking the person at the client before an approval, by elicitation. */
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  type McpServer,
} from "@modelcontextprotocol/server";
import { createHash } from "node:crypto";
import { OnionskinError } from "../errors.ts";
import type { SnapshotResult } from "../results/review.ts";
import { listFirst, oneLine, plural } from "../text.ts";
import type { ToolCall } from "./tool.ts";

const LISTED = 10;

/** How a client of protocol 2026-07-28 describes itself in each request. An earlier one does so once, as it connects. */
interface Envelope {
  [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities;
  [CLIENT_INFO_META_KEY]?: Implementation;
}

/** Whether a form is the way to ask this client's user. */
export function asksByForm({ server }: McpServer, { request }: ToolCall): boolean {
  const envelope: Envelope = request.envelope ?? {};
  // Claude Code has just asked, for `requiresUserInteraction`, and some of its hosts decline every form unseen.
  if ((envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name === "claude-code") return false;
  const modes = (envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities())?.elicitation;
  // A client that names no mode means forms.
  return modes !== undefined && (modes.form !== undefined || modes.url === undefined);
}

function question(snapshots: SnapshotResult[]): string {
  const lines = snapshots.map(({ name, verdict, reason }) => oneLine(`- ${name} [${verdict}] ${reason}`, 160));
  return `Approve ${
    plural(snapshots.length, "snapshot")
  }? Later test runs will count what was captured as correct.\n\n` +
    `${listFirst(lines, LISTED, "\n")}\n\n\`onionskin approve --undo\` takes it back.`;
}

/**
 * The form to send, after which the call comes again with the answer; or nothing, once the person has agreed to these
 * very captures.
 *
 * @throws {OnionskinError} If they have not agreed.
 */
export function askConsent(snapshots: SnapshotResult[], { request }: ToolCall): InputRequiredResult | undefined {
  // Not signed: a client that forged this could as well forge the answer.
  const requestState = createHash("sha256").update(JSON.stringify(snapshots)).digest("hex");
  const answer = inputResponse(request.inputResponses, "consent");
  if (answer.kind === "elicit" && (answer.action !== "accept" || answer.content?.approve === false)) {
    throw new OnionskinError(
      "Nothing was approved: the person did not agree. Do not try again unless they ask. " +
        "If they saw no question, they can run `onionskin approve` themselves.",
    );
  }
  if (answer.kind === "elicit" && request.requestState() === requestState) return undefined;
  const consent = inputRequired.elicit({
    message: question(snapshots),
    // Some clients accept by themselves a form that requires nothing.
    requestedSchema: {
      type: "object",
      properties: { approve: { type: "boolean", title: "Replace the baselines", default: true } },
      required: ["approve"],
    },
  });
  return inputRequired({ inputRequests: { consent }, requestState });
}
