/** The projects of fixtures/frameworks, installed from npm, and built or served by their own tools. */
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import process from "node:process";
import { ROOT } from "../../scripts/run.ts";
import { launch } from "./browser.ts";
import { until } from "./site.ts";

const ENV = { ...process.env, NO_COLOR: "1", NEXT_TELEMETRY_DISABLED: "1" };
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };

function exec(program, args, options) {
  const { status, stdout, stderr } = spawnSync(program, args, { env: ENV, encoding: "utf8", ...options });
  assert.equal(status, 0, stdout + stderr);
}

/** One install serves them all. */
export function installFrameworks(folder) {
  cpSync(join(ROOT, "fixtures/frameworks"), folder, { recursive: true });
  exec("npm", ["install", "--no-audit", "--no-fund", "--ignore-scripts", "--prefer-offline"], { cwd: folder });
}

async function freePort() {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response());
  await server.shutdown();
  return server.addr.port;
}

export class FrameworkProject {
  constructor(readonly root: string) {}

  read(name) {
    return readFileSync(join(this.root, name), "utf8");
  }

  replace(name, from, to) {
    assert.ok(this.read(name).includes(from), `${name} lacks ${from}`);
    writeFileSync(join(this.root, name), this.read(name).replace(from, to));
  }

  apply(patch) {
    exec("git", ["apply"], { cwd: this.root, input: patch });
  }

  /** A command's first word is the script of a package. */
  #arguments([script, ...args]) {
    return [join(this.root, "../node_modules", script), ...args];
  }

  /** Runs a build, and then `body` with the folder that has its page. */
  built(command, folder) {
    return (body) => {
      exec("node", this.#arguments(command), { cwd: this.root });
      return body(join(this.root, folder));
    };
  }

  /** Starts a server, runs `body` with its URL, and stops it. The command is given the port last. */
  served(command) {
    return async (body) => {
      const port = await freePort(), url = `http://127.0.0.1:${port}/`;
      const server = spawn("node", this.#arguments([...command, port]), { cwd: this.root, env: ENV, stdio: "ignore" });
      const exit = once(server, "exit");
      try {
        await until(
          () => fetch(url).then(async (response) => (await response.text(), response.ok), () => false),
          `${command[0]} serves`,
        );
        return await body(url);
      } finally {
        server.kill();
        await exit;
      }
    };
  }
}

/** Draws a page, given by its URL or its folder, as a design tool would. */
export async function drawDesign(page, path, viewport) {
  const browser = await launch(["--disable-lcd-text"]), isFolder = existsSync(page);
  try {
    const tab = await browser.newPage({ viewport });
    if (isFolder) {
      await tab.route("**/*", (route) => {
        const file = join(page, new URL(route.request().url()).pathname.replace(/\/$/, "/index.html"));
        return existsSync(file) ? route.fulfill({ path: file, contentType: TYPES[extname(file)] }) : route.abort();
      });
    }
    await tab.goto(isFolder ? "http://localhost/" : page);
    await tab.waitForSelector("h1");
    await tab.addStyleTag({ content: "* { text-rendering: geometricPrecision }" });
    await tab.screenshot({ path });
  } finally {
    await browser.close();
  }
}
