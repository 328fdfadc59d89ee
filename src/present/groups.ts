/** Snapshots that share a signal, and so can be reviewed together. */
import { append } from "../collections.ts";
import {
  isPending,
  type SharedEnvironment,
  type SignalGroup,
  type SnapshotResult,
  styleCauses,
  type StyleEdit,
} from "../results/review.ts";
import { describeDomEdits, describeMove, describeStyleEdits } from "./wording.ts";

interface Signal extends Omit<SignalGroup, "names"> {
  /** Equal for snapshots that belong together. */
  key: string;
}

/**
 * What an edit has in common with the same edit on another page. One colour token shows as `color` here and as
 * `background-color` there, so its values are enough. Lengths coincide across properties, and a keyword, as in
 * `display: block → none`, across rules.
 */
function keyOfEdit({ selector, property, from, to }: StyleEdit): string {
  const values = `${from} → ${to}`;
  if (/#[\da-f]{6}/.test(values)) return values;
  return /\d[a-z%]/.test(values) ? `${property}: ${values}` : `${selector} ${property}: ${values}`;
}

function styleSignal({ dom }: SnapshotResult): Signal | undefined {
  const causes = styleCauses(dom);
  // With edits left out of the list, one of them could be this snapshot's own.
  const isCut = dom?.styleEditsOmitted && causes.length === dom.styleEdits?.length;
  if (!dom || dom.changed || isCut) return undefined;
  if (causes.length > 0) {
    const key = [...new Set(causes.map(keyOfEdit))].sort().join("\n");
    return { kind: "style-edit", key, signal: `the same style edit: ${describeStyleEdits(dom)}` };
  }
  const { count, elements = [] } = dom.styleChanges ?? {};
  if (count !== elements.length) return undefined;
  return {
    kind: "style-edit",
    key: elements.join("\n"),
    signal: `a style change in the same place: ${describeStyleEdits(dom)}`,
  };
}

function shiftSignal({ pageShift, dom }: SnapshotResult): Signal | undefined {
  if (!pageShift) return undefined;
  // The edits are part of the key, so that a page with one more is not hidden among the rest.
  const edits = dom?.edits?.map(({ kind, attribute, from, to }) => [kind, attribute, from, to]);
  const styles = dom?.styleEdits && styleCauses(dom).map(keyOfEdit);
  const causes = [dom?.changed && describeDomEdits(dom), styles?.length && describeStyleEdits(dom!)];
  return {
    kind: "page-shift",
    key: JSON.stringify([pageShift.dy, dom?.summary, edits, styles ?? dom?.styleChanges?.count]),
    signal: [`the same page shift: content ${describeMove(pageShift.dy)}`, ...causes].filter(Boolean).join("; "),
  };
}

function findSignal(snapshot: SnapshotResult): Signal | undefined {
  const { verdict, environment } = snapshot;
  switch (verdict) {
    case "size-changed":
      if (snapshot.baselineSize?.width !== snapshot.currentSize?.width) return undefined;
      return styleSignal(snapshot) ?? shiftSignal(snapshot);
    case "structural":
    case "style-only":
      return styleSignal(snapshot) ?? shiftSignal(snapshot);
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

/** The groups and the environment change among the snapshots that still wait for a decision. */
export function findGroups(
  snapshots: SnapshotResult[],
): { groups: SignalGroup[]; sharedEnvironment: SharedEnvironment | undefined } {
  const pending = snapshots.filter(isPending);
  const signals = pending.map((snapshot) => ({ name: snapshot.name, signal: findSignal(snapshot) }));
  const groups = sharing(signals, ({ signal }) => signal && `${signal.kind} ${signal.key}`).map((members) => {
    const { kind, signal } = members[0].signal!;
    return { kind, signal, names: members.map(({ name }) => name) };
  });
  const [moved] = sharing(pending, ({ environment }) => environment?.differences.join("; "));
  const sharedEnvironment = moved && {
    differences: moved[0].environment!.differences,
    names: moved.map(({ name }) => name),
    drift: moved.filter(({ environment }) => environment!.drift).length,
  };
  return { groups, sharedEnvironment };
}
