// A scene as plain data, so that another thread can segment an image.
import { BoxGrid } from "../../image/box_grid.ts";
import { type Image, pixelWords } from "../../image/image.ts";
import { type Scene, type SceneObject, segment } from "./scene.ts";

export interface PlainScene extends Pick<Scene, "loss" | "pairLoss"> {
  /** The page, then the objects. `parent` is an index into this list. */
  objects: (Omit<SceneObject, "parent" | "children"> & { parent?: number })[];
}

export function segmentPlainly(image: Image, loss: number, pairLoss: number): PlainScene {
  const { page, objects } = segment(image, loss, pairLoss), all = [page, ...objects];
  const indices = new Map(all.map((object, index) => [object, index]));
  return {
    loss,
    pairLoss,
    objects: all.map(({ parent, children: _, ...own }) => ({ ...own, parent: parent && indices.get(parent) })),
  };
}

export function toScene(plain: PlainScene, image: Image): Scene {
  const all: SceneObject[] = [];
  for (const { kind, box, color, spread, regular, samples, parent } of plain.objects) {
    const object = { kind, box, color, spread, regular, samples, parent: all[parent ?? -1], children: [] };
    object.parent?.children.push(object);
    all.push(object);
  }
  const [page, ...objects] = all, { loss, pairLoss } = plain;
  return { image, words: pixelWords(image), loss, pairLoss, page, objects, grid: BoxGrid.of(image, objects) };
}
