/**
 * Code that runs in the page, to find what a step is about. It is sent there as its own source, so it may use nothing
 * from outside its body.
 */
import type { Point } from "../image/box.ts";
import type { Action } from "../store/step_schema.ts";

/** Why a step cannot be taken yet, or where its element is in the viewport. */
export type Aim =
  | { lack: "invalid" | "absent" | "covered" | "disabled" | "no field" }
  | Point & {
    /** It is a list or a date, which takes keys and no text. */
    takesKeys: boolean;
  };

/** Brings the step's element into view, and leaves it under `Symbol.for("onionskin.aim")`. */
export function aimAt(action: Action, subject: string): Aim {
  const FIELD = "input, textarea, select, [contenteditable]:not([contenteditable=false])";
  const CONTROL = `${FIELD}, a[href], button, summary, [tabindex]`;
  const roots: (Document | ShadowRoot)[] = [document];
  for (const root of roots) {
    for (const { shadowRoot } of root.querySelectorAll("*")) if (shadowRoot) roots.push(shadowRoot);
  }
  const select = (css: string): Element[] => roots.flatMap((root) => [...root.querySelectorAll(css)]);
  const isDrawn = (element: Element): boolean => {
    const { width, height } = element.getBoundingClientRect();
    return width * height > 0 && element.checkVisibility({ visibilityProperty: true });
  };

  const withWords = (words: string): Element[] => {
    const plain = (text: string | null): string => (text ?? "").replace(/\s+/g, " ").trim().toLowerCase();
    const wanted = plain(words), all = select(":not(html, head, head *, script, style)");
    const labels = (element: Element): (string | null)[] => [
      element.textContent,
      ...["aria-label", "placeholder", "alt", "title"].map((name) => element.getAttribute(name)),
      element.matches("input:is([type=submit], [type=button], [type=reset])") ? element.getAttribute("value") : "",
    ];
    const innermost = (fits: (label: string) => boolean): Element[] => {
      const found = all.filter((element) => labels(element).some((label) => fits(plain(label))));
      const holders = new Set(found.map(({ parentElement }) => parentElement));
      return found.filter((element) => !holders.has(element as HTMLElement));
    };
    const whole = innermost((label) => label === wanted);
    // Words for screen readers are drawn nowhere, but the control that holds them is.
    const found = (whole.some(isDrawn) ? whole : innermost((label) => label.includes(wanted))).map((element) => {
      const field = action === "fill" || action === "focus" ? element.closest("label")?.control : undefined;
      const control = action === "waitFor" ? null : element.closest(CONTROL);
      return field ??
        (control && !control.matches('[tabindex="-1"]:not([role^=menuitem], [role=tab])') ? control : element);
    });
    return found.toSorted((a, b) => Number(b.matches(CONTROL)) - Number(a.matches(CONTROL)));
  };

  let found: Element[];
  try {
    found = (subject.startsWith("text=") ? withWords(subject.slice(5)) : select(subject)).filter(isDrawn);
  } catch {
    return { lack: "invalid" };
  }
  if (found.length === 0) return { lack: "absent" };
  if (action === "waitFor") return { x: 0, y: 0, takesKeys: false };
  if (action === "fill") found = found.filter((element) => element.matches(FIELD));
  if (found.length === 0) return { lack: "no field" };
  if (action !== "hover") found = found.filter((element) => !element.matches(":disabled"));
  if (found.length === 0) return { lack: "disabled" };

  const middleOf = (element: Element): Point => {
    // A link that wraps has nothing in the middle of its box.
    const { left, top, right, bottom } = [...element.getClientRects()].find(({ width }) => width > 0)!;
    return {
      x: (Math.max(left, 0) + Math.min(right, innerWidth)) / 2,
      y: (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2,
    };
  };
  const isReached = (element: Element): boolean => {
    const { x, y } = middleOf(element), hit = (element.getRootNode() as Document).elementFromPoint(x, y);
    return element.contains(hit) || hit?.closest("label")?.control === element;
  };
  const isReachable = (element: Element): boolean => {
    if (!isReached(element)) element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    return isReached(element);
  };
  // Of two with the same words, the one in an open dialog is meant, and not the one beneath it.
  const element = found.find(isReached) ?? found.find(isReachable) ??
    (action === "focus" || action === "fill" ? found[0] : undefined);
  if (!element) return { lack: "covered" };
  Reflect.set(globalThis, Symbol.for("onionskin.aim"), element);
  return { ...middleOf(element), takesKeys: element.matches("select, [type^=date], [type=time], [type=month]") };
}
