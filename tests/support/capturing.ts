/** The real command and server, with a browser. Their temp folder is the project's, so that its processes can be told. */
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BROWSER_VARIABLES, FOLDER_VARIABLES } from "../../src/browser/variables.ts";
import { listNames } from "../../src/store/names.ts";
import { chromiumPath } from "./browser.ts";
import { connect, runCli } from "./server.ts";
import { processesWith, until } from "./site.ts";

/** There is no permission for the network. */
export const permissions = ["-R", "-W", "--allow-run", `--allow-env=${[...FOLDER_VARIABLES, ...BROWSER_VARIABLES]}`];

export function environment(root) {
  mkdirSync(join(root, ".tmp"), { recursive: true });
  return { TMPDIR: join(root, ".tmp"), CHROME_PATH: chromiumPath };
}

export const onionskin = (root, ...args) => runCli(args, { permissions, cwd: root, env: environment(root) });

export const browserServer = (root, ...args) =>
  connect(["--browser", "--root", root, ...args], { permissions, env: environment(root) });

export const captured = (root) => listNames(join(root, ".onionskin/temp"));

export const stored = (root, name, file, encoding = "utf8") =>
  readFileSync(join(root, ".onionskin/temp", name, file), encoding);

export const screenshotSize = (root, name) =>
  [16, 20].map((at) => stored(root, name, "screenshot.png", null).readUInt32BE(at));

export const browserProcesses = (root) => processesWith(join(root, ".tmp", "onionskin-browser-"));

export async function assertBrowserGone(root, { withProfile = true } = {}) {
  await until(() => browserProcesses(root).length === 0, "the end of the browser");
  const profiles = () => readdirSync(join(root, ".tmp")).filter((name) => name.startsWith("onionskin-browser-"));
  if (withProfile) await until(() => profiles().length === 0, "the removal of its profile");
}

export function assertLines(text, ...patterns) {
  for (const pattern of patterns) assert.match(text, pattern);
}
