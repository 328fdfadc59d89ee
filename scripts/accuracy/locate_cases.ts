import { area, type Box, contains, fullBox, grow } from "../../src/image/box.ts";
import { crop } from "../../src/image/image.ts";
import type { Random } from "../../tests/support/random.ts";
import type { LocateCase } from "./cases.ts";
import { otherColor, RECIPES } from "./edits.ts";
import type { Part } from "./in_page.ts";
import { differingBounds, isFlat, occurrences, withMargin } from "./pixels.ts";
import { firstOf, randomFor, save, type Studio } from "./studio.ts";

type Placed = Partial<LocateCase> & { mock: string };
type Maker = (studio: Studio, part: Part, random: Random) => Promise<Placed | undefined> | Placed | undefined;

/** The parts that a designer might export: cards, panels and buttons. */
export function components({ parts, base }: Studio): Part[] {
  const sized = parts.filter(({ box, textLength }) =>
    textLength > 0 && box.width >= 80 && box.width <= 900 && box.height >= 36 && box.height <= 600 &&
    contains(fullBox(base), grow(box, 24))
  );
  const framed = sized.filter((part) => part.fill || part.border);
  return framed.length >= 6 ? framed : sized;
}

/** Icons, and short words where a page has few. */
function smallParts({ parts, base }: Studio): Part[] {
  return parts.filter(({ box }) =>
    Math.min(box.width, box.height) >= 10 && area(box) <= 1600 && contains(fullBox(base), box)
  );
}

function linesOf(parts: Part[]): string {
  return String(parts.flatMap((part) => part.lines));
}

function atScale(scale: number): Maker {
  return async (studio, { box }) => {
    // Even numbers stay whole at 1.5x.
    const clip = { x: box.x & ~1, y: box.y & ~1, width: box.width & ~1, height: box.height & ~1 };
    const bytes = await studio.elsewhere({ scale }, (stage) => stage.capture({ clip }));
    return { mock: save(studio, `mock-${scale}x.png`, bytes), x: clip.x, y: clip.y, scale };
  };
}

const MAKERS: Record<string, Maker> = {
  exact: (studio, { box }) => ({ mock: save(studio, "mock-exact.png", crop(studio.base, box)) }),
  small: (studio, { box }) => ({ mock: save(studio, "mock-small.png", crop(studio.base, box)) }),

  async edited(studio, { box }, random): Promise<Placed | undefined> {
    const labels = studio.parts.filter((part) => RECIPES.digit.suits(part) && contains(box, part.box));
    // With its only text edited, a mock is no more one sibling than another.
    if (labels.length < 2) return;
    const label = random.pick(labels);
    const edit = { ...RECIPES.digit.plan(label, random).edit, style: { color: otherColor(random, label.ink) } };
    const shot = await studio.stage.edited(edit, () => studio.stage.shoot({ clip: box }));
    return differingBounds(shot, crop(studio.base, box)) && { mock: save(studio, "mock-edited.png", shot.bytes) };
  },

  async jpeg(studio, { box }, random): Promise<Placed> {
    const bytes = await studio.stage.capture({ clip: box, type: "jpeg", quality: random.int(65, 90) });
    return { mock: save(studio, "mock-jpeg.jpg", bytes) };
  },

  margin(studio, { box }, random): Placed {
    const margin = random.int(8, 24);
    const mock = withMargin(studio.base, box, margin, random.pick([0, 0.2]));
    return { mock: save(studio, "mock-margin.png", mock), x: box.x - margin, y: box.y - margin };
  },

  "mock1.5x": atScale(1.5),
  mock2x: atScale(2),
  mock3x: atScale(3),

  page2x: async (studio, { box }) => ({
    mock: save(studio, "mock-page2x.png", crop(studio.base, box)),
    page: save(studio, "page2x.png", await studio.elsewhere({ scale: 2 }, (stage) => stage.capture())),
    x: box.x * 2,
    y: box.y * 2,
    scale: 0.5,
  }),

  padding(studio, { id, box, padding }, random): Promise<Placed | undefined> {
    const more = random.int(2, 5);
    const style = { padding: padding.map((side) => `${side + more}px`).join(" ") };
    return studio.stage.edited({ id, style }, async () => {
      const parts = await studio.stage.parts();
      const now = parts.find((part) => part.id === id)?.box;
      // Text that wraps anew makes another component of it.
      if (!now || linesOf(parts) !== linesOf(studio.parts)) return;
      const page = save(studio, "padding.png", await studio.stage.capture());
      return { mock: save(studio, "mock-padding.png", crop(studio.base, box)), page, x: now.x, y: now.y, slack: 8 };
    });
  },
};

function isUnique({ base }: Studio, box: Box): boolean {
  const mock = crop(base, box);
  return !isFlat(mock) && occurrences(mock, base) === 1;
}

/** One case of each group that the page has a fitting element for. */
export async function* locateCases(studio: Studio): AsyncGenerator<LocateCase> {
  for (const [group, make] of Object.entries(MAKERS)) {
    const random = randomFor(studio, `locate ${group}`);
    const item = await firstOf(group === "small" ? smallParts(studio) : components(studio), random, async (part) => {
      const placed = isUnique(studio, part.box) ? await make(studio, part, random) : undefined;
      return placed && { page: studio.baseFile, x: part.box.x, y: part.box.y, scale: 1, ...placed };
    });
    if (item) yield { name: `${studio.name}/${group}`, group, ...item };
  }
}

/** Sets each page against mocks of the next one, which should be of another design. */
export function absentCases(cases: LocateCase[]): LocateCase[] {
  const exact = cases.filter(({ group }) => group === "exact");
  if (exact.length < 2) return [];
  return exact.flatMap(({ name, page }, i) => {
    const other = exact[(i + 1) % exact.length].name.replace(/exact$/, "");
    return cases.filter((item) => [`${other}exact`, `${other}edited`].includes(item.name))
      .map(({ mock }, n) => ({
        name: name.replace(/exact$/, `absent-${n}`),
        group: "absent",
        mock,
        page,
        absent: true,
      }));
  });
}
