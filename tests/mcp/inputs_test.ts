import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BLUE, buttons, call, put, RED } from "../../scripts/smoke.ts";
import { connect } from "../support/server.ts";
import { withFolder } from "../support/with_folder.ts";

const BASE64 = Buffer.from(buttons(RED)).toString("base64");

/** A server whose home has a folder `shots`, and `diff`, which compares a blue picture there with what is given. */
function withServer(flags, options, body) {
  return withFolder(async (home) => {
    const source_image = put(join(home, "shots", "blue.png"), buttons(BLUE));
    // Deno keeps its cache under HOME.
    const env = { HOME: home, DENO_DIR: Deno.env.get("DENO_DIR") ?? await denoFolder() };
    const client = await connect(["--out-dir", home, ...flags], { env, ...options });
    const diff = async (target_image) =>
      JSON.parse((await call(client, "get_diff_of_images", { source_image, target_image }))[0].text).changes[0].to;
    try {
      await body({ home, diff, client });
    } finally {
      await client.close();
    }
  });
}

async function denoFolder() {
  const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).output();
  return JSON.parse(new TextDecoder().decode(stdout)).denoDir;
}

for (const flags of [[], ["--allow-dir", "~/shots"]]) {
  Deno.test(`a picture is found however it is given ${flags.join(" ")}`, () =>
    withServer(flags, {}, async ({ home, diff }) => {
      const path = put(join(home, "shots", "red (1) é#.png"), buttons(RED));
      put(join(home, "shots", "Screenshot at 9.41.00\u202fAM.png"), buttons(RED));
      const url = pathToFileURL(path).href;
      const spellings = [
        ...["~/shots/red (1) é#.png", `"${path}"`, `'~/shots/red (1) é#.png'`, `\`${path}\``, ` ${path}\n`],
        ...[url, `"${url}"`, url.replace("file://", "file://localhost"), path.replace(/[ ()]/g, "\\$&")],
        "~/shots/Screenshot at 9.41.00 AM.png",
        ...[BASE64, `data:image/png;base64,${BASE64}`, `"data:;base64,${BASE64.replace(/.{76}/g, "$&\r\n")}"`],
        `data:application/octet-stream;base64,${encodeURIComponent(BASE64)}`,
        `data:image/png,${Buffer.from(buttons(RED)).toString("hex").replace(/../g, "%$&")}`,
      ];
      for (const given of spellings) assert.equal(await diff(given), "#dc2626", given);
      if (flags.length === 0) return;
      const outside = put(join(home, "private.png"), buttons(RED));
      for (const given of ["~/private.png", "~/shots/../private.png", `"${outside}"`, pathToFileURL(outside).href]) {
        await assert.rejects(diff(given), /not a file within the folders given to --allow-dir/);
      }
    }));

  Deno.test(`what is no picture gets one line that says why ${flags.join(" ")}`, () =>
    withServer(flags, {}, async ({ diff, client }) => {
      const lines = "a line of text\n".repeat(50_000);
      const cases = [
        ["https://example.invalid/mock.png?token=secret", /mock\.png: .*does not download.*Save it to a file/],
        [`data:image/png;base64,${BASE64.slice(0, 100)}`, /the target: the file is cut short/],
        ["data:image/svg+xml,%3Csvg%3E", /the target: it is an SVG/],
        ["file:///%2F", /Cannot read file:/],
        ...[lines, `\0${lines}`, "a/".repeat(1000), `~/${lines.slice(0, 900)}`].map((text) => [text, /^Cannot read /]),
      ];
      for (const [target_image, cause] of cases) {
        const args = { source_image: BASE64, target_image };
        const { isError, content: [{ text }] } = await client.callTool({ name: "get_diff_of_images", arguments: args });
        assert.match(text, cause);
        assert.ok(isError && text.length < 450 && !text.includes("\n"), text);
      }
      await assert.rejects(client.callTool({ name: lines }), /^.{0,400}$/);
      assert.equal(await diff(BASE64), "#dc2626");
    }));
}

Deno.test("if the sandbox hides the home folder, the error names the variable", () =>
  withServer([], { permissions: ["-R", "-W"] }, async ({ diff }) => {
    await assert.rejects(diff("~/shots/blue.png"), /the sandbox hides HOME.* --allow-env/);
  }));

Deno.test("a request of 30 MB is served, and one past 64 MB is refused", () =>
  withServer([], {}, async ({ diff }) => {
    // A reader stops at a PNG's last chunk.
    const padded = Buffer.concat([buttons(RED), Buffer.alloc(22 * 2 ** 20)]).toString("base64");
    assert.equal(await diff(`data:image/png;base64,${padded}`), "#dc2626");
    await assert.rejects(diff("A".repeat(64 * 2 ** 20)), /past the limit of 64 MB. Save the pictures to files/);
    assert.equal(await diff(BASE64), "#dc2626");
  }));
