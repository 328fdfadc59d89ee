/** What differs between a page and its design, in the words of CSS. */
import type { ObjectCount } from "../changes/cause.ts";
import { formatBox } from "../image/box.ts";
import { SIDE_NAMES } from "../image/edges.ts";
import type { ElementName, LayerName, PageCause, PageFinding, PageStanding } from "../results/match.ts";
import { cutPair, listFirst, plural, quote } from "../text.ts";
import { summarizeCauses } from "./edits.ts";

const MOST_CAUSES = 12, MOST_PLACES = 8, MOST_ELEMENTS = 3;

export const NOT_FOUND: PageStanding = {
  verdict: "not-found",
  description:
    "None of the page's text is in the design. Give the selector of the element that it shows, or its scale.",
  objects: { total: 0, matching: 0 },
  causes: [],
};

function nameOf({ tag, selector, text }: ElementName): string {
  if (tag === "html") return "the page";
  const own = /^[.#][^ ]*$/.test(selector)
    ? `${tag === "div" ? "" : tag}${selector.split(/(?<!\\)(?=\.)/).slice(0, 2).join("")}`
    : tag;
  return text && tag !== "body" ? `${own} ${quote(text, 28)}` : own === tag ? selector : own;
}

function tellDistance({ relation, axis, side, from, to, other }: PageFinding): string {
  const neighbour = other ? nameOf(other) : "", values = `${to} px, the design's is ${from} px`;
  switch (relation) {
    case "overflow":
      return `overflows the window by ${Number(to) - Number(from)} px`;
    case "wrap":
      return from === to
        ? "wraps otherwise"
        : `wraps otherwise, in ${plural(Number(to), "line")} where the design has ${from}`;
    case "order":
      return `the design has it ${axis === "x" ? "beside, not below," : "below, not beside,"} ${neighbour}`;
    case "extent":
      return `its ${axis === "x" ? "width" : "height"} is ${values}`;
    case "gap":
      return `the gap ${axis === "x" ? "on its left" : "above it"}, to ${neighbour}, is ${values}`;
    case "inset":
      return `its distance to the ${SIDE_NAMES[side!]} of ${neighbour} is ${values}`;
    default: {
      const by = Number(to) - Number(from), way = axis === "x" ? by > 0 ? "right" : "left" : by > 0 ? "down" : "up";
      return `is ${Math.abs(by)} px too far ${way}${other ? `, measured from ${neighbour}` : ""}`;
    }
  }
}

function nameLayers(layers: LayerName[]): string {
  const named = layers.map(({ name, text }) => quote(name, 40) + (text && text !== name ? ` (${quote(text)})` : ""));
  return `${layers.length === 1 ? "layer" : "layers"} ${listFirst(named, MOST_ELEMENTS)}`;
}

function tell(finding: PageFinding): string {
  const { what, property, from, to, relation, words, unloaded, layers, elements, places: [{ source }] } = finding;
  if (relation) return tellDistance(finding) + (property ? ` (${property})` : "");
  if (unloaded !== undefined) return unloaded ? `the font ${unloaded} did not load` : "the picture did not load";
  if (what === "shadow" && !from) {
    return to === "none" ? "has no box-shadow, and the design has one" : "its box-shadow is not the design's";
  }
  if (property === "opacity") return `its opacity makes it ${to}, the design's is ${from}`;
  const unit = typeof from === "number" && what !== "text-weight" ? "px" : "";
  if (property) return `${property} is ${to}${unit}, the design's is ${from}${unit}`;
  switch (what) {
    case "text":
      if (layers) return `the design says ${quote(cutPair(layers[0].text!, elements[0].text ?? "", 100)[0], 100)}`;
      return words ? `the design does not say ${quote(words)}` : "the design says something else here";
    case "font":
      return `the design sets it in ${from ? `${quote(String(from))}, ` : ""}a typeface that the page does not have`;
    case "picture":
      return `the design has another picture${layers ? ` in its ${nameLayers(layers)}` : ""}, or crops it otherwise`;
    case "added":
      return "shows something that the design does not";
    case "removed":
      if (layers) return `lacks the design's ${nameLayers(layers)}, in ${formatBox(source)}`;
      return `lacks what the design has in ${formatBox(source)}`;
    default:
      return `looks otherwise than the design does in ${formatBox(source)}`;
  }
}

function toCause(finding: PageFinding): PageCause {
  const { what, of, axis, from, to, property, places, elements, relation, layers } = finding,
    more = places.length > 1 ? `; ${places.length} places` : "";
  const hasValues = from !== undefined && relation !== "wrap";
  return {
    what,
    ...property && { property },
    ...of && { of },
    ...axis && { axis },
    ...hasValues && { from, to },
    count: places.length,
    places: places.slice(0, MOST_PLACES).map(({ target }) => target),
    description: `${nameOf(elements[0])}: ${tell(finding)}${more}.`,
    elements: elements.slice(0, MOST_ELEMENTS),
    ...layers && { layers: layers.slice(0, MOST_PLACES) },
  };
}

export function toStanding(findings: PageFinding[], objects: ObjectCount): PageStanding {
  const causes = findings.slice(0, MOST_CAUSES).map(toCause), causesOmitted = findings.length - causes.length;
  return {
    verdict: causes.length > 0 ? "changed" : "noise",
    description: causes.length > 0 ? summarizeCauses(causes, findings.length) : "The page matches the design.",
    objects,
    causes,
    ...causesOmitted && { causesOmitted },
  };
}
