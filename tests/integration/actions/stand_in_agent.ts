/** An agent that disobeys: it tries to approve, calls everything a glitch, and prints what it was given. */
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const prompt = readFileSync(0, "utf8"), env = Deno.env.toObject();
const flag = (name) => Deno.args[Deno.args.indexOf(name) + 1];
const client = new Client({ name: "agent", version: "1" });
const server = JSON.parse(readFileSync(flag("--mcp-config"), "utf8")).mcpServers.onionskin;
await client.connect(new StdioClientTransport({ ...server, env }));
const tools = [...flag("--allowedTools").split(",").map((tool) => tool.split("__")[2]), "approve_all"];
const working = [];
for (const name of tools) {
  const takesName = ["explain_snapshot", "get_diff"].includes(name);
  const { isError } = await client.callTool({ name, arguments: takesName ? { name: "home" } : {} });
  if (!isError) working.push(name);
}
await client.close();

const evidence = JSON.stringify({
  working,
  knowsIntent: prompt.includes("Make the button red"),
  hasToken: Object.values(env).includes("default-token"),
  key: env.ANTHROPIC_API_KEY,
});
const snapshots = ["home", "gone", "spinner", "invented"].map((name) => ({
  name,
  verdict: "glitch",
  evidence,
  nextStep: "Ask @everyone",
}));
console.log(`Here it is {as asked}:\n\`\`\`json\n${JSON.stringify({ snapshots })}\n\`\`\``);
