import { spawn } from "node:child_process";
import { resolve } from "node:path";
import process from "node:process";
import { setTimeout } from "node:timers";
import { pathToFileURL } from "node:url";
import { errorCode, errorMessage } from "../errors.ts";

/** None of them goes through a shell, so a path stays a path. */
const OPENERS: Record<string, string[]> = { darwin: ["open"], win32: ["rundll32", "url.dll,FileProtocolHandler"] };

/** An opener that fails does so at once. One that is still running may be the browser itself. */
const PATIENCE_MS = 1500;

/** Opens a page in the browser. Where that cannot be done, it says why and where the page is, and is no failure. */
export async function openPage(path: string): Promise<void> {
  const [program, ...args] = OPENERS[process.platform] ?? ["xdg-open"];
  try {
    await new Promise<void>((done, fail) => {
      const child = spawn(program, [...args, pathToFileURL(path).href], { detached: true, stdio: "ignore" });
      const timer = setTimeout(() => {
        child.unref();
        done();
      }, PATIENCE_MS);
      timer.unref();
      child.on("error", fail).on("exit", (code) => code ? fail(new Error(`${program} exited with ${code}`)) : done());
    });
  } catch (error) {
    const cause = /--allow-/.test(errorMessage(error))
      ? "onionskin runs without permission to start programs"
      : errorCode(error) === "ENOENT"
      ? `${program} is not installed`
      : errorMessage(error);
    console.error(`The browser was not opened: ${cause}. Open this file yourself: ${resolve(path)}`);
  }
}
