import assert from "node:assert/strict";
import { picksTests } from "../../src/capture/run_scope.ts";
import { isOldPlaywright } from "../../src/capture/test_context.ts";

Deno.test("a command line that picks among the tests is told from one that does not", () => {
  const full = ["", "--workers 2 -x", "-j2", "-j 2 -c e2e/config.ts", "--shard=1/3", "-u", "-u all", "--reporter dot"];
  const partial = ["home", "a.spec.ts:3", "-g x", "-gx", "--grep-invert=x", "--project a", "--last-failed", "-u home"];
  const picks = (line: string) => picksTests(["test", ...line.split(" ").filter(Boolean)]);
  assert.deepEqual(full.filter(picks), []);
  assert.deepEqual([...partial, "--only-changed", "--ui", "--a-later-flag value"].filter((line) => !picks(line)), []);
  assert.ok(picksTests(["test-server"]));
});

Deno.test("a Playwright before 1.53 is too old", () => {
  assert.deepEqual(["1.9.2", "1.52.0", "1.53.0", "1.100.0"].map(isOldPlaywright), [true, true, false, false]);
});
