/**
 * The page's script. The other files of this folder run in the browser, and each function that they export reaches it
 * as its own text: the one form that a checkout, a URL, a bundle and a binary all have. So such a function can use
 * nothing from outside itself but types and what it is given.
 */
import { createAddress } from "./address.ts";
import { bindControls, copyCommand } from "./controls.ts";
import { createDecisions } from "./decisions.ts";
import { drawHeat } from "./heat.ts";
import { createList } from "./list.ts";
import { createMemory } from "./memory.ts";
import { createNavigation } from "./navigation.ts";
import { placeNumbers } from "./numbers.ts";
import { createPanes } from "./panes.ts";
import { createSheets } from "./sheets.ts";
import { createStage } from "./stage.ts";
import { startViewer, type ViewerParts } from "./viewer.ts";

const PARTS: ViewerParts = {
  ...{ bindControls, copyCommand, createDecisions, createList, createMemory, createNavigation },
  ...{ createAddress, createPanes, createSheets, createStage, drawHeat, placeNumbers },
};

export function viewerScript(): string {
  const parts = Object.entries(PARTS).map(([name, part]) => `${name}: ${part}`).join(",\n");
  // A browser reads every line end as a line feed before it takes the hash.
  return `(${startViewer})({${parts}});`.replaceAll("\r\n", "\n");
}
