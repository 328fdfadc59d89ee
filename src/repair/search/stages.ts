/** The order in which the search mends a page, and what it may edit at each stage. */
import { addsUp, type Quantity, type Term } from "../objective/term.ts";
import { type Candidate, isSettled } from "./candidates.ts";
import { Parameter } from "./parameter.ts";

export interface Stage {
  quantities: Quantity[];
  /** It mends where things are, and not the distances between them. */
  ofPlaces?: boolean;
  /** It tries only the keywords that the design's layers give. */
  isSpecified?: boolean;
  /** It may give a rule a length that it lacks, or edit one that is settled. */
  addsLengths?: boolean;
  /** It tries no keywords. */
  isOfLengths?: boolean;
  /** It may set one of several like elements apart. */
  isNarrow?: boolean;
  /** It ends with edits of several lengths at once. */
  isJoint?: boolean;
  /** It starts by centring what the design centres. */
  centres?: boolean;
  /** It frees the set heights that hold a box. */
  loosens?: boolean;
  /** It heeds only the distances that few lengths bear on. */
  isDirect?: boolean;
  /** It follows a stage that hardly changes any slope. */
  keepsSlopes?: boolean;
}

/** Each stage changes what the later ones measure. A wrong length is likelier than a missing one, and far fewer are written. */
export const STAGES: Stage[] = [
  { quantities: ["family", "case", "weight", "size"] },
  { quantities: ["tracking", "leading"] },
  { quantities: ["family", "case", "weight", "size", "tracking", "leading"], isNarrow: true },
  { quantities: ["ink", "fill"] },
  { quantities: ["border", "radius", "shadow"] },
  { quantities: ["x", "y"], isSpecified: true },
  { quantities: ["x", "y"], isDirect: true },
  { quantities: ["x", "y"], isJoint: true, loosens: true, keepsSlopes: true },
  { quantities: ["x", "y"], addsLengths: true, isJoint: true, centres: true },
  { quantities: ["x", "y"], addsLengths: true, isNarrow: true, keepsSlopes: true },
  { quantities: ["x", "y"], addsLengths: true, ofPlaces: true, keepsSlopes: true },
];

/** For what follows a kick. */
export const ANY_LENGTH: Stage = { quantities: ["x", "y"], addsLengths: true, isNarrow: true, isOfLengths: true };

/** How much of its weight a term has in a stage. */
export function sayOf(term: Term, { quantities, ofPlaces }: Stage): number {
  // It would reward one wrong gap for making up for another.
  if (addsUp(term) && !ofPlaces) return 0;
  // The layout is mended after the type, and may only seem right with the wrong type.
  return term.channel === "layout" && !quantities.includes("x") ? 0.15 : 1;
}

function isNewLength(candidate: Candidate): boolean {
  if (!(candidate instanceof Parameter)) return false;
  const { declaration, channels } = candidate, { rule, overrides } = declaration;
  return channels.join() === "layout" && (isSettled(declaration) || (rule.added !== undefined && !overrides));
}

/** Whether a stage may try a candidate. */
export function admits({ addsLengths, isNarrow, isSpecified, isOfLengths }: Stage, candidate: Candidate): boolean {
  if (isOfLengths && !(candidate instanceof Parameter)) return false;
  if (isSpecified && (candidate instanceof Parameter || !candidate.isSpecified)) return false;
  const { rule } = (candidate instanceof Parameter ? candidate : candidate.slot).declaration;
  return (addsLengths || !isNewLength(candidate)) && (isNarrow || !rule.isNarrow);
}
