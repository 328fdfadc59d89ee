/** Why a snapshot has its verdict, in one line. */
import { formatBox, overlaps } from "../image/box.ts";
import type { ChangedVerdict, EnvironmentDifference, Judgement, PassRule } from "../results/judgement.ts";
import { type Evidence, hasSeenDomEdit, type Overflow, type SnapshotResult } from "../results/review.ts";
import { oneLine, percent, plural, quote } from "../text.ts";
import { describeCauses, numberedList } from "./causes.ts";
import { describeProblems } from "./problems.ts";
import { describePageShift, nameOrSelector } from "./wording.ts";

/** What a reason draws on beside the evidence. */
export interface Circumstances {
  differences?: EnvironmentDifference[];
  /** The two sides are folders of plain screenshots, which have neither baselines nor a DOM. */
  plainFiles?: boolean;
  /** Whether the diff comes of a baseline that was captured without scrolling. */
  showsMore?: "surely" | "perhaps";
}

type Clauses = (string | undefined | false)[];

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

function describePixels(evidence: Evidence): string {
  const { diffPercent, diffCount, causes = [], regions = [] } = evidence;
  const amount = diffCount > 0 ? `${percent(diffPercent)} of pixels differ` : "pixels differ under the threshold";
  if (causes.length > 0) return `${amount}: ${describeList(evidence)}`;
  return regions.length === 1 ? `${amount}, in ${formatBox(regions[0])}` : amount;
}

function describeList(evidence: Evidence): string {
  const { causes, omitted } = numberedList(evidence);
  return describeCauses(causes, omitted);
}

function describeEdits(evidence: Evidence): Clauses {
  const { causes = [], pageShift } = evidence;
  return [causes.length > 0 && describeList(evidence), pageShift && describePageShift(pageShift)];
}

function describeOverflow(overflow: Overflow): string {
  const { pixels, inBaseline } = overflow, name = nameOrSelector(overflow);
  return inBaseline ? `${name} no longer overflows the viewport` : `${name} overflows the viewport by ${pixels} px`;
}

function describeSizes(evidence: Evidence, { differences = [], plainFiles }: Circumstances): Clauses {
  const { dom, overflow, causes = [] } = evidence, [old, now] = [evidence.baselineSize!, evidence.currentSize!];
  const sizes = `${old.width}×${old.height} → ${now.width}×${now.height}`;
  const edits = describeEdits(evidence).filter(Boolean).join("; ");
  if (old.width !== now.width) {
    const known = differences.filter(({ facet }) => facet === "viewport" || facet === "deviceScale");
    if (known.length > 0) {
      return [`${sizes}: ${known.map(describeDifference).join(", ")}`, hasSeenDomEdit(evidence) && edits];
    }
    // The problem has been told.
    if (evidence.problems?.some(({ what }) => what === "overflow") && now.width > old.width) return [edits, sizes];
    const cause = overflow
      ? describeOverflow(overflow)
      : "another viewport or device scale, or content that overflows sideways";
    return causes[0]?.failedLoad
      ? [edits, `${sizes}: ${cause}`]
      : [`${sizes}: ${cause}`, causes.some(({ unexplained }) => !unexplained) && dom && edits];
  }
  const growth = `${sizes}, ${Math.abs(now.height - old.height)} px ${now.height > old.height ? "taller" : "shorter"}`;
  if (!dom) return [growth, !plainFiles && NO_DOM, edits];
  if (causes[0]?.failedLoad) return [edits, growth];
  if (hasSeenDomEdit(evidence) || causes[0]?.unexplained && causes[0].elements) return [`${growth}: ${edits}`];
  return [
    `${growth}, with ${
      dom.changed ? "no DOM edit that shows" : "the same DOM"
    }: a re-layout, not added or removed content`,
    edits,
  ];
}

function describeDrift(evidence: Evidence): Clauses {
  const { differences, unexplained = [] } = evidence.environment!, { causes } = numberedList(evidence);
  const rest = causes.filter(({ places }) =>
    places.some((place) => unexplained.some(({ box }) => overlaps(box, place)))
  );
  return [
    `${sameRecords(evidence)}, but the environment differs: ${differences.join(", ")}`,
    unexplained.length > 0 &&
    `drift does not explain: ${rest.length > 0 ? describeCauses(rest, 0, causes) : unexplained[0].description}`,
  ];
}

function sameRecords({ dom }: Evidence): string {
  if (dom?.unread || dom?.styleCheck === "unavailable") return "no edit shows in what could be compared";
  return dom?.unseenEdits ? "no edit to the DOM or the styles shows" : "DOM and styles match";
}

function reasonParts(verdict: ChangedVerdict, evidence: Evidence, circumstances: Circumstances): Clauses {
  const { causes = [] } = evidence, pixels = describePixels(evidence), same = sameRecords(evidence);
  // A cause that names its element says more than any account of the diff's shape.
  const named = causes.some(({ elements }) => elements) ? describeEdits(evidence) : undefined;
  switch (verdict) {
    case "size-changed":
      return describeSizes(evidence, circumstances);
    case "structural":
    case "style-only":
      return describeEdits(evidence);
    case "styles-not-compared":
      return [
        `no edit to the DOM shows, but ${
          evidence.dom?.unread ? "part of the page was not recorded" : "the styles could not be compared"
        }: look at the pictures`,
        pixels,
      ];
    case "rendering-drift":
      return describeDrift(evidence);
    case "large":
      return named ?? [`${same}, so a bad capture or something the style check cannot see`, pixels];
    case "concentrated":
      return named ?? [`${same}, yet the diff is in one place`, pixels];
    case "unexplained":
      return named ?? [`${same}, but the diff is not known to be noise`, pixels];
    case "likely-noise":
      return [`${same}, and the diff is scattered and looks like noise, which is not proof`, pixels];
    case "pixels-only":
      return [!circumstances.plainFiles && NO_DOM, pixels];
  }
}

function describeUnseen({ dom, causes = [] }: Evidence): string | undefined {
  // Those out of view are among them, and have been told.
  if (!dom?.unseenEdits || causes.some(({ outOfView }) => outOfView)) return undefined;
  const attributes = dom.edits?.filter(({ unseen }) => unseen).flatMap(({ attribute }) => attribute ?? []) ?? [];
  // Classes switch styles, and are how a cause is named.
  const names = [...new Set(attributes)].filter((name) => name !== "class").slice(0, 3).map((name) => quote(name, 30))
    .join(" or ");
  const hint = names && ` (if ${names} always differs, see volatileAttributes)`;
  return `${plural(dom.unseenEdits, "other edit changes", "other edits change")} no pixel${hint}`;
}

const SHOWS_MORE = "the baseline was captured without scrolling through the page and back to its top, so this capture";

function describePass(pass: PassRule, { masks, diffPercent }: Evidence): string {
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
  const { showsMore } = circumstances;
  const reason = [
    showsMore === "surely" && `${SHOWS_MORE} shows more`,
    ...reasonParts(verdict, evidence, circumstances),
    showsMore === "perhaps" && `${SHOWS_MORE} may show more`,
    describeUnseen(evidence),
  ].filter(Boolean).join("; ");
  const { problems, problemsOmitted } = evidence;
  return {
    status: "changed",
    verdict,
    reason: problems ? `${describeProblems(problems, problemsOmitted)}. Changed: ${reason}` : reason,
  };
}
