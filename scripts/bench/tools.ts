// @ts-types="@modelcontextprotocol/sdk/client"
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
// @ts-types="@modelcontextprotocol/sdk/client/stdio"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Buffer } from "node:buffer";
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import process from "node:process";
import { PERMISSIONS } from "../../tests/support/server.ts";
import type { Pair } from "./pairs.ts";

/** A warm tool that reads two files and writes a picture of their difference. */
export interface Tool {
  name: string;
  run(pair: Pair): unknown;
  /** Whether it refuses images of different sizes. */
  needsEqualSizes?: boolean;
  stop?(): unknown;
}

type Load = <Module>(name: string) => Module;

/** What is measured, and where it may write. */
export interface Setup {
  folder: string;
  /** The entry of the built bundle. */
  bundle: string;
  /** Loads one of the other tools. */
  load: Load;
}

/** Deno's arguments for a command of the bundle, with the documented permissions. */
export function denoArguments({ bundle }: Setup, args: string[], denoFlags: string[] = []): string[] {
  return ["run", "--no-config", ...PERMISSIONS, ...denoFlags, bundle, ...args];
}

/** Installs the peers in a folder outside the project, so that they are no dependency of it. */
export function installPeers(folder: string): Load {
  // Under Node 20, npm leaves out iris's native part unless it is named.
  const suffix = { linux: "-gnu", win32: "-msvc" }[process.platform as string] ?? "";
  const native = `@argos-ci/iris-${process.platform}-${process.arch}${suffix}@1.2.0`;
  const packages = ["odiff-bin@4.5.0", "@argos-ci/iris@1.2.0", native, "pixelmatch@8.0.0", "pngjs@7.0.0"];
  const manifest = resolve(folder, "package.json");
  mkdirSync(folder, { recursive: true });
  if (!existsSync(manifest)) writeFileSync(manifest, "{}");
  execSync(`npm install --prefer-offline --no-audit --no-fund --loglevel=error ${packages.join(" ")}`, { cwd: folder });
  return createRequire(manifest);
}

/** A new server that has answered `initialize`. `options` go with each call. */
export async function startServer(setup: Setup, options: object = {}): Promise<Tool> {
  const client = new Client({ name: "bench", version: "1" });
  const args = denoArguments(setup, ["mcp", "--out-dir", join(setup.folder, "out")]);
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: Deno.env.toObject() }));
  return {
    name: "onionskin",
    async run({ source, target }): Promise<void> {
      const reply = await client.callTool({
        name: "get_diff_of_images",
        arguments: { source_image: source, target_image: target, ...options },
      });
      if (reply.isError) throw new Error(JSON.stringify(reply.content));
    },
    stop: () => client.close(),
  };
}

/** A process for each pair. `answers` are the exit codes with which it has compared them. */
function command(name: string, program: string, args: (pair: Pair) => string[], answers: number[]): Tool {
  return {
    name,
    run(pair): void {
      const { code, stderr } = new Deno.Command(program, { args: args(pair) }).outputSync();
      if (!answers.includes(code)) throw new Error(`${name} exited with ${code}: ${new TextDecoder().decode(stderr)}`);
    },
  };
}

export function diffCommand(setup: Setup): Tool {
  const args = ({ source, target }: Pair): string[] =>
    denoArguments(setup, ["diff", source, target, "--out-dir", join(setup.folder, "out")]);
  return command("onionskin", process.execPath, args, [0, 1]);
}

/** A process that only inflates the two files, or with `isIdle` not even that. No JavaScript tool can be quicker. */
export function floorCommand(isIdle: boolean): Tool {
  const script = join(import.meta.dirname!, "bare_inflate.ts");
  const args = (
    { source, target }: Pair,
  ): string[] => ["run", "--no-config", "-R", script, ...isIdle ? [] : [source, target]];
  return command("onionskin", process.execPath, args, [0]);
}

/** The native program itself, without the Node script that npm puts in front of it. */
export function odiffCommand({ folder, load }: Setup): Tool {
  const program = load<string>(`@odiff/${process.platform}-${process.arch}`), output = join(folder, "odiff.png");
  return command("odiff", program, ({ source, target }) => [source, target, output, "--aa", "-t", "0.1"], [0, 21, 22]);
}

interface OdiffServer {
  compare(source: string, target: string, output: string, options: object): Promise<unknown>;
  stop(): void;
}

function odiff(output: string, load: Load): Tool {
  const { ODiffServer } = load<{ ODiffServer: new () => OdiffServer }>("odiff-bin");
  const server = new ODiffServer();
  return {
    name: "odiff",
    run: ({ source, target }) => server.compare(source, target, output, { antialiasing: true, threshold: 0.1 }),
    // odiff reports this as an unexpected exit.
    stop: () => server.stop(),
  };
}

function iris(output: string, load: Load): Tool {
  type Iris = { diff(source: string, target: string, options: object): Promise<unknown> };
  const { diff } = load<Iris>("@argos-ci/iris");
  return { name: "iris", run: ({ source, target }) => diff(source, target, { output }) };
}

interface Png {
  width: number;
  height: number;
  data: Uint8Array;
}

function pixelmatch(output: string, load: Load): Tool {
  type Match = (a: Uint8Array, b: Uint8Array, diff: Uint8Array, width: number, height: number) => number;
  type Pngjs = { PNG: { sync: { read(file: Uint8Array): Png; write(image: Png): Uint8Array } } };
  const { default: match } = load<{ default: Match }>("pixelmatch");
  const { sync } = (load<Pngjs>("pngjs")).PNG;
  return {
    name: "pixelmatch",
    needsEqualSizes: true,
    run({ source, target }): void {
      const [a, b] = [sync.read(readFileSync(source)), sync.read(readFileSync(target))];
      const diff = { ...a, data: Buffer.alloc(a.data.length) };
      match(a.data, b.data, diff.data, a.width, a.height);
      writeFileSync(output, sync.write(diff));
    },
  };
}

const PEERS = { odiff, iris, pixelmatch };

export type PeerName = keyof typeof PEERS;

export function startPeer({ folder, load }: Setup, name: PeerName): Tool {
  return PEERS[name](join(folder, `${name}.png`), load);
}
