import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { compare } from "../../mod.ts";
import { fixture } from "../support/pictures.ts";
import { runCli } from "../support/server.ts";
import { withFolder } from "../support/with_folder.ts";

const PAIR = [fixture("before.png"), fixture("after.png")];
const ignore = Deno.build.os === "windows";

/** The folder that a new process writes to, under this temp folder. */
async function folderUnder(temp) {
  const { stdout } = await runCli(["diff", ...PAIR, "--json"], { env: { TMPDIR: temp, TMP: temp, TEMP: temp } });
  return dirname(JSON.parse(stdout).heatmapPath);
}

Deno.test("the default folder is private, and the same for each run", { ignore }, () =>
  withFolder(async (temp) => {
    const folder = await folderUnder(temp);
    assert.equal(statSync(folder).mode & 0o777, 0o700);
    assert.equal(await folderUnder(temp), folder);
    assert.deepEqual([readdirSync(temp).length, readdirSync(folder).length], [1, 4]);
  }));

Deno.test(
  "a default folder that others can read, or that is a link, is not used",
  { ignore },
  () =>
    withFolder(async (temp) => {
      const usual = await folderUnder(temp), elsewhere = join(temp, "elsewhere");
      chmodSync(usual, 0o755);
      const instead = await folderUnder(temp);
      assert.notEqual(instead, usual);
      assert.equal(statSync(instead).mode & 0o777, 0o700);
      rmSync(usual, { recursive: true });
      mkdirSync(elsewhere, { mode: 0o700 });
      symlinkSync(elsewhere, usual);
      await folderUnder(temp);
      assert.deepEqual(readdirSync(elsewhere), []);
    }),
);

Deno.test("the default folder loses its oldest pictures, but no fresh one and no other file", () =>
  withFolder(async (temp) => {
    const folder = await folderUnder(temp);
    const plant = (time) =>
      Array.from({ length: 250 }, (_, i) => {
        const path = join(folder, `${time + i}-0123abcd-heatmap.png`);
        writeFileSync(path, "");
        return path;
      });
    const [old, fresh] = [plant(Date.now() - 86_400_000), plant(Date.now())];
    writeFileSync(join(folder, "0-mine.png"), "");
    await folderUnder(temp);
    assert.deepEqual(old.filter(existsSync), []);
    assert.ok([...fresh, join(folder, "0-mine.png")].every(existsSync));
  }));

Deno.test("a chosen folder is made if need be; if it cannot be, the findings still come", () =>
  withFolder(async (folder) => {
    const outDir = join(folder, "a", "b");
    const { heatmapPath } = await compare(...PAIR, { outDir });
    assert.equal(dirname(heatmapPath), outDir);
    const blocked = await compare(...PAIR, { outDir: join(heatmapPath, "c") });
    assert.deepEqual([blocked.verdict, blocked.heatmapPath], ["changed", undefined]);
    assert.match(blocked.notes.join(), /were not written/);
  }));
