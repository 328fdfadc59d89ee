import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pack, sha256, unpack } from "../../../actions/shared/archive.ts";
import { GitHub } from "../../../actions/shared/github.ts";
import { Job } from "../../../actions/shared/job.ts";
import { formatReceipt, parseReceipt } from "../../../actions/shared/receipt.ts";
import { approveComment, quoteCommentName } from "../../../src/present/approve_comment.ts";
import { BLUE_BUTTON, filesUnder, png, RED_BUTTON } from "../../support/project.ts";
import { MAIN } from "../../support/server.ts";
import { checkRequest } from "./openapi.ts";
import { ODD_NAME, PullRequest } from "./pull_request.ts";
import { BOT, git, PUSH_TOKEN } from "./stand_in.ts";

const ALL = approveComment("all");
const reportComment = ({ github }) =>
  github.comments.find(({ user, body }) => user === BOT && body.startsWith("<!-- onionskin:report visual"));
const baselineFiles = (name, folder = ".onionskin/baselines") =>
  ["elements.json", "metadata.json", "screenshot.png"].map((file) => `${folder}/${name}/${file}`);

/** Changes the report's archive. With `receipt`, the comment vouches for it, as the pull request's own job could. */
function rewriteArchive(pull: PullRequest, edit, receipt?) {
  const artifact = pull.github.artifacts.at(-1), entries = unpack(unpack(artifact.bytes).get("captures.zip"));
  edit(entries);
  const archive = pack(entries), comment = reportComment(pull), old = parseReceipt(comment.body);
  artifact.bytes = pack(new Map([["captures.zip", archive]]));
  if (!receipt) return;
  comment.body = comment.body.replace(
    formatReceipt(old),
    formatReceipt({ ...old, digest: sha256(archive), ...receipt }),
  );
}

Deno.test("GitHub's description rejects what GitHub does not have", () => {
  const url = (path) => new URL(`http://127.0.0.1/repos/a/b/${path}`);
  assert.throws(() => checkRequest("GET", url("nothing/here"), undefined), /GitHub has no/);
  assert.throws(() => checkRequest("GET", url("issues/1/comments?size=1"), undefined), /no parameter size/);
  assert.throws(() => checkRequest("POST", url("statuses/abc"), { state: "passed" }), /allowed values/);
  assert.throws(() => checkRequest("POST", url("statuses/abc"), { state: "error", url: "" }), /additional/);
  assert.throws(() => checkRequest("GET", url("actions/artifacts/1"), undefined).reply(200, { expired: 1 }), /boolean/);
});

Deno.test("a step that is not told where GitHub is stops, and has no address to fall back on", () => {
  const job = new Job({ GITHUB_REPOSITORY: "acme/shop", GITHUB_TOKEN: "token" });
  assert.throws(() => new GitHub(job), /GITHUB_API_URL is not set/);
  assert.throws(() => job.repositoryUrl, /GITHUB_SERVER_URL is not set/);
});

