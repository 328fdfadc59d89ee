/** What lies in the panes: the pieces of the pictures, the masks and the numbered boxes. */
import type { drawHeat } from "./heat.ts";
import type { placeNumbers } from "./numbers.ts";
import type { Piece, Rect, SheetLayout, SheetPlace } from "../../line_up/layout.ts";

/** One box of a line of the evidence. */
export interface Stop {
  line: HTMLElement;
  /** Which of the line's boxes, from 0. */
  at: number;
  /** Where it is in each layout. */
  places: SheetPlace[];
}

export interface Sheets {
  layouts: SheetLayout[];
  stops: Stop[];
  drawPictures(layout: number): void;
  drawMarks(layout: number, isOverlaid: boolean, active?: Stop): void;
  /** Finds room for the numbers at a zoom. */
  drawNumbers(zoom: number): void;
  dispose(): void;
}

export function createSheets(
  detail: HTMLElement,
  urls: string[],
  parts: { drawHeat: typeof drawHeat; placeNumbers: typeof placeNumbers },
): Sheets {
  const stage = detail.querySelector<HTMLElement>(".stage")!;
  const layouts: SheetLayout[] = JSON.parse(stage.dataset.layouts!);
  const stops = [...detail.querySelectorAll<HTMLElement>("[data-places]")].flatMap((line) =>
    (JSON.parse(line.dataset.places!) as SheetPlace[][]).map((places, at) => ({ line, at, places }))
  );
  const urlOf = (layer: HTMLElement | string): string =>
    urls[Number((typeof layer === "string" ? stage.querySelector<HTMLElement>(layer)! : layer).dataset.picture)];
  /** The marks of each pane, and their boxes. */
  let drawn: [HTMLElement[], Rect[]][] = [];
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
      else stopHeat = parts.drawHeat(layer, layout, [urlOf(".layer.before"), urlOf(".layer.after")]);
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
    drawn = [...stage.querySelectorAll(".marks")].map((holder) => {
      const side = holder.closest(".first") ? 0 : isOverlaid ? 2 : 1;
      const isLacking = ({ places }: Stop): boolean => places[at][3] === ["first", "second", ""][side];
      // An added or removed thing is boxed on the side that lacks it only while it is selected. Its number is placed
      // first.
      const boxed = [
        active ?? [],
        stops.filter((stop) => stop !== active && "spot" in stop.line.dataset && !isLacking(stop)),
      ].flat();
      const boxes = boxed.map(({ places }) => places[at][side]);
      const marks = boxed.map((stop, i) => mark(stop, boxes[i], stop === active));
      if (active && isLacking(active)) marks[0].classList.add("lacking");
      const inOrder = stops.flatMap((stop) => marks[boxed.indexOf(stop)] ?? []);
      holder.replaceChildren(...layouts[at].masks.map((box) => placed("div", "mask hatch", box)), ...inOrder);
      return [marks, boxes];
    });
    for (const { line } of stops) line.classList.toggle("active", line === active?.line);
  }

  function drawNumbers(zoom: number): void {
    for (const [marks, boxes] of drawn) parts.placeNumbers(marks, boxes, zoom);
  }

  return { layouts, stops, drawPictures, drawMarks, drawNumbers, dispose: () => stopHeat?.() };
}
