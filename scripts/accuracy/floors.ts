/** How many were right, of how many. */
export type Tally = [right: number, total: number];

/**
 * The least percentage that must be right on the project's own pages: of a suite, or of a group in it. Of the pages
 * with faults, `noticed` counts those called changed, and `exact` those with the right causes and no other.
 */
export const FLOORS: Record<string, number> = {
  "rules": 88,
  "rules/noticed": 100,
  "mocks": 85,
  "mocks/noticed": 97,
  "mocks/finished": 90,
  "mocks/word": 100,
  "text/found": 96,
  "text/named": 95,
  "text/quiet": 95,
  "text/same/found": 100,
  "text/same/named": 100,
  "text/same/quiet": 100,
  "text/shifted/quiet": 100,
  "styles/named": 89,
  "styles/font": 72,
  "styles/text": 97,
  "styles/noticed": 97,
  "styles/same/noticed": 100,
  "styles/finished": 85,
  "parts/noticed": 97,
  "parts/same/noticed": 99.5,
  "parts/quiet": 100,
  "explain": 95,
  "locate": 90,
  "crops": 98,
};

/** The floors of these suites that are not reached. A floor with no cases is not reached. */
export function shortfalls(floors: Record<string, number>, suites: string[], tallies: Map<string, Tally>): string[] {
  return Object.entries(floors).filter(([name]) => suites.includes(name.split("/")[0])).flatMap(([name, floor]) => {
    const [right, total] = tallies.get(name) ?? [0, 0];
    return total > 0 && 100 * right >= floor * total
      ? []
      : `${name} is ${right}/${total}, under its floor of ${floor}%`;
  });
}
