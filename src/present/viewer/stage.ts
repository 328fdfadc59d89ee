/** The pictures of one snapshot: the view, the layout, and the steps from one change to the next. */
import type { Panes } from "./panes.ts";
import type { Rect } from "../../line_up/layout.ts";
import type { ViewSettings } from "./settings.ts";
import type { Sheets, Stop } from "./sheets.ts";

export interface PictureStage extends Pick<Panes, "zoomBy" | "zoomTo" | "dispose"> {
  /** Shows the settings as they are now. */
  update(): void;
  /** Zooms to the next or the previous box of the numbered list. */
  step(by: 1 | -1): void;
  /** Zooms to a box that was clicked, or to each box of a line in turn and then out again. */
  choose(element: HTMLElement): void;
}

export function createStage(detail: HTMLElement, settings: ViewSettings, sheets: Sheets, panes: Panes): PictureStage {
  const stage = detail.querySelector<HTMLElement>(".stage")!;
  const numbered = sheets.stops.filter(({ line }) => "spot" in line.dataset);
  let layout = -1, active: Stop | undefined;

  const isOverlaid = (): boolean => detail.dataset.mode !== "side";
  /** Side by side, it is as large as it is in either pane. */
  function boxOf({ places }: Stop): Rect {
    const [[, , width, height], second, overlaid] = places[layout];
    return isOverlaid() ? overlaid : [second[0], second[1], Math.max(width, second[2]), Math.max(height, second[3])];
  }
  const aimAt = (stop: Stop): void => panes.aimAt(boxOf(stop), stop.places[layout][0]);

  function update(): void {
    const aimed = active && String([boxOf(active), layout]);
    const isOffered = detail.querySelector(`[data-action="${settings.mode}"]:enabled`);
    const mode = detail.dataset.mode = isOffered ? settings.mode : "side";
    const pressed = { [mode]: true, boxes: settings.boxes, lineUp: settings.linedUp };
    for (const button of detail.querySelectorAll<HTMLElement>(".modes *, [data-action=boxes], [data-action=lineUp]")) {
      button.ariaPressed = String(pressed[button.dataset.action!] ?? false);
    }
    stage.dataset.boxes = String(settings.boxes);
    const wanted = settings.linedUp ? sheets.layouts.length - 1 : 0;
    if (wanted !== layout) sheets.drawPictures(layout = wanted);
    sheets.drawMarks(layout, isOverlaid(), active);
    panes.update();
    if (active && aimed !== String([boxOf(active), layout])) aimAt(active);
  }

  function reveal(stop?: Stop): void {
    active = stop;
    sheets.drawMarks(layout, isOverlaid(), active);
    panes.zoomTo(stop && panes.scaleFor(boxOf(stop)));
    if (!stop) return;
    aimAt(stop);
    stop.line.scrollIntoView({ block: "nearest" });
    stage.scrollIntoView({ block: "nearest" });
  }

  function step(by: 1 | -1): void {
    const at = numbered.indexOf(active!);
    if (numbered.length > 0) reveal(numbered.at((at < 0 && by < 0 ? by : at + by) % numbered.length));
  }

  function choose(element: HTMLElement): void {
    if (element.dataset.stop) return reveal(sheets.stops[Number(element.dataset.stop)]);
    const next = active?.line === element ? active.at + 1 : 0;
    reveal(sheets.stops.find(({ line, at }) => line === element && at === next));
  }

  update();
  // On a long page, the first change may be far below the top.
  const [first] = numbered, top = stage.querySelector(".pane:last-child .mark")?.getBoundingClientRect().top;
  if (first && top! > stage.getBoundingClientRect().bottom - 48) panes.aimAt(boxOf(first), boxOf(first));

  return {
    update,
    step,
    choose,
    zoomBy: panes.zoomBy,
    zoomTo: (scale) => scale === undefined ? reveal() : panes.zoomTo(scale),
    dispose(): void {
      sheets.dispose();
      panes.dispose();
    },
  };
}
