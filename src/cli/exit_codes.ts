export const EXIT = {
  /** Nothing to report. */
  ok: 0,
  /** Something changed, or a mock was not found. */
  changed: 1,
  /** There are snapshots without a baseline. */
  new: 2,
  /** There are baselines without a capture. */
  missing: 3,
  /** The command could not run, something could not be compared, or there was nothing to compare. */
  failed: 4,
} as const;
