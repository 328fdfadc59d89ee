import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { fileURLToPath } from "node:url";

export const MAIN = fileURLToPath(new URL("../../src/cli/main.ts", import.meta.url));
export const PERMISSIONS = ["-R", "-W", "--allow-env=TMPDIR,TMP,TEMP,HOME,USERPROFILE"];

/** The SDK's client on the real server, which has only the documented permissions. Close it when done. */
export async function connect(
  args = [],
  { permissions = PERMISSIONS, env = {}, name = "test", capabilities = {} } = {},
) {
  const client = new Client({ name, version: "1" }, { capabilities });
  await client.connect(
    new StdioClientTransport({
      command: Deno.execPath(),
      args: ["run", "--no-prompt", ...permissions, MAIN, "mcp", ...args],
      env: { ...Deno.env.toObject(), ...env },
    }),
  );
  return client;
}

/** Runs the real command line. */
export async function runCli(args: string[], { permissions = PERMISSIONS, ...options } = {}) {
  const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "--no-prompt", ...permissions, MAIN, ...args],
    ...options,
  }).output();
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}
