import assert from "node:assert/strict";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { BLUE, buttons, call, put, putSnapshots, RED } from "../../scripts/smoke.ts";
import { BLUE_BUTTON, buttonPage, RED_BUTTON, TestProject } from "../support/project.ts";
import { connect, runCli } from "../support/server.ts";
import { withFolder } from "../support/with_folder.ts";

/** A folder of two shots, an empty one for output, and a shot in a folder whose name starts as the first one's does. */
function withShots(body) {
  return withFolder((folder) => {
    const [shots, out] = [join(folder, "shots"), join(folder, "out")];
    const [source, target] = [put(join(shots, "a.png"), buttons(BLUE)), put(join(shots, "b.png"), buttons(RED))];
    mkdirSync(out);
    return body({ folder, shots, out, source, target, outside: put(join(`${shots}-private`, "c.png"), buttons(RED)) });
  });
}

async function withServer(args, options, body) {
  const client = await connect(args, options);
  const diff = async (source_image, target_image) =>
    JSON.parse((await call(client, "get_diff_of_images", { source_image, target_image, images: true }))[0].text);
  try {
    await body(diff, client);
  } finally {
    await client.close();
  }
}

Deno.test("one folder to read and one to write are enough for a comparison", () =>
  withShots(async ({ shots, out, source, target, outside }) => {
    const permissions = [`--allow-read=${shots}`, `--allow-write=${out}`];
    const { code, stdout, stderr } = await runCli(["diff", source, target, "--json", "--out-dir", out], {
      permissions,
    });
    assert.deepEqual([code, stderr], [1, ""]);
    assert.ok(existsSync(JSON.parse(stdout).heatmapPath));

    await withServer(["--out-dir", out, "--allow-dir", shots], { permissions }, async (diff) => {
      assert.ok(existsSync((await diff(source, target)).compositePath));
    });
    await withServer(["--out-dir", out], { permissions }, async (diff, client) => {
      await assert.rejects(diff(source, outside), /Cannot read .*c\.png: the sandbox .* --allow-read/);
      await assert.rejects(call(client, "get_visual_results"), /Cannot read .* the sandbox .* --allow-read/);
      assert.equal((await diff(source, target)).verdict, "changed");
    });
  }));

Deno.test("if only the pictures cannot be written, the result comes with a note", () =>
  withShots(async ({ out, source, target }) => {
    const cases = [
      [["-R", "--allow-env=TMPDIR,TMP,TEMP"], [], /--allow-write/],
      [["-R"], ["--out-dir", out], /Cannot write .*out: .* --allow-write/],
      [["-R", "-W"], [], /--out-dir, or .* --allow-env=TMPDIR,TMP,TEMP/],
      [["-R", "-W"], ["--out-dir", join(source, "below")], /Cannot write .*below: /],
    ];
    for (const [permissions, flags, advice] of cases) {
      const { code, stdout } = await runCli(["diff", source, target, "--json", "--images", ...flags], { permissions });
      const { verdict, heatmapPath, notes } = JSON.parse(stdout);
      assert.deepEqual([code, verdict, heatmapPath], [1, "changed", undefined]);
      assert.match(notes.join(), advice);
    }
    await withServer([], { permissions: ["-R"] }, async (diff) => {
      assert.match((await diff(source, target)).notes.join(), /not written/);
    });
  }));

Deno.test("each command of the review names the permission that it lacks", () =>
  withFolder(async (root) => {
    putSnapshots(root, 10, buttons(BLUE), buttons(RED));
    await runCli(["report", "--root", root]);
    for (const command of [["report"], ["approve", "--all"], ["init"]]) {
      for (const [permissions, flag] of [[["-R"], "--allow-write"], [["-W"], "--allow-read"]]) {
        const { code, stderr } = await runCli([...command, "--root", root], { permissions });
        assert.equal(code, 4);
        assert.match(stderr, new RegExp(`^Cannot \\w+ ${root}.*${flag} flag.\n$`));
      }
    }
  }));

Deno.test("--allow-dir confines a client's paths, with links resolved", () =>
  withShots(async ({ folder, shots, out, source, target, outside }) => {
    symlinkSync(outside, join(shots, "file-link.png"));
    symlinkSync(`${shots}-private`, join(shots, "folder-link"));
    symlinkSync(target, join(shots, "inner-link.png"));
    symlinkSync(shots, join(folder, "alias"));
    const second = put(join(out, "d.png"), buttons(RED));
    await withServer(["--allow-dir", join(folder, "alias"), "--allow-dir", out], {}, async (diff) => {
      for (const path of [target, second, join(shots, "inner-link.png"), join(folder, "alias", "b.png")]) {
        assert.equal((await diff(source, path)).verdict, "changed");
      }
      const refused = ["../shots-private/c.png", "../absent.png", "file-link.png", "folder-link/c.png"];
      for (const path of [outside, ...refused.map((way) => `${shots}/${way}`)]) {
        await assert.rejects(diff(source, path), /not a file within the folders given to --allow-dir/);
        await assert.rejects(diff(path, target), /not a file within the folders given to --allow-dir/);
      }
    });
  }));

Deno.test("an --allow-dir that is no folder stops the server from starting", () =>
  withShots(async ({ shots, source }) => {
    for (const [path, cause] of [[source, /is not a folder/], [join(shots, "absent"), /does not exist/]]) {
      const { code, stderr } = await runCli(["mcp", "--allow-dir", path]);
      assert.equal(code, 4);
      assert.match(stderr, cause);
    }
  }));

Deno.test("the review looks for a cause's line only within --allow-dir", async () => {
  using project = new TestProject();
  project.pair("buy", BLUE_BUTTON, { ...BLUE_BUTTON, ...buttonPage({}, "Order now"), png: RED_BUTTON.png });
  project.write("src/buy.tsx", "<button>\n  Order now\n</button>");
  project.write("shots/notes.txt", "");
  const placeWithin = async (folder) => {
    let cause;
    await withServer(["--root", project.root, "--allow-dir", project.path(folder)], {}, async (_, client) => {
      await call(client, "run_report");
      const { causes } = JSON.parse((await call(client, "get_report"))[0].text).snapshots[0];
      cause = causes.find(({ description }) => description.includes("Order now"));
    });
    return [cause.file, cause.line];
  };
  assert.deepEqual(await placeWithin("src"), ["src/buy.tsx", 2]);
  assert.deepEqual(await placeWithin("shots"), [undefined, undefined]);
});
