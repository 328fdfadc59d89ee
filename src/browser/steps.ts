/** Bringing a page to a state with the browser's own input events, as a person's mouse and keyboard would. */
import { OnionskinError } from "../errors.ts";
import type { Point } from "../image/box.ts";
import { type Action, actionOf, KEY_CODES, MODIFIERS, type Step } from "../store/step_schema.ts";
import { quote } from "../text.ts";
import { type Aim, aimAt } from "./in_page_steps.ts";
import type { Page } from "./page.ts";
import { withinTime } from "./time_limit.ts";

/** The page is idle before each step, so an element that is not there by now is most likely misnamed. */
const AIM_SECONDS = 10;

const LACKS = {
  "invalid": "that is not a valid CSS selector",
  "absent": "nothing that matches was drawn",
  "covered": "something else lies over it",
  "disabled": "it is disabled",
  "no field": "it is no field",
};

/** Waits until the element can be reached and has come to rest, as one in a dialog that slides in does. */
async function aim(page: Page, action: Action, subject: string, seconds: number): Promise<Extract<Aim, Point>> {
  const deadline = performance.now() + seconds * 1000;
  let now: Aim = { lack: "absent" };
  await page.until(async () => {
    const before = now;
    // The step before may have led to another document.
    now = await page.call(aimAt, action, subject).catch((): Aim => ({ lack: "absent" }));
    const isLate = performance.now() > deadline;
    if (!("lack" in now)) return isLate || JSON.stringify(before) === JSON.stringify(now);
    if (isLate || now.lack === "invalid") throw new OnionskinError(LACKS[now.lack]);
    return false;
  });
  return now as Aim as Extract<Aim, Point>;
}

async function press({ session }: Page, chord: string, commands?: string[]): Promise<void> {
  const [, held, name] = /^((?:\w+\+)*)(.+)$/su.exec(chord)!, key = name === "Space" ? " " : name;
  const modifiers = MODIFIERS.reduce((bits, each, at) => bits | Number(held.includes(each)) << at, 0);
  const isShortcut = /Alt|Control|Meta/.test(held), upper = name.toUpperCase();
  const text = isShortcut ? undefined : key === "Enter" ? "\r" : [...key].length === 1 ? key : undefined;
  const code = /^[a-z]$/i.test(name) ? `Key${upper}` : /^\d$/.test(name) ? `Digit${name}` : name;
  const windowsVirtualKeyCode = KEY_CODES[name] ?? (code === name ? 0 : upper.charCodeAt(0));
  const event = { key, code, modifiers, windowsVirtualKeyCode };
  await session.send("Input.dispatchKeyEvent", { type: text ? "keyDown" : "rawKeyDown", text, commands, ...event });
  await session.send("Input.dispatchKeyEvent", { type: "keyUp", ...event });
}

async function focus(page: Page): Promise<void> {
  const { session } = page, expression = 'globalThis[Symbol.for("onionskin.aim")]';
  // Only after a key does the browser draw a focus ring.
  await press(page, "Shift");
  const { result } = await session.send<{ result: { objectId: string } }>("Runtime.evaluate", { expression });
  await session.send("DOM.focus", { objectId: result.objectId }).catch(() => {
    throw new OnionskinError("it cannot take the focus");
  });
}

async function take(page: Page, step: Step, seconds: number): Promise<void> {
  const [action, subject] = actionOf(step), { session } = page;
  if (action === "press") return await press(page, subject);
  const { x, y, takesKeys } = await aim(page, action, subject, seconds);
  const mouse = (type: string, more: object = {}): Promise<unknown> =>
    session.send("Input.dispatchMouseEvent", { type, x, y, ...more });
  if (action === "hover" || action === "click") await mouse("mouseMoved");
  if (action === "click") {
    for (const type of ["mousePressed", "mouseReleased"]) await mouse(type, { button: "left", clickCount: 1 });
  }
  if (action === "focus" || action === "fill") await focus(page);
  if (!("fill" in step)) return;
  if (takesKeys) {
    for (const character of step.value) await press(page, character);
    return;
  }
  await press(page, "Control+a", ["selectAll"]);
  await (step.value ? session.send("Input.insertText", { text: step.value }) : press(page, "Delete"));
}

/** Takes each step on an open page, and lets the page go idle after it. An error names the step, and never its value. */
export async function takeSteps(page: Page, steps: Step[], seconds: number): Promise<void> {
  for (const [at, step] of steps.entries()) {
    const [action, subject] = actionOf(step),
      patience = action === "waitFor" ? seconds : Math.min(seconds, AIM_SECONDS);
    const work = async (): Promise<void> => {
      await take(page, step, patience);
      // The page answers once it has handled the input, and by then has begun what that loads.
      await page.evaluate("0").catch(() => {});
      await page.waitForIdle();
      page.response();
    };
    try {
      await withinTime(patience + seconds, work(), "the page did not respond");
    } catch (error) {
      if (!(error instanceof OnionskinError)) throw error;
      throw new OnionskinError(`step ${at + 1}, ${action} ${quote(subject, 120)}, failed: ${error.message}`);
    }
  }
}
