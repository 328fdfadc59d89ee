/**
 * Chooses one place in the design for each of the page's texts, or none. A beam search in reading order prefers places
 * that fit well and keep their neighbours' offsets, and gives no ink to two texts.
 */
import { BoxGrid } from "../image/box_grid.ts";
import { overlapCoefficient } from "../image/box.ts";
import { distanceBetween, type Edges, hullOf, toBox } from "../image/edges.ts";

export interface TextCandidate {
  edges: Edges;
  inks: Edges[];
  /** What taking it gains. */
  evidence: number;
}

export interface Seeker<Own extends TextCandidate> {
  /** In the page, at the design's scale. */
  edges: Edges;
  candidates: Own[];
  /** What speaks against a candidate for this one of several like seekers. */
  doubt?(candidate: Own): number;
}

interface State {
  cost: number;
  used: Uint8Array;
  picks?: { seeker: number; candidate: number; before: State["picks"] };
}

const BEAM = 48;
/** For a change of offset, by its logarithm, and for coming before what the page has first. */
const JUMP_DOWN = 0.55, JUMP_ACROSS = 0.3, DISORDER = 1.5;

function follows(a: Edges, b: Edges): boolean {
  return b[3] > a[3] + 2 && b[1] > a[1] + 2 || b[0] >= a[2] - 2;
}

/** `unit` is the least offset that matters. */
export function assign<Own extends TextCandidate>(seekers: Seeker<Own>[], unit: number): (Own | undefined)[] {
  const all = seekers.flatMap(({ candidates }) => candidates);
  if (all.length === 0) return seekers.map(() => undefined);
  // Like texts share their candidates.
  const numbers = new Map([...new Set(all)].map((candidate, i) => [candidate, i])),
    [, , width, height] = hullOf(all.map(({ edges }) => edges));
  const inks = [...numbers].flatMap(([{ inks }, number]) => inks.map((ink) => ({ ink, number, box: toBox(ink) })));
  const grid = BoxGrid.of({ width: Math.max(1, Math.ceil(width)), height: Math.max(1, Math.ceil(height)) }, inks);
  const rivals = [...numbers].map(([{ inks }, own]) => [
    own,
    ...inks.flatMap((ink) =>
      grid.overlapping(toBox(ink)).filter((other) => overlapCoefficient(toBox(ink), toBox(other.ink)) > 0.5).map((
        { number },
      ) => number)
    ),
  ]);
  const jump = (picks: State["picks"], page: Edges, design: Edges): number => {
    const [lastPage, lastDesign]: Edges[] = picks
      ? [seekers[picks.seeker].edges, seekers[picks.seeker].candidates[picks.candidate].edges]
      : [[0, 0, 0, 0], [0, 0, 0, 0]];
    const change = (side: number): number =>
      Math.abs(design[side] - page[side] - lastDesign[side] + lastPage[side]) / unit;
    // Things that are close in the page belong together, and are the less likely to come apart.
    const bond = 1 + 1 / (2 + distanceBetween(lastPage, page) / unit);
    return bond * (JUMP_DOWN * Math.log1p(change(1)) + JUMP_ACROSS * Math.log1p(change(0))) +
      (picks && follows(lastPage, page) && !follows(lastDesign, design) ? DISORDER : 0);
  };

  let beam: State[] = [{ cost: 0, used: new Uint8Array(numbers.size) }];
  seekers.forEach(({ edges, candidates, doubt }, seeker) => {
    const steps = beam.flatMap((state) => [
      { state, cost: state.cost, candidate: -1 },
      ...candidates.flatMap((each, candidate) =>
        state.used[numbers.get(each)!] ? [] : {
          state,
          candidate,
          cost: state.cost + jump(state.picks, edges, each.edges) - each.evidence + (doubt?.(each) ?? 0),
        }
      ),
    ]).sort((a, b) => a.cost - b.cost);
    // At most four paths are kept for each candidate, so that one candidate cannot fill the beam.
    const counts = new Map<unknown, number>();
    beam = steps.filter(({ state, candidate }) => {
      const key = candidate < 0 ? `${state.picks?.seeker} ${state.picks?.candidate}` : candidate;
      return counts.set(key, (counts.get(key) ?? 0) + 1).get(key)! <= 4;
    }).slice(0, BEAM).map(({ state, cost, candidate }) => {
      if (candidate < 0) return state;
      const used = state.used.slice();
      for (const rival of rivals[numbers.get(candidates[candidate])!]) used[rival] = 1;
      return { cost, used, picks: { seeker, candidate, before: state.picks } };
    });
  });
  const chosen: (Own | undefined)[] = seekers.map(() => undefined);
  for (let { picks } = beam[0]; picks; picks = picks.before) {
    chosen[picks.seeker] = seekers[picks.seeker].candidates[picks.candidate];
  }
  return chosen;
}
