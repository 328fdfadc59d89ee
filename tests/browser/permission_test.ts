import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { allowsUrl, parseOrigin } from "../../src/browser/access.ts";
import { connect, runCli } from "../support/server.ts";
import { withFolder } from "../support/with_folder.ts";

async function toolNames(args) {
  const client = await connect(args);
  try {
    return (await client.listTools()).tools.map(({ name }) => name);
  } finally {
    await client.close();
  }
}

Deno.test("the server offers a browser only with --browser", async () => {
  assert.deepEqual((await toolNames([])).filter((name) => /capture_pages|match_design/.test(name)), []);
  assert.ok((await toolNames(["--browser"])).includes("capture_pages"));
  assert.match((await runCli(["mcp", "--allow-origin", "https://a.test"])).stderr, /without --browser/);
});

Deno.test("an origin is allowed by its scheme, host and port together", () => {
  const access = { origins: [parseOrigin("https://Staging.test/")] };
  const allows = (url) => allowsUrl(access, new URL(url));
  for (
    const url of ["https://staging.test/a", "http://localhost:1", "http://[::1]", "http://127.1", "http://a.localhost"]
  ) {
    assert.ok(allows(url), url);
  }
  for (
    const url of [
      "http://staging.test",
      "https://staging.test:8443",
      "http://localhost.test",
      "http://127.0.0.1.test",
      "http://localhost@a.test",
      "file:///a",
    ]
  ) {
    assert.ok(!allows(url), url);
  }
  for (const text of ["staging.test", "https://a.test/path", "https://*.test", "https://a.test;b.test"]) {
    assert.throws(() => parseOrigin(text), /Bad --allow-origin/);
  }
});

Deno.test("without Deno's permission, capture says which it needs", () =>
  withFolder(async (cwd) => {
    const { code, stderr } = await runCli(["capture", "."], { cwd });
    assert.match(stderr, /Give Deno --allow-run and --allow-env/);
    assert.equal(code, 4);
  }));

Deno.test("the binary's entry gives up the right to start programs, unless a browser is asked for", async () => {
  const entry = new URL("../../src/cli/binary.ts", import.meta.url).href;
  const probe = `await import("${entry}"); console.log(Deno.permissions.querySync({ name: "run" }).state)`;
  const config = fileURLToPath(new URL("../../deno.json", import.meta.url));
  const mayRun = async (...args) => {
    const flags = [
      "--config",
      config,
      "--no-prompt",
      "-R",
      "--allow-run",
      `data:text/javascript,${encodeURIComponent(probe)}`,
    ];
    const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["run", ...flags, ...args, "--help"] }).output();
    return /^(prompt|granted)$/m.exec(new TextDecoder().decode(stdout))?.[0];
  };
  for (const args of [["mcp"], ["diff", "--browser"], ["--root", "capture"]]) {
    assert.equal(await mayRun(...args), "prompt");
  }
  for (const args of [["capture"], ["mcp", "--browser"]]) assert.equal(await mayRun(...args), "granted");
});
