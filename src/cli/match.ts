import process from "node:process";
import { spell } from "../compare/settings.ts";
import { OnionskinError } from "../errors.ts";
import { protectInputs } from "../paths.ts";
import { describeMatch } from "../present/match.ts";
import { showingProgress } from "../present/progress.ts";
import { parseMatchOptions } from "../repair/options.ts";
import { repair } from "../repair/repair.ts";
import { BROWSER_FLAG, interruptibly, readSteps, SANDBOX_FLAG, STEPS_FLAG, STORAGE_FLAG } from "./browser_flags.ts";
import { EXIT } from "./exit_codes.ts";
import { parseFlags } from "./flags.ts";
import { failingAsJson } from "./project_flags.ts";
import { saveFile } from "./save_file.ts";

const COMMAND = {
  usage: "match DESIGN… URL [options]",
  about:
    "Renders a URL or an HTML file with an installed browser, compares it with a design, and lists the CSS edits\n" +
    "that make it match. Several designs are the page's frames at different widths, and get one patch. It changes no\n" +
    "file. Exits with 0 if the page matches as it stands, 1 if not, and 4 if it could not run.",
  positionals: true,
  flags: {
    nodes: { type: "string", multiple: true, value: "FILE", help: "Figma's node tree for the designs (repeatable)" },
    selector: { type: "string", value: "CSS", help: "The element that the design shows" },
    viewport: {
      type: "string",
      multiple: true,
      value: "WxH",
      help: "The window's size, once for each design (default: from the design)",
    },
    scale: { type: "string", value: "N", help: "Design pixels per CSS pixel (default: detected)" },
    "wait-for": { type: "string", value: "CSS", help: "Wait until this element is drawn" },
    ...STEPS_FLAG,
    ...STORAGE_FLAG,
    ignore: {
      type: "string",
      multiple: true,
      value: "CSS|X,Y,W,H",
      help: "Leave out these elements, or this box (repeatable)",
    },
    seconds: { type: "string", value: "N", help: "Stop with the fixes proven so far after this long (default: 40)" },
    root: { type: "string", value: "DIR", help: "The folder of the page's source files (default: the working folder)" },
    ...BROWSER_FLAG,
    ...SANDBOX_FLAG,
    overview: { type: "string", value: "FILE", help: "Draw the design beside the fixed page, as a PNG" },
    patch: { type: "boolean", help: "Print a unified diff of the local files, for git apply" },
    json: { type: "boolean", help: "Print the result as JSON" },
  },
} as const;

function readIgnored(text: string): unknown {
  if (!/^[\d\s,.-]+$/.test(text)) return text;
  const [x, y, width, height] = text.split(",").map(Number);
  return { x, y, width, height };
}

export async function run(args: string[]): Promise<number> {
  const parsed = parseFlags(args, COMMAND);
  if (!parsed) return EXIT.ok;
  const { values, positionals } = parsed, designs = positionals.slice(0, -1), url = positionals.at(-1)!;
  return await failingAsJson(values.json, async () => {
    if (positionals.length < 2) throw new OnionskinError("Give a design and a URL. See `onionskin match --help`.");
    const { selector, viewport, scale, seconds, ignore, nodes = [], root = "." } = values;
    const settings = parseMatchOptions({
      selector,
      viewport,
      scale: scale && Number(scale),
      seconds: seconds && Number(seconds),
      waitFor: values["wait-for"],
      steps: readSteps(values.steps),
      storageState: values["storage-state"],
      ignore: ignore?.map(readIgnored),
    }, (name) => `--${spell(name, "-")}`);
    protectInputs([...positionals, ...nodes], [values.overview]);
    const request = {
      designs,
      nodes,
      url,
      settings,
      root,
      browserPath: values["browser-path"],
      noSandbox: values["no-browser-sandbox"],
      overview: Boolean(values.overview),
    };
    const { overview, ...found } = await interruptibly((signal) =>
      showingProgress((onProgress) => repair({ ...request, signal, onProgress }))
    );
    const result = { ...found, ...overview && { overviewPath: saveFile(values.overview!, overview) } };
    if (values.json) console.log(JSON.stringify(result, null, 2));
    else if (!values.patch) console.log(describeMatch(result));
    else {
      console.error(describeMatch(result));
      process.stdout.write(result.patch);
    }
    return result.verdict === "identical" || result.verdict === "noise" ? EXIT.ok : EXIT.changed;
  });
}
