/** The fonts, stylesheets and images that a page asked for and did not get. */
import type { FailedLoad } from "../results/review.ts";
import type { PageState } from "./in_page_state.ts";
import { type CapturablePage, type DevToolsSession, inPage } from "./page.ts";

const MAX_FAILURES = 30;

interface Resource {
  url: string;
  type: string;
  mimeType: string;
  failed?: boolean;
  canceled?: boolean;
}

/** Runs in the page. `bad` are addresses known to have failed, which count if the page still uses them. */
function findFailures(state: PageState, { bad, ignored }: { bad: Resource[]; ignored: string }): FailedLoad[] {
  // A server's port, and a query that defeats a cache, differ between runs.
  const nameOf = (url: string): string => {
    if (!/^(https?|file):/.test(url)) return url.slice(0, url.indexOf(":") + 1 || 40);
    const { host, hostname, pathname, protocol } = new URL(url);
    if (protocol === "file:") return pathname.slice(pathname.lastIndexOf("/") + 1);
    return (host === location.host ? "" : hostname) + pathname;
  };
  const all = (selector: string): Element[] => state.roots().flatMap((root) => [...root.querySelectorAll(selector)]);
  const isShown = (element: Element): boolean =>
    element.checkVisibility({ checkVisibilityCSS: true }) && !(ignored && element.closest(ignored));
  const addresses = (type: string): string[] => bad.filter((one) => one.type === type).map(({ url }) => url);

  // A fallback that names only a local font, to match another's metrics, fails on each machine that lacks it.
  const faces = [...document.styleSheets].flatMap((sheet) => {
    try {
      return [...sheet.cssRules].filter((rule) => rule instanceof CSSFontFaceRule).map(({ style }) => style);
    } catch {
      return [];
    }
  });
  const unquoted = (family: string): string => family.replace(/^"|"$/g, "");
  const isLocal = (family: string): boolean => {
    const own = faces.filter((face) => unquoted(face.getPropertyValue("font-family")) === unquoted(family));
    return own.length > 0 && own.every((face) => !face.getPropertyValue("src").includes("url("));
  };
  const fonts = [...document.fonts].filter(({ status, family }) => status === "error" && !isLocal(family));
  const links = (all("link[rel=stylesheet][href]") as HTMLLinkElement[]).filter((link) =>
    !link.sheet && !link.disabled
  );
  const images = (all("img") as HTMLImageElement[]).filter((image) =>
    image.complete && image.currentSrc && image.naturalWidth + image.naturalHeight === 0 && isShown(image)
  );
  const badImages = addresses("Image");
  const drawn = badImages.length === 0
    ? []
    : all("*").filter(isShown).flatMap((element) =>
      [undefined, "::before", "::after"].map((pseudo) => getComputedStyle(element, pseudo))
        .map(({ backgroundImage, maskImage, content }) => backgroundImage + maskImage + content)
    );
  return [
    ...[...links.map(({ href }) => href), ...addresses("Stylesheet")]
      .map((url) => ({ kind: "stylesheet" as const, name: nameOf(url) })),
    ...fonts.map(({ family }) => ({ kind: "font" as const, name: unquoted(family) })),
    ...[
      ...images.map(({ currentSrc }) => currentSrc),
      ...badImages.filter((url) => drawn.some((css) => css.includes(url))),
    ]
      .map((url) => ({ kind: "image" as const, name: nameOf(url) })),
  ];
}

/** A page cannot tell a sheet or a background that failed from one of another origin. The developer tools can. */
async function badResources(session: DevToolsSession): Promise<Resource[]> {
  const { frameTree } = await session.send("Page.getResourceTree") as { frameTree: { resources: Resource[] } };
  // Servers of single-page applications answer a missing file with their HTML.
  return frameTree.resources.filter(({ type, mimeType, failed, canceled }) =>
    type === "Stylesheet"
      ? failed || canceled || mimeType === "text/html"
      : type === "Image" && (failed || canceled || /^text\/|json$|^$/.test(mimeType))
  );
}

/** `ignored` is one selector for all that is ignored, or "". */
export async function findFailedLoads(
  page: CapturablePage,
  session: DevToolsSession | undefined,
  ignored: string,
): Promise<FailedLoad[]> {
  const failures = await inPage(page, findFailures, { bad: session ? await badResources(session) : [], ignored });
  return [...new Map(failures.map((failure) => [JSON.stringify(failure), failure])).values()].slice(0, MAX_FAILURES);
}
