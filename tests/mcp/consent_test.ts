import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import assert from "node:assert/strict";
import { call } from "../../scripts/smoke.ts";
import { report } from "../../src/workers/report.ts";
import { connectModern } from "../support/modern_client.ts";
import { BLUE_BUTTON, png, RED_BUTTON, TestProject } from "../support/project.ts";
import { connect } from "../support/server.ts";

const YES = { action: "accept", content: { approve: true } };

/** A reviewed project of two changed snapshots, and a client whose user answers with `person.answer`. */
async function setUp(open, { flags = [], name = "test", elicitation = {} } = {}) {
  const project = new TestProject();
  for (const name of ["cart", "home"]) project.pair(name, BLUE_BUTTON, RED_BUTTON);
  await report(project);
  const client = await open(["--root", project.root, ...flags], { name, capabilities: { elicitation } });
  const person = { asked: [], answer: () => YES };
  client.setRequestHandler(open === connect ? ElicitRequestSchema : "elicitation/create", ({ params }) => {
    person.asked.push(params.message);
    return person.answer();
  });
  const approve = async (name) =>
    JSON.parse((await call(client, name ? "approve_snapshot" : "approve_all", { name }))[0].text).approved;
  const dispose = () => client.close().finally(() => project[Symbol.dispose]());
  return { project, person, approve, [Symbol.asyncDispose]: dispose };
}

for (const [kind, open] of [["the 1.x client", connect], ["a client pinned to 2026-07-28", connectModern]]) {
  Deno.test(`${kind} asks its user before an approval`, async (t) => {
    await using session = await setUp(open);
    const { project, person, approve } = session, before = project.baselineFiles();

    await t.step("anything but a yes changes nothing", async () => {
      for (const answer of [{ action: "decline" }, { action: "cancel" }, { ...YES, content: { approve: false } }]) {
        person.answer = () => answer;
        await assert.rejects(approve(), /Nothing was approved: the person did not agree/);
      }
      person.answer = () => Promise.reject(new Error("no window"));
      await assert.rejects(approve("home"), /no window/);
      assert.deepEqual(project.baselineFiles(), before);
      assert.match(person.asked[0], /^Approve 2 snapshots\?.*\n\n- cart \[style-only\] .*#dc2626\n- home /);
    });
    await t.step("what would be refused anyway is not asked", async () => {
      person.asked = [];
      await assert.rejects(approve("hom"), /The nearest is/);
      assert.deepEqual(person.asked, []);
    });
    await t.step("a yes approves what was shown", async () => {
      person.answer = () => YES;
      assert.deepEqual(await approve("home"), ["home"]);
      assert.equal(person.asked.length, 1);
      assert.doesNotMatch(person.asked[0], /cart/);
    });
    await t.step("a yes does not cover a capture that was reported while the form was open", async () => {
      const reviewed = project.baselineFiles();
      person.answer = async () => {
        project.capture("cart", { png: png() });
        await report(project);
        person.answer = () => ({ action: "decline" });
        return YES;
      };
      await assert.rejects(approve(), /did not agree/);
      assert.deepEqual(project.baselineFiles(), reviewed);
    });
  });

  Deno.test(`${kind} gets no form if prompts are off, if it has asked already, or if it shows only URLs`, async () => {
    for (
      const options of [{ flags: ["--no-approval-prompt"] }, { name: "claude-code" }, { elicitation: { url: {} } }]
    ) {
      await using session = await setUp(open, options);
      assert.deepEqual([await session.approve(), session.person.asked], [["cart", "home"], []]);
    }
  });
}
