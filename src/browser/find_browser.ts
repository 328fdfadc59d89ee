import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import { OnionskinError } from "../errors.ts";

const COMMANDS = ["google-chrome-stable", "google-chrome", "chromium", "chromium-browser", "microsoft-edge"];

function usualPlaces(): string[] {
  const { env, platform } = process;
  if (platform === "win32") {
    const folders = [env.PROGRAMFILES, `${env.PROGRAMFILES} (x86)`, env.LOCALAPPDATA].filter((folder) => folder);
    return [["Google/Chrome", "chrome.exe"], ["Chromium", "chrome.exe"], ["Microsoft/Edge", "msedge.exe"]]
      .flatMap(([maker, program]) => folders.map((folder) => join(folder!, maker, "Application", program)));
  }
  // MCP clients often start a server with a short PATH, or none.
  const folders = [...env.PATH?.split(delimiter) ?? [], "/usr/bin", "/snap/bin"].filter((folder) => folder);
  const commands = COMMANDS.flatMap((command) => folders.map((folder) => join(folder, command)));
  if (platform !== "darwin") return commands;
  const applications = ["Google Chrome", "Chromium", "Microsoft Edge"].flatMap((name) =>
    ["/", env.HOME ?? "/"].map((home) => join(home, "Applications", `${name}.app`, "Contents", "MacOS", name))
  );
  return [...applications, ...commands];
}

/** The browser that was asked for, or else one that is installed. */
export function findBrowser(given: string | undefined): string {
  const path = given || process.env.CHROME_PATH || usualPlaces().find((place) => existsSync(place));
  if (path) return path;
  throw new OnionskinError(
    "No browser was found. Install Chrome, Chromium or Edge (on Debian: apt install chromium), " +
      "or give the path of one in --browser-path or CHROME_PATH.",
  );
}
