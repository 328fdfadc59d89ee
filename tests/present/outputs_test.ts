import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { Lexer, marked, type Token } from "marked";
import { renderMarkdown } from "../../src/present/markdown.ts";
import { sharedPage } from "../../src/report/report_page.ts";
import type { SnapshotResult } from "../../src/results/review.ts";
import { assembleResults } from "../../src/report/report.ts";
import { report } from "../../src/workers/report.ts";
import { BLUE_BUTTON, png, RED_BUTTON, TestProject } from "../support/project.ts";
import { connect, MAIN, PERMISSIONS, runCli } from "../support/server.ts";
import { outlineResults } from "../../src/report/outline.ts";

function changed(name: string, reason: string, more: Partial<SnapshotResult> = {}): SnapshotResult {
  return {
    name,
    reason,
    status: "changed",
    verdict: "pixels-only",
    diffPercent: 1,
    diffCount: 1,
    totalPixels: 100,
    ...more,
  };
}

function markdown(snapshots: SnapshotResult[], missingBaselines: string[] = [], warnings?: string[]) {
  return renderMarkdown(
    outlineResults(assembleResults(snapshots, { timestamp: "", missingBaselines, warnings }), "review"),
  );
}

function threePages() {
  const project = new TestProject();
  for (const name of ["a", "b"]) project.pair(name, BLUE_BUTTON, RED_BUTTON);
  project.capture("c", { png: png() });
  return project;
}

Deno.test("--markdown prints the summary alone, and keeps the exit code", async () => {
  using project = threePages();
  const { code, stdout, stderr } = await runCli(["report", "--markdown", "--share", "--fail-on-diff"], {
    cwd: project.root,
  });
  assert.equal(code, 1);
  assert.deepEqual(stdout.split("\n\n").slice(0, -1), [
    "## Visual review: 2 changed, 1 new",
    "### Same style edit (2)",
    "`background-color: #4e73df → #dc2626`",
    "- `a`\n- `b`",
    "### New (1)",
    "- `c`",
  ]);
  assert.match(stderr, /^To share: .*share\.html\n$/);
  const both = await runCli(["report", "--markdown", "--json"], { cwd: project.root });
  assert.deepEqual([both.code, /not both/.test(both.stderr)], [4, true]);
});

Deno.test("in Markdown, names and page text are only ever code", () => {
  const texts = [
    "`",
    "a``b`",
    "``` x",
    " *a* ",
    "[a](b) ![c](d)",
    "<b>x</b></details>",
    "@team #12 www.example.test",
    "a\\",
    "| a |",
  ];
  const text = markdown(texts.map((text) => changed(text, `${text}\n# b`)), texts, texts);
  const tokens: Token[] = [];
  marked.walkTokens(new Lexer({ gfm: true }).lex(text), (token) => void tokens.push(token));
  const kinds = [...new Set(tokens.map(({ type }) => type))].sort();
  assert.deepEqual(kinds, ["blockquote", "codespan", "heading", "list", "list_item", "paragraph", "space", "text"]);
  const spans = tokens.flatMap((token) => token.type === "codespan" ? [token.text] : []);
  const names = texts.toSorted(new Intl.Collator("en").compare);
  assert.deepEqual(spans.slice(0, -2), [...texts, ...names.flatMap((text) => [text, `${text} # b`]), ...names]);
});

