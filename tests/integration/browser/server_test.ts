import assert from "node:assert/strict";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { chromiumPath } from "../../support/browser.ts";
import {
  assertBrowserGone,
  assertLines,
  browserProcesses,
  browserServer,
  captured,
  environment,
  permissions,
  stored,
} from "../../support/capturing.ts";
import { MAIN } from "../../support/server.ts";
import { drivingTest, html, redirect, serveSite, until, writeTree } from "../../support/site.ts";

async function capture(client, args, options = {}) {
  const { content, isError = false } = await client.callTool({ name: "capture_pages", arguments: args }, undefined, {
    timeout: 180_000,
    ...options,
  });
  return { text: content[0].text, isError };
}

drivingTest("capture_pages takes several pages at a time, with progress", async (root) => {
  // No page is answered before all three have been asked for.
  const all = Promise.withResolvers(), names = ["a", "b", "c"];
  let asked = 0;
  const together = () => {
    if (++asked === names.length) all.resolve();
    return Promise.race([all.promise.then(() => html("Page")), site.never()]);
  };
  await using site = serveSite({ "/a": together, "/b": together, "/c": together });
  const client = await browserServer(root), steps = [];
  try {
    const targets = names.map((name) => `${site.url}/${name}`);
    const { text } = await capture(client, { targets }, { onprogress: ({ progress }) => steps.push(progress) });
    assertLines(text, /^Captured 3 snapshots/, /0 changed, 3 new/, /Next: explain_snapshot/);
    // The client may take the answer before the last notification.
    assert.deepEqual(steps.slice(0, 4), [1, 2, 3, 4]);
    await assertBrowserGone(root);
  } finally {
    await client.close();
  }
});

drivingTest("a client reaches loopback, allowed origins and allowed folders alone", async (root) => {
  await using forbidden = serveSite({ "/": "Secret" });
  await using allowed = serveSite({ "/": "Staging" });
  const [secret, staging] = [
    `http://secret.onionskin.test:${forbidden.port}`,
    `http://staging.onionskin.test:${allowed.port}`,
  ];
  await using site = serveSite({
    "/redirect": () => redirect(secret),
    "/script": `<script>location = "${secret}/script"</script>`,
    "/embeds": `<img src="${secret}/image"><iframe src="${secret}/frame"></iframe><script>
      fetch("${secret}/fetch"); open("${secret}/popup"); new WebSocket("${secret.replace("http", "ws")}/socket");
      new Worker(URL.createObjectURL(new Blob(['fetch("${secret}/worker")'])))</script>`,
  });
  // Both made-up names lead to this machine, so a request that got through would be seen.
  const browser = join(root, "browser.sh");
  const script = `#!/bin/sh\nexec "${chromiumPath}" --host-resolver-rules="MAP *.onionskin.test 127.0.0.1" "$@"\n`;
  writeFileSync(browser, script, { mode: 0o755 });
  writeTree(root, { "public/page.html": `<iframe src="link.html"></iframe>`, "private/page.html": "Private" });
  symlinkSync(join(root, "private/page.html"), join(root, "public/link.html"));

  const flags = ["--browser-path", browser, "--allow-origin", staging, "--allow-dir", join(root, "public")];
  const client = await browserServer(root, ...flags);
  try {
    const pages = ["redirect", "script", "embeds"].map((path) => `${site.url}/${path}`);
    const files = ["public/page.html", "public/link.html", "private/page.html"];
    const { text } = await capture(client, { targets: [secret, staging, ...pages, ...files] });
    assert.deepEqual(captured(root), ["embeds", "home", "public/page"]);
    assert.match(stored(root, "home", "dom.html"), /Staging/);
    const refusal = `${secret} is not allowed. A person can start the server with --allow-origin`;
    for (
      const start of [`Not captured: ${secret}`, "Not captured: redirect", "Not captured: script", "embeds: It lacks"]
    ) {
      assert.match(text, new RegExp(`${start}.*${refusal}`));
    }
    assertLines(
      text,
      /Not captured: public\/link\.html.*--allow-dir/,
      /Not captured: private\/page\.html.*--allow-dir/,
    );
    assert.deepEqual(forbidden.requests, []);

    const state = await capture(client, { targets: [staging], storage_state: "private/page.html" });
    assert.ok(state.isError);
    assert.match(state.text, /--allow-dir/);
  } finally {
    await client.close();
  }
});

drivingTest("no browser is left", async (root, t) => {
  await using site = serveSite({
    "/": "Fine",
    "/hangs": () => site.never(),
    "/waits": `<script>fetch("/hangs")</script>`,
  });
  const hanging = async (start) => {
    site.requests.length = 0;
    const started = start();
    await until(() => site.requests.includes("/hangs"), "the visit");
    assert.ok(browserProcesses(root).length > 0);
    return [started];
  };
  const client = await browserServer(root), targets = [`${site.url}/hangs`];
  try {
    await t.step("after a cancellation", async () => {
      const cancel = new AbortController();
      const [call] = await hanging(() => capture(client, { targets }, { signal: cancel.signal }));
      cancel.abort();
      await assert.rejects(call);
      await assertBrowserGone(root);
    });

    await t.step("after a page has crashed, and the server goes on", async () => {
      const [call] = await hanging(() => capture(client, { targets: [`${site.url}/waits`], wait_for: ".never" }));
      for (const id of browserProcesses(root)) {
        if (readFileSync(`/proc/${id}/cmdline`, "utf8").includes("--type=renderer")) process.kill(id, "SIGKILL");
      }
      assert.match((await call).text, /Not captured: waits .*: the page crashed/);
      await assertBrowserGone(root);
      assert.match((await capture(client, { targets: [site.url] })).text, /^Captured 1 snapshot/);
    });

    await t.step("after the command is interrupted", async () => {
      const args = ["run", ...permissions, MAIN, "capture", ...targets];
      const command = new Deno.Command(Deno.execPath(), { args, cwd: root, env: environment(root), stderr: "piped" });
      const [child] = await hanging(() => command.spawn());
      child.kill("SIGINT");
      assert.match(await new Response(child.stderr).text(), /Interrupted/);
      await assertBrowserGone(root);
    });

    await t.step("after the server is killed", async () => {
      const [call] = await hanging(() => capture(client, { targets }));
      process.kill(client.transport.pid, "SIGKILL");
      await assert.rejects(call);
      await assertBrowserGone(root, { withProfile: false });
    });
  } finally {
    await client.close();
  }
});
