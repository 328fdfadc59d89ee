/** Reads the designs of one call, each with its layers and the ways that it may be framed. */
import type { Picture } from "../../codecs/decode.ts";
import type { ImageInput } from "../compare/inputs.ts";
import { type NodesInput, readNodeFile } from "../design/figma/file.ts";
import type { LayerTree } from "../design/layers.ts";
import { loadDesign } from "../design/load_design.ts";
import { OnionskinError } from "../errors.ts";
import { plural } from "../text.ts";
import { type Framing, likelyFramings } from "./framing.ts";
import type { FrameSettings, MatchSettings } from "./options.ts";

export interface Design {
  /** What to call it in an error. */
  name: string;
  picture: Picture;
  tree?: LayerTree;
  settings: FrameSettings;
  /** The likeliest first. */
  framings: Framing[];
}

const MOST_DESIGNS = 6;

export async function loadDesigns(
  inputs: ImageInput[],
  nodes: NodesInput[],
  settings: MatchSettings,
): Promise<Design[]> {
  const viewports = [settings.viewport ?? []].flat(), designs: Design[] = [];
  if (inputs.length === 0 || inputs.length > MOST_DESIGNS) {
    throw new OnionskinError(`Give from 1 to ${MOST_DESIGNS} designs, not ${inputs.length}.`);
  }
  if (viewports.length > 0 && viewports.length !== inputs.length) {
    throw new OnionskinError(
      `Bad viewport: give one for each design, or none. There are ${plural(viewports.length, "viewport")} for ${
        plural(inputs.length, "design")
      }.`,
    );
  }
  const files = nodes.map(readNodeFile);
  for (const [i, input] of inputs.entries()) {
    const design = await loadDesign(input, files, settings.scale, inputs.length > 1 ? `design ${i + 1}` : "the design");
    const own = { ...settings, viewport: viewports[i], scale: design.tree?.scale ?? settings.scale };
    designs.push({ ...design, settings: own, framings: likelyFramings(design.picture, own) });
  }
  return designs;
}
