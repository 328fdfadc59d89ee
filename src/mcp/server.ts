// @ts-types="@modelcontextprotocol/sdk/server/mcp"
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
// @ts-types="@modelcontextprotocol/sdk/server/stdio"
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
// @ts-types="@modelcontextprotocol/sdk/validation/ajv"
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv-provider.js";
import process from "node:process";
import { setTimeout } from "node:timers";
import { VERSION } from "../version.ts";
import { keepWarm } from "../workers/pool.ts";
import { type CompareToolOptions, registerCompareTool } from "./compare_tool.ts";
import { registerReviewTools } from "./review_tools.ts";

export interface ServerOptions extends CompareToolOptions {
  root: string;
  approvalPrompt?: boolean;
}

/** Calls under way when the input closes get this long to answer, for a script that pipes its requests in. */
const GRACE_MS = 2000;

/** Starts serving on standard input and output. The process lives until the client closes its input. */
export async function serve(options: ServerOptions): Promise<void> {
  const server = new McpServer({ name: "onionskin", version: VERSION }, {
    // The SDK would else build its validator now, for the forms that this server never asks a user to fill in.
    jsonSchemaValidator: { getValidator: (schema) => new AjvJsonSchemaValidator().getValidator(schema) },
  });
  registerCompareTool(server, options);
  registerReviewTools(server, options);
  // Not sooner, so that the worker's start does not hold up the answer to `initialize`.
  server.server.oninitialized = keepWarm;
  // Closing cancels every call, and an idle worker does not keep the process alive.
  process.stdin.once("end", () => setTimeout(() => server.close(), GRACE_MS).unref());
  process.stdout.on("error", () => server.close());
  await server.connect(new StdioServerTransport());
}
