import { z } from "zod";
import { OnionskinError } from "../errors.ts";
import type { Mask } from "../results/review.ts";
import { saveCapture } from "../store/captures.ts";
import { ignoredSchema } from "../store/config.ts";
import { describeIssues, FORMAT_VERSION } from "../store/files.ts";
import { maskSchema } from "../store/mask_schema.ts";
import { checkName } from "../store/names.ts";
import { openProject, type RootOption } from "../store/project.ts";
import type { CapturablePage } from "./page.ts";
import { takeCapture } from "./take_capture.ts";
import { testContext } from "./test_context.ts";

/** Settings for one capture. Its lists add to those in the config. */
export interface SnapshotOptions extends RootOption {
  /** What to leave out of the comparison. It stays in the screenshot, and the report shows it hatched. */
  mask?: Mask[];
  /** Elements to hide and to leave out of the DOM. With the mode `collapse` they take no room either. */
  ignoreSelectors?: (string | { selector: string; mode?: "mask" | "collapse" })[];
  /** False takes one screenshot at once, with animations running. */
  stabilize?: boolean;
  /** Stores the capture as `NAME__PROJECT`. Playwright Test's project is used if the config has more than one. */
  project?: string;
}

const optionsSchema = z.strictObject({
  root: z.string().optional(),
  mask: z.array(maskSchema).default([]),
  ignoreSelectors: z.array(ignoredSchema).default([]),
  stabilize: z.boolean().optional(),
  project: z.string().optional(),
}) satisfies z.ZodType<SnapshotOptions>;

function isSelector(mask: Mask): mask is string {
  return typeof mask === "string";
}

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
  const { mask, ignoreSelectors, stabilize, root = context.root, project: variant = context.project } = parsed.data;
  const project = openProject({ root });
  const { config } = project;

  const capture = await takeCapture(page, {
    ignored: [...config.ignoreSelectors, ...ignoreSelectors].map((entry) =>
      typeof entry === "string"
        ? { selector: entry, collapse: false }
        : { selector: entry.selector, collapse: entry.mode === "collapse" }
    ),
    masks: [...new Set([...config.mask, ...mask].filter(isSelector))],
    stabilize: stabilize ?? config.stabilize,
  });
  // TestivAI's spelling, so that its baselines keep their names.
  const suffix = variant ? `__${variant.toLowerCase().replace(/[^\p{L}\p{N}_-]/gu, "_")}` : "";
  const stored = (name + suffix).normalize("NFC");
  const folder = await saveCapture(project, stored, {
    ...capture,
    metadata: {
      formatVersion: FORMAT_VERSION,
      name: stored,
      timestamp: new Date().toISOString(),
      ...capture.metadata,
      ...mask.length > 0 &&
        { masks: mask.filter((entry) => !isSelector(entry)), maskSelectors: mask.filter(isSelector) },
      run: context.run,
    },
  });
  return { name: stored, folder };
}
