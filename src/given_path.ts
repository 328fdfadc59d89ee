/** Paths as people and agents write them. */
import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { fileError, OnionskinError, shownPath } from "./errors.ts";

/** No system has longer paths. */
const MAX_PATH_LENGTH = 32_767;

/** Text without the white space and the quotes around it. */
export function unquoted(given: string): string {
  const text = given.trim();
  return ['""', "''", "``", "“”", "‘’"].includes(text[0] + text.at(-1)) ? text.slice(1, -1) : text;
}

function homeFolder(path: string): string {
  // os.homedir() would need one more kind of permission under Deno.
  const variable = process.platform === "win32" ? "USERPROFILE" : "HOME";
  let cause = `${variable} is not set. Give the full path`;
  try {
    if (process.env[variable]) return process.env[variable];
  } catch {
    cause = `the sandbox hides ${variable}. Give the full path, or add ${variable} to Deno's --allow-env flag`;
  }
  throw new OnionskinError(`Cannot find ${shownPath(path)}: ${cause}.`);
}

function expanded(path: string): string {
  if (path === "~" || path.startsWith("~/") || path.startsWith(`~${sep}`)) return join(homeFolder(path), path.slice(1));
  try {
    return /^file:\//i.test(path) ? fileURLToPath(path) : path;
  } catch (error) {
    throw fileError("read", path, error);
  }
}

function exists(path: string): boolean {
  try {
    return existsSync(path);
  } catch {
    // The sandbox hides it, as reading it will say.
    return false;
  }
}

/**
 * The path that someone means, where no shell has read it: in quotes, from `~`, as a `file:` URL, or as a terminal
 * pastes it. A file that really has the name as given comes first.
 */
export function localPath(given: string): string {
  if (given.length > MAX_PATH_LENGTH || exists(given)) return given;
  const path = expanded(unquoted(given)), unescaped = path.replace(/\\([^\w\\])/g, "$1");
  // macOS names a screenshot with a narrow space before AM or PM, which nobody types.
  return [path, unescaped, unescaped.replace(/(?<=\d) (?=[AP]M\b)/g, "\u202f")].find(exists) ?? path;
}
