/**
 * The pictures of one snapshot: views, zoom and scrolling. This runs in the browser, and reaches it as the text of one
 * function, so it can use nothing from outside that function but types.
 */

export type Mode = "side" | "swipe" | "onion" | "heat";

/** What stays as it is from one snapshot to the next. */
export interface ViewSettings {
  mode: Mode;
  /** From 0 to 100: the swipe's place, or the later side's share of the blend. */
  mix: number;
  boxes: boolean;
}

export interface Stage {
  /** Shows the settings as they are now. */
  update(): void;
  zoomBy(factor: number): void;
  /** With no scale, fits the width. */
  zoomTo(scale?: number): void;
  /** Zooms to what a line of the evidence is about. */
  reveal(line: HTMLElement): void;
  dispose(): void;
}

export function createStage(detail: HTMLElement, stage: HTMLElement, settings: ViewSettings): Stage {
  const MIN_ZOOM = 0.02, MAX_ZOOM = 16, MAX_REVEAL_ZOOM = 4;
  /** Screen pixels kept around a change, and around the picture for the numbers of boxes at its edge. */
  const MARGIN = 48, PADDING = 16;
  const width = Number(stage.dataset.width);
  const scrollers = [...stage.querySelectorAll<HTMLElement>(".scroller")];
  const main = scrollers.at(-1)!, otherPane = scrollers.at(-2);
  const sheet = main.querySelector<HTMLElement>(".sheet")!;
  const slider = detail.querySelector<HTMLInputElement>(".mix input");
  /** The scroll positions that were set from here, whose events must not be echoed to the other pane. */
  const echoes = new Map<HTMLElement, string>();
  let zoom = 1, isFitted = true;
  /** The point of the picture that is in the middle of the view. */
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
    const [left, length] = visibleSpan();
    stage.style.setProperty("--mix", String(settings.mix / 100));
    stage.style.setProperty("--swipe", `${left + length * settings.mix / 100}px`);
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
    const isOffered = detail.querySelector(`[data-action="${settings.mode}"]:enabled`);
    const mode = detail.dataset.mode = isOffered ? settings.mode : "side";
    for (const button of detail.querySelectorAll<HTMLElement>(".modes button")) {
      button.ariaPressed = String(button.dataset.action === mode);
    }
    detail.querySelector('[data-action="boxes"]')!.ariaPressed = stage.dataset.boxes = String(settings.boxes);
    if (isFitted) zoom = fitted();
    stage.style.setProperty("--zoom", String(zoom));
    stage.classList.toggle("magnified", zoom >= 2);
    detail.querySelector("output")!.value = `${Math.round(zoom * 100)}%`;
    scrollers.forEach(scrollToCentre);
    drawMix();
  }

  function highlight(line?: HTMLElement): void {
    for (const element of detail.querySelectorAll(".active")) element.classList.remove("active");
    stage.querySelector(".mark.extra")?.remove();
    if (!line) return;
    line.classList.add("active");
    if (line.dataset.spot) {
      for (const mark of stage.querySelectorAll(`[data-spot="${line.dataset.spot}"]`)) mark.classList.add("active");
      return;
    }
    const [x, y, w, h] = line.dataset.place!.split(" ");
    const mark = sheet.appendChild(document.createElement("div"));
    mark.className = "mark extra active";
    mark.style.cssText = `--x:${x};--y:${y};--w:${w};--h:${h}`;
  }

  function zoomTo(scale?: number): void {
    isFitted = scale === undefined;
    if (scale !== undefined) zoom = Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, scale));
    else {
      offset = { x: 0, y: 0 };
      highlight();
    }
    update();
  }

  /** Centres a line's box; or of one that is taller than the view, shows the top. */
  function aimAt(line: HTMLElement): void {
    const [x, y, w, h] = line.dataset.place!.split(" ").map(Number);
    centre = { x: x + w / 2, y: y + Math.min(h / 2, (main.clientHeight / 2 - MARGIN) / zoom) };
  }

  function reveal(line: HTMLElement): void {
    const [x, y, w, h, wasX, wasY] = line.dataset.place!.split(" ").map(Number);
    const filling = Math.min((main.clientWidth - 2 * MARGIN) / w, (main.clientHeight - 2 * MARGIN) / h);
    zoom = Math.max(fitted(), Math.min(MAX_REVEAL_ZOOM, filling));
    offset = { x: wasX - x, y: wasY - y };
    aimAt(line);
    highlight(line);
    zoomTo(zoom);
    stage.scrollIntoView({ block: "nearest" });
  }

  function drag(scroller: HTMLElement, event: PointerEvent): void {
    if (detail.dataset.mode === "swipe") {
      const [left, length] = visibleSpan();
      const share = (event.clientX - sheet.getBoundingClientRect().left - left) / length;
      settings.mix = Math.min(100, Math.max(0, share * 100));
      drawMix();
    } else if (event.pointerType === "mouse") scroller.scrollBy(-event.movementX, -event.movementY);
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
      readCentre(scroller);
      zoomTo(zoom * 2 ** (-Math.max(-50, Math.min(50, event.deltaY)) / 100));
    }, { passive: false });
    const surface = scroller.querySelector<HTMLElement>(".sheet")!;
    surface.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || (event.target as Element).closest(".number")) return;
      surface.setPointerCapture(event.pointerId);
      drag(scroller, event);
    });
    surface.addEventListener("pointermove", (event) => {
      if (surface.hasPointerCapture(event.pointerId)) drag(scroller, event);
    });
  }
  slider?.addEventListener("input", () => {
    settings.mix = slider.valueAsNumber;
    drawMix();
  });

  update();
  // On a long page, the first change may be far below the top.
  const first = detail.querySelector<HTMLElement>(".line[data-spot]");
  if (first && Number(first.dataset.place!.split(" ")[1]) * zoom > main.clientHeight - MARGIN) aimAt(first);
  update();
  const observer = new ResizeObserver(() => requestAnimationFrame(() => stage.isConnected && update()));
  observer.observe(stage);

  return {
    update,
    zoomTo,
    reveal,
    zoomBy(factor: number): void {
      readCentre(main);
      zoomTo(zoom * factor);
    },
    dispose: (): void => observer.disconnect(),
  };
}
