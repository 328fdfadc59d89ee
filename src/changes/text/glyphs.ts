// Lays a line of the source on the target glyph by glyph, and says how much of each is left over. The line may be
// stretched down, as hinting does, and each glyph may move a little across.
import { median, minBy, quantile, sum } from "../../collections.ts";
import { type Box, grow, type Point, translate } from "../../image/box.ts";
import { Scratch } from "../../image/scratch.ts";
import { PARAMETERS } from "../parameters.ts";
import type { Raster } from "../segment/scene.ts";
import { leftAfterHinting, shiftsOfHalves } from "./hinting.ts";
import { alignRows, blurred, clutterAt, MARGIN, PHASES, planeOf, reconcile, RowProfile } from "./ink_plane.ts";
import { type LaidLines, worstSpot } from "./spot.ts";
import { InkTable, strayInk } from "./stray_ink.ts";
import { usualGap } from "./strip.ts";

/** A letter, or a part of several that touch. */
export interface GlyphFit {
  /** Its columns in the source. */
  from: number;
  to: number;
  /** How far it went across. */
  dx: number;
  /** The most that is left over at any pixel, as a share of a stroke. */
  misfit: number;
  /** The same, before the details of a photograph are allowed for. */
  leftover: number;
  /** The most ink that it has at one spot in one image and nowhere near in the other, in wholly inked pixels. */
  stray: number;
  /** It seems to be letters that touch. */
  isJoined: boolean;
  /** The logarithm of the area that it covers in the target, over that in the source. */
  cover: number;
  startsWord: boolean;
  /** If its misfit does not say by itself whether it is another character: more to go by. */
  evidence?: GlyphEvidence;
}

export interface GlyphEvidence {
  spot: number[];
  /** How far its cover is from that of its line, and how well the line's glyphs usually fit. */
  coverGap: number;
  usualMisfit: number;
  /** How far it went from where the glyph before it says, and the one after it from where it says. */
  stepBefore: number;
  stepAfter: number;
  /** The ink that the target adds after it. */
  between: number;
}

/** Between these, a misfit may be of either kind. */
const DOUBTFUL = [0.15, 0.7];

export interface LineFit {
  glyphs: GlyphFit[];
  /** How far its top and its bottom went down. */
  dy: [number, number];
  /** The strongest ink that goes on from its ends in the target and not in the source, as a share of a stroke. */
  sequel: number;
}

/** A glyph that leaves less of a stroke than this needs no second look. */
const GOOD_FIT = 0.1;
/** The pixels of a spot in which stray ink is summed. */
const SPOT_PIXELS = 4;
/** A narrower piece of a letter would be taken for a sign of its own. */
const NARROWEST_PIECE = 2;
/** For the line that is being laid: its plane in each image, and those blurred. */
const [OWN, OTHER, OWN_BLURRED, OTHER_BLURRED] = Array.from({ length: 4 }, () => new Scratch());

/** By how many levels a mark beside stronger ones must stand out, to be more than ringing or a detail of its ground. */
export function palestOn({ pairLoss }: Raster, isTextured: boolean): number {
  return isTextured ? Infinity : PARAMETERS.palestMark + 4 * pairLoss;
}

function mostOf(values: Float32Array, from: number, to: number): number {
  let most = 0;
  for (let at = from, end = Math.min(to, values.length); at < end; at++) if (values[at] > most) most = values[at];
  return most;
}

/** The squared difference of some columns that are `count` rows tall. Those of `b` are `PHASES` apart. Gives up over `most`. */
function squaredError(
  a: Float32Array,
  i: number,
  b: Float32Array,
  j: number,
  columns: number,
  count: number,
  gain: number,
  most: number,
): number {
  // Two sums, since each addition waits for the last.
  let even = 0, odd = 0;
  for (; columns > 0 && even + odd < most; columns--, i += count, j += PHASES * count) {
    let row = 0;
    for (; row + 1 < count; row += 2) {
      const p = a[i + row] - gain * b[j + row], q = a[i + row + 1] - gain * b[j + row + 1];
      even += p * p, odd += q * q;
    }
    if (row < count) even += (a[i + row] - gain * b[j + row]) * (a[i + row] - gain * b[j + row]);
  }
  return even + odd;
}

/** A glyph's columns, and how strong the letters are among which it was found. */
type Cut = Pick<GlyphFit, "from" | "to"> & { level: number };

