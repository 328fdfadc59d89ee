import * as z from "zod";
import { OnionskinError } from "../errors.ts";
import type { Box } from "../image/box.ts";

/** What to outline. */
export interface InspectOptions {
  /** Outline only what touches this box, in CSS pixels. */
  box?: Box;
  /** Pixels of the design for each CSS pixel. By default the node tree's, or else inferred. */
  scale?: number;
  /** Also return the design with its items numbered, in pictures sized for a model. Default false. */
  images?: boolean;
}

export const INSPECT_SCHEMAS = {
  box: z.object({ x: z.number(), y: z.number(), width: z.number().min(1), height: z.number().min(1) }).optional()
    .describe("Outline only what touches this box, in CSS pixels"),
  scale: z.number().min(0.125).max(8).optional().describe(
    "Design pixels per CSS pixel: 2 for a 2x export (default: inferred)",
  ),
  images: z.boolean().default(false).describe("Also return the design with its items numbered"),
} satisfies Record<keyof InspectOptions, z.ZodType>;

const schema = z.strictObject(INSPECT_SCHEMAS);

export type InspectSettings = z.output<typeof schema>;

/** Checks options and fills in the defaults. `prefix` comes before an option's name in an error. */
export function parseInspectOptions(options: unknown, prefix: string = ""): InspectSettings {
  const { data, error } = schema.safeParse(options);
  if (data) return data;
  const [{ path, message }] = error.issues;
  throw new OnionskinError(`Bad ${path.length > 0 ? prefix + path.join(".") : "options"}: ${message}.`);
}
