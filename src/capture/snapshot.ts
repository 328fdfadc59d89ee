import { join } from "node:path";
import * as z from "zod";
import { OnionskinError } from "../errors.ts";
import type { Mask } from "../results/review.ts";
import { ignoredSchema } from "../store/config.ts";
import { describeIssues, entryAt } from "../store/files.ts";
import { maskSchema } from "../store/mask_schema.ts";
import { checkName } from "../store/names.ts";
import { openProject, type Project, type RootOption } from "../store/project.ts";
import { isLocator } from "./locators.ts";
import type { CapturableLocator, CapturablePage, PuppeteerPage } from "./page.ts";
import { adaptPuppeteer, isPuppeteerPage } from "./puppeteer_page.ts";
import { storeSnapshot } from "./store_snapshot.ts";
import { testContext } from "./test_context.ts";

/** Settings for one capture. Its lists add to those in the config. */
export interface SnapshotOptions extends RootOption {
  /** What to leave out of the comparison. It stays in the screenshot, and the report shows it hatched. */
  mask?: (Mask | CapturableLocator)[];
  /** False takes only what is in the viewport, where the page is scrolled to. Default true. */
  fullPage?: boolean;
  /** The part to take, in CSS pixels: of the page, or with `fullPage: false`, of the viewport. */
  clip?: { x: number; y: number; width: number; height: number };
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
  fullPage: z.boolean().optional(),
  clip: z.object({ x: z.number(), y: z.number(), width: z.number().positive(), height: z.number().positive() })
    .optional(),
  ignoreSelectors: z.array(ignoredSchema).default([]),
  expand: z.array(z.string().min(1)).default([]),
  stabilize: z.boolean().optional(),
  project: z.string().optional(),
}) satisfies z.ZodType<SnapshotOptions>;

/** TestivAI makes one `_` of each run of other characters, and of letters outside ASCII. Its baselines keep their names. */
function nameInProject({ baselinesDir }: Project, name: string, variant: string): string {
  const spellings = [
    variant.toLowerCase().replace(/[^\p{L}\p{N}_-]/gu, "_"),
    variant.replace(/[^\w-]+/g, "_").toLowerCase(),
  ]
    .map((suffix) => `${name}__${suffix}`.normalize("NFC"));
  return spellings.find((one) => entryAt(join(baselinesDir, one, "screenshot.png"))) ?? spellings[0];
}

async function pageOf(target: unknown): Promise<CapturablePage> {
  if (isLocator(target)) return target.page();
  if (isPuppeteerPage(target)) return await adaptPuppeteer(target);
  if (typeof Object(target).context === "function") return target as CapturablePage;
  throw new OnionskinError(
    "The first argument of snapshot() must be a Playwright page or locator, or a Puppeteer page.",
  );
}

/**
 * Captures a page, or one element of it, for review: a screenshot, the DOM, the computed styles and the environment.
 * The page is left as it was found.
 *
 * ```ts ignore
 * await page.goto("http://localhost:3000/pricing");
 * await snapshot(page, "pricing", { mask: [".clock"] });
 * await snapshot(page.getByRole("dialog"), "sign up", { mask: [page.getByTestId("avatar")] });
 * ```
 *
 * @returns The name under which the capture is stored, and its folder.
 * @throws {OnionskinError} If the name or an option is not valid, or this run has used the name already.
 */
export async function snapshot(
  target: CapturablePage | CapturableLocator | PuppeteerPage,
  name: string,
  options: SnapshotOptions = {},
): Promise<{ name: string; folder: string }> {
  if (typeof name !== "string") throw new OnionskinError("The second argument of snapshot(page, name) must be a name.");
  checkName(name);
  const masks = options?.mask, maskLocators = Array.isArray(masks) ? masks.filter(isLocator) : [];
  const plain = maskLocators.length > 0 ? { ...options, mask: masks!.filter((mask) => !isLocator(mask)) } : options;
  const parsed = optionsSchema.safeParse(plain);
  if (!parsed.success) throw new OnionskinError(`Bad options for snapshot(): ${describeIssues(parsed.error)}.`);
  const context = testContext(), page = await pageOf(target), subject = isLocator(target) ? target : undefined;
  const { root = context.root, project: variant = context.project, clip, ...settings } = parsed.data;
  if (subject && (clip || settings.fullPage !== undefined)) {
    throw new OnionskinError("Bad options for snapshot(): clip and fullPage are for a page, not a locator.");
  }
  const project = openProject({ root });
  await subject?.waitFor();
  return await storeSnapshot(page, project, {
    ...{ ...settings, subject, maskLocators, run: context.run },
    name: variant ? nameInProject(project, name, variant) : name,
    clip: clip && (() => Promise.resolve(clip)),
  });
}
