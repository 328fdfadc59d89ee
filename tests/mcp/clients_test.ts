import assert from "node:assert/strict";
import { BLUE, buttons, call, putSnapshots, RED } from "../../scripts/smoke.ts";
import { connectModern } from "../support/modern_client.ts";
import { fixture } from "../support/pictures.ts";
import { connect } from "../support/server.ts";
import { withFolder } from "../support/with_folder.ts";

const PAIR = { source_image: fixture("before.png"), target_image: fixture("after.png") };

for (const [kind, open] of [["the 1.x client", connect], ["a client pinned to 2026-07-28", connectModern]]) {
  Deno.test(kind, (t) =>
    withFolder(async (root) => {
      putSnapshots(root, 3, buttons(BLUE), buttons(RED));
      const client = await open(["--root", root, "--out-dir", root, "--browser"]);
      const compare = async (more) =>
        JSON.parse((await call(client, "get_diff_of_images", { ...PAIR, ...more }))[0].text);
      try {
        await t.step("gets instructions that name real tools, and schemas without limits", async () => {
          const { tools } = await client.listTools(), instructions = client.getInstructions();
          assert.ok(instructions.length < 2048);
          for (const [name] of instructions.matchAll(/\b[a-z]+_[a-z_]+/g)) {
            assert.ok(tools.some((tool) => tool.name === name), name);
          }
          assert.match(instructions, /get_diff_of_images/);
          const schemas = JSON.stringify(tools.map(({ inputSchema }) => inputSchema));
          assert.doesNotMatch(schemas, /"(m(in|ax)(imum|Items|Length)|exclusive\w+|\$schema)":/);
          assert.match(schemas, /"threshold":\{"default":0\.1,/);
          const ignore = Array(10_001).fill({ x: 0, y: 0, width: 1, height: 1 });
          await assert.rejects(compare({ ignore }), /Bad ignore: .*10000/);
        });
        await t.step("compares, hears of a report's progress, and gets a prompt", async () => {
          assert.equal((await compare()).verdict, "changed");
          const progress = [], options = { onprogress: (update) => progress.push(update.total) };
          const params = { name: "run_report" };
          const reply = await client.callTool(params, ...open === connect ? [undefined, options] : [options]);
          assert.match(reply.content[0].text, /3 changed/);
          assert.equal(progress[0], 3);
          assert.match(JSON.stringify(await client.getPrompt({ name: "triage-visual-diff" })), /Triage each diff/);
        });
        await t.step("is told of a misspelt argument, with the nearest name", async () => {
          assert.deepEqual((await compare({ treshold: 0.9 })).notes, [
            'The argument "treshold" is unknown and was ignored. The nearest is "threshold".',
          ]);
          assert.match((await call(client, "list_baselines", { root: "/" }))[1].text, /"root" is unknown.*takes none/);
          const { isError, content } = await client.callTool({ name: "get_diff", arguments: { nme: "page-0" } });
          assert.ok(isError);
          assert.match(content.map(({ text }) => text).join(), /Bad name: .*"nme".*nearest is "name"/);
        });
        await t.step("may send null for what is optional", async () => {
          const { verdict, notes } = await compare({ threshold: null, near: null, ignore: null });
          assert.deepEqual([verdict, notes], ["changed", undefined]);
          assert.ok((await call(client, "get_diff", { name: "page-0", region: null })).length > 1);
          await assert.rejects(compare({ source_image: null }), /Bad source_image/);
        });
      } finally {
        await client.close();
      }
    }));
}
