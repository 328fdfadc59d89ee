/**
 * `approve` or `undo FAULT ROOT COPIES` runs once for each of its changes to the disk, on a copy of the project, with the
 * disk failing at that change. It prints each copy's folder, with what was returned or thrown.
 */
import { cpSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { approve } from "../../src/approval/approve.ts";
import { undoApproval } from "../../src/workers/report.ts";
import { watcher } from "./watched_fs.ts";

const FAULTS = {
  /** It stays full, though files can still be renamed and deleted. */
  full: { code: "ENOSPC", hits: ["mkdirSync", "writeFileSync"], times: Infinity },
  broken: { code: "EIO", hits: ["renameSync"], times: 1 },
  busy: { code: "EBUSY", hits: ["renameSync", "rmSync"], times: 1 },
  scanned: { code: "EPERM", hits: ["renameSync"], times: 2 },
};

const [action, fault, original, copies] = process.argv.slice(2);
const { code, hits, times } = FAULTS[fault];
const runs = [];
for (let first = 0, step = 0; first <= step; first++) {
  const root = join(copies, String(first));
  cpSync(original, root, { recursive: true, preserveTimestamps: true });
  step = 0;
  watcher.beforeChange = (call) => {
    if (hits.includes(call) && step++ >= first && step <= first + times) throw Object.assign(new Error(code), { code });
  };
  const work = action === "undo" ? undoApproval({ root }) : approve("all", { root });
  runs.push({ root, ...await work.catch(({ name, message }) => ({ error: `${name}: ${message}` })) });
}
console.log(JSON.stringify(runs));
