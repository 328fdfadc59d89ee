// The same analysis as changes: one entry for each place, and one for each thing that moved, whatever pushed it.
import {
  area,
  bottomEdge,
  type Box,
  boxBetween,
  overlaps,
  type Point,
  rightEdge,
  type Size,
  union,
} from "../image/box.ts";
import type { ChangeKind } from "./change.ts";
import { type Edit, isOfLayout } from "./edit.ts";
import type { MovedGroup } from "./layout/movement.ts";

/** A change before it is put into words. */
export interface PlacedChange {
  kind: ChangeKind;
  /** In the target; for `removed`, in the source. */
  box: Box;
  faint: boolean;
  /** The edit that it is a place of. A move may have none. */
  edit?: Edit;
  /** For `moved`. */
  shift?: Point;
}

type Sizes = Record<"source" | "target", Size>;

/** The rows or columns that only one image has. */
function surplus(own: Size, other: Size, axis: number): Box {
  return axis === 1
    ? boxBetween(0, other.height, own.width, own.height)
    : boxBetween(other.width, 0, own.width, own.height);
}

/** The box of something added or removed, grown to the distance by which it pushed other content, as margins do. */
function presenceBox({ what, shift }: Edit, box: Box, moves: MovedGroup[], sizes: Sizes): Box {
  const [side, other] = what === "added" ? ["target", "source"] as const : ["source", "target"] as const;
  const tail = surplus(sizes[side], sizes[other], 1);
  if (!shift && tail.height > 0 && box.y >= tail.y - 2) return tail;
  const distance = Math.abs(shift?.y ?? 0),
    pushed = moves.filter((move) => move.shift.y === shift?.y && move.shift.x === 0);
  if (box.height >= 0.6 * distance || pushed.length === 0) return box;
  const below = pushed.map(({ place }) => place[side]).reduce(union),
    top = Math.max(0, box.y - (distance - box.height >> 1));
  return boxBetween(
    Math.min(box.x, below.x),
    top,
    Math.max(rightEdge(box), rightEdge(below)),
    Math.max(bottomEdge(box), top + distance),
  );
}

function changesOf(edit: Edit, moves: MovedGroup[], sizes: Sizes): PlacedChange[] {
  const { what, places, subject, axis } = edit, faint = edit.faint === true;
  if (what === "moved") return [];
  if (what === "added" || what === "removed") {
    return places.map((place) => ({
      kind: what,
      box: presenceBox(edit, what === "added" ? place.target : place.source, moves, sizes),
      faint,
      edit,
    }));
  }
  if (subject === "page") {
    const [kind, own, other] = edit.to! > edit.from!
      ? ["added", "target", "source"] as const
      : ["removed", "source", "target"] as const;
    return [{ kind, box: surplus(sizes[own], sizes[other], axis!), faint, edit }];
  }
  // A changed gap is listed as the moves that it caused, if there are any.
  return places.filter((place) => moves.length === 0 || !(place.isOfLayout ?? isOfLayout(edit))).map((
    { target, core },
  ) => ({
    kind: what === "color" ? "recolored" : "changed",
    box: core ?? target,
    faint,
    edit,
  }));
}

/** Insertions and removals cause moves. */
function rankOf({ kind, edit }: PlacedChange): number {
  return kind === "moved" ? 2 : edit?.subject === "page" ? 3 : edit?.shift ? 0 : 1;
}

export function listChanges(edits: Edit[], moves: (MovedGroup & { faint: boolean })[], sizes: Sizes): PlacedChange[] {
  const changes: PlacedChange[] = [];
  for (const change of edits.flatMap((edit) => changesOf(edit, moves, sizes))) {
    // Text that is both larger and heavier is one change.
    const isRepeated = change.kind === "changed" &&
      changes.slice(-64).some(({ kind, box, edit }) =>
        kind === "changed" && edit?.subject === change.edit?.subject && overlaps(box, change.box) &&
        area(union(box, change.box)) <= 1.2 * area(box)
      );
    if (!isRepeated) changes.push(change);
  }
  return [
    ...changes,
    ...moves.map(({ place, shift, faint }): PlacedChange => ({ kind: "moved", box: place.target, faint, shift })),
  ];
}

/** The `limit` largest changes, causes before their consequences and then from the top. */
export function leadingChanges(changes: PlacedChange[], limit: number): PlacedChange[] {
  const weight = ({ box, faint }: PlacedChange): number => area(box) * (faint ? 0.25 : 1);
  const bySize = changes.toSorted((a, b) => weight(b) - weight(a)), firsts = new Map<Edit | undefined, PlacedChange>();
  // The largest of each edit stays, so that a flood of one does not hide another.
  for (const change of bySize) if (!firsts.has(change.edit)) firsts.set(change.edit, change);
  return [...new Set([...firsts.values(), ...bySize])].slice(0, limit)
    .sort((a, b) => rankOf(a) - rankOf(b) || a.box.y - b.box.y || a.box.x - b.box.x);
}
