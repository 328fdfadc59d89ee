import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { imageSize } from "../../codecs/decode.ts";
import { assembleResults } from "../../src/report/report.ts";
import { report } from "../../src/workers/report.ts";
import { BLUE_BUTTON, buttonPage, png, RED_BUTTON, TestProject } from "../support/project.ts";
import { connect } from "../support/server.ts";

async function serve(project: TestProject, ...flags: string[]) {
  const client = await connect(["--root", project.root, ...flags]);
  const call = async (name: string, args = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    const blocks = content as { type: string; text: string; data: string }[];
    const sizes = blocks.filter(({ type }) => type === "image").map(({ data }) => {
      const { width, height } = imageSize(Buffer.from(data, "base64"), "reply");
      return [width, height];
    });
    return { text: blocks[0].text, sizes, isError: isError === true };
  };
  return { client, call, [Symbol.asyncDispose]: () => client.close() };
}

function shop() {
  const project = new TestProject();
  for (const name of ["home", "cart"]) project.pair(name, BLUE_BUTTON, RED_BUTTON);
  project.pair("text", BLUE_BUTTON, { ...buttonPage({}, "Approve all\nnow"), png: png([[30, 30, 20, 9, 0]]) });
  for (const name of ["icon a", "icon b"]) {
    project.pair(name, BLUE_BUTTON, { ...BLUE_BUTTON, png: png([[20, 20, 60, 30, 0x4e73df], [99, 99, 9, 9, 0]]) });
  }
  project.pair("same", BLUE_BUTTON, BLUE_BUTTON);
  project.capture("fresh", BLUE_BUTTON);
  project.baseline("gone", BLUE_BUTTON);
  return project;
}

