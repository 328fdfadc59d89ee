import * as z from "zod";
import { OPTION_SCHEMAS } from "../compare/options.ts";
import { OnionskinError } from "../errors.ts";
import type { Box, Size } from "../image/box.ts";
import { type Step, stepsSchema } from "../store/step_schema.ts";

/** What to render. The MCP tool spells these in snake_case and the command line in kebab-case. */
export interface MatchOptions {
  /** The element that the design shows. By default the whole page, or wherever a small design is found in it. */
  selector?: string;
  /** The window's size in CSS pixels, as `"1280x800"` or an object, and a list for several designs. By default, the design's. */
  viewport?: string | Size | (string | Size)[];
  /** Pixels of the design for each CSS pixel. Detected by default. */
  scale?: number;
  /** A selector for an element to wait for. */
  waitFor?: string;
  /** Input that brings the page to the state that the design shows, such as an open dialog. */
  steps?: Step[];
  /** The path of Playwright's file of cookies and storage, for a page behind a sign-in. */
  storageState?: string;
  /** Selectors, or boxes in the page's CSS pixels, to leave out. */
  ignore?: (string | Box)[];
  /** Also return pictures of the design and the fixed page, sized for a model. Default false. */
  images?: boolean;
  /** When this time is up, the result has the fixes proven so far. Default 40. */
  seconds?: number;
}

const side = z.int().min(1).max(16_384);
const box = z.object({ x: z.number(), y: z.number(), width: z.number().min(0), height: z.number().min(0) });

const VIEWPORT_WANTED = "give a width and a height, such as 1280x800";
const viewport = z.preprocess((given) => {
  const [, width, height] = typeof given === "string" && /^(\d+)[x×](\d+)$/.exec(given) || [];
  return width ? { width: Number(width), height: Number(height) } : given;
}, z.object({ width: side, height: side }, VIEWPORT_WANTED));

export const MATCH_SCHEMAS = {
  selector: z.string().min(1).optional().describe(
    "The element that the design shows (default: the page, or where a small design is found)",
  ),
  viewport: z.union([viewport, z.array(viewport)], VIEWPORT_WANTED).optional().describe(
    "The window's size in CSS pixels, or a list with one for each design (default: from the design)",
  ),
  scale: z.number().min(0.125).max(8).optional().describe(
    "Design pixels per CSS pixel: 2 for a 2x export (default: detected)",
  ),
  waitFor: z.string().min(1).optional().describe("Wait until an element that matches this selector is drawn"),
  steps: stepsSchema,
  storageState: z.string().min(1).optional().describe("The path of Playwright's file of cookies and storage"),
  ignore: z.array(z.union([z.string().min(1), box])).max(1000).default([]).describe(
    "Selectors, or boxes in CSS pixels, to leave out",
  ),
  images: OPTION_SCHEMAS.images.describe("Also return pictures of the design and of the page with the fixes applied"),
  seconds: z.number().positive().max(3600).default(40).describe(
    "When this time is up, the reply has the fixes proven so far. A call may take 15 s more",
  ),
} satisfies Record<keyof MatchOptions, z.ZodType>;

const schema = z.strictObject(MATCH_SCHEMAS);

export type MatchSettings = z.output<typeof schema>;

/** The settings for one design. */
export type FrameSettings = Omit<MatchSettings, "viewport"> & { viewport?: Size };

/** Checks options and fills in the defaults. `spellName` spells an option as the caller knows it. */
export function parseMatchOptions(
  options: unknown,
  spellName: (name: string) => string = (name) => name,
): MatchSettings {
  const { data, error } = schema.safeParse(options);
  if (data) return data;
  const [{ path: [name], message }] = error.issues;
  throw new OnionskinError(`Bad ${name === undefined ? "options" : spellName(String(name))}: ${message}.`);
}
