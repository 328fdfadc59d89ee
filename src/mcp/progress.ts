import type { ReportOptions } from "../report/report.ts";
import { oneLine } from "../text.ts";
import type { ToolCall } from "./tool.ts";

/** Only a client that sent a token has asked for progress. */
export function progressSender({ request: { _meta, notify } }: ToolCall): ReportOptions["onProgress"] {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return undefined;
  return ({ done, total, name }) => {
    const params = { progressToken, progress: done, total, message: oneLine(name, 120) };
    // A client that has gone needs no progress, and the report is still worth finishing.
    notify({ method: "notifications/progress", params }).catch(() => {});
  };
}
