/** The shell command that approves snapshots. */

export const APPROVE = "onionskin approve";

/** A word that a POSIX shell takes as it is. */
export function shellWord(text: string): string {
  return /^[\p{L}\p{M}\p{N}_./-]+$/u.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export function approveCommand(names: string[]): string {
  const endOfFlags = names.some((name) => name.startsWith("-")) ? ["--"] : [];
  return [APPROVE, ...endOfFlags, ...names.map(shellWord)].join(" ");
}
