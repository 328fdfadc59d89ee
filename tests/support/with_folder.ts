import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Runs `body` with a new, empty folder, and removes it afterwards. */
export async function withFolder(body) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "onionskin-test-")));
  try {
    return await body(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
