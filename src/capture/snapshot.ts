import { z } from "zod";
import { OnionskinError } from "../errors.ts";
import type { Mask } from "../results/review.ts";
import { ignoredSchema } from "../store/config.ts";
import { describeIssues } from "../store/files.ts";
import { maskSchema } from "../store/mask_schema.ts";
import { checkName } from "../store/names.ts";
import { openProject, type RootOption } from "../store/project.ts";
import type { CapturablePage } from "./page.ts";
import { storeSnapshot } from "./store_snapshot.ts";
import { testContext } from "./test_context.ts";

/** Settings for one capture. Its lists add to those in the config. */
export interface SnapshotOptions extends RootOption {
  /** What to leave out of the comparison. It stays in the screenshot, and the report shows it hatched. */
  mask?: Mask[];
  /** Elements to hide and to leave out of the DOM. With the mode `collapse` they take no room either. */
  ignoreSelectors?: (string | { selector: string; mode?: "mask" | "collapse" })[];
  /** Scrolling panes to capture at their full length, as CSS selectors. */
  expand?: string[];
  /** False takes one screenshot at once, with animations running. */
  stabilize?: boolean;
  /** Stores the capture as `NAME__PROJECT`. Playwright Test's project is used if the config has more than one. */
  project?: string;
}

const optionsSchema = z.strictObject({
  root: z.string().optional(),
  mask: z.array(maskSchema).default([]),
  ignoreSelectors: z.array(ignoredSchema).default([]),
  expand: z.array(z.string().min(1)).default([]),
  stabilize: z.boolean().optional(),
  project: z.string().optional(),
}) satisfies z.ZodType<SnapshotOptions>;

/**
 * Captures a Playwright page for review: a full-page screenshot, the DOM, the computed styles and the environment.
 * The page is left as it was found.
 *
 * ```ts ignore
 * await page.goto("http://localhost:3000/pricing");
 * await snapshot(page, "pricing", { mask: [".clock"] });
 * ```
 *
 * @returns The name under which the capture is stored, and its folder.
 * @throws {OnionskinError} If the name or an option is not valid, or this run has used the name already.
 */
export async function snapshot(
  page: CapturablePage,
  name: string,
  options: SnapshotOptions = {},
): Promise<{ name: string; folder: string }> {
  if (typeof name !== "string") throw new OnionskinError("The second argument of snapshot(page, name) must be a name.");
  checkName(name);
  const parsed = optionsSchema.safeParse(options);
  if (!parsed.success) throw new OnionskinError(`Bad options for snapshot(): ${describeIssues(parsed.error)}.`);
  const context = testContext();
  const { root = context.root, project: variant = context.project, ...settings } = parsed.data;
  // TestivAI's spelling, so that its baselines keep their names.
  const suffix = variant ? `__${variant.toLowerCase().replace(/[^\p{L}\p{N}_-]/gu, "_")}` : "";
  return await storeSnapshot(page, openProject({ root }), { ...settings, name: name + suffix, run: context.run });
}
