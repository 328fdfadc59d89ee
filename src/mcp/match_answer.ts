/** What `match_design` does. */
import { resolve } from "node:path";
import { parseUrl } from "../browser/browser.ts";
import { inlineImage } from "../compare/inline_image.ts";
import { localPath } from "../given_path.ts";
import { repair, type RepairRequest } from "../repair/repair.ts";
import type { PageStanding } from "../results/match.ts";
import { type Reply, textReply } from "./reply.ts";

/** The fixes say where to edit, so a few places are enough to know a cause by. */
const MOST_PLACES = 3;

function shortened<Standing extends PageStanding>(standing: Standing): Standing {
  return {
    ...standing,
    causes: standing.causes.map((cause) => ({ ...cause, places: cause.places.slice(0, MOST_PLACES) })),
  };
}

export async function matchedDesign(
  request: Omit<RepairRequest, "designs" | "nodes"> & Required<Pick<RepairRequest, "access">> & {
    designs: string[];
    nodes: string[];
  },
): Promise<Reply> {
  const { root, access, designs, nodes, url, settings } = request,
    inProject = (path: string): string => resolve(root, localPath(path));
  const { pictures, patch: _patch, ...result } = await repair({
    ...request,
    designs: designs.map((design) => inlineImage(design) ?? access.guardPath(inProject(design))),
    nodes: nodes.map((path) => access.guardPath(inProject(path))),
    settings: {
      ...settings,
      storageState: settings.storageState && access.guardPath(inProject(settings.storageState)),
    },
    url: parseUrl(url) ? url : inProject(url),
  });
  return textReply(JSON.stringify({ ...shortened(result), after: shortened(result.after) }), pictures);
}
