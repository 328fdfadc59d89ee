/** Masks as they are written, in the config and in a capture's metadata. */
import * as z from "zod";
import type { Mask } from "../results/review.ts";

const MASK_FORMS = 'a mask is a CSS selector, {x, y, width, height}, or one edge such as {"top": 24}; ' +
  'a length is pixels, a ratio under 1, or "NN%"';

const length = z.union([z.number().nonnegative(MASK_FORMS), z.string().regex(/^\d+(\.\d+)?%$/, MASK_FORMS)]);

export const maskSchema: z.ZodType<Mask> = z.union([
  z.string().min(1),
  z.strictObject({ x: length, y: length, width: length, height: length }),
  z.strictObject({ top: length }),
  z.strictObject({ right: length }),
  z.strictObject({ bottom: length }),
  z.strictObject({ left: length }),
], MASK_FORMS);
