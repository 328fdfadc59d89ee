/**
 * The binary's entry. A binary's permissions are fixed when it is compiled, so it has those that a browser needs, and
 * gives them up here for good, before other code runs, unless the command line asks for a browser.
 */
import { BROWSER_VARIABLES } from "../browser/variables.ts";

const BROWSER_COMMANDS = ["capture", "match"];

const [command = ""] = Deno.args;
const isServer = command === "mcp" || command.startsWith("--");
if (!BROWSER_COMMANDS.includes(command) && !(isServer && Deno.args.includes("--browser"))) {
  Deno.permissions.revokeSync({ name: "run" });
  for (const variable of BROWSER_VARIABLES) Deno.permissions.revokeSync({ name: "env", variable });
}
await import("./main.ts");
