import { inspect } from "../design/inspect.ts";
import { parseInspectOptions } from "../design/inspect_options.ts";
import { OnionskinError } from "../errors.ts";
import type { Box } from "../image/box.ts";
import { protectInputs } from "../paths.ts";
import { quote } from "../text.ts";
import { EXIT } from "./exit_codes.ts";
import { parseFlags } from "./flags.ts";
import { failingAsJson } from "./project_flags.ts";
import { saveFile } from "./save_file.ts";

const COMMAND = {
  usage: "inspect DESIGN [options]",
  about: "Outlines a design: its boxes, texts and pictures with their sizes, gaps and colours, and its palette and\n" +
    "spacing scale. It needs no browser. Exits with 0, or with 4 if it could not run.",
  positionals: true,
  flags: {
    nodes: { type: "string", value: "FILE", help: "Figma's node tree, for exact values and the words" },
    box: { type: "string", value: "X,Y,W,H", help: "Outline only what touches this box, in CSS pixels" },
    scale: { type: "string", value: "N", help: "Design pixels per CSS pixel (default: inferred)" },
    overview: { type: "string", value: "FILE", help: "Draw the design with its items numbered, as a PNG" },
    json: { type: "boolean", help: "Print the result as JSON, with nothing left out" },
  },
} as const;

function readBox(text: string): Box {
  const numbers = text.split(",").map((part) => part.trim() === "" ? NaN : Number(part)),
    [x, y, width, height] = numbers;
  if (numbers.length === 4 && !numbers.some(Number.isNaN)) return { x, y, width, height };
  throw new OnionskinError(`Bad --box: wanted X,Y,WIDTH,HEIGHT, not ${quote(text)}.`);
}

export async function run(args: string[]): Promise<number> {
  const parsed = parseFlags(args, COMMAND);
  if (!parsed) return EXIT.ok;
  const { values: { nodes, box, scale, overview: path, json }, positionals } = parsed, [design] = positionals;
  return await failingAsJson(json, async () => {
    if (positionals.length !== 1) throw new OnionskinError("Give one design. See `onionskin inspect --help`.");
    const settings = parseInspectOptions({ box: box && readBox(box), scale: scale && Number(scale) }, "--");
    protectInputs([design, ...nodes ? [nodes] : []], [path]);
    const { overview, ...found } = await inspect({ design, nodes, settings, overview: Boolean(path) });
    const result = { ...found, ...overview && { overviewPath: saveFile(path!, overview) } };
    console.log(json ? JSON.stringify(result, null, 2) : result.description);
    return EXIT.ok;
  });
}
