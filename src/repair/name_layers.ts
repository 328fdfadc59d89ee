/** Adds to a finding what the design's layers know of it: their names, words, typeface and shadow. */
import { isFamily } from "../design/layer_texts.ts";
import { flattened, isPainted, type Layer, type LayerTree, outlinedBy, textAround, textOf } from "../design/layers.ts";
import type { Survey } from "../design/survey.ts";
import { overlapCoefficient } from "../image/box.ts";
import { type Edges, expand, holds, toBox, toEdges } from "../image/edges.ts";
import type { LayerName, PageFinding } from "../results/match.ts";
import { oneLine } from "../text.ts";

/** How far a layer may reach past the pixels that it was noticed by. */
const REACH = 6;

function nameOf(layer: Layer, shown: Set<Layer>): LayerName {
  const text = flattened(layer).filter((each) => shown.has(each)).map(textOf).filter(Boolean).join(" ");
  return { name: oneLine(layer.name, 80), ...text && { text: oneLine(text, 200) } };
}

/** The outermost layers that draw nothing but what lies in some places, where the page has nothing. */
function missingLayers({ root, layers }: LayerTree, places: Edges[], { texts }: Survey): Layer[] {
  const found = new Set([...texts.values()].map(({ inks }) => textAround(layers, inks[0])));
  const drawn = new Set(layers.filter(isPainted));
  // A text's box can be far larger than its letters.
  const isMissing = (layer: Layer): boolean =>
    places.some((place) =>
      layer.kind === "text"
        ? !found.has(layer) && overlapCoefficient(toBox(place), toBox(layer.edges)) > 0.3
        : holds(expand(place, REACH), layer.edges)
    );
  const visit = (layer: Layer): Layer[] => {
    const own = flattened(layer).filter((each) => drawn.has(each));
    return own.length > 0 && own.every(isMissing) ? [layer] : layer.children.flatMap(visit);
  };
  return root.children.flatMap(visit);
}

export function withLayers(finding: PageFinding, tree: LayerTree, survey: Survey): PageFinding {
  const { what, property, to } = finding, places = finding.places.map(({ source }) => toEdges(source));
  const named = (layers: (Layer | undefined)[]): PageFinding => {
    const shown = new Set(tree.layers), names = layers.flatMap((layer) => layer ? nameOf(layer, shown) : []);
    return names.length > 0 ? { ...finding, layers: names } : finding;
  };
  switch (what) {
    case "text": {
      const layer = textAround(tree.layers, places[0]);
      // If the layer has the page's own words, the tree disagrees with the picture and cannot tell the design's.
      return layer && textOf(layer) && textOf(layer) !== finding.elements[0].text ? named([layer]) : finding;
    }
    case "removed":
      return named(missingLayers(tree, places, survey));
    case "picture":
      return named(places.map((place) => outlinedBy(tree.layers, place).find(({ kind }) => kind === "picture")));
    case "font": {
      const [run] = textAround(tree.layers, places[0])?.runs ?? [];
      const isLacking = run?.family && !property && !survey.layout.texts.some(({ font }) => isFamily(font.family, run));
      return isLacking ? { ...finding, from: run.family } : finding;
    }
    case "shadow": {
      const layers = outlinedBy(tree.layers, places[0]), from = layers.find(({ shadow }) => shadow)?.shadow ?? "none";
      return layers.length > 0 && from !== to ? { ...finding, from } : finding;
    }
    default:
      return finding;
  }
}