Deno.test("Markdown stays within GitHub's limit, and counts what it leaves out", () => {
  const long = (at: number) => `${at} ${"页".repeat(300)}`;
  const shifted = (at: number) =>
    changed(`s${long(at)}`, "", { verdict: "structural", pageShift: { dy: at >> 1, belowY: 0, count: 1 } });
  const numbers = Array.from({ length: 1000 }, (_, at) => at);
  const text = markdown(
    [...numbers.map((at) => changed(long(at), long(at))), ...numbers.map(shifted)],
    ["lost"],
    numbers.map(long),
  );
  assert.ok(Buffer.byteLength(text) <= 60_000 && Buffer.byteLength(text) > 40_000);
  assert.match(text, /^## Visual review: 2000 changed, 1 missing\n/);
  const shown = text.match(/^- `\d/gm)!.length;
  assert.ok(text.includes(`- and ${1000 - shown} more`) && text.includes(`${500 - shown} more groups`));
  assert.ok(text.includes("- `lost`") && text.includes("and 990 more warnings"));
});

Deno.test("a full share file keeps the first snapshots' pictures, and says what it lacks", async () => {
  using project = threePages();
  const results = await report({ root: project.root });
  const source = { reportDir: project.path("visual-report"), kind: "review" } as const;
  const room = ["baseline", "current", "heatmap"].reduce(
    (sum, name) => sum + readFileSync(`${source.reportDir}/images/a/${name}.png`).length,
    0,
  );
  const { html, leftOut } = sharedPage(source, results, room);
  assert.deepEqual([leftOut, html.match(/This file is full/g)!.length, html.match(/data:image/g)!.length], [2, 2, 3]);
  assert.equal(sharedPage(source, results).leftOut, 0);
});

Deno.test(
  { name: "--open starts the system's opener, or says why not", ignore: process.platform === "win32" },
  async () => {
    using project = threePages();
    const page = project.path("visual-report/index.html");
    const program = process.platform === "darwin" ? "open" : "xdg-open";
    const open = (permissions: string[], args = ["--open"]) =>
      runCli(["report", "--root", project.root, ...args], { permissions, env: { PATH: project.path("bin") } });
    const refused = (cause: string) => [1, `The browser was not opened: ${cause}. Open this file yourself: ${page}\n`];
    const outcome = ({ code, stderr }) => [code, stderr];
    const allowed = ["-R", "-W", "--allow-env", "--allow-run"];

    assert.deepEqual(outcome(await open(PERMISSIONS)), refused("onionskin runs without permission to start programs"));
    assert.deepEqual(outcome(await open(allowed)), refused(`${program} is not installed`));
    project.write(`bin/${program}`, `#!/bin/sh\nprintf %s "$1" > "$0.asked"\n`);
    chmodSync(project.path("bin", program), 0o755);
    assert.deepEqual(outcome(await open(allowed)), [1, ""]);
    assert.equal(readFileSync(project.path(`bin/${program}.asked`), "utf8"), pathToFileURL(page).href);
    project.write(`bin/${program}`, "#!/bin/sh\nexit 3\n");
    assert.deepEqual(outcome(await open(allowed)), refused(`${program} exited with 3`));
    project.config({ autoOpen: true });
    assert.deepEqual(outcome(await open(allowed, [])), [1, ""], "autoOpen does nothing without a terminal");
  },
);

Deno.test(
  { name: "a terminal gets a line of progress, which is then erased", ignore: process.platform !== "linux" },
  () => {
    using project = threePages();
    const { stdout } = spawnSync("script", [
      "-qec",
      `"$DENO" run --no-prompt ${PERMISSIONS.join(" ")} "$MAIN" report`,
      "/dev/null",
    ], {
      cwd: project.root,
      env: { ...process.env, DENO: Deno.execPath(), MAIN },
      encoding: "utf8",
    });
    const [, ...frames] = stdout.split("\r\x1b[K");
    assert.deepEqual(frames.slice(0, 3), [
      "[######--------------] 1/3 a",
      "[#############-------] 2/3 b",
      "[####################] 3/3 c",
    ]);
    assert.match(frames[3], /^3 snapshots/);
  },
);

Deno.test("run_report sends progress to a client that asks for it, and to no other", async () => {
  using project = threePages();
  const client = await connect(["--root", project.root]);
  try {
    const heard: unknown[] = [];
    const receive = client.transport!.onmessage!;
    client.transport!.onmessage = (message) => {
      if ("method" in message) {
        heard.push([message.method, message.params.progress, message.params.total, message.params.message]);
      }
      receive(message);
    };
    await client.callTool({ name: "run_report", arguments: {} });
    assert.deepEqual(heard, []);
    await client.callTool({ name: "run_report", arguments: {} }, undefined, { onprogress() {} });
    assert.deepEqual(heard, ["a", "b", "c"].map((name, at) => ["notifications/progress", at + 1, 3, name]));
  } finally {
    await client.close();
  }
});
