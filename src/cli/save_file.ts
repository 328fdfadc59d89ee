import { writeFileSync } from "node:fs";
import { fileError } from "../errors.ts";

/** Returns the path. */
export function saveFile(path: string, content: Uint8Array | string): string {
  try {
    writeFileSync(path, content);
    return path;
  } catch (error) {
    throw fileError("write", path, error);
  }
}
