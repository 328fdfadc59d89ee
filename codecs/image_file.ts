/** Reading a picture's file. */
import { readFileSync, statSync } from "node:fs";
import { fileError } from "../src/errors.ts";
import { checkFileSize, naming } from "./decode.ts";
import { FormatError } from "./format.ts";

/** Reads a file that should be a picture. Folders, devices and pipes are refused unopened, as reading one can block. */
export function readImageFile(path: string): Uint8Array {
  try {
    const info = statSync(path);
    if (info.isDirectory()) throw new FormatError("it is a folder. Give the path of a picture");
    if (!info.isFile()) throw new FormatError("it is a device or a pipe. Save the picture to a file first");
    checkFileSize(info.size);
    return readFileSync(path);
  } catch (error) {
    throw fileError("read", path, naming(path, error));
  }
}
