/**
 * The heatmap of a lined-up pair. A page on the disk may draw its pictures but not read their pixels, so a canvas takes
 * the difference by blending, and the page's `heat` filter colours it.
 */
import type { Piece, SheetLayout } from "../../line_up/layout.ts";

/** Fills the layer with tiles that are drawn while they are near the view. Returns a function that stops that. */
export function drawHeat(layer: HTMLElement, layout: SheetLayout, urls: [before: string, after: string]): () => void {
  /** A canvas as tall as a long page is more than a browser allows. */
  const TILE_ROWS = 1024;
  /** What only one side has is lit as a slight difference, which leaves it readable. */
  const UNMATCHED = "#080808";
  let pictures: Promise<HTMLImageElement[]> | undefined;

  function load(url: string): Promise<HTMLImageElement> {
    return new Promise((resolve) => {
      const image = Object.assign(new Image(), { src: url, onload: () => resolve(image) });
    });
  }

  function open(canvas: HTMLCanvasElement, top: number): CanvasRenderingContext2D {
    [canvas.width, canvas.height] = [layout.width, Math.min(TILE_ROWS, layout.height - top)];
    const context = canvas.getContext("2d")!;
    context.translate(0, -top);
    return context;
  }

  function paint(context: CanvasRenderingContext2D, picture: HTMLImageElement, pieces: Piece[]): void {
    context.fillStyle = "#fff";
    for (const [x, y, width, height, fromX, fromY] of pieces) {
      context.fillRect(x, y, width, height);
      context.drawImage(picture, fromX, fromY, width, height, x, y, width, height);
    }
  }

  function drawTile(canvas: HTMLCanvasElement, top: number, [before, after]: HTMLImageElement[]): void {
    const near = ([, y, , height]: Piece): boolean => y < top + TILE_ROWS && y + height > top;
    const sides = [layout.beneath.filter(near), layout.after.filter(near)];
    const tile = open(canvas, top), later = open(document.createElement("canvas"), top);
    tile.fillStyle = UNMATCHED;
    tile.fillRect(0, top, layout.width, TILE_ROWS);
    tile.save();
    for (const pieces of sides) {
      tile.beginPath();
      for (const [x, y, width, height] of pieces) tile.rect(x, y, width, height);
      tile.clip();
    }
    paint(tile, before, sides[0]);
    paint(later, after, sides[1]);
    tile.globalCompositeOperation = "difference";
    tile.drawImage(later.canvas, 0, top);
    tile.restore();
    for (const mask of layout.masks) tile.clearRect(...mask);
  }

  const observer = new IntersectionObserver(async (entries) => {
    if (!pictures && !entries.some(({ isIntersecting }) => isIntersecting)) return;
    const loaded = await (pictures ??= Promise.all(urls.map(load)));
    for (const { target, isIntersecting } of entries) {
      const canvas = target as HTMLCanvasElement;
      if (isIntersecting) drawTile(canvas, Number(canvas.dataset.top), loaded);
      else canvas.width = 0;
    }
  }, { root: layer.closest(".scroller"), rootMargin: "50%" });

  layer.replaceChildren();
  for (let top = 0; top < layout.height; top += TILE_ROWS) {
    const canvas = layer.appendChild(Object.assign(document.createElement("canvas"), { width: 0 }));
    canvas.dataset.top = String(top);
    canvas.style.cssText = `--y:${top};--h:${Math.min(TILE_ROWS, layout.height - top)}`;
    observer.observe(canvas);
  }
  return () => observer.disconnect();
}
