import assert from "node:assert/strict";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { put } from "../../scripts/smoke.ts";
import { fileOf, headerOf } from "../support/plain_png.ts";
import { MAIN, PERMISSIONS, runCli } from "../support/server.ts";
import { withFolder } from "../support/with_folder.ts";

Deno.test(
  "running out of memory is told in one line",
  { ignore: Deno.build.os !== "linux" },
  () =>
    withFolder(async (folder) => {
      // One bit a pixel in the file, and 576 MB once read. Two do not fit in what the process is allowed.
      const side = 12_000, rows = deflateSync(new Uint8Array(side * (1 + side / 8)));
      const header = headerOf({ width: side, height: side, depth: 1, colorType: 0 });
      const path = put(join(folder, "huge.png"), fileOf([header, ["IDAT", rows], ["IEND", []]]));
      const command = [Deno.execPath(), "run", ...PERMISSIONS, MAIN, "diff", path, path];
      const { code, stderr } = await new Deno.Command("sh", {
        args: ["-c", 'ulimit -d 1100000 && exec "$@"', "sh", ...command],
      }).output();
      assert.match(new TextDecoder().decode(stderr), /^onionskin ran out of memory\. .*\n$/);
      assert.equal(code, 4);
    }),
);

Deno.test("an error shows one line of an argument, however long that is", async () => {
  const long = "a line of text\n".repeat(2000);
  const commands = [
    ...[[long], ["diff", long, long], ["diff", `--${long}`], ["diff", "a", "b", "--near", long]],
    ...[["report", long], ["report", "--root", long], ["mcp", "--allow-dir", long]],
  ];
  for (const args of commands) {
    const { code, stderr } = await runCli(args), [first, ...rest] = stderr.split("\n");
    assert.equal(code, 4);
    assert.ok(first.length < 400 && !rest.join().includes("of text"), stderr.slice(0, 1000));
  }
});
