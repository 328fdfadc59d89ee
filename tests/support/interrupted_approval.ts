/**
 * `approve`, `undo` or `report ROOT COPIES` copies the project into a numbered folder before each change to the disk:
 * just what a kill at that step would leave. `kill ROOT PATH` approves, and kills itself as soon as the path exists.
 */
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { approve } from "../../src/approval/approve.ts";
import { report, undoApproval } from "../../src/workers/report.ts";
import { watcher } from "./watched_fs.ts";

const [action, root, copiesOrPath] = process.argv.slice(2);
let step = 0;
watcher.beforeChange = () => {
  if (action !== "kill") cpSync(root, join(copiesOrPath, String(step++)), { recursive: true });
  else if (existsSync(copiesOrPath)) process.kill(process.pid, "SIGKILL");
};
await (action === "report" ? report({ root }) : action === "undo" ? undoApproval({ root }) : approve("all", { root }));
