/**
 * Code that runs in the page, to still what moves without being an animation of the page's. Each function is sent there
 * as its own source, so it may use nothing from outside its body.
 */
import type { PageState } from "./in_page_state.ts";

/** Holds each video that plays, and each GIF that the page can read, at its first frame. */
export async function stillMedia(state: PageState): Promise<void> {
  const all = state.roots().flatMap((root) => [...root.querySelectorAll("video, img")]);
  const next = (video: HTMLVideoElement, event: string): Promise<unknown> =>
    new Promise((resolve) => {
      // The error of a <source> does not bubble.
      for (const type of [event, "error"]) video.addEventListener(type, resolve, { once: true, capture: true });
    });

  const stillVideo = async (video: HTMLVideoElement): Promise<void> => {
    const isComing = video.readyState < video.HAVE_CURRENT_DATA && video.networkState === video.NETWORK_LOADING;
    if (isComing && (video.autoplay || !video.paused)) await next(video, "loadeddata");
    const { paused, ended, currentTime, autoplay } = video;
    // One that the page or a test has paused somewhere is meant to be there.
    const isWaiting = autoplay && video.played.length === 0;
    if (paused && !ended && !isWaiting || video.readyState === video.HAVE_NOTHING) return;
    state.undo.push(() => {
      if (!video.srcObject) video.currentTime = currentTime;
      if (!ended) video.play().catch(() => {});
    });
    video.pause();
    if (video.srcObject) return;
    video.currentTime = 0;
    if (video.seeking) await next(video, "seeked");
  };

  const stillGif = async (image: HTMLImageElement): Promise<void> => {
    const isGif = /^data:image\/gif|\.gif\b/i.test(image.currentSrc);
    if (!isGif || state.forced.originals.get(image)?.content) return;
    // A canvas is given an animated picture's first frame.
    const canvas = Object.assign(document.createElement("canvas"), {
      width: image.naturalWidth,
      height: image.naturalHeight,
    });
    canvas.getContext("2d")!.drawImage(image, 0, 0, canvas.width, canvas.height);
    // Another origin's picture throws here, and so does a policy against data URLs.
    const first = Object.assign(new Image(), { src: canvas.toDataURL() });
    await first.decode();
    state.force(image, { content: `url("${first.src}")` });
  };
  await Promise.allSettled(
    all.map((element) =>
      element instanceof HTMLVideoElement ? stillVideo(element) : stillGif(element as HTMLImageElement)
    ),
  );
}

/** Ends the animations of scripts, where onionskin's own browser has given the page its clock. */
export async function stillScripts(): Promise<void> {
  await Reflect.get(globalThis, Symbol.for("onionskin.settle"))?.();
}

/**
 * Each screenshot of a long page has Chromium style it for a viewport of one pixel and back, which would start every
 * transition that hangs on a media query. Those that are running go on.
 */
export function preventTransitions({ sheet }: PageState): void {
  if ([...sheet.cssRules].some(({ cssText }) => cssText.includes("transition-delay"))) return;
  const rule = "*, ::before, ::after { transition-duration: 0s !important; transition-delay: 0s !important }";
  sheet.insertRule(rule, sheet.cssRules.length);
}
