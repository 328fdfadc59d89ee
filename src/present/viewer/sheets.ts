/** What lies in the panes: the pieces of the pictures, the masks and the numbered boxes. */
import type { drawHeat } from "./heat.ts";
import type { Layout, Piece, Place, Rect } from "./scene.ts";

/** One box of a line of the evidence. */
export interface Stop {
  line: HTMLElement;
  /** Which of the line's boxes, from 0. */
  at: number;
  /** Where it is in each layout. */
  places: Place[];
}

export interface Sheets {
  layouts: Layout[];
  stops: Stop[];
  drawPictures(layout: number): void;
  drawMarks(layout: number, isOverlaid: boolean, active?: Stop): void;
  dispose(): void;
}

export function createSheets(detail: HTMLElement, urls: string[], heat: typeof drawHeat): Sheets {
  const stage = detail.querySelector<HTMLElement>(".stage")!;
  const layouts: Layout[] = JSON.parse(stage.dataset.layouts!);
  const stops = [...detail.querySelectorAll<HTMLElement>("[data-places]")].flatMap((line) =>
    (JSON.parse(line.dataset.places!) as Place[][]).map((places, at) => ({ line, at, places }))
  );
  const urlOf = (layer: HTMLElement | null): string => urls[Number(layer!.dataset.picture)];
  let stopHeat: (() => void) | undefined;

  function placed<Tag extends "div" | "img">(tag: Tag, className: string, box: number[]): HTMLElementTagNameMap[Tag] {
    const element = Object.assign(document.createElement(tag), { className });
    element.style.cssText = `--x:${box[0]};--y:${box[1]};--w:${box[2]};--h:${box[3]}`;
    return element;
  }

  function fill(layer: HTMLElement, pieces?: Piece[]): void {
    const [width, height] = layer.dataset.size!.split(" ").map(Number);
    layer.replaceChildren(...(pieces ?? [[0, 0, width, height, 0, 0]]).map((piece) => {
      const frame = placed("div", "piece", piece);
      const image = frame.appendChild(placed("img", "", [-piece[4], -piece[5], width, height]));
      Object.assign(image, { alt: "", draggable: false, src: urlOf(layer) });
      image.onerror = () => layer.classList.add("broken");
      return frame;
    }));
  }

  function drawPictures(at: number): void {
    const layout = layouts[at];
    stopHeat?.();
    stage.classList.toggle("lined-up", at > 0);
    stage.style.setProperty("--w", String(layout.width));
    stage.style.setProperty("--h", String(layout.height));
    for (const layer of stage.querySelectorAll<HTMLElement>(".layer")) {
      if (layer.matches(".after")) fill(layer, layout.after);
      else if (layer.matches(".before")) fill(layer, layer.closest(".second") ? layout.beneath : layout.before);
      else if (at === 0) fill(layer);
      else {stopHeat = heat(layer, layout, [
          urlOf(stage.querySelector(".layer.before")),
          urlOf(stage.querySelector(".layer.after")),
        ]);}
    }
  }

  function mark(stop: Stop, box: Rect, isActive: boolean): HTMLElement {
    const element = placed("div", isActive ? "mark active" : "mark", box);
    const number = stop.line.querySelector<HTMLElement>(".number");
    if (number) {
      element.dataset.kind = number.dataset.kind;
      element.dataset.stop = String(stops.indexOf(stop));
      element.append(number.cloneNode(true));
    }
    return element;
  }

  function drawMarks(at: number, isOverlaid: boolean, active?: Stop): void {
    const boxed = stops.filter((stop) => stop === active || "spot" in stop.line.dataset);
    for (const marks of stage.querySelectorAll(".marks")) {
      const side = marks.closest(".first") ? 0 : isOverlaid ? 2 : 1;
      marks.replaceChildren(
        ...layouts[at].masks.map((box) => placed("div", "mask hatch", box)),
        ...boxed.map((stop) => mark(stop, stop.places[at][side], stop === active)),
      );
    }
    for (const { line } of stops) line.classList.toggle("active", line === active?.line);
  }

  return { layouts, stops, drawPictures, drawMarks, dispose: () => stopHeat?.() };
}
