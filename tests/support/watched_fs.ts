/** Stands in for `node:fs` through an import map, and calls a hook before each change to the disk. */
import fs from "node:fs";
export * from "node:fs";

export const watcher = { beforeChange: (_call: string) => {} };

function watched<Args extends unknown[], Result>(call: string, change: (...args: Args) => Result) {
  return (...args: Args) => {
    watcher.beforeChange(call);
    return change(...args);
  };
}

export const mkdirSync = watched("mkdirSync", fs.mkdirSync);
export const renameSync = watched("renameSync", fs.renameSync);
export const rmSync = watched("rmSync", fs.rmSync);
export const writeFileSync = watched("writeFileSync", fs.writeFileSync);
