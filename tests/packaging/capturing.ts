import assert from "node:assert/strict";
import { run } from "../../scripts/run.ts";
import { chromiumPath } from "../support/browser.ts";
import { html, serveSite, writeTree } from "../support/site.ts";
import { withFolder } from "../support/with_folder.ts";

/** Takes a built onionskin from an empty folder to a style edit, in a served page and in a file. */
export function checkCapturing(command, PATH) {
  return withFolder(async (cwd) => {
    let page;
    await using site = serveSite({ "/": () => html(page) });
    const cli = (...args) => run(command, args, { cwd, env: { PATH, CHROME_PATH: chromiumPath } });
    const capture = (color) => {
      page = `<style>.buy { background: ${color}; border: 0; padding: 12px }</style><button class="buy">Buy</button>`;
      writeTree(cwd, { "shop.html": page });
      return cli("capture", site.url, "shop.html");
    };
    assert.match(await capture("#4e73df"), /2 new/);
    await cli("approve", "--all");
    await assert.rejects(capture("#dc2626"), /code 1:[^]*2 changed[^]*\.buy background-color: #4e73df → #dc2626/);
  });
}
