/** Finding the rule or the design token that changed a computed style. */
import { append } from "../collections.ts";
import { RECORDED, sets, SHORTHANDS } from "../page/css_properties.ts";
import type { StyleEdit } from "../results/review.ts";
import { computedParts, growthFactors, isColor, isLiteral } from "./css_values.ts";
import type { ChangeBlock, DiffLine } from "./unified_diff.ts";

/** `name: value` or `name = value`, in a stylesheet, an attribute, JSON or a script. */
const DECLARATION = /(?<![-$@\w])([-$@\w]+)["']?\s*[:=](?=([^;{}]*?)(?:[;{}]|,\s*["']?[-\w]+["']?\s*:|$))/g;

const PROPERTIES = new Set([...RECORDED, ...Object.keys(SHORTHANDS), "background", "border", "outline", "font"]);

/** How far a computed length may be from the product that it was rounded from. */
const ROUNDING = 0.005;

interface DiffDeclaration {
  name: string;
  parts: string[];
  line: DiffLine;
}

/** The classes, ids and tags of the elements that a list of selectors is about. */
export function subjectNames(selectors: string): string[] {
  return selectors.split(",").flatMap((selector) => {
    const subject = selector.trim().split(/[\s>+~]+(?![^[(]*[\])])/).at(-1)!;
    return subject.replace(/::?[\w-]+(\(.*?\))?/g, "").match(/^[a-z][\w-]*|[.#][\w-]+|(?<==")[\w-]+(?=")/g) ?? [];
  });
}

export class StyleSources {
  readonly #byPart = new Map<string, DiffDeclaration[]>();
  readonly #byName = new Map<string, DiffDeclaration[]>();
  /** For each block, the values that it gives each name on each side. */
  readonly #values = new Map<ChangeBlock, Map<string, string[][]>>();

  constructor(lines: DiffLine[]) {
    for (const line of lines) {
      for (const [, written, value] of line.text.matchAll(DECLARATION)) {
        // A script writes `background-color` as `backgroundColor`, and may leave out `px`.
        const name = written.replace(/(?<=[a-z])[A-Z]/g, "-$&").toLowerCase();
        const parts = computedParts(value).flatMap((part) => /^-?[\d.]+$/.test(part) ? [part, `${part}px`] : part);
        const declaration = { name, parts, line };
        append(this.#byName, name, declaration);
        for (const part of new Set(parts)) append(this.#byPart, part, declaration);
        if (!this.#values.has(line.block)) this.#values.set(line.block, new Map());
        append(this.#values.get(line.block)!, `${line.side} ${name}`, parts);
      }
    }
  }

  /** The likeliest line. A value alone is too common to count, unless it is a colour. */
  find({ selector, property, from, to }: StyleEdit): { kind: "rule" | "token"; line: DiffLine } | undefined {
    const [old, now] = [computedParts(from), computedParts(to)];
    const [lost, gained] = [old.filter((part) => !now.includes(part)), now.filter((part) => !old.includes(part))];
    const holds = (parts: string[], wanted: string[]): boolean =>
      wanted.length > 0 && wanted.every((part) => parts.includes(part));
    const subjects = subjectNames(selector), [growth] = growthFactors(old, now);

    const score = ({ name, parts, line }: DiffDeclaration): number => {
      const opposite = this.#values.get(line.block)!.get(`${line.side === "added" ? "removed" : "added"} ${name}`) ??
        [];
      // A line that was only reformatted, or edited elsewhere, still has this value.
      if (opposite.some((other) => other.join() === parts.join())) return 0;
      if (line.side === "removed" && opposite.length > 0) return 0;
      const wanted = line.side === "added" ? gained : lost;
      const hasValue = holds(parts, wanted), hasColor = hasValue && wanted.some(isColor);
      const isReplacement = hasValue && opposite.some((other) => holds(other, lost));
      if (!sets(name, property)) {
        if (PROPERTIES.has(name)) return 0;
        const isVariable = /^(--|[$@])/.test(name);
        return isReplacement && (isVariable || hasColor) ? 3 : Number(isVariable && hasColor);
      }
      const isSubject = subjectNames(line.scope).some((subject) => subjects.includes(subject));
      if (hasValue) {
        const wasRelative = opposite.some((other) => !isLiteral(other));
        return 3 * Number(isReplacement) + 2 * Number(isSubject) + Number(hasColor || wasRelative || !line.scope);
      }
      if (isLiteral(parts)) return 0;
      // The value comes by a variable or a relative unit, so it is known only by what it replaced, or by its growth.
      const factors = opposite.flatMap((other) => growthFactors(other, parts));
      if (factors.length > 0 && growth) {
        return factors.some((factor) => Math.abs(factor / growth - 1) < ROUNDING) ? 2 + Number(isSubject) : 0;
      }
      return Number(opposite.some((other) => holds(other, lost))) + Number(isSubject);
    };

    const candidates = [
      ...this.#byPart.get(gained[0]) ?? [],
      ...[...this.#byName].flatMap(([name, declarations]) => sets(name, property) ? declarations : []),
    ];
    let best: DiffDeclaration | undefined, bestScore = 0;
    for (const candidate of candidates) {
      const points = score(candidate);
      if (points > bestScore) [best, bestScore] = [candidate, points];
    }
    return best && { kind: sets(best.name, property) ? "rule" : "token", line: best.line };
  }
}