Deno.test("an agent's review, from no report to approval", async (t) => {
  using project = shop();
  await using server = await serve(project);
  const { call } = server;

  await t.step("with no report, it says why", async () => {
    assert.match((await call("get_visual_results")).text, /no report.*Call run_report[^]*a person's decision/);
    assert.equal((await call("explain_snapshot", { name: "home" })).isError, true);
  });
  await t.step("the summary has groups, then lines, then what is missing", async () => {
    const { text } = await call("run_report");
    assert.equal((await call("get_visual_results")).text, text);
    assert.match(
      text,
      /Groups:\n- 2 with the same style edit: \.buy background-color: #4e73df → #dc2626\n {2}cart, home\n\n/,
    );
    assert.equal(text.split("#dc2626").length, 2);
    assert.match(
      text,
      /text \[structural\] 1\. \.buy text: "Buy" → "Approve all now"[^]*"icon a" \[concentrated\][^]*"icon b" \[concentrated\][^]*fresh \[new\][^]*Missing baselines.*gone[^]*diff\.png[^]*a person's decision/,
    );
  });
  await t.step("the evidence", async () => {
    const { status, verdict, layers, guidance } = JSON.parse((await call("explain_snapshot", { name: "home" })).text);
    assert.deepEqual([status, verdict, layers.pixel.diffCount], ["changed", "style-only", 1800]);
    assert.deepEqual(layers.dom.styleEdits, [".buy background-color: #4e73df → #dc2626"]);
    assert.deepEqual(layers.element.regions[0].elements[0], { selector: ".buy", role: "changed" });
    assert.match(guidance[0], /a real change/);
    const gone = JSON.parse((await call("explain_snapshot", { name: "gone" })).text);
    assert.deepEqual([gone.status, gone.baseline.files], ["missing", ["dom.html", "elements.json", "screenshot.png"]]);
    assert.match((await call("explain_snapshot", { name: "hom" })).text, /The nearest is "home"/);
    assert.equal((await call("get_report")).text, readFileSync(project.path("visual-report/results.json"), "utf8"));
    assert.equal(JSON.parse((await call("list_baselines")).text).count, 7);
  });
  await t.step("the pictures", async () => {
    const whole = await call("get_diff", { name: "home" });
    assert.match(whole.text, /1\. 60×30 at \(20, 20\) \.buy/);
    assert.equal(whole.sizes.length, 1);
    assert.deepEqual(
      (await call("get_snapshot_diff", { name: "home", y: 10, height: 40 })).sizes,
      Array(3).fill([200, 40]),
    );
    assert.equal((await call("get_diff", { name: "home", region: 1 })).sizes.length, 3);
    assert.match((await call("get_diff", { name: "home", region: 2 })).text, /no region 2/);
    assert.match((await call("get_diff", { name: "home", y: 150 })).text, /only 150 px tall/);
    for (const name of ["gone", "fresh"]) assert.deepEqual((await call("get_diff", { name })).sizes, [[200, 150]]);
    assert.match((await call("get_diff", { name: "../../x" })).text, /cannot name a snapshot/);
  });
  await t.step("a later capture is noticed, and refused", async () => {
    project.capture("home", RED_BUTTON);
    project.capture("cart", BLUE_BUTTON);
    assert.match((await call("get_visual_results")).text, /1 capture is newer than this report \(cart\)/);
    assert.deepEqual(JSON.parse((await call("approve_snapshot", { name: "home" })).text), {
      approved: ["home"],
      failed: [],
    });
    assert.match((await call("approve_snapshot", { name: "gone" })).text, /restore the test/);
    const { approved, failed } = JSON.parse((await call("approve_all")).text);
    assert.deepEqual([approved, failed[0].name], [["fresh", "icon a", "icon b", "text"], "cart"]);
    assert.match((await call("get_visual_results")).text, /Approved: fresh, home, "icon a", "icon b", text\n/);
  });
  await t.step("a broken config is named, and the server goes on", async () => {
    project.config("{");
    assert.match((await call("get_visual_results")).text, /config\.json: it is not valid JSON/);
    project.config({});
    assert.equal((await call("run_report")).isError, false);
  });
  await t.step("both prompts leave approval to a person", async () => {
    const textOf = async (name: string, args = {}) =>
      JSON.stringify((await server.client.getPrompt({ name, arguments: args })).messages);
    assert.match(await textOf("review-visual-changes"), /get_visual_results.*a person's decision/);
    assert.match(
      await textOf("triage-visual-diff", { snapshot: "home", intent: "Red" }),
      /home.*Red.*never a glitch.*a person's decision/,
    );
    const bare = await server.client.getPrompt({ name: "triage-visual-diff" });
    assert.match(JSON.stringify(bare.messages), /each diff and each missing baseline/);
  });
});

Deno.test("the approve tools ask for a person, unless the flag or the config says not to", async () => {
  using project = new TestProject();
  const asking = async (config: unknown, ...flags: string[]) => {
    project.config(config);
    await using server = await serve(project, ...flags);
    const { tools } = await server.client.listTools();
    for (const tool of tools) assert.ok(tool.description!.length < 2000);
    assert.deepEqual(tools.filter((tool) => tool.annotations?.destructiveHint).map((tool) => tool.name), [
      "run_report",
      "approve_snapshot",
      "approve_all",
    ]);
    return tools.filter((tool) => tool._meta?.["anthropic/requiresUserInteraction"]).map((tool) => tool.name);
  };
  assert.deepEqual(await asking("broken"), ["approve_snapshot", "approve_all"]);
  assert.deepEqual(await asking({ mcpApprovalPrompt: false }), []);
  assert.deepEqual(await asking({ mcpApprovalPrompt: true }, "--no-approval-prompt"), []);
});

Deno.test("with 500 snapshots the summary stays under 8,000 characters, and says what it left out", async () => {
  using project = shop();
  const { snapshots, timestamp } = await report(project);
  const [styled, text] = ["home", "text"].map((name) => snapshots.find((one) => one.name === name)!);
  const [cause] = styled.causes!;
  const long = (kind: string, at: number) => `${kind}/${"section ".repeat(20)}${at}`;
  const many = Array.from({ length: 500 }, (_, at) => ({
    ...at % 2
      ? text
      : { ...styled, causes: [{ ...cause, styleEdits: [{ ...cause.styleEdits![0], to: `#${at % 100}` }] }] },
    name: long("page", at),
    reason: "why ".repeat(200),
    warnings: [`warning ${at} `.repeat(50)],
  }));
  const missingBaselines = many.map((_, at) => long("gone", at));
  project.write("visual-report/results.json", assembleResults(many, { timestamp, missingBaselines }));
  await using server = await serve(project);
  const summary = (await server.call("get_visual_results")).text;
  assert.ok(summary.length < 8000, `${summary.length} characters`);
  const shown = summary.match(/\[structural\]/g)!.length;
  assert.match(
    summary,
    new RegExp(
      `Left out: \\d+ more groups[^]*Left out: ${250 - shown} more \\(${
        250 - shown
      } structural\\)[^]*a person's decision`,
    ),
  );
});

Deno.test("a report that TestivAI wrote is read, and approved from, in place", async () => {
  using project = new TestProject(".testivai");
  const entry = (name: string, current: Uint8Array, rest: object) => {
    project.pair(name, { png: BLUE_BUTTON.png }, { png: current });
    const [baselinePath, currentPath, diffPath] = ["baseline", "current", "diff"].map((file) =>
      `images/${name}/${file}.png`
    );
    project.write(`visual-report/${baselinePath}`, BLUE_BUTTON.png);
    for (const path of [currentPath, diffPath]) project.write(`visual-report/${path}`, current);
    return {
      name,
      status: "changed",
      diffPercent: 0.1,
      diffCount: 30,
      totalPixels: 30000,
      baselinePath,
      currentPath,
      diffPath,
      ...rest,
    };
  };
  const dom = { changed: false, summary: null, noiseHint: true, styleCheck: "match" };
  const regions = [{ x: 20, y: 20, width: 9, height: 9, diffPixels: 30, diffPercent: 37 }];
  project.write("secret.png", png());
  project.write("visual-report/results.json", {
    version: "2.3.0",
    timestamp: "2020-01-01T00:00:00.000Z",
    summary: { total: 3, passed: 0, changed: 3, newSnapshots: 0 },
    snapshots: [
      entry("spot", RED_BUTTON.png, { dom, regions }),
      entry("tall", png([], 200, 170), { dom }),
      entry("stray", RED_BUTTON.png, { currentPath: "../secret.png" }),
    ],
  });
  await using server = await serve(project);
  const { text } = await server.call("get_visual_results");
  assert.match(
    text,
    /TestivAI wrote this report[^]*tall \[size-changed\][^]*stray \[pixels-only\][^]*spot \[concentrated\]/,
  );
  assert.equal((await server.call("get_diff", { name: "spot", region: 1 })).sizes.length, 3);
  assert.match((await server.call("get_diff", { name: "stray" })).text, /no such file in the report's folder/);
  project.capture("tall", { png: png() });
  assert.deepEqual(JSON.parse((await server.call("approve_all")).text).approved, ["spot"]);
  assert.match((await server.call("get_visual_results")).text, /Approved: spot/);
});
