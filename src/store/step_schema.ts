/** The steps that bring a page to a state, as they are written in the config and given to a tool. */
import * as z from "zod";

/** Each named key's Windows key code, by which Chromium chooses what it does. */
export const KEY_CODES: Record<string, number> = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Escape: 27, Space: 32, PageUp: 33, PageDown: 34, End: 35, Home: 36 },
  ...{ ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Delete: 46 },
};

/** In the order of their bits in the protocol. */
export const MODIFIERS = ["Alt", "Control", "Meta", "Shift"];

const KEY = new RegExp(`^((${MODIFIERS.join("|")})\\+)*(${Object.keys(KEY_CODES).join("|")}|[!-~])$`);
const KEY_FORM = `a key is one character or one of ${Object.keys(KEY_CODES).join(", ")}, after any of ` +
  MODIFIERS.map((name) => `${name}+`).join(", ");
const STEP_FORM = 'a step is {"click": S}, {"hover": S}, {"focus": S}, {"fill": S, "value": V}, {"press": KEY} or ' +
  '{"waitFor": S}, where S is a CSS selector or text=WORDS';
const MAX_STEPS = 50;

/** One input to a page. A string is a CSS selector, or `text=` and the words of an element or of its label. */
export type Step =
  | { click: string }
  | { hover: string }
  | { focus: string }
  | { fill: string; value: string }
  | { press: string }
  | { waitFor: string };

const target = z.string().min(1);

const stepSchema: z.ZodType<Step> = z.union([
  z.strictObject({ click: target }),
  z.strictObject({ hover: target }),
  z.strictObject({ focus: target }),
  z.strictObject({ fill: target, value: z.string() }),
  z.strictObject({ press: z.string().regex(KEY, KEY_FORM) }),
  z.strictObject({ waitFor: target }),
], STEP_FORM);

export const stepsSchema = z.array(stepSchema, `expected a list, in which ${STEP_FORM}`).max(MAX_STEPS).optional()
  .describe(
    'Real input that brings the page to a state first, as in [{"click": "text=Invite"}, {"fill": "#email", ' +
      '"value": "a@b.c"}, {"press": "Tab"}]. An element is a CSS selector, or text= and its words or label',
  );

export type Action = "click" | "hover" | "focus" | "fill" | "press" | "waitFor";

/** What a step does, and to which element or with which key. A filled value may be secret, and is no part of it. */
export function actionOf(step: Step): [action: Action, subject: string] {
  return Object.entries(step).find(([key]) => key !== "value") as [Action, string];
}