/** Cuts some columns where they have no ink, and where they have least if that leaves a piece too wide. */
function cutAt(level: number, peaks: number[], first: number, last: number, height: number): Cut[] {
  const cuts: Cut[] = [], widest = Math.max(6, Math.round(0.9 * height));
  for (let x = first; x < last;) {
    while (x < last && peaks[x] < 0.25 * level) x++;
    if (x === last) break;
    const from = x;
    while (x < last && peaks[x] >= 0.25 * level && x - from < widest + NARROWEST_PIECE) x++;
    if (x - from > widest) {
      x = peaks.indexOf(Math.min(...peaks.slice(from + (widest >> 1), x - NARROWEST_PIECE + 1)), from + (widest >> 1));
    }
    cuts.push({ from, to: x, level });
  }
  return cuts;
}

/** The glyphs of a line whose strongest letters have this `level`, and of the words in it that reach only `palest`. */
function cutGlyphs(
  peaks: number[],
  [first, last]: number[],
  height: number,
  level: number,
  palest: number,
): (Cut & Pick<GlyphFit, "startsWord">)[] {
  const strong = cutAt(level, peaks, first, last, height);
  const glyphs: Cut[] = [];
  for (let i = 0; i <= strong.length; i++) {
    // Clear of the fringes of its neighbours.
    const from = i > 0 ? strong[i - 1].to + 2 : first, to = i < strong.length ? strong[i].from - 2 : last;
    const own = to - from >= 4 ? Math.max(...peaks.slice(from, to)) : 0;
    if (own >= palest) glyphs.push(...cutAt(own, peaks, from, to, height));
    if (i < strong.length) glyphs.push(strong[i]);
  }
  // Where most letters stand apart, as in Japanese or in tracked capitals, a space is wider than that.
  const gaps = glyphs.slice(1).map(({ from }, i) => from - glyphs[i].to),
    space = Math.max(3, 0.26 * height, 1.8 * usualGap(gaps));
  return glyphs.map(({ from, to, level }, i) => ({
    from,
    to,
    level,
    startsWord: i === 0 || gaps[i - 1] >= space || level !== glyphs[i - 1].level,
  }));
}

/** So many faint glyphs in a row are letters in a paler colour, and no punctuation. */
const PALE_RUN = 4;

/** For each glyph, how strong a stroke is: as in all its line, unless it is among letters of another colour or size. */
function strokesOf(peaks: number[]): number[] {
  const ofLine = quantile(peaks, 0.6), { ownStroke } = PARAMETERS;
  const ofRuns = peaks.slice(PALE_RUN - 1).map((_, i) => Math.max(...peaks.slice(i, i + PALE_RUN)));
  return peaks.map((peak, i) => {
    const palest = Math.min(...ofRuns.slice(Math.max(0, i - PALE_RUN + 1), i + 1));
    return Math.max(peak / ownStroke, Math.min(ofLine, ownStroke * palest));
  });
}

/** How many of some glyphs have a gap before them, the first included. */
export function countParts(glyphs: GlyphFit[]): number {
  return glyphs.filter(({ from }, i) => i === 0 || from > glyphs[i - 1].to).length;
}

/** Whether a line went no further than another program may set it off, and so has the same ground. */
export function hasStayed({ x, y }: Point): boolean {
  return Math.abs(x) <= 8 && Math.abs(y) <= 2;
}

export interface FitOptions {
  isTextured: boolean;
  /** Allow for strokes that were snapped to pixels. */
  isHinted: boolean;
  /** Give up at the first glyph that is plainly another. */
  mustFit?: boolean;
}

