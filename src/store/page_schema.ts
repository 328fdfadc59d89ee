/** A page to capture, as it is written in the config's `pages`. The command's flags and the tool use the same fields. */
import * as z from "zod";
import { maskSchema } from "./mask_schema.ts";
import { stepsSchema } from "./step_schema.ts";

const VIEWPORT_FORM = "a viewport is WIDTHxHEIGHT, such as 375x667, each from 1 to 9999";

const scheme = z.enum(["light", "dark"]);

export const pageSettingsSchema = z.strictObject({
  viewports: z.array(z.string(VIEWPORT_FORM).regex(/^[1-9]\d{0,3}x[1-9]\d{0,3}$/, VIEWPORT_FORM)).min(1).optional()
    .describe("Sizes such as 375x667; by default 1280x720. With several, each name ends in __WxH"),
  selector: z.string().min(1).optional().describe("Capture only the first element that matches this CSS selector"),
  waitFor: z.string().min(1).optional().describe("Wait until an element that matches this CSS selector is drawn"),
  steps: stepsSchema,
  mask: z.array(maskSchema).optional().describe("CSS selectors or boxes to leave out of the comparison"),
  expand: z.array(z.string().min(1)).optional().describe("CSS selectors of scrolling panes to capture at full length"),
  colorScheme: z.union([scheme, z.array(scheme).min(1)], 'expected "light", "dark" or a list of them').optional()
    .describe("The preferred colour scheme; by default light. With both, each name ends in __light or __dark"),
  freeze: z.boolean().optional().describe("False gives the page the real date, random numbers and endless animations"),
  crawl: z.boolean().optional().describe("Also capture the same-origin pages that a page leads to"),
  maxPages: z.int().min(1).optional().describe("The most pages to take from a target; by default 50 for a crawl"),
  name: z.string().min(1).optional().describe("The snapshot's name; for a target of many pages, their folder"),
});

export type PageSettings = z.infer<typeof pageSettingsSchema>;

/** A URL or a path, alone or with settings. */
export const pageSchema = z.preprocess(
  (entry) => typeof entry === "string" ? { url: entry } : entry,
  pageSettingsSchema.extend({ url: z.string().min(1) }),
);

export type PageEntry = z.infer<typeof pageSchema>;
