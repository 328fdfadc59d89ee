/** Why a snapshot has its verdict, in one line. */
import type { Change } from "../changes/change.ts";
import { formatBox, type Size } from "../image/box.ts";
import type { ChangedVerdict, EnvironmentDifference, Judgement, Pass } from "../results/judgement.ts";
import { type Evidence, type SnapshotResult, styleCauses } from "../results/review.ts";
import { listFirst, oneLine, percent, plural } from "../text.ts";
import { describeDomEdits, describeMove, describePageShift, describeStyleEdits, shortSelector } from "./wording.ts";

/** What a reason draws on beside the evidence. */
export interface Circumstances {
  differences?: EnvironmentDifference[];
  /** The two sides are folders of plain screenshots, which have neither baselines nor a DOM. */
  plainFiles?: boolean;
}

type Parts = (string | undefined | false)[];

const NO_DOM = "no DOM was captured";

const FACET_NAMES = {
  browser: "browser",
  os: "OS",
  deviceScale: "device scale",
  viewport: "viewport",
  method: "capture method",
};

export function describeDifference(difference: EnvironmentDifference): string {
  if (difference.facet === "textRendering") return "text is drawn differently (fonts or smoothing)";
  if ("flags" in difference) {
    const word = difference.facet === "addedFlags" ? "with" : "without";
    return `browser now ${word} ${oneLine(difference.flags.join(" "), 120)}`;
  }
  return `${FACET_NAMES[difference.facet]} ${oneLine(difference.from, 60)} → ${oneLine(difference.to, 60)}`;
}

function describeChanges(changes: Change[], omitted: number = 0): string {
  return listFirst(changes.map(({ description }) => description.replace(/\.$/, "")), 2, "; ", changes.length + omitted);
}

function describePixels({ diffPercent, diffCount, changes = [], changesOmitted, regions = [] }: Evidence): string {
  const amount = diffCount > 0 ? `${percent(diffPercent)} of pixels differ` : "pixels differ under the threshold";
  if (changes.length > 0) return `${amount}: ${describeChanges(changes, changesOmitted)}`;
  return regions.length === 1 ? `${amount}, in ${formatBox(regions[0])}` : amount;
}

function describeShift({ pageShift, changes = [] }: Evidence): string | undefined {
  if (pageShift) return describePageShift(pageShift);
  const move = changes.find(({ kind, dx, dy }) => kind === "moved" && !dx && dy);
  return move && `content now at ${formatBox(move.box)} ${describeMove(move.dy!)}`;
}

function describeSizes(
  evidence: Evidence,
  old: Size,
  now: Size,
  { differences = [], plainFiles }: Circumstances,
): Parts {
  const { dom, changes = [], changesOmitted } = evidence;
  const sizes = `${old.width}×${old.height} → ${now.width}×${now.height}`;
  // Style hashes are left out, as they differ for everything that grew.
  const styles = dom && styleCauses(dom).length > 0 && describeStyleEdits(dom);
  if (old.width !== now.width) {
    const known = differences.filter(({ facet }) => facet === "viewport" || facet === "deviceScale").map(
      describeDifference,
    ).join(", ");
    const cause = known || "another viewport or device scale, or content that overflows sideways";
    return [`${sizes}: ${cause}`, dom?.changed && describeDomEdits(dom), !known && styles];
  }
  const growth = `${sizes}, ${Math.abs(now.height - old.height)} px ${now.height > old.height ? "taller" : "shorter"}`;
  if (!dom) return [growth, !plainFiles && NO_DOM, changes.length > 0 && describeChanges(changes, changesOmitted)];
  if (dom.changed) return [`${growth}: ${describeDomEdits(dom)}`, describeShift(evidence), styles];
  return [
    `${growth}, with the same DOM: a re-layout, not added or removed content`,
    dom.styleCheck === "mismatch" && describeStyleEdits(dom),
    describeShift(evidence),
  ];
}

function reasonParts(verdict: ChangedVerdict, evidence: Evidence, circumstances: Circumstances): Parts {
  const { dom, environment, baselineSize, currentSize, pageShift, regions = [] } = evidence;
  const shift = pageShift && describePageShift(pageShift);
  const pixels = describePixels(evidence);
  const same = "DOM and styles match";
  switch (verdict) {
    case "size-changed":
      return describeSizes(evidence, baselineSize!, currentSize!, circumstances);
    case "structural":
      return [describeDomEdits(dom!), shift, dom!.styleCheck === "mismatch" && describeStyleEdits(dom!)];
    case "style-only":
      return [describeStyleEdits(dom!), shift];
    case "styles-not-compared":
      return ["the DOM is the same, but there are no styles to compare: look at the pictures", pixels];
    case "rendering-drift": {
      const { differences, unexplained = [] } = environment!;
      const rest = unexplained.length > 0 && `drift does not explain: ${describeChanges(unexplained)}`;
      return [`${same}, but the environment differs: ${differences.join(", ")}`, rest];
    }
    case "large":
      return [`${same}, so a bad capture or something the style check cannot see`, pixels];
    case "concentrated": {
      const largest = regions.length > 0 ? regions.reduce((a, b) => b.diffPixels > a.diffPixels ? b : a) : undefined;
      const at = largest?.elements?.[0] ? `, at ${shortSelector(largest.elements[0].selector)}` : "";
      return [`${same}, yet the diff is in one place${at}`, pixels];
    }
    case "unexplained":
      return [`${same}, but the diff is not known to be noise`, pixels];
    case "likely-noise":
      return [`${same}, and the diff is scattered and looks like noise, which is not proof`, pixels];
    case "pixels-only":
      return [!circumstances.plainFiles && NO_DOM, pixels];
  }
}

function describePass(pass: Pass, { masks, diffPercent }: Evidence): string {
  switch (pass.rule) {
    case "same-bytes":
      return "the screenshots are the same, byte for byte";
    case "same-pixels":
      return `every pixel${masks?.length ? " outside the masks" : ""} is equal`;
    case "under-threshold":
      return "no change, and no pixel over the threshold";
    case "threshold":
      return `${plural(pass.pixels, "pixel")} changed, within maxDiffPercent or maxDiffPixels`;
    case "noise":
      return `likely noise in ${percent(diffPercent)} of pixels, passed by noiseAutoPass`;
    case "shift":
      return `unchanged content moved by at most the shiftTolerance of ${pass.tolerance} px`;
  }
}

/** A judgement as a result states it. */
export function stateJudgement(
  judgement: Judgement,
  evidence: Evidence,
  circumstances: Circumstances = {},
): Pick<SnapshotResult, "status" | "verdict" | "reason" | "autoPassed"> {
  const { verdict } = judgement;
  if (verdict === "passed") {
    const { rule } = judgement.pass, byConfig = rule === "threshold" || rule === "noise" || rule === "shift";
    const reason = describePass(judgement.pass, evidence);
    return { status: "passed", verdict, reason, ...byConfig && { autoPassed: rule } };
  }
  if (verdict === "new") {
    const reason = circumstances.plainFiles ? "only the target folder has it" : "there is no baseline";
    return { status: "new", verdict, reason };
  }
  const reason = reasonParts(verdict, evidence, circumstances).filter(Boolean).join("; ");
  return { status: "changed", verdict, reason };
}
