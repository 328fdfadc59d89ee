import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { MAIN, PERMISSIONS } from "./server.ts";

/** The SDK's present client on the real server, speaking protocol 2026-07-28 or nothing. Close it when done. */
export async function connectModern(args = [], { name = "test", capabilities = {} } = {}) {
  const client = new Client({ name, version: "1" }, {
    capabilities,
    versionNegotiation: { mode: { pin: "2026-07-28" } },
  });
  await client.connect(
    new StdioClientTransport({
      command: Deno.execPath(),
      args: ["run", "--no-prompt", ...PERMISSIONS, MAIN, "mcp", ...args],
      env: Deno.env.toObject(),
    }),
  );
  return client;
}
