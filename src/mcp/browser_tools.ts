/** The tools that start a browser. This is loaded only with `--browser`. */
import type { McpServer } from "@modelcontextprotocol/server";
import { parseOrigin } from "../browser/access.ts";
import { confineTo } from "../allowed_paths.ts";
import { registerCapture } from "./capture_tool.ts";
import { registerMatch } from "./match_tool.ts";

export interface BrowserServerOptions {
  root: string;
  browserPath?: string;
  noSandbox?: boolean;
  allowDirs?: string[];
  allowOrigins?: string[];
}

/** Checks the options at once, and returns what adds the tools to a server. */
export function browserTools(
  { root, browserPath, noSandbox, allowDirs, allowOrigins = [] }: BrowserServerOptions,
): (server: McpServer) => void {
  const setting = {
    root,
    browserPath,
    noSandbox,
    allowDirs,
    access: { origins: allowOrigins.map(parseOrigin), guardPath: confineTo(allowDirs) },
  };
  return (server) => {
    registerMatch(server, setting);
    registerCapture(server, setting);
  };
}
