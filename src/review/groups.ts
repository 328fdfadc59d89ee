/** Snapshots that share a signal, and so can be reviewed together. */
import { append } from "../collections.ts";
import {
  type DomEdit,
  isPending,
  type ReviewCause,
  seenEdits,
  type SharedEnvironment,
  type SignalGroup,
  type SnapshotResult,
  type StyleEdit,
} from "../results/review.ts";
import { describeCauses } from "../present/causes.ts";
import { describeMove, describeStyleEdits } from "../present/wording.ts";

interface Signal extends Omit<SignalGroup, "names"> {
  /** Equal for snapshots that belong together. */
  key: string;
}

/**
 * What an edit has in common with the same edit on another page. One colour token shows as `color` here and as
 * `background-color` there, so its values are enough. Lengths coincide across properties, and a keyword, as in
 * `display: block → none`, across rules.
 */
function keyOfEdit({ selector, property, from, to, origin }: StyleEdit): string {
  const values = `${from} → ${to}`;
  if (/#[\da-f]{6}/.test(values)) return values;
  return /\d[a-z%]/.test(values) ? `${property}: ${values}` : `${origin?.rule ?? selector} ${property}: ${values}`;
}

function keysOfCause({ styleEdits = [], domEdits = [], failedLoad }: ReviewCause): unknown[] {
  const { origin } = styleEdits[0] ?? {};
  if (failedLoad) return [failedLoad];
  // One custom property has other values, and other users, on every page.
  if (origin?.property.startsWith("--") && !origin.formerRule) return [[origin.property, origin.from, origin.to]];
  return styleEdits.length > 0 ? styleEdits.map(keyOfEdit) : domEdits.map(keyOfDomEdit);
}

function keyOfDomEdit({ kind, attribute, from, to, selector }: DomEdit): unknown[] {
  return [kind, attribute, from, to, from === undefined && to === undefined && selector];
}

/** Style hashes show where something changed, but not that it changed alike. */
function placeSignal({ dom }: SnapshotResult): Signal | undefined {
  const { count, elements = [] } = dom?.styleChanges ?? {};
  if (!dom || dom.changed || dom.styleEdits || count !== elements.length) return undefined;
  const signal = `a style change in the same place: ${describeStyleEdits(dom)}`;
  return { kind: "style-edit", key: elements.join("\n"), signal };
}

/** Every cause is part of the key, so that a page with one more is not hidden among the rest. */
function editSignal(snapshot: SnapshotResult): Signal | undefined {
  const { causes = [], causesOmitted, pageShift, dom } = snapshot, edits = seenEdits(snapshot);
  const hasLoad = causes.some(({ failedLoad }) => failedLoad);
  // Groups are found anew from `results.json` after each approval. What that does not list may differ between pages.
  const isPartlyKnown = causesOmitted ||
    causes.some(({ unexplained, editsOmitted, styleEdits }) => unexplained || editsOmitted && !styleEdits);
  if (isPartlyKnown || !edits.isAll && !hasLoad) return undefined;
  const isByHash = dom?.styleChanges && !dom.styleEdits, words = describeCauses(causes);
  const key = [...new Set(causes.flatMap(keysOfCause).map((one) => JSON.stringify(one)))].sort().join("\n");
  if (hasLoad) return { kind: "failed-load", key, signal: `the same failed load: ${words}` };
  if (edits.styles.length > 0 && edits.dom.length === 0) {
    return { kind: "style-edit", key, signal: `the same style edit: ${words}` };
  }
  return pageShift && {
    kind: "page-shift",
    key: [pageShift.dy, key || JSON.stringify(dom?.summary), isByHash && dom.styleChanges!.count].join(
      "\n",
    ),
    signal: [`the same page shift: content ${describeMove(pageShift.dy)}`, words].filter(Boolean).join("; "),
  };
}

function findSignal(snapshot: SnapshotResult): Signal | undefined {
  const { verdict, environment, causes, problems } = snapshot;
  // A group is accepted at a glance, which a broken page must not be.
  if (problems) return undefined;
  if (causes?.some(({ failedLoad }) => failedLoad)) return editSignal(snapshot);
  switch (verdict) {
    case "size-changed":
      if (snapshot.baselineSize?.width !== snapshot.currentSize?.width) return undefined;
      return placeSignal(snapshot) ?? editSignal(snapshot);
    case "structural":
    case "style-only":
      return placeSignal(snapshot) ?? editSignal(snapshot);
    case "rendering-drift": {
      if (!environment || environment.unexplained?.length) return undefined;
      const key = environment.differences.join("; ");
      return { kind: verdict, key, signal: `rendering drift, with the same DOM and styles: ${key}` };
    }
    case "styles-not-compared":
      return { kind: verdict, key: "", signal: "the same DOM, but styles not compared: look at the pictures" };
    case "large":
      return { kind: verdict, key: "", signal: "a large diff with the same DOM and styles: check the captures" };
    case "likely-noise":
      return { kind: verdict, key: "", signal: "likely noise: small and scattered, with the same DOM and styles" };
    default:
      return undefined;
  }
}

/** The sets of two or more items with one key, the largest first. */
function sharing<T>(items: T[], getKey: (item: T) => string | undefined): T[][] {
  const sets = new Map<string, T[]>();
  for (const item of items) {
    const key = getKey(item);
    if (key !== undefined) append(sets, key, item);
  }
  return [...sets.values()].filter((set) => set.length > 1).sort((a, b) => b.length - a.length);
}

/** The groups as the run had them, the largest first. Approvals take names out of them, but change no group's place. */
export function groupsOfRun(snapshots: SnapshotResult[]): SignalGroup[] {
  const signals = snapshots.filter(({ status }) => status !== "passed")
    .map((snapshot) => ({ snapshot, signal: findSignal(snapshot) }));
  return sharing(signals, ({ signal }) => signal && `${signal.kind} ${signal.key}`).flatMap((members) => {
    const pending = members.filter(({ snapshot }) => isPending(snapshot));
    if (pending.length === 0) return [];
    const { kind, signal } = pending[0].signal!;
    return { kind, signal, names: pending.map(({ snapshot }) => snapshot.name) };
  });
}

/** The groups and the environment change among the snapshots that still wait for a decision. */
export function findGroups(
  snapshots: SnapshotResult[],
): { groups: SignalGroup[]; sharedEnvironment: SharedEnvironment | undefined } {
  const pending = snapshots.filter(isPending), groups = groupsOfRun(snapshots).filter(({ names }) => names.length > 1);
  const [moved] = sharing(pending, ({ environment }) => environment?.differences.join("; "));
  const sharedEnvironment = moved && {
    differences: moved[0].environment!.differences,
    names: moved.map(({ name }) => name),
    drift: moved.filter(({ environment }) => environment!.drift).length,
  };
  return { groups, sharedEnvironment };
}
