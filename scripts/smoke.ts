/**
 * `deno run -A scripts/smoke.ts BINARY`: does both jobs with a built onionskin, from an empty folder, through the MCP
 * SDK's client and on the command line. The packaging tests and the release workflow put every build through this.
 */
// @ts-types="@modelcontextprotocol/sdk/client"
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
// @ts-types="@modelcontextprotocol/sdk/client/stdio"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { encodePng } from "../codecs/png_writer.ts";
import { createImage, packedPixels } from "../src/image/image.ts";
import { VERSION } from "../src/version.ts";
import { run } from "./run.ts";

export const BLUE = 0xffdf734e | 0;
export const RED = 0xff2626dc | 0;
/** Enough for `report` to spread them over workers. */
const SNAPSHOTS = 10;

/** A white page with a grid of 60×30 buttons, one for each 200×200 pixels. */
export function buttons(color: number, side: number = 200): Uint8Array {
  const image = createImage(side, side), words = packedPixels(image).fill(-1);
  for (let y = 0; y < side; y++) {
    if (y % 200 < 20 || y % 200 >= 50) continue;
    for (let x = 20; x < side; x += 200) words.fill(color, y * side + x, y * side + Math.min(x + 60, side));
  }
  return encodePng(image);
}

export function put(path: string, content: Uint8Array): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** Gives a project `count` snapshots, each with the same baseline and the same capture. */
export function putSnapshots(root: string, count: number, baseline: Uint8Array, capture: Uint8Array): void {
  for (let i = 0; i < count; i++) {
    put(join(root, ".onionskin", "baselines", `page-${i}`, "screenshot.png"), baseline);
    put(join(root, ".onionskin", "temp", `page-${i}`, "screenshot.png"), capture);
  }
}

/** Calls a tool, which must not fail, and returns the blocks of its reply. */
export async function call(
  client: Client,
  name: string,
  args: Record<string, unknown> = {},
): Promise<{ type: string; text: string }[]> {
  const { content, isError } = await client.callTool({ name, arguments: args });
  assert.ok(!isError, JSON.stringify(content));
  return content as { type: string; text: string }[];
}

/** A server that works on its own thread lets through only the few pings that come before the work starts. */
export async function assertAnswersPings(client: Client, work: Promise<unknown>): Promise<void> {
  let pings = 0, done = false;
  const finished = work.finally(() => done = true);
  await Promise.all([
    finished,
    (async () => {
      for (; !done; pings++) await client.ping();
    })(),
  ]);
  assert.ok(pings >= 8, `only ${pings} pings were answered during a long call`);
}

async function overMcp(client: Client, folder: string): Promise<void> {
  const diff = (source: string, target: string, images: boolean): ReturnType<typeof call> =>
    call(client, "get_diff_of_images", { source_image: source, target_image: target, images });
  const reply = await diff("blue.png", "red.png", true);
  const { changes: [change], heatmapPath } = JSON.parse(reply[0].text);
  assert.deepEqual([change.kind, change.from, change.to], ["recolored", "#4e73df", "#dc2626"]);
  assert.equal(readFileSync(heatmapPath, "latin1").slice(1, 4), "PNG");
  assert.ok(reply.some(({ type }) => type === "image"));
  await assert.rejects(diff("blue.png", "absent.png", false), /Cannot read absent.png: it does not exist/);
  const inline = `data:image/png;base64,${readFileSync(join(folder, "red.png"), "base64")}`;
  assert.match((await diff(`~/${relative(homedir(), folder)}/blue.png`, inline, false))[0].text, /#dc2626/);

  const [source, target] = [BLUE, RED].map((color) => put(join(folder, `${color}.png`), buttons(color, 3000)));
  await assertAnswersPings(client, diff(source, target, false));

  assert.match((await call(client, "run_report"))[0].text, new RegExp(`${SNAPSHOTS} changed`));
  assert.ok((await call(client, "get_diff", { name: "page-0" })).some(({ type }) => type === "image"));
  let questions = 0;
  client.setRequestHandler(ElicitRequestSchema, () => {
    questions++;
    return { action: "accept", content: { approve: true } };
  });
  const [approval] = await call(client, "approve_snapshot", { name: "page-0" });
  assert.deepEqual([questions, JSON.parse(approval.text).approved], [1, ["page-0"]]);
}

/** `path` is the whole PATH that the program gets: by default it can find no Deno and no Node. */
export async function smoke([command, ...prefix]: string[], path: string = ""): Promise<void> {
  const cwd = mkdtempSync(join(tmpdir(), "onionskin-smoke-")), env = { PATH: path };
  const cli = (...args: string[]): Promise<string> => run(command, [...prefix, ...args], { cwd, env });
  const client = new Client({ name: "smoke", version: VERSION }, { capabilities: { elicitation: {} } });
  try {
    put(join(cwd, "blue.png"), buttons(BLUE));
    put(join(cwd, "red.png"), buttons(RED));
    putSnapshots(cwd, SNAPSHOTS, buttons(BLUE), buttons(RED));
    await client.connect(new StdioClientTransport({ command, args: [...prefix, "mcp"], cwd, env }));
    await overMcp(client, cwd);

    assert.equal((await cli("--version")).trim(), VERSION);
    await assert.rejects(cli("diff", "blue.png", "red.png"), /code 1:[^]*#4e73df to #dc2626/);
    await assert.rejects(cli("report"), /code 1:/);
    const { summary } = JSON.parse(readFileSync(join(cwd, "visual-report", "results.json"), "utf8"));
    assert.deepEqual([summary.passed, summary.changed], [1, SNAPSHOTS - 1]);
    assert.match(readFileSync(join(cwd, "visual-report", "index.html"), "utf8"), /page-9/);
    await cli("approve", "--all");
    assert.equal(JSON.parse(await cli("report", "--json", "--fail-on-diff")).summary.passed, SNAPSHOTS);
  } finally {
    await client.close();
    rmSync(cwd, { recursive: true, force: true });
  }
}

if (import.meta.main) {
  await smoke([resolve(Deno.args[0])]);
  console.log(`${Deno.args[0]} compares, reviews and approves.`);
}
