/** `metadata.json`, of a capture or a baseline. Keys that other tools wrote are kept. */
import * as z from "zod";
import { type Box, boxBetween } from "../image/box.ts";
import { maskSchema } from "./mask_schema.ts";

const environmentSchema = z.looseObject({
  browser: z.string().optional(),
  browserVersion: z.string().optional(),
  flags: z.array(z.string()).optional(),
  os: z.string().optional(),
  deviceScale: z.number().optional(),
  viewport: z.object({ width: z.number(), height: z.number() }).optional(),
  method: z.string().optional(),
  textRendering: z.string().optional(),
});

export type Environment = z.infer<typeof environmentSchema>;

const runSchema = z.object({ id: z.string(), test: z.string(), attempt: z.string() });

/** Who took a capture: what tells a second use of its name from a retry or a later run. */
export type Run = z.infer<typeof runSchema>;

const boxSchema = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
const maskBoxSchema = boxSchema.extend({ selector: z.string() });
const failedLoadSchema = z.object({ kind: z.enum(["stylesheet", "font", "image"]), name: z.string() });

export const metadataSchema = z.looseObject({
  createdAt: z.string().optional(),
  updatedAt: z.string().optional(),
  // Other tools use these four keys in ways of their own, which should cost no more than that evidence.
  environment: environmentSchema.optional().catch(undefined),
  run: runSchema.optional().catch(undefined),
  timestamp: z.string().optional().catch(undefined),
  /** For a page that `capture` took: its target, and then the config if that lists it. */
  sources: z.array(z.string()).optional().catch(undefined),
  /** A test runner's own baseline, from the root and with forward slashes. */
  baselineFile: z.string().optional(),
  /** Of the picture that a record is of, where that is not in the same folder. */
  screenshotDigest: z.string().optional(),
  masks: z.array(maskSchema).optional(),
  maskSelectors: z.array(z.string()).optional(),
  maskRects: z.array(maskBoxSchema).optional(),
  maskCovers: z.array(maskBoxSchema).optional(),
  scrolling: z.object({
    wasScrolled: z.boolean().optional(),
    leftward: z.number().optional(),
    revealed: z.array(boxSchema).optional(),
  }).optional(),
  failedLoads: z.array(failedLoadSchema).optional(),
  warnings: z.array(z.string()).optional(),
});

export type Metadata = z.infer<typeof metadataSchema>;

/** The whole pixels that each recorded box of a selector touches. */
export function recordedBoxes(selector: string, rects: Metadata["maskRects"] = []): Box[] {
  return rects.filter((rect) => rect.selector === selector).map(({ x, y, width, height }) =>
    boxBetween(Math.floor(x), Math.floor(y), Math.ceil(x + width), Math.ceil(y + height))
  );
}
