/** The fixes for a page in words. */
import type { ObjectCount } from "../changes/cause.ts";
import { append } from "../collections.ts";
import type { ElementName, Fix, MatchResult, Obstacle, PageStanding } from "../results/match.ts";
import { oneLine, plural, quote } from "../text.ts";

function describeObjects({ matching, total }: ObjectCount): string {
  return `${matching} of ${plural(total, "object")} ${total === 1 ? "matches" : "match"}`;
}

export const MATCH_STEPS = {
  opening: "Opening the page",
  comparing: "Comparing it with the design",
  searching: "Trying edits",
  tried: (edits: number, objects: ObjectCount): string => `With ${plural(edits, "edit")}, ${describeObjects(objects)}`,
};

const OBSTACLES: Record<Obstacle, (fix: Fix) => string> = {
  "no-source": ({ class: name, newClass }) =>
    name || newClass
      ? "the element's list of classes was not found in the project"
      : "no file of the project was found that the style comes from, or could go in",
  ambiguous: ({ candidates = [] }) =>
    `it could belong at any of ${candidates.map(({ file, line }) => `${file}:${line}`).join(", ")}`,
  "no-class": () => "no class of the stylesheet is known to give that value",
  computed: ({ file }) => `${file} does not spell the value out`,
  shared: ({ file, line }) => `${file}:${line} also styles other elements, on which the value was not tried`,
  remote: ({ file }) => `${file} is not a file of the project`,
  encoding: ({ file }) => `${file} is not in UTF-8. Save it as UTF-8 to get a patch`,
};

export const MATCH_NOTES = {
  timedOut: (seconds: number): string =>
    `The time was up after ${seconds} s. These are the fixes proven so far: apply them and run again, or allow more seconds.`,
  lacks: (refusal: string): string => `The page lacks some of what it asked for: ${refusal}.`,
  unsettled: (sections: ElementName[]): string =>
    `The layout of ${
      sections.map(({ selector }) => selector).join(", ")
    } gets no fixes, since a large picture in it was not found in the design. Mend that picture's file or proportions first.`,
  poor: (sections: ElementName[]): string =>
    `Most of the text in ${
      sections.slice(0, 3).map(({ selector }) => selector).join(", ")
    } is not in the design as the page has it, so it gets no fixes. Mend its words, font or elements first.`,
  unpatched(fixes: Fix[]): string[] {
    const numbers = new Map<string, number[]>();
    fixes.forEach((fix, i) => fix.unpatched && append(numbers, OBSTACLES[fix.unpatched](fix), i + 1));
    return [...numbers].map(([why, own]) =>
      oneLine(`${own.length === 1 ? "Fix" : "Fixes"} ${own.join(", ")} must be made by hand: ${why}.`)
    );
  },
};

function describeElement({ role, text, selector }: ElementName): string {
  return text ? `${role} ${quote(text)}` : oneLine(selector, 50);
}

function describePlace({ file, line, class: utility, newClass, element, inline, media }: Fix): string {
  const source = line ? `${file}:${line}` : file ? `new rule in ${file}` : "";
  const owner = element && !newClass &&
    `${utility ? "a class" : inline ? "the style attribute" : "used"} on ${describeElement(element)}`;
  return [source, media && !newClass && `under @media ${media}`, owner].filter(Boolean).join(", ");
}

function describeFix(fix: Fix): string[] {
  const { selector, property, from, to, class: name, newClass, element } = fix;
  const edit = newClass
    ? [element ? describeElement(element) : selector, name ? `class ${name} → ${newClass}` : `add class ${newClass}`]
    : [name && !fix.line ? `.${name}` : selector, `${property}: ${from} → ${to}`];
  return [...edit, describePlace(fix)].map((cell) => oneLine(cell));
}

/** A column is as wide as its widest cell, unless that is too wide to line the others up with. */
function tabulate(rows: string[][]): string[] {
  const widths = rows[0].map((_, column) =>
    Math.max(0, ...rows.map((row) => row[column].length).filter((length) => length <= 56))
  );
  return rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column])).join("  ").trimEnd());
}

function describeStanding({ verdict, objects }: Pick<PageStanding, "verdict" | "objects">): string {
  return `${verdict}, ${describeObjects(objects)}.`;
}

function describeWindow({ viewport, scale }: Pick<MatchResult, "viewport" | "scale">): string {
  return `In a ${viewport.width}×${viewport.height} window, with the design at ${Number(scale.toFixed(2))}x`;
}

export function describeMatch(result: MatchResult): string {
  const { fixes, after, verdict, description, frames, notes = [] } = result, count = fixes.length;
  const rows = fixes.map(describeFix);
  const applied = count === 1 ? "it" : count === 2 ? "both" : `all ${count}`;
  return [
    ...frames?.map((frame) => `${describeWindow(frame)}: ${describeStanding(frame)}`) ?? [`${describeWindow(result)}.`],
    `As it stands: ${verdict === "not-found" ? description : describeStanding(result)}`,
    ...count > 0 ? ["", ...tabulate(rows), "", `With ${applied} applied: ${describeStanding(after)}`] : [],
    ...after.causes.length > 0
      ? ["", "No CSS edit was found for:", ...after.causes.map(({ description }) => `  ${description}`)]
      : [],
    ...after.causesOmitted ? [`  and ${after.causesOmitted} more`] : [],
    ...notes.length > 0 ? ["", ...notes] : [],
  ].join("\n");
}
