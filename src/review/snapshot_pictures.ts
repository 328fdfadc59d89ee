/** A snapshot's pictures, sized for a model's context. */
import { join } from "node:path";
import { decodeImage } from "../../codecs/decode.ts";
import { OnionskinError } from "../errors.ts";
import { area, type Box, formatBox, fullBox, grow, intersect, type Size, union } from "../image/box.ts";
import { crop, type Image } from "../image/image.ts";
import { MISSING_ADVICE, shortSelector } from "../present/wording.ts";
import { type InlinePicture, modelPictures, singlePicture } from "../render/model_pictures.ts";
import type { Region, Results, SnapshotResult } from "../results/review.ts";
import { snapshotFolder } from "../store/names.ts";
import type { Project } from "../store/project.ts";
import { readReportPicture } from "../store/report_pictures.ts";
import { readSnapshot } from "../store/snapshot_files.ts";
import { listFirst, plural, quote } from "../text.ts";
import { resultNamed } from "./results_file.ts";

/** A part of the page to show alone: a region by its number, or a band of rows. */
export interface Framing {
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

function chooseFrame({ region, y, height }: Framing, regions: Region[], page: Size): Box | undefined {
  if (region !== undefined) {
    if (y !== undefined || height !== undefined) {
      throw new OnionskinError("Give region, or y and height, but not both.");
    }
    if (region > regions.length) {
      throw new OnionskinError(`There is no region ${region}: this snapshot has ${plural(regions.length, "region")}.`);
    }
    return intersect(grow(regions[region - 1], REGION_MARGIN), fullBox(page));
  }
  if (y === undefined && height === undefined) return undefined;
  const band = intersect({ x: 0, y: y ?? 0, width: page.width, height: height ?? BAND_HEIGHT }, fullBox(page));
  if (area(band) === 0) throw new OnionskinError(`y is ${y}, but the page is only ${page.height} px tall.`);
  return band;
}

function showOne(image: Image, label: string, framing: Framing): InlinePicture[] {
  const frame = chooseFrame(framing, [], image);
  return [frame ? singlePicture(crop(image, frame), `${label} from y=${frame.y}`) : singlePicture(image, label)];
}

function describe(result: SnapshotResult): string {
  const { name, verdict, reason, regions = [], regionsOmitted = 0, changes = [], changesOmitted = 0 } = result;
  const list = (title: string, lines: string[], omitted: number): string[] =>
    lines.length > 0 ? [title, listFirst(lines, MAX_LISTED, "\n", lines.length + omitted)] : [];
  return [
    `${quote(name, 120)} [${verdict}] ${reason}`,
    ...list(
      "Changes, as numbered in the pictures:",
      changes.map(({ description }, at) => `${at + 1}. ${description}`),
      changesOmitted,
    ),
    ...list(
      "Regions; pass a number as `region` to see one alone:",
      regions.map((region, at) =>
        `${at + 1}. ${formatBox(region)}${region.elements?.[0] ? ` ${shortSelector(region.elements[0].selector)}` : ""}`
      ),
      regionsOmitted,
    ),
  ].join("\n");
}

export async function showSnapshot(project: Project, results: Results, name: string, framing: Framing): Promise<Shown> {
  const decode = ({ bytes, name }: { bytes: Uint8Array; name: string }): Promise<Image> => decodeImage(bytes, name);
  const load = (path: string): Promise<Image> => decode(readReportPicture(project, path));
  if (results.missingBaselines.includes(name)) {
    const { screenshot } = readSnapshot(snapshotFolder(project.baselinesDir, name));
    const text = `${quote(name, 120)} [missing] This is its baseline; the run has no capture of it. ${MISSING_ADVICE}`;
    return { text, pictures: showOne(await decode(screenshot), "baseline", framing) };
  }

  const result = resultNamed(results, name);
  const { baselinePath, currentPath, diffPath, regions = [], changes } = result;
  if (!currentPath || result.unreadable === "capture") throw new OnionskinError(result.reason);
  const target = await load(currentPath);
  if (!baselinePath || !diffPath) {
    return { text: describe(result), pictures: showOne(target, "current capture", framing) };
  }

  const [source, diff] = [await load(baselinePath), await load(diffPath)];
  const page = union(fullBox(source), fullBox(target));
  const marks = changes?.length
    ? changes
    : regions.slice(0, MAX_LISTED).map((box) => ({ kind: "changed" as const, box }));
  return {
    text: `${describe(result)}\nDiff at full size: ${join(project.reportDir, diffPath)}`,
    pictures: modelPictures({ source, target, diff }, marks, {
      labels: ["baseline", "current capture", "diff"],
      only: chooseFrame(framing, regions, page),
    }),
  };
}
