/** Whether an open page has become what a visitor would wait for. */
import { decodeImage } from "../../codecs/decode.ts";
import { OnionskinError } from "../errors.ts";
import { packedPixels } from "../image/image.ts";
import { quote } from "../text.ts";
import { IDLE_SECONDS, type Page } from "./page.ts";
import { pageKey } from "./page_names.ts";

/** The page sent its visitor on to sign in. */
export class SignInError extends OnionskinError {}

/** Runs in the page. */
function glance(): { hasText: boolean; isBusy: boolean; hasScript: boolean; asksPassword: boolean } {
  const roots: ParentNode[] = [document], all: Element[] = [];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      all.push(element);
      if (element.shadowRoot) roots.push(element.shadowRoot);
    }
  }
  const isDrawn = (element: Element): boolean =>
    element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true });
  const hasText = all.some((element) =>
    [...element.childNodes].some((node) => node instanceof Text && node.data.trim()) && isDrawn(element) &&
    element.getBoundingClientRect().height > 1
  );
  const has = (selector: string): boolean => all.some((element) => element.matches(selector) && isDrawn(element));
  const hasScript = document.scripts.length > 0;
  return { hasText, isBusy: has("[aria-busy=true]"), hasScript, asksPassword: has("input[type=password]") };
}

async function isOneColor(page: Page): Promise<boolean> {
  const packed = packedPixels(await decodeImage(await page.screenshot({ fullPage: true }), "the screenshot"));
  return packed.every((rgba) => rgba === packed[0]);
}

/**
 * Waits until a page is idle, has drawn something and is not `aria-busy`. Returns warnings, and throws if the time is up
 * and it is blank or lacks its own code. A page that `isSaidReady` is waited for only as long as it is blank.
 */
export async function awaitContent(
  page: Page,
  { seconds, isSaidReady, isStory }: { seconds: number; isSaidReady: boolean; isStory: boolean },
): Promise<string[]> {
  const start = performance.now(), patience = isSaidReady ? Math.min(seconds, IDLE_SECONDS) : seconds;
  const left = (limit: number): number => limit - (performance.now() - start) / 1000;
  let warnings: string[] = [], wasWaiting = false;
  await page.until(async () => {
    const requests = await page.waitForIdle(left(patience)), { origin } = new URL(page.response().url);
    const shown = (url: string): string => quote(url.replace(origin, "").replace(/\?.*/, ""), 120);
    const { hasText, isBusy, hasScript } = await page.call(glance);
    // A story may be of nothing, or of a loading state.
    const isBlank = !isStory && !hasText && await isOneColor(page);
    const code = requests.find(({ url, type }) => /^(Script|Stylesheet)$/.test(type) && url.startsWith(`${origin}/`));
    if (left(seconds) <= 0 && code) {
      throw new OnionskinError(`it was still loading ${shown(code.url)} after ${seconds} s`);
    }
    if (isBlank && (left(seconds) <= 0 || !hasScript)) {
      throw new OnionskinError(hasScript ? `it was still blank after ${seconds} s` : "it is blank");
    }
    const isWaiting = isBlank || !!code || isBusy && !isStory && left(patience) > 0;
    // What ended the wait may have set new requests going.
    const isReady = !isWaiting && !wasWaiting;
    wasWaiting = isWaiting;
    warnings = [
      ...requests.slice(0, 1).map(({ url }) => `It was captured while still loading ${shown(url)}.`),
      ...isBusy && !isStory ? ["It was captured while part of it was still aria-busy."] : [],
    ];
    return isReady;
  });
  return warnings;
}

const SIGN_IN = /(^|[^a-z])(log[-_]?(in|on)|sign[-_]?(in|on)|o?auth2?|authorize|sso)([^a-z]|$)/i;

/** Throws if the server or a script has taken the page from where it was asked for to a sign-in page. */
export async function checkSignedIn(page: Page, asked: URL): Promise<void> {
  const url = new URL(await page.call(() => location.href));
  const pathOf = ({ pathname, hash }: URL): string => pathname + hash.replace(/\?.*/, "");
  const routeOf = (one: URL): string => pageKey(new URL(pathOf(one), asked));
  const isSameHost = url.hostname.replace(/^www\./, "") === asked.hostname.replace(/^www\./, "");
  // A page that only gains a prefix, such as its language, has not been left.
  const isSamePage = routeOf(url) === routeOf(asked) || asked.pathname !== "/" && url.pathname.endsWith(asked.pathname);
  if (isSameHost && isSamePage || SIGN_IN.test(pathOf(asked))) return;
  if (!SIGN_IN.test(`${isSameHost ? "" : url.hostname}${pathOf(url)}`) && !(await page.call(glance)).asksPassword) {
    return;
  }
  throw new SignInError(
    `it redirects to the sign-in page ${isSameHost ? "" : url.origin}${
      pathOf(url)
    }. Give --storage-state or --header, or capture that address`,
  );
}
