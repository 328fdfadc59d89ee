/** A snapshot's pictures, sized for a model's context. */
import { join } from "node:path";
import { decodeImage } from "../../codecs/decode.ts";
import { OnionskinError } from "../errors.ts";
import { area, type Box, formatBox, fullBox, grow, intersect, type Size, union } from "../image/box.ts";
import { crop, type Image } from "../image/image.ts";
import { type ListedCauses, numberedList } from "../present/causes.ts";
import { marksOf } from "../render/marks.ts";
import { missingAdvice } from "../present/wording.ts";
import { type InlinePicture, modelPictures, singlePicture } from "../render/model_pictures.ts";
import type { Results, SnapshotResult } from "../results/review.ts";
import { snapshotFolder } from "../store/names.ts";
import type { Project } from "../store/project.ts";
import { asCompared } from "../store/references.ts";
import { readReportPicture } from "../store/report_pictures.ts";
import { readSnapshot } from "../store/snapshot_files.ts";
import { listFirst, plural, quote } from "../text.ts";
import { resultNamed } from "./results_file.ts";

/** A part of the page to show alone: a cause or a region by its number, or a band of rows. */
export interface PagePart {
  cause?: number;
  region?: number;
  y?: number;
  height?: number;
}

export interface Shown {
  text: string;
  pictures: InlinePicture[];
}

const MAX_LISTED = 20;
const BAND_HEIGHT = 1024;
const REGION_MARGIN = 32;

function chooseFrame({ cause, region, y, height }: PagePart, result: ListedCauses, page: Size): Box | undefined {
  if ([cause, region, y ?? height].filter((given) => given !== undefined).length > 1) {
    throw new OnionskinError("Give only one of cause, region, or y and height.");
  }
  const frame = (noun: string, number: number, boxes: Box[]): Box => {
    if (number > boxes.length) {
      throw new OnionskinError(`There is no ${noun} ${number}: this snapshot has ${plural(boxes.length, noun)}.`);
    }
    return intersect(grow(boxes[number - 1], REGION_MARGIN), fullBox(page));
  };
  if (region !== undefined) return frame("region", region, result.regions ?? []);
  if (cause !== undefined) {
    return frame(
      "cause",
      cause,
      numberedList(result).causes.map(({ places: [first], boxes = [] }) =>
        // What went is shown where it was.
        boxes.every(({ target }) => !target) && boxes[0]?.source || first || fullBox(page)
      ),
    );
  }
  if (y === undefined && height === undefined) return undefined;
  const band = intersect({ x: 0, y: y ?? 0, width: page.width, height: height ?? BAND_HEIGHT }, fullBox(page));
  if (area(band) === 0) throw new OnionskinError(`y is ${y}, but the page is only ${page.height} px tall.`);
  return band;
}

function showOne(image: Image, label: string, part: PagePart): InlinePicture[] {
  const frame = chooseFrame(part, {}, image);
  return [frame ? singlePicture(crop(image, frame), `${label} from y=${frame.y}`) : singlePicture(image, label)];
}

function describe(result: SnapshotResult): string {
  const { name, verdict, reason } = result, { causes, omitted } = numberedList(result);
  const lines = causes.map(({ description, places: [first] }, at) =>
    `${at + 1}. ${first ? `${formatBox(first)} ` : ""}${description}`
  );
  return [
    `${quote(name, 120)} [${verdict}] ${reason}`,
    ...result.problems?.map(({ what, box, description }) => `Problem in ${formatBox(box)}, ${what}: ${description}`) ??
      [],
    ...lines.length === 0 ? [] : [
      "Causes, as numbered in the pictures; pass a number as `cause` to see one alone:",
      listFirst(lines, MAX_LISTED, "\n", lines.length + omitted),
    ],
  ].join("\n");
}

export async function showSnapshot(project: Project, results: Results, name: string, part: PagePart): Promise<Shown> {
  const decode = ({ bytes, name }: { bytes: Uint8Array; name: string }): Promise<Image> => decodeImage(bytes, name);
  const load = (path: string): Promise<Image> => decode(readReportPicture(project, path));
  if (results.missingBaselines.includes(name)) {
    const { screenshot } = readSnapshot(snapshotFolder(asCompared(project, results).baselinesDir, name));
    const text = `${quote(name, 120)} [missing] This is its baseline; the run has no capture of it. ${
      missingAdvice(results.against)
    }`;
    return { text, pictures: showOne(await decode(screenshot), "baseline", part) };
  }

  const result = resultNamed(results, name);
  const { baselinePath, currentPath, diffPath } = result;
  if (!currentPath || result.unreadable === "capture") throw new OnionskinError(result.reason);
  const target = await load(currentPath);
  if (!baselinePath || !diffPath) {
    return { text: describe(result), pictures: showOne(target, "current capture", part) };
  }

  const [source, diff] = [await load(baselinePath), await load(diffPath)];
  const page = union(fullBox(source), fullBox(target));
  const marks = numberedList(result).causes.slice(0, MAX_LISTED).flatMap(({ what, boxes = [] }, at) =>
    marksOf(what, boxes, at + 1)
  );
  return {
    text: `${describe(result)}\nDiff at full size: ${join(project.reportDir, diffPath)}`,
    pictures: modelPictures({ source, target, diff }, marks, {
      labels: ["baseline", "current capture", "diff"],
      only: chooseFrame(part, result, page),
    }),
  };
}
