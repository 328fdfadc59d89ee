/** Zoom and scrolling, which the two panes share, and the swipe that lies across them. */
import type { Rect } from "../../line_up/layout.ts";
import type { ViewSettings } from "./settings.ts";
import type { Sheets } from "./sheets.ts";

export interface Panes {
  /** Fits the panes to their sheets and to the settings as they are now. */
  update(): void;
  zoomBy(factor: number): void;
  /** With no scale, fits the width. */
  zoomTo(scale?: number): void;
  /** Centres a box, and in the earlier pane `was`. Of a box that is larger than the view, shows the start. */
  aimAt(box: Rect, was: Rect): void;
  /** The scale at which a box is best read. */
  scaleFor(box: Rect): number;
  dispose(): void;
}

export function createPanes(detail: HTMLElement, sheets: Sheets, settings: ViewSettings): Panes {
  const MIN_ZOOM = 0.02, MAX_ZOOM = 16, MAX_REVEAL_ZOOM = 4;
  /** Screen pixels kept around a change, and around the picture for the numbers of boxes at its edge. */
  const MARGIN = 48, PADDING = 16;
  const { width } = sheets.layouts[0];
  const stage = detail.querySelector<HTMLElement>(".stage")!;
  const scrollers = [...stage.querySelectorAll<HTMLElement>(".scroller")];
  const main = scrollers.at(-1)!, otherPane = scrollers.at(-2);
  const sheet = main.querySelector<HTMLElement>(".sheet")!;
  const slider = detail.querySelector<HTMLInputElement>(".mix input");
  /** The scroll positions that were set from here, whose events must not be echoed to the other pane. */
  const echoes = new Map<HTMLElement, string>();
  let zoom = 1, isFitted = true;
  /** The point of the sheet that is in the middle of the view. */
  let centre = { x: width / 2, y: 0 };
  /** How far the earlier side is scrolled from the later, to keep content that moved level with itself. */
  let offset = { x: 0, y: 0 };

  const fitted = (): number => Math.max(MIN_ZOOM, Math.min(1, (main.clientWidth - 2 * PADDING) / width));
  const scrollKey = (scroller: HTMLElement): string => `${scroller.scrollLeft} ${scroller.scrollTop}`;

  /** The swipe is a share of what is in view, so that it stays in reach at any zoom. */
  function visibleSpan(): [left: number, length: number] {
    const left = Math.max(0, main.scrollLeft - sheet.offsetLeft);
    return [left, Math.min(main.clientWidth, width * zoom - left)];
  }

  function drawMix(): void {
    const [left, length] = visibleSpan(), swipe = left + length * settings.mix / 100;
    stage.style.setProperty("--mix", String(settings.mix / 100));
    stage.style.setProperty("--swipe", `${swipe}px`);
    stage.style.setProperty("--handle", `${swipe + sheet.offsetLeft - main.scrollLeft}px`);
    if (slider) slider.value = String(settings.mix);
  }

  function scrollToCentre(scroller: HTMLElement): void {
    const { x, y } = scroller === otherPane ? offset : { x: 0, y: 0 };
    scroller.scrollTo(
      (centre.x + x) * zoom + sheet.offsetLeft - scroller.clientWidth / 2,
      (centre.y + y) * zoom + sheet.offsetTop - scroller.clientHeight / 2,
    );
    echoes.set(scroller, scrollKey(scroller));
  }

  function readCentre(scroller: HTMLElement): void {
    const { x, y } = scroller === otherPane ? offset : { x: 0, y: 0 };
    centre = {
      x: (scroller.scrollLeft + scroller.clientWidth / 2 - sheet.offsetLeft) / zoom - x,
      y: (scroller.scrollTop + scroller.clientHeight / 2 - sheet.offsetTop) / zoom - y,
    };
  }

  function update(): void {
    if (isFitted) zoom = fitted();
    stage.style.setProperty("--zoom", String(zoom));
    sheets.drawNumbers(zoom);
    stage.classList.toggle("magnified", zoom >= 2);
    detail.querySelector("output")!.value = `${Math.round(zoom * 100)}%`;
    scrollers.forEach(scrollToCentre);
    drawMix();
  }

  function zoomTo(scale?: number): void {
    isFitted = scale === undefined;
    if (scale === undefined) offset = { x: 0, y: 0 };
    else zoom = Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, scale));
    update();
  }

  function zoomBy(factor: number, scroller: HTMLElement = main): void {
    readCentre(scroller);
    zoomTo(zoom * factor);
  }

  function aimAt([x, y, w, h]: Rect, [wasX, wasY]: Rect): void {
    const reach = (view: number): number => (view / 2 - MARGIN) / zoom;
    centre = { x: x + Math.min(w / 2, reach(main.clientWidth)), y: y + Math.min(h / 2, reach(main.clientHeight)) };
    offset = { x: wasX - x, y: wasY - y };
    update();
  }

  function scaleFor([, , w, h]: Rect): number {
    const across = (main.clientWidth - 2 * MARGIN) / w, down = (main.clientHeight - 2 * MARGIN) / h;
    // A long line that is made to fit cannot be read, so it runs out of the view at its actual size.
    return Math.max(fitted(), Math.min(MAX_REVEAL_ZOOM, Math.max(1, across), down));
  }

  function drag(surface: HTMLElement, event: PointerEvent): void {
    if (detail.dataset.mode === "swipe") {
      const [left, length] = visibleSpan();
      const share = (event.clientX - sheet.getBoundingClientRect().left - left) / length;
      settings.mix = Math.min(100, Math.max(0, share * 100));
      drawMix();
    } else if (event.pointerType === "mouse") surface.parentElement!.scrollBy(-event.movementX, -event.movementY);
  }

  for (const scroller of scrollers) {
    scroller.addEventListener("scroll", () => {
      if (scroller.clientWidth === 0 || echoes.get(scroller) === scrollKey(scroller)) return;
      echoes.delete(scroller);
      readCentre(scroller);
      scrollers.filter((other) => other !== scroller).forEach(scrollToCentre);
      drawMix();
    });
    scroller.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoomBy(2 ** (-Math.max(-50, Math.min(50, event.deltaY)) / 100), scroller);
    }, { passive: false });
  }
  for (const surface of stage.querySelectorAll<HTMLElement>(".sheet, .handle")) {
    surface.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || (event.target as Element).closest(".number")) return;
      surface.setPointerCapture(event.pointerId);
      drag(surface, event);
    });
    surface.addEventListener("pointermove", (event) => {
      if (surface.hasPointerCapture(event.pointerId)) drag(surface, event);
    });
  }
  slider?.addEventListener("input", () => {
    settings.mix = slider.valueAsNumber;
    drawMix();
  });
  const observer = new ResizeObserver(() => requestAnimationFrame(() => stage.isConnected && update()));
  observer.observe(stage);

  return { update, zoomBy, zoomTo, aimAt, scaleFor, dispose: () => observer.disconnect() };
}
