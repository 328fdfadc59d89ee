import process from "node:process";
import { oneLine } from "../text.ts";

const BAR = 20;
const ERASE = "\r\x1b[K";

/** Runs `work` with one line of progress on standard error, if that is a terminal, and erases the line after. */
export async function showingProgress<T>(
  work: (onProgress?: (progress: { done: number; total: number; name: string }) => void) => Promise<T>,
): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY) return await work();
  try {
    return await work(({ done, total, name }) => {
      const start = `[${"#".repeat(Math.floor(done / total * BAR)).padEnd(BAR, "-")}] ${done}/${total} `;
      // A line that wraps cannot be erased, and a name's characters may each be two columns wide.
      const room = Math.floor(((stderr.columns || 80) - start.length - 1) / 2);
      stderr.write(ERASE + (room > 1 ? start + oneLine(name, room) : `${done}/${total}`));
    });
  } finally {
    stderr.write(ERASE);
  }
}