function layLine(
  source: Raster,
  box: Box,
  target: Raster,
  shift: Point,
  { isTextured, isHinted, mustFit }: FitOptions,
): LineFit | undefined {
  const { width, height } = box,
    side = Math.ceil(0.6 * height) + 2,
    reach = Math.min(40, Math.ceil(2 + 0.05 * width + 0.6 * height)),
    there = translate(box, shift.x, shift.y);
  const own = planeOf(source, grow(box, side, MARGIN + 2), box, isTextured, OWN),
    other = planeOf(target, grow(there, side + reach, MARGIN + 5), there, isTextured, OTHER);
  if (isTextured && hasStayed(shift)) reconcile([own, other], [source, target]);
  const count = height + 2 * MARGIN, rows = Array.from({ length: count }, (_, row) => row + 2);
  const ownProfile = new RowProfile(own, side, side + width),
    otherProfile = new RowProfile(other, side + reach, side + reach + width);
  const ownRows = rows.map((row) => ownProfile.at(row)), offsets = alignRows(ownRows, otherProfile, 5, isHinted);
  const mass = sum(ownRows, (row) => row),
    otherMass = offsets.reduce((total, offset, row) => total + otherProfile.at(row + 5 + offset), 0);
  if (mass === 0 || otherMass * own.peak < 0.3 * mass * other.peak || other.peak < 4) return undefined;
  const a = blurred(own, rows, 1, OWN_BLURRED),
    b = blurred(other, offsets.map((offset, row) => row + 5 + offset), PHASES, OTHER_BLURRED);
  const peaks = Array.from({ length: own.box.width }, (_, x) => {
    let peak = 0;
    for (let y = MARGIN + 2; y < MARGIN + 2 + height; y++) peak = Math.max(peak, own.values[y * own.box.width + x]);
    return peak;
  });
  const cuts = cutGlyphs(
    peaks,
    [side, side + width],
    height,
    own.peak,
    palestOn(source, isTextured),
  );
  if (cuts.length === 0) return undefined;
  const strokes = strokesOf(cuts.map(({ from, to }) => mostOf(a, from * count, to * count)))
    .map((stroke, i) => cuts[i].level < own.peak ? Math.min(stroke, cuts[i].level) : stroke);
  const strokeAt = (x: number): number => strokes[cuts.findLastIndex(({ from }) => from <= x)];
  /** Where a column of the source is among the target's samples, `by` quarters of a pixel on. */
  const placeOf = (x: number, by: number): number => ((x + reach) * PHASES + by) * count;
  let gain = mass / otherMass;
  /** Gives up once it is over `most`. */
  const errorOf = (first: number, last: number, by: number, most: number = Infinity): number => {
    const { from } = cuts[first];
    return squaredError(a, from * count, b, placeOf(from, by), cuts[last].to - from, count, gain, most);
  };
  const search = (first: number, last: number, around: number, within: number, step: number): number => {
    let best = around, least = errorOf(first, last, around);
    for (
      let by = Math.max(-reach * PHASES, around - within);
      by <= Math.min(reach * PHASES, around + within);
      by += step
    ) {
      const error = by === around ? least : errorOf(first, last, by, least);
      if (error < least) [best, least] = [by, error];
    }
    return best;
  };
  const place = (i: number, around: number, within: number): number =>
    search(i, i, search(i, i, around, within, 2), 1, 1);
  /** The first columns of the glyphs whose halves went different ways. */
  const parted = new Set<number>();
  const known = new Map<number, number>(),
    theirs = new Float32Array(count * Math.max(...cuts.map(({ from, to }) => to - from)));
  const misfitOf = (from: number, to: number, by: number): number => {
    const key = (from * 1024 + to - from) * 1024 + by;
    return known.get(key) ?? known.set(key, measureMisfit(from, to, by)).get(key)!;
  };
  const measureMisfit = (from: number, to: number, by: number): number => {
    const whole = misfitUnder(from, to, () => by);
    if (!isHinted || whole < 2 * GOOD_FIT || whole > 1 || to - from < 0.4 * height) return whole;
    const halves = shiftsOfHalves(to - from, PHASES + 1, (column, more) => {
      let total = 0;
      for (let i = (from + column) * count, j = placeOf(from + column, by + more), end = i + count; i < end; i++, j++) {
        const left = a[i] - (j >= 0 && j < b.length ? gain * b[j] : 0);
        total += left * left;
      }
      return total;
    });
    if (Math.abs(halves[0] - halves.at(-1)!) >= PHASES / 2) parted.add(from);
    return Math.min(whole, misfitUnder(from, to, (x) => by + halves[x - from]));
  };
  const misfitUnder = (from: number, to: number, shiftAt: (x: number) => number): number => {
    const stroke = strokeAt(from),
      scale = gain,
      inked = 0.3 * stroke,
      first = from * count,
      length = (to - from) * count;
    let worst = 0, peak = 0, top = count, bottom = 0, ownMass = 0, otherMass = 0;
    for (let x = from, i = 0; x < to; x++) {
      for (let row = 0, j = placeOf(x, shiftAt(x)); row < count; row++, i++, j++) {
        theirs[i] = scale * b[j];
        const p = a[first + i], q = theirs[i], left = Math.abs(p - q);
        ownMass += p, otherMass += q;
        if (left > worst) worst = left;
        if (p > peak) peak = p;
        if (q > peak) peak = q;
        if (p > inked) top = Math.min(top, row), bottom = Math.max(bottom, row + 1);
      }
    }
    if (isHinted && worst > GOOD_FIT * stroke && worst < stroke) {
      const reach = Math.min(PARAMETERS.hintingReach, PARAMETERS.hintingShare * Math.max(0, bottom - top));
      const samples = { own: a.subarray(first, first + length), other: theirs, rows: count };
      // A dash may be put a whole pixel off. Unlike a comma that has become a full stop, it keeps its ink.
      const isDash = bottom - top <= 4 && Math.abs(Math.log(otherMass / ownMass)) < 0.2;
      const left = Math.min(
        worst,
        leftAfterHinting(samples, reach),
        isDash ? 1.6 * leftAfterHinting(samples, 1) : Infinity,
      );
      worst = left + PARAMETERS.unhintedShare * (worst - left);
    }
    // A full stop is fainter than a stroke once both are blurred, and so is what tells it from a comma.
    return worst / Math.max(0.6 * stroke, Math.min(stroke, peak));
  };

  // Larger letters have wider strokes, which a longer stride does not miss.
  const shifts: number[] = [], stride = Math.max(3, Math.min(12, height / 3.5 | 0));
  for (let i = 0, bad = 0; i < cuts.length; i++) {
    // After a space, and after a glyph that does not fit, the next few say together where the line goes on.
    const ahead = (within: number): number =>
      search(i, Math.min(cuts.length - 1, i + 2), shifts[i - 1] ?? 0, within, stride);
    shifts[i] = place(i, i === 0 ? search(0, 0, 0, 6, 2) : cuts[i].startsWord ? ahead(3 * PHASES) : shifts[i - 1], 6);
    const misfit = misfitOf(cuts[i].from, cuts[i].to, shifts[i]);
    if (misfit <= (i === 0 ? 2 * GOOD_FIT : PARAMETERS.lineLimit)) continue;
    const further = place(i, ahead(PHASES * (i === 0 ? reach : side)), 2 * Math.ceil(stride / 4));
    if (misfitOf(cuts[i].from, cuts[i].to, further) < 0.6 * misfit) shifts[i] = further;
    else if (
      misfit > PARAMETERS.lineLimit && (++bad > 3 + 0.5 * i || (mustFit && misfit > 1.5 * PARAMETERS.lineLimit))
    ) return undefined;
  }
  const covers = cuts.map(({ from, to }, i) => {
    let [sumA, sumB] = [1e-6, 1e-6];
    for (let x = from; x < to; x++) {
      for (let row = 0; row < count; row++) sumA += a[x * count + row], sumB += b[placeOf(x, shifts[i]) + row];
    }
    return Math.log(sumB / sumA);
  });
  gain = Math.exp(-median(covers));
  /** The strongest ink that the target has and the source lacks, between two places of the target. */
  const inkBetween = (from: number, to: number, by: number, most: number): number => {
    let worst = 0;
    for (let x = Math.max(0, from); x < to && placeOf(x, by) + count <= b.length; x++) {
      for (let row = 1; row < count - 1; row++) worst = Math.max(worst, gain * b[placeOf(x, by) + row] - most);
    }
    return worst / strokeAt(Math.max(from, cuts[0].from));
  };
  const strongest = (from: number, to: number): number => mostOf(a, Math.max(0, from) * count, to * count);
  let tables: InkTable[] | undefined;
  const strayIn = (i: number): number => {
    tables ??= [
      new InkTable(own.values, own.box, 1 / own.peak),
      new InkTable(other.values, other.box, gain / own.peak),
    ];
    // Rounding puts a neighbour a pixel or so nearer or further, and its ink with it. More than that is a point gone.
    const isRounded = (k: number): number =>
      Number(Math.abs(shifts[k] - shifts[i]) >= PHASES / 2 && Math.abs(shifts[k] - shifts[i]) <= 1.5 * PHASES);
    const place = {
      from: cuts[i].from + isRounded(i - 1),
      to: cuts[i].to - isRounded(i + 1),
      top: rows[0],
      dx: reach + shifts[i] / PHASES,
      dys: offsets.map((offset) => offset + 3),
    };
    return strayInk(tables[0], tables[1], place, Math.max(1, PARAMETERS.hintingShare * height - 0.5));
  };
  const betweens: number[] = [];
  const glyphs = cuts.map(({ from, to, startsWord }, i): GlyphFit => {
    const next = cuts[i + 1], room = next ? next.from + Math.floor((shifts[i + 1] - shifts[i]) / PHASES) - 1 : 0;
    // A glyph that the target adds lies between two of the source's, and one that it drops lets them close up.
    const between = betweens[i] = next ? inkBetween(to + 1, room, shifts[i], strongest(to, next.from)) : 0;
    const jump = next && !next.startsWord ? Math.abs(shifts[i + 1] - shifts[i]) / PHASES : 0;
    // A neighbour that came nearer or went further is blurred into the outer column otherwise.
    const isCrowded = (k: number): number =>
      Number(
        isHinted && to - from > 2 && k >= 0 && k + 1 < cuts.length &&
          cuts[k + 1].from - cuts[k].to <= 2 && Math.abs(shifts[k + 1] - shifts[k]) >= PHASES / 2,
      );
    const left = misfitOf(from + isCrowded(i - 1), to - isCrowded(i), shifts[i]);
    const clutter = isTextured
      ? Math.max(
        clutterAt(own, from, to),
        clutterAt(other, from + reach + (shifts[i] / PHASES | 0), to + reach + (shifts[i] / PHASES | 0)),
      )
      : 0;
    const misfit = Math.max(0, Math.max(left, between) - clutter, jump >= Math.max(2.5, 0.2 * height) ? 1 : 0);
    return {
      from: own.box.x + from,
      to: own.box.x + to,
      dx: shift.x + shifts[i] / PHASES,
      misfit,
      leftover: left,
      isJoined: parted.has(from) || parted.has(from + 1) || cuts[i - 1]?.to === from || next?.from === to,
      stray: isHinted && misfit > GOOD_FIT ? Math.max(0, strayIn(i) - SPOT_PIXELS * clutter) : 0,
      cover: covers[i] + Math.log(own.peak / other.peak),
      startsWord,
      evidence: undefined,
    };
  });
  let usual: { misfit: number; cover: number } | undefined;
  cuts.forEach(({ from, to }, i) => {
    if (!isHinted || glyphs[i].misfit <= DOUBTFUL[0] || glyphs[i].misfit >= DOUBTFUL[1]) return;
    usual ??= { misfit: median(glyphs.map(({ misfit }) => misfit)), cover: median(covers) };
    // Past the middle of a gap, a column goes with the next glyph.
    const before = (cuts[i - 1]?.to ?? -Infinity) + from, after = to + (cuts[i + 1]?.from ?? Infinity);
    const stroke = strokes[i],
      stepTo = (k: number): number => Math.min(3, Math.abs((shifts[k] ?? shifts[i]) - shifts[i]) / PHASES);
    const laid: LaidLines = {
      own: (x, row) => (a[x * count + row] ?? 0) / stroke,
      other: (x, row) =>
        gain * (b[placeOf(x, shifts[i - Number(2 * x < before) + Number(2 * x >= after)]) + row] ?? 0) / stroke,
    };
    glyphs[i].evidence = {
      spot: worstSpot(laid, from, to, count),
      coverGap: Math.abs(covers[i] - usual.cover),
      usualMisfit: usual.misfit,
      stepBefore: stepTo(i - 1),
      stepAfter: stepTo(i + 1),
      between: Math.min(1, betweens[i]),
    };
  });
  const [start, end] = [cuts[0].from, cuts.at(-1)!.to], near = side - 2;
  const sequel = Math.max(
    inkBetween(start - near, start - 1, shifts[0], strongest(start - side, start)),
    inkBetween(end + 1, end + near, shifts.at(-1)!, strongest(end, end + side)),
  );
  return { glyphs, dy: [shift.y + offsets[MARGIN], shift.y + offsets[count - 1 - MARGIN]], sequel };
}

/**
 * Undefined if the line is not there at all. Lifting a line off a photograph can go otherwise in each program's picture,
 * and leaving it there fails where it drifted along the ground. Another character shows both ways.
 */
export function fitLine(
  source: Raster,
  box: Box,
  target: Raster,
  shift: Point,
  options: FitOptions,
): LineFit | undefined {
  const fit = layLine(source, box, target, shift, options);
  if (!fit || !options.isTextured || !options.isHinted) return fit;
  const doubtful = fit.glyphs.filter(({ misfit }) => misfit > DOUBTFUL[0]);
  const plain = doubtful.length > 0 && hasStayed(shift) &&
    layLine(source, box, target, shift, { isTextured: false, isHinted: true });
  if (!plain) return fit;
  for (const glyph of doubtful) {
    const same = plain.glyphs.filter(({ from, to }) => from < glyph.to && glyph.from < to);
    const worst = minBy(same, ({ misfit }) => -misfit);
    if (!worst) continue;
    glyph.stray = Math.min(glyph.stray, Math.max(...same.map(({ stray }) => stray)));
    if (worst.misfit < glyph.misfit) glyph.misfit = worst.misfit, glyph.evidence = worst.evidence;
  }
  return fit;
}
