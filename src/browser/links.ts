/** Where a page's links lead, with those that a menu holds only while it is open. */
import type { Page } from "./page.ts";

/** Each takes a frame or two. */
const MAX_MENUS = 30;

/** Runs in the page. Opens one menu that is not among `opened`, and returns its kind and the links that are there then. */
async function openMenu(opened: string[] | null): Promise<{ kind?: string; links: string[] }> {
  const select = <Found extends Element>(css: string): Found[] => {
    const roots: ParentNode[] = [document];
    for (const root of roots) {
      for (const { shadowRoot } of root.querySelectorAll("*")) if (shadowRoot) roots.push(shadowRoot);
    }
    return roots.flatMap((root) => [...root.querySelectorAll<Found>(css)]);
  };
  // The menus of a table's rows are all alike.
  const kindOf = ({ className, textContent, ariaLabel }: Element): string => `${className} ${ariaLabel} ${textContent}`;
  // Only what says that it opens something is pressed, and nothing that would also leave the page or send a form.
  const opener = opened && select<HTMLButtonElement>(
    ":is([aria-expanded=false], [aria-haspopup=menu], [aria-haspopup=true]):not([aria-expanded=true], :disabled, " +
      '[aria-haspopup=dialog], [aria-haspopup=listbox], [role=combobox], a[href]:not([href^="#"]))',
  ).find((one) => !(one.form && one.type === "submit") && one.checkVisibility() && !opened.includes(kindOf(one)));
  const kind = opener ? kindOf(opener) : undefined;
  if (opener) {
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
      const how = { bubbles: true, cancelable: true, composed: true, pointerType: "mouse" };
      opener.dispatchEvent(new PointerEvent(type, how));
    }
    for (let frame = 0; frame < 2; frame++) await new Promise((resolve) => requestAnimationFrame(resolve));
  }
  const links = select<HTMLAnchorElement>("a[href], area[href]").map(({ href }) => href);
  return { kind, links: links.filter((href) => /^https?:/.test(href)) };
}

/** This leaves the page's menus open, so it comes after the capture. */
export async function readLinks(page: Page): Promise<string[]> {
  const links = new Set((await page.call(openMenu, null)).links), opened: string[] = [];
  while (opened.length < MAX_MENUS) {
    // A button may lead to another document all the same.
    const found = await page.call(openMenu, opened).catch(() => undefined);
    if (found?.kind === undefined) break;
    opened.push(found.kind);
    for (const link of found.links) links.add(link);
  }
  return [...links].filter((link) => URL.canParse(link));
}
