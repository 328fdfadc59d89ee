import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import manifest from "../../deno.json" with { type: "json" };
import { ROOT, run } from "../../scripts/run.ts";
import { smoke } from "../../scripts/smoke.ts";
import { chromiumPath, launch, QUIET_FLAGS } from "../support/browser.ts";
import { withFolder } from "../support/with_folder.ts";
import { checkCapturing } from "./capturing.ts";
import { copyCheckout, pathWithoutDeno } from "./machine.ts";

const TOOLS = [manifest.imports["@playwright/test"].replace("npm:", ""), "typescript@5", "@types/node@20"];

/** A new project that has installed `source`, on a machine with Node and no Deno. */
async function install(folder, name, source, PATH) {
  const cwd = join(folder, name);
  cpSync(fileURLToPath(new URL("./consumer", import.meta.url)), cwd, { recursive: true });
  cpSync(join(ROOT, "fixtures", "before.png"), join(cwd, "before.png"));
  cpSync(join(ROOT, "fixtures", "after.png"), join(cwd, "after.png"));
  writeFileSync(join(cwd, "package.json"), "{}");
  const exec = (program, args, env = {}) => run(program, args, { cwd, env: { PATH, ...env } });
  const npmInstall = (...packages) => exec(join(PATH, "npm"), ["install", "--no-audit", "--no-fund", ...packages]);
  await npmInstall(source, ...TOOLS);
  return { cwd, exec, npmInstall, node: join(PATH, "node"), bin: (name) => join(cwd, "node_modules", ".bin", name) };
}

async function checkInstalled(t, { cwd, exec, node, bin }, PATH) {
  await t.step("the command does both jobs", () => smoke([bin("onionskin")], PATH));

  await t.step("the library has types, and runs", async () => {
    await exec(bin("tsc"), ["--strict", "--module", "nodenext", "--target", "es2022", "library.mts"]);
    assert.equal(await exec(node, ["library.mjs"]), "changed added,recolored,moved true\n");
  });

  await t.step("Playwright Test captures and reports", async () => {
    const LAUNCH = JSON.stringify({ executablePath: chromiumPath, args: QUIET_FLAGS });
    // The reporter writes to standard error.
    const test = (COLOR) => exec(join(PATH, "sh"), ["-c", "node_modules/.bin/playwright test 2>&1"], { COLOR, LAUNCH });
    assert.match(await test("#4e73df"), /1 new/);
    await exec(bin("onionskin"), ["approve", "--all"]);
    await assert.rejects(test("#dc2626"), /code 1:[^]*background-color: #4e73df → #dc2626/);
  });

  await t.step("the report's script works after bundling", async () => {
    await using browser = await launch();
    const page = await browser.newPage(), errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(pathToFileURL(join(cwd, "visual-report", "index.html")).href);
    assert.match(await page.innerText("main"), /#dc2626/);
    for (const key of "234n") await page.keyboard.press(key);
    assert.deepEqual(errors, []);
  });
}

Deno.test("under Node, with no Deno on the PATH", (t) =>
  withFolder(async (folder) => {
    const PATH = pathWithoutDeno(join(folder, "path"));
    const checkout = await copyCheckout(join(folder, "checkout"));

    await t.step("installed from a git URL", async (t) => {
      await checkInstalled(t, await install(folder, "git", `git+${pathToFileURL(checkout)}`, PATH), PATH);
    });

    await t.step("installed from npm pack's tarball", async (t) => {
      await run(join(PATH, "npm"), ["pack", "--pack-destination", folder], { cwd: checkout, env: { PATH } });
      const tarball = join(folder, readdirSync(folder).find((name) => name.endsWith(".tgz")));
      const project = await install(folder, "tarball", tarball, PATH);
      const { cwd, exec, node, bin, npmInstall } = project;
      await checkInstalled(t, project, PATH);

      await t.step("it takes screenshots itself", () => checkCapturing(bin("onionskin"), PATH));

      await t.step("it credits what it bundles, and names none of the builder's folders", () => {
        const dist = join(cwd, "node_modules", manifest.name, "dist");
        assert.match(readFileSync(join(dist, "THIRD_PARTY_LICENSES.txt"), "utf8"), /==== jpeg-js\/[^]*==== zod\//);
        for (const file of readdirSync(dist).filter((name) => name.endsWith(".js"))) {
          assert.doesNotMatch(readFileSync(join(dist, file), "utf8"), /^\/\/ (\.\.)?\//m, file);
        }
      });

      await t.step("without sharp, a WebP file gets advice", async () => {
        writeFileSync(join(cwd, "picture.webp"), "RIFF\0\0\0\0WEBPVP8L");
        await assert.rejects(
          exec(bin("onionskin"), ["diff", "picture.webp", "after.png"]),
          /code 4:\nCannot read picture.webp: it is a WebP file, which needs the optional sharp.*npm install sharp/,
        );
      });

      await t.step("with sharp, WebP and TIFF are read", async () => {
        await npmInstall("sharp");
        await exec(node, ["--test", "sharp_checks.mjs"]);
      });
    });
  }));
