import type { Picture } from "../../codecs/decode.ts";
import { type Overlay, toOriginal } from "../align/overlay.ts";
import { area, formatBox, fullBox, type Size } from "../image/box.ts";
import type { Verdict } from "../results/comparison.ts";

/** How many pixels were left out of a comparison, and how many of those for being see-through. */
interface IgnoredCounts {
  pixels: number;
  seeThroughPixels: number;
}

function formatSize({ width, height }: Size): string {
  return `${width}×${height}`;
}

function imageRoles({ placement }: Overlay): { mock: "source" | "target"; page: "source" | "target" } {
  return placement?.templateImage === "target"
    ? { mock: "target", page: "source" }
    : { mock: "source", page: "target" };
}

function describeScale({ placement }: Overlay): string {
  return !placement || placement.scale === 1 ? "" : `, at ${Number(placement.scale.toFixed(3))}x its scale`;
}

function describePlace(overlay: Overlay): string {
  const { mock, page } = imageRoles(overlay), scale = describeScale(overlay);
  if (overlay.placement?.strategy === "locate") return "";
  const offer = overlay.couldBePart ? ` If the ${mock} shows only a part of the ${page}, use mode "locate".` : "";
  return (scale && ` The ${mock} was compared with the ${page}${scale}.`) + offer;
}

/** What a reader has to know before anything else: that only a part of an image was compared. */
function describePart(overlay: Overlay): string {
  const { mock, page } = imageRoles(overlay), { x, y } = overlay.placement!;
  return `Only a part of the ${page} was compared: the ${mock} was found in it at (${x}, ${y})${
    describeScale(overlay)
  }.`;
}

/** A sentence or two that a reader can act on alone. `causes` is what to say if there are any. */
export function describe(
  verdict: Verdict,
  causes: string,
  { overlay, ignored }: { overlay: Overlay; ignored: IgnoredCounts },
  faintLeftOut: number,
): string {
  const opening = overlay.found && overlay.placement?.strategy === "locate" ? describePart(overlay) : "";
  return [opening, describeOutcome(verdict, causes, overlay, ignored, faintLeftOut).trim()].filter(Boolean).join(" ");
}

function describeOutcome(
  verdict: Verdict,
  causes: string,
  overlay: Overlay,
  ignored: IgnoredCounts,
  faintLeftOut: number,
): string {
  const { mock, page } = imageRoles(overlay), place = describePlace(overlay);
  if (verdict === "not-found") {
    return `The ${mock} was not found in the ${page}. Check that the ${page} shows it, or give its scale; ` +
      "the counts and pictures are of the least unlike place.";
  }
  if (verdict === "changed") return causes + place;
  if (faintLeftOut > 0) return `Only changes under the threshold were found, and faint changes are turned off.${place}`;
  if (verdict === "noise") {
    return `Nothing changed: the pixels that differ are rendering noise, such as text smoothing or compression.${place}`;
  }
  if (!overlay.placement && ignored.pixels === 0) return "The images are identical.";
  return `Every compared pixel is equal${ignored.pixels > 0 ? `; ${ignored.pixels} were ignored` : ""}.${place}`;
}

function placementNotes(pictures: Record<"source" | "target", Picture>, overlay: Overlay, region: Size): string[] {
  const { placement } = overlay, { mock, page } = imageRoles(overlay);
  if (!placement) return [];
  const notes: string[] = [];
  if (placement.scale !== 1) {
    notes.push(
      `The ${placement.scale > 1 ? mock : page} is finer and was resampled; counts, clusters and pictures are at the ` +
        "coarser scale, and differences of one pixel there count as noise.",
    );
  }
  if (placement.strategy === "page") {
    notes.push(
      `The source is ${formatSize(pictures.source)} and the target ${
        formatSize(pictures.target)
      }. Counts and clusters ` +
        `cover the ${formatSize(region)} they share from the ${
          overlay.skipped ? "bottom" : "top"
        } left; changes cover both whole.`,
    );
  }
  for (const role of placement.strategy === "locate" ? [page, mock] : []) {
    const compared = toOriginal(fullBox(overlay[role].image), overlay[role]);
    if (area(compared) < area(pictures[role])) {
      notes.push(`Of the ${formatSize(pictures[role])} ${role}, only ${formatBox(compared)} was compared.`);
    }
  }
  if (placement.runnerUp && overlay.found) {
    const { x, y } = placement.runnerUp;
    notes.push(`The place is ambiguous: (${x}, ${y}) fits nearly as well. Give \`near\` to choose.`);
  }
  return notes;
}

/** What the reader should know about the inputs and about what was not compared. */
export function notesOn(
  source: Picture,
  target: Picture,
  overlay: Overlay,
  region: Size,
  ignored: IgnoredCounts,
): string[] {
  const notes = [
    ...source.notes.map((note) => `The source ${note}.`),
    ...target.notes.map((note) => `The target ${note}.`),
    ...placementNotes({ source, target }, overlay, region),
  ];
  if (ignored.seeThroughPixels > 0) {
    notes.push(
      `${ignored.seeThroughPixels} see-through pixels of the mock show whatever is behind them, and were ignored.`,
    );
  }
  if (ignored.pixels === area(region)) notes.push("Every pixel was ignored, so nothing was compared.");
  return notes;
}
