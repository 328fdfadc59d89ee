/** Small review projects, made on disk. */
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { encodePng } from "../../codecs/png_writer.ts";

type Paint = [x: number, y: number, width: number, height: number, color: number];

/** A white PNG with boxes painted on it; colours are 0xrrggbb. */
export function png(boxes: Paint[] = [], width = 200, height = 150): Uint8Array {
  const data = new Uint8Array(width * height * 4).fill(255);
  for (const [left, top, w, h, color] of boxes) {
    for (let y = top; y < top + h; y++) {
      for (let x = left; x < left + w; x++) data.set([color >> 16, color >> 8 & 255, color & 255], (y * width + x) * 4);
    }
  }
  return encodePng({ width, height, data });
}

export interface Shot {
  png?: Uint8Array | string;
  dom?: string;
  elements?: unknown;
  metadata?: unknown;
}

/** A page of one button, whose computed style has these values. */
export function buttonPage(style: Record<string, string> = {}, text = "Buy"): Shot {
  return {
    dom: `<html><body><button class="buy">${text}</button></body></html>`,
    elements: {
      formatVersion: 1,
      defaults: { "display": "block", "background-color": "rgba(0, 0, 0, 0)", "margin-top": "0px" },
      styles: [{}, style],
      elements: [
        { depth: 0, tag: "html", box: [0, 0, 200, 150], style: 0 },
        { depth: 1, tag: "body", box: [0, 0, 200, 150], style: 0 },
        { depth: 2, tag: "button", box: [20, 20, 60, 30], style: 1 },
      ],
    },
  };
}

/** Every file under a folder, by relative path. */
export function filesUnder(folder: string): Record<string, string> {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name)).sort();
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, "latin1")]));
}

export class TestProject {
  readonly root = mkdtempSync(join(tmpdir(), "onionskin-review-"));

  constructor(readonly store = ".onionskin") {
    mkdirSync(this.path(store, "baselines"), { recursive: true });
  }

  [Symbol.dispose]() {
    rmSync(this.root, { recursive: true, force: true });
  }

  path(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  write(path: string, content: unknown): void {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(this.path(path), isRaw ? content : JSON.stringify(content, null, 2));
  }

  config(config: unknown): void {
    this.write(`${this.store}/config.json`, config);
  }

  #put(folder: string, { png, dom, elements, metadata }: Shot): void {
    const files = { "screenshot.png": png, "dom.html": dom, "elements.json": elements, "metadata.json": metadata };
    for (const [file, content] of Object.entries(files)) {
      if (content === undefined) rmSync(this.path(this.store, folder, file), { force: true });
      else this.write(join(this.store, folder, file), content);
    }
  }

  baseline(name: string, shot: Shot): void {
    this.#put(`baselines/${name}`, shot);
  }

  capture(name: string, shot: Shot): void {
    this.#put(`temp/${name}`, shot);
  }

  /** Copies a capture to other names, which is far quicker than capturing the same page again. */
  copyCapture(from: string, names: string[]): void {
    const folder = (name: string) => this.path(this.store, "temp", name);
    for (const name of names) cpSync(folder(from), folder(name), { recursive: true });
  }

  pair(name: string, baseline: Shot, capture: Shot): void {
    this.baseline(name, baseline);
    this.capture(name, capture);
  }

  baselineFiles(): Record<string, string> {
    return filesUnder(this.path(this.store, "baselines"));
  }
}

export const BLUE_BUTTON = {
  png: png([[20, 20, 60, 30, 0x4e73df]]),
  ...buttonPage({ "background-color": "rgb(78, 115, 223)" }),
};
export const RED_BUTTON = {
  png: png([[20, 20, 60, 30, 0xdc2626]]),
  ...buttonPage({ "background-color": "rgb(220, 38, 38)" }),
};