Deno.test("the whole round: report, approve by name, approve the rest, report again", async () => {
  await using pull = new PullRequest();
  const { github, project } = pull, reviewed = github.head;
  project.capture("fresh", RED_BUTTON);
  // The report's comment will be on the second page, among others that look like it.
  github.addComment({ id: 9, login: "reader", type: "User" }, "<!-- onionskin:report visual -->\nNot the bot's");
  for (let count = 0; count < 120; count++) github.addComment(BOT, "Coverage\n<!-- onionskin:report visual -->\n");
  const others = structuredClone(github.comments);

  const { outputs, summary } = await pull.report();
  assert.deepEqual([outputs.status, outputs.changed, outputs.new, outputs.missing], ["failure", "2", "1", "0"]);
  assert.equal(pull.status, "failure: 3 snapshots to review");
  assert.equal(github.statuses[0].target_url, outputs["report-url"]);
  assert.match(new TextDecoder().decode(github.artifacts[0].bytes), /data:image\/png/);
  const { body } = reportComment(pull);
  for (const text of [body, summary]) {
    assert.match(text, /background-color: #4e73df → #dc2626/);
    assert.ok(text.includes(`(${outputs["report-url"]})`));
  }
  assert.ok(body.includes(ALL) && body.includes(approveComment([ODD_NAME, "fresh", "home"])), body);

  const first = await pull.approve(quoteCommentName(ODD_NAME));
  assert.deepEqual(pull.changedSince(reviewed), baselineFiles(ODD_NAME));
  assert.equal(first.outputs.commit, github.head);
  assert.equal(git(github.bare, "log", "-1", "--format=%an %P", "feature"), `writer ${reviewed}`);
  assert.equal(pull.status, "failure: 2 snapshots to review");
  assert.match(first.reply, /approved 1 snapshot in \w{40}[^]*other checks wait for approval/);

  const second = await pull.answer(pull.write("/testivai approve --all", "owner"), { "push-token": PUSH_TOKEN });
  assert.match(second.reply, /approved 2 snapshots[^]*Already approved/);
  assert.doesNotMatch(second.reply, /wait for approval/);
  assert.equal(github.pushTokens.at(-1), PUSH_TOKEN);
  assert.equal(pull.status, "success: Nothing to review");
  const head = github.head;
  assert.match((await pull.approve("home")).reply, /no baseline was changed/);
  assert.equal(github.head, head);

  pull.pull();
  const count = github.comments.length;
  assert.equal((await pull.report()).outputs.status, "success");
  assert.match(reportComment(pull).body, /Nothing to review/);
  assert.equal(github.comments.length, count);
  assert.deepEqual(github.comments.slice(0, others.length), others);
});

Deno.test("approve refuses, and says why", async (t) => {
  await using pull = new PullRequest();
  const { github, project } = pull;
  await t.step("before any report, whatever a person's comment claims", async () => {
    await pull.refuses(ALL, /no report to approve/);
    await pull.report();
    const comment = reportComment(pull);
    comment.user = { id: 9, login: "reader", type: "User" };
    await pull.refuses(ALL, /no report to approve/);
    comment.user = BOT;
  });
  await t.step("without write access", async () => {
    for (const login of ["reader", "stranger"]) await pull.refuses(pull.write(ALL, login), /write access/);
  });
  await t.step("with no names, or one that the report lacks", async () => {
    await pull.refuses("/onionskin approve", /Write \/onionskin approve --all/);
    await pull.refuses("/onionskin approve home abut", /no capture named "abut". The nearest is "about"/);
  });
  await t.step("and ignores edits, issues and other talk", async () => {
    const calls = github.calls.length, event = pull.write(ALL);
    for (const other of [{ ...event, action: "edited" }, { ...event, issue: { number: 7 } }, pull.write("Nice")]) {
      assert.equal((await pull.answer(other)).code, 0);
    }
    assert.equal(github.calls.length, calls);
  });
  await t.step("a closed pull request", async () => {
    github.pull.state = "closed";
    await pull.refuses(ALL, /is closed/);
    github.pull.state = "open";
  });
  await t.step("an artifact that has expired, or does so while it is asked for", async () => {
    github.artifacts.at(-1).expired = true;
    await pull.refuses(ALL, /have expired/);
    github.faults["actions/get-artifact"] = [[200, { expired: false }]];
    await pull.refuses(ALL, /have expired/);
    github.artifacts.at(-1).expired = false;
  });
  await t.step("captures other than those that the comment showed", async () => {
    rewriteArchive(pull, (entries) => entries.set("captures/home/screenshot.png", png()));
    await pull.refuses(ALL, /not those that the report showed/);
  });
  await t.step("a report that came after the comment", async () => {
    const event = pull.write(ALL);
    await pull.report();
    await pull.refuses(event, /replaced after your comment/);
  });
  await t.step("a push that a branch rule rejects", async () => {
    const hook = join(github.bare, "hooks", "pre-receive");
    writeFileSync(hook, "#!/bin/sh\necho 'Commits must be signed' >&2\nexit 1\n", { mode: 0o755 });
    await pull.refuses(ALL, /push was rejected.*Commits must be signed[^]*gh run download \d+/);
    rmSync(hook);
  });
  await t.step("a branch that moves during the push", async () => {
    github.beforePush = () => pull.push();
    const { code, reply } = await pull.answer(pull.write(ALL));
    github.beforePush = () => {};
    assert.match(reply, /branch has moved/);
    assert.deepEqual([code, github.head], [1, git(project.root, "rev-parse", "HEAD")]);
  });
  await t.step("a branch that has moved by a commit that only looks like an approval", async () => {
    project.write("app.css", "");
    pull.push("feature", `Approve\n\nReviewed-Commit: ${parseReceipt(reportComment(pull).body).head}`);
    await pull.refuses(ALL, /branch has moved/);
  });
});

Deno.test("two comments at once both land", async () => {
  await using pull = new PullRequest();
  const { github } = pull, reviewed = github.head;
  await pull.report();
  // Neither push goes through until both have been built on the same commit.
  const both = Promise.withResolvers();
  github.beforePush = () => github.pushTokens.length >= 2 ? both.resolve() : both.promise;
  const events = [pull.write(approveComment(["home"])), pull.write(approveComment([ODD_NAME]), "owner")];
  const results = await Promise.all(events.map((event) => pull.answer(event).finally(both.resolve)));
  for (const { reply } of results) assert.match(reply, /approved 1 snapshot/);
  assert.equal(github.pushTokens.length, 3);
  assert.deepEqual(pull.changedSince(reviewed), [...baselineFiles(ODD_NAME), ...baselineFiles("home")]);
  assert.equal(pull.status, "success: Nothing to review");
});

Deno.test("a short rate limit is waited out, and a long one is told", async () => {
  await using pull = new PullRequest();
  const { github } = pull;
  const spent = (seconds) => [403, { message: "API rate limit exceeded" }, {
    "x-ratelimit-remaining": "0",
    "x-ratelimit-reset": String(Math.floor(Date.now() / 1000) + seconds),
  }];
  github.faults = {
    "issues/create-comment": [[429, { message: "Secondary rate limit" }, { "retry-after": "1" }]],
    "issues/list-comments": [spent(0), [502, { message: "Bad gateway" }]],
  };
  await pull.report();
  assert.equal(github.comments.length, 1);
  github.faults = { "actions/get-artifact": [spent(3000)] };
  await pull.refuses(ALL, /rate limit is reached. Try again in \d+ min/);

  github.faults = { "repos/create-commit-status": [spent(3000)] };
  const { code, reply } = await pull.answer(pull.write(ALL));
  assert.match(reply, /approved 2 snapshots[^]*could not be set/);
  assert.equal(code, 1);
  await pull.approve("--all");
  assert.equal(pull.status, "success: Nothing to review");
});

Deno.test("nothing from the pull request writes outside the baselines", async (t) => {
  await t.step("not its artifact's names, paths or entries", async () => {
    await using pull = new PullRequest();
    const reviewed = pull.github.head, outside = join(pull.github.folder, "outside.png");
    await pull.report();
    const addSnapshot = (name) => (entries) => {
      const results = JSON.parse(new TextDecoder().decode(entries.get("results.json")));
      const home = results.snapshots.find((snapshot) => snapshot.name === "home");
      Object.assign(home, { baselinePath: outside, baselineFile: "../../app.css" });
      results.snapshots.push({ ...home, name });
      entries.set("results.json", new TextEncoder().encode(JSON.stringify(results)));
      for (const path of [`captures/${name}/screenshot.png`, outside, "captures/home/run.sh"]) entries.set(path, png());
    };
    rewriteArchive(pull, addSnapshot("../../.github"), {});
    await pull.refuses(ALL, /cannot name a snapshot/);
    await pull.approve("home");
    assert.deepEqual(pull.changedSince(reviewed), baselineFiles("home"));
    assert.ok(!existsSync(outside));
  });
  await t.step("not its config, its links or its filters", async () => {
    await using pull = new PullRequest();
    const { project } = pull;
    project.config({ baselinesDir: "src" });
    pull.push();
    await pull.report();
    await pull.refuses(ALL, /baselines are in "src", but the default branch has them in ".onionskin\/baselines"/);

    project.config({});
    project.write(".gitattributes", "*.png filter=lfs\n");
    pull.push();
    await pull.report();
    await pull.refuses(ALL, /Git LFS[^]*gh run download/);

    rmSync(project.path(".gitattributes"));
    renameSync(project.path(".onionskin/baselines"), project.path("src"));
    symlinkSync("../src", project.path(".onionskin/baselines"));
    pull.push();
    await pull.report();
    await pull.refuses(ALL, /\.onionskin\/baselines is in the way/);
  });
});

Deno.test("shards, a subfolder, TestivAI's store, the default branch's config and a missing baseline", async () => {
  await using pull = new PullRequest({
    store: "web/.testivai",
    prepare(project) {
      project.config({ baselinesDir: "shots/{platform}" });
      project.baseline("gone", BLUE_BUTTON);
      project.write("web/shots/.keep", "");
      renameSync(project.path("web/.testivai/baselines"), project.path("web/shots/linux"));
    },
  });
  const { project, github } = pull, reviewed = github.head, inputs = { root: "./web/", name: "web" };
  project.write("shards/2/.keep", "");
  renameSync(project.path("web/.testivai/temp"), project.path("shards/1"));
  renameSync(project.path("shards/1/home"), project.path("shards/2/home"));
  assert.equal((await pull.run("report", { ...inputs, "captures": "shards/*", "fail-on-diff": "true" })).code, 1);
  await pull.approve("--all", inputs);
  const files = [ODD_NAME, "home"].flatMap((name) => baselineFiles(name, "web/shots/linux"));
  assert.deepEqual(pull.changedSince(reviewed), files);
  assert.equal(pull.status, "failure: 1 baseline missing");
  assert.equal(github.statuses.at(-1).context, "onionskin/web");
});

Deno.test("a fork fails its job, and gets local commands that work", async () => {
  await using pull = new PullRequest();
  const { github, project } = pull;
  github.pull.headRepository = "someone/shop";
  const { code, summary, runId } = await pull.run("report");
  assert.deepEqual([code, github.calls], [1, []]);
  const artifact = github.artifacts.at(-1);
  for (let id = 1000; id < 1110; id++) github.artifacts.push({ ...artifact, id, workflow_run: { id, head_sha: "0" } });
  const commands = /```sh\n([^]*?)```/.exec(await pull.refuses(ALL, /in a fork/))[1];
  assert.ok(
    summary.includes(commands) && commands.includes(`download ${runId} --repo acme/shop --name ${artifact.name}`),
  );

  rmSync(project.path(".onionskin/temp"), { recursive: true });
  writeFileSync(join(github.folder, "artifact.zip"), artifact.bytes);
  const tools = `gh() { [ "$1" = pr ] || unzip -q "$TMPDIR/artifact.zip" -d "\${@: -1}"; }
    npx() { "$DENO" run -R -W -E "$MAIN" "\${@:3}"; }`;
  execFileSync("bash", ["-ec", `${tools}\n${commands.replace(" --open", "")}`], {
    cwd: project.root,
    env: { ...Deno.env.toObject(), TMPDIR: github.folder, DENO: Deno.execPath(), MAIN },
  });
  const screenshot = readFileSync(project.path(".onionskin/baselines", ODD_NAME, "screenshot.png"));
  assert.deepEqual(new Uint8Array(screenshot), new Uint8Array(RED_BUTTON.png));
});

Deno.test("report, when it cannot do all of its job", async (t) => {
  await using pull = new PullRequest();
  const { github, project } = pull;
  await t.step("with a read-only token, the job is the gate", async () => {
    github.isReadOnly = true;
    const { code, log, summary } = await pull.run("report");
    github.isReadOnly = false;
    assert.equal(code, 1);
    assert.match(log + summary, /::warning::The token cannot publish[^]*gh run download/);
  });
  await t.step("a run for an older commit leaves the comment alone", async () => {
    const old = { pull_request: github.pullRequest() };
    pull.push();
    await pull.report();
    const comments = structuredClone(github.comments);
    assert.equal((await pull.run("report", {}, old)).code, 0);
    assert.deepEqual(github.comments, comments);
  });
  await t.step("with no captures, the last report can no longer be approved", async () => {
    rmSync(project.path(".onionskin/temp"), { recursive: true });
    assert.equal((await pull.run("report")).code, 1);
    assert.equal(pull.status, "error: The captures could not be compared");
    assert.match(reportComment(pull).body, /no capture to compare/);
    await pull.refuses(ALL, /no report to approve/);
  });
});

Deno.test("triage advises, and never approves", async (t) => {
  await using pull = new PullRequest({ prepare: (project) => project.baseline("gone", BLUE_BUTTON) });
  const { github, project } = pull;
  // The stylesheet comes on the second page of files.
  for (let count = 0; count < 101; count++) project.write(`a/${count}.txt`, "text\n");
  pull.push();
  const spinning = png([[20, 20, 60, 30, 0x4e73df], [150, 100, 12, 12, 0]]);
  project.pair("spinner", BLUE_BUTTON, { ...BLUE_BUTTON, png: spinning });
  await pull.report();
  const before = [github.head, github.statuses.length, filesUnder(project.path(".onionskin"))];
  const triage = async (inputs = {}) => {
    const { code, log, outputs } = await pull.run("triage", inputs);
    assert.equal(code, 0, log);
    assert.deepEqual([github.head, github.statuses.length, filesUnder(project.path(".onionskin"))], before);
    assert.equal(github.comments.length, 2);
    const { snapshots } = JSON.parse(readFileSync(outputs.json, "utf8"));
    return { snapshots, verdicts: snapshots.map(({ verdict }) => verdict), body: github.comments[1].body };
  };
  const byRules = ["intended", "intended", "possible-bug", "possible-bug"];

  await t.step("by the rules, with a link to each line", async () => {
    const { verdicts, body } = await triage();
    assert.deepEqual(verdicts, byRules);
    assert.match(body, /from the rule at \[`app\.css:2`\]\(\S+\/pull\/7\/files#diff-\w{64}R2\)/);
  });
  await t.step("with an agent, which is held to them", async () => {
    const { snapshots, verdicts, body } = await triage({ "api-key": "secret-key" });
    assert.deepEqual(verdicts, ["intended", "intended", "glitch", "possible-bug"]);
    assert.deepEqual(JSON.parse(snapshots[2].evidence), {
      working: ["get_visual_results", "explain_snapshot", "get_diff", "list_baselines"],
      knowsIntent: true,
      hasToken: false,
      key: "***",
    });
    assert.match(body, /by the agent; by the rules alone, possible bug[^]*`Ask @everyone`/);
  });
  await t.step("with an agent that fails or rambles", async () => {
    for (const command of ['echo "bad key $AGENT_API_KEY" >&2; exit 1', "echo Looks fine"]) {
      const { verdicts, body } = await triage({ "api-key": "secret-key", "agent-command": command });
      assert.deepEqual(verdicts, byRules);
      assert.ok(body.includes("The agent gave no answer") && !body.includes("secret-key"));
    }
  });
});
