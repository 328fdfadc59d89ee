/** The design's type and paint, as terms on the page's computed styles. */
import { colorGap, type Rgb } from "../../image/canvas.ts";
import { drawnWeight } from "../../design/fit_type.ts";
import type { DesignBox, DesignText, Seen, Survey } from "../../design/survey.ts";
import { extent, SIDES } from "../../image/edges.ts";
import type { Typeface } from "../../page/in_page_fonts.ts";
import { isInside } from "../../page/page_tree.ts";
import type { Readings } from "../page/session.ts";
import type { Gauges } from "./gauges.ts";
import { beyond, type Quantity, type Term } from "./term.ts";

/** Type comes first: the gaps around a text mean little until it is right. */
const TYPE_WEIGHT = 4, PAINT_WEIGHT = 1.5, HELD_WEIGHT = 0.3;
/** Two spellings of one colour differ by no more levels than this. */
const ROUNDING = 1.5;

type Subject = Pick<Term, "elements" | "container" | "texts">;

/**
 * Styles say what is painted only if nothing else gets in the way, as a picture behind or a filter does. So they are
 * asked to change only by as much as the screenshot differs from the design.
 */
function colorTerm(
  quantity: Quantity,
  subject: Subject,
  { design, page, doubt, isExact }: Seen<Rgb>,
  read: (readings: Readings) => Rgb,
  now: Readings,
): Term {
  const styled = read(now), isTrue = colorGap(styled, page) <= Math.max(3, 1.5 * doubt);
  const slack = isExact && isTrue ? ROUNDING : doubt;
  const isRight = (slack === doubt && colorGap(design, page) <= doubt) || (isTrue && colorGap(design, styled) <= slack),
    wanted = isRight ? styled : design;
  const own = { ...subject, quantity, channel: "paint", slack, unit: 24, weight: PAINT_WEIGHT, wanted } as const;
  if (isRight || isTrue) return { ...own, present: read, error: (readings) => colorGap(read(readings), wanted) };
  return {
    ...own,
    present: () => page,
    error: (readings) => colorGap(design, page) + colorGap(read(readings), styled),
  };
}

function typeTerms(
  subject: Subject,
  text: DesignText,
  at: number,
  zoom: number,
  typefaces: Typeface[],
  scale: number,
  length: number,
  now: Readings,
): Term[] {
  const { font, pitch, lines, isExact } = text,
    own = { ...subject, channel: "type", weight: TYPE_WEIGHT } as const,
    size = font.size / zoom;
  const signature = (family: string | undefined): string | undefined =>
    typefaces.find((each) => each.family === family)?.signature;
  const familyIn = ({ type }: Readings): string => typefaces[type[at + 4]]?.family ?? "";
  const weightIn = (readings: Readings): number =>
      drawnWeight({ family: font.family, weight: readings.type[at + 1] }, typefaces),
    weight = drawnWeight(font, typefaces);
  // A length is measured to about half a pixel of the design, over the whole text.
  const doubt = Math.max(0.025, (length < 3 ? 1.4 : 0.5) / (font.size * scale)) * size;
  // A long text that measures a whole number of pixels is not set in the fraction beside it, which wraps otherwise.
  const isWhole = length >= 24 && !Number.isInteger(now.type[at]) && Math.abs(size - Math.round(size)) < 0.005 * size;
  const slack = isWhole ? 0.008 * size : doubt;
  return [
    {
      ...own,
      quantity: "size",
      slack,
      unit: 2,
      wanted: size,
      isExact: isExact?.size,
      error: ({ type }) => type[at] - size,
    },
    {
      ...own,
      quantity: "weight",
      slack: 1,
      unit: 200,
      wanted: isExact?.weight ? font.weight : weight,
      present: ({ type }) => type[at + 1],
      error: (readings) => weightIn(readings) - weight,
    },
    {
      ...own,
      // A tie goes to the page's typeface, so a short text that kept it is no reason to keep it.
      ...length < 8 && signature(familyIn(now)) === signature(font.family) && { isHeld: true, weight: HELD_WEIGHT },
      quantity: "family",
      slack: 0.5,
      unit: 1,
      wanted: font.family,
      present: familyIn,
      error: (readings) => Number(signature(familyIn(readings)) !== signature(font.family)),
    },
    ...length > 1
      ? [
        {
          ...own,
          quantity: "tracking",
          // Two versions of a font differ by this much, and a short word is measured less well.
          slack: (length >= 12 ? 0.012 : 0.018) * size,
          unit: 1,
          weight: TYPE_WEIGHT / 2,
          wanted: font.tracking * size,
          isExact: isExact?.tracking,
          present: ({ type }) => type[at + 2],
          error: ({ type }) => (type[at + 2] / type[at] - font.tracking) * size,
        } satisfies Term,
      ]
      : [],
    ...pitch
      ? [
        {
          ...own,
          quantity: "leading",
          slack: 0.35 + 0.8 / Math.max(1, lines.length - 1),
          unit: 2,
          weight: TYPE_WEIGHT / 2,
          wanted: pitch / zoom,
          isExact: isExact?.leading,
          error: ({ type }) => type[at + 3] - pitch / zoom,
        } satisfies Term,
      ]
      : [],
  ];
}

function rimTerms(
  subject: Subject,
  element: number,
  box: DesignBox,
  gauges: Gauges,
  now: Readings,
  behind: Rgb,
): Term[] {
  const own = { ...subject, channel: "paint" } as const;
  const terms = SIDES.flatMap((side): Term[] => {
    const border = ({ paint }: Readings): { width: number; color: Rgb } => gauges.border(paint, element, side),
      radius = ({ paint }: Readings): number => gauges.radius(paint, element, side);
    const seen = box.borders[side], corner = box.radii[side], fill = box.fill?.design;
    // A border in the colour of the fill, or of what is around, cannot be seen.
    const isHidden = seen?.design.width === 0 && colorGap(border(now).color, seen.design.color) <= seen.doubt;
    // One side of a border that is the same all round is outvoted by the others: a neighbour's shadow may lie on it.
    const isOutvoted = border(now).width > 0 &&
      SIDES.filter((other) =>
          other !== side && box.isSeen[other] && !box.borders[other] &&
          gauges.border(now.paint, element, other).width === border(now).width &&
          colorGap(gauges.border(now.paint, element, other).color, border(now).color) === 0
        ).length === 3;
    // A strip in the colour of what is behind a box is the gap to its neighbour.
    const isGap = seen && border(now).width === 0 && colorGap(seen.design.color, behind) <= seen.doubt / 2;
    const differs = seen && !isHidden && !isGap && !isOutvoted && (seen.design.width !== seen.page.width ||
      (seen.design.width > 0 && colorGap(seen.design.color, seen.page.color) > seen.doubt));
    const wanted = differs ? seen.design : border(now),
      doubt = seen?.doubt ?? 12,
      round = corner?.design ?? radius(now);
    // A circle's radius grows with the circle.
    const isCircular = !corner && 2 * round >= Math.min(extent(box.page, 0), extent(box.page, 1)) - 1;
    const error = (readings: Readings): number => {
      const { width, color } = border(readings);
      if (wanted.width === 0 || !differs) {
        return width === wanted.width && (width === 0 || colorGap(color, wanted.color) <= doubt)
          ? 0
          : wanted.width === 0 && fill && colorGap(color, fill) <= doubt
          ? 0
          : 4 * doubt;
      }
      return width === wanted.width ? colorGap(color, wanted.color) : 4 * doubt + 255;
    };
    return !box.isSeen[side] ? [] : [
      {
        ...own,
        quantity: "border",
        side,
        slack: doubt,
        unit: 48,
        weight: differs ? 1 : 0.4,
        wanted,
        present: border,
        error,
      },
      {
        ...own,
        quantity: "radius",
        side,
        slack: corner?.doubt ?? 1.5,
        unit: 4,
        weight: corner ? 0.6 : 0.2,
        wanted: round,
        isExact: corner?.isExact,
        error: (readings) => Math.min(80, radius(readings), isCircular ? round : Infinity) - Math.min(80, round),
      },
    ];
  });
  if (!box.shadow) return terms;
  const { design, page, doubt } = box.shadow, styled = gauges.darkness(now.paint, element);
  const usable = [...design.keys()].filter((i) =>
    Math.abs(page[i] - styled[i]) <= doubt + 0.35 * Math.abs(styled[i]) && !Number.isNaN(design[i])
  );
  // A shadow fades outward, so it shows at two reaches at least. One alone is an edge.
  const error = ({ paint }: Readings): number => {
    const dark = gauges.darkness(paint, element);
    return usable.map((i) =>
      Math.abs(dark[i] - (Math.abs(page[i] - design[i]) <= doubt ? styled[i] : design[i])) - 0.25 * Math.abs(design[i])
    ).sort((
      a,
      b,
    ) => b - a).map((each) => Math.max(0, each))[2] ?? 0;
  };
  const wanted = design.map((value, i) => usable.includes(i) ? value : NaN);
  return [...terms, { ...own, quantity: "shadow", slack: doubt, unit: 0.05, weight: PAINT_WEIGHT, wanted, error }];
}

/** The design's distance from the line above a one-line text, if in the page only a `<br>` parts the two. */
function pitchAfterBreak({ layout, texts }: Survey, number: number, lineHeight: number): number | undefined {
  const { element } = layout.texts[number], own = texts.get(number)!;
  const before = layout.texts.findLastIndex((text, i) => i < number && text.words.length > 0),
    above = texts.get(before);
  if (!above || layout.texts[before].element !== element || Math.abs(above.font.size / own.font.size - 1) > 0.05) {
    return;
  }
  const [page, design] = (["page", "design"] as const).map((view) => own[view][3] - above[view][3]);
  return Math.abs(page - lineHeight) <= 1 && design >= 0.8 * own.font.size && design <= 2.2 * own.font.size
    ? design
    : undefined;
}

/** What the design says nothing about is held: it may stay as it is `now`, or go back to how it was with no edit. */
export function styleTerms(
  survey: Survey,
  gauges: Gauges,
  { now, untouched }: { now: Readings; untouched: Readings },
  typefaces: Typeface[],
  scale: number,
): Term[] {
  const { layout, texts, boxes, root } = survey, terms: Term[] = [];
  for (const { text: number } of gauges.watch.texts) {
    const { element, zoom, words } = layout.texts[number], text = texts.get(number), at = gauges.typeAt(number);
    const subject = { elements: [element], container: element, texts: [number] },
      ink = ({ paint }: Readings): Rgb => gauges.ink(paint, number);
    const held = { ...subject, weight: HELD_WEIGHT, isHeld: true }, [color, size] = [ink(now), now.type[at]];
    if (text?.hasType) {
      terms.push(...typeTerms(
        subject,
        { ...text, pitch: text.pitch ?? pitchAfterBreak(survey, number, now.type[at + 3] * zoom) },
        at,
        zoom,
        typefaces,
        scale,
        words.reduce((length, word) => length + [...word.text].length, 0),
        now,
      ));
    } else if (isInside(layout.elements[element], layout.elements[root])) {
      terms.push({
        ...held,
        quantity: "size",
        channel: "type",
        slack: 0.3 * size,
        unit: 4,
        wanted: size,
        error: ({ type }) => beyond(type[at], size, untouched.type[at]),
      });
    }
    // A text that the design has in small letters must keep them.
    if (text && (text.font.isUppercase || (!now.type[at + 5] && words.some((word) => /\p{Ll}/u.test(word.text))))) {
      terms.push({
        ...subject,
        quantity: "case",
        channel: "type",
        slack: 0.5,
        unit: 1,
        // No number of labels that want capitals outweighs one that would then say something else.
        weight: text.font.isUppercase ? TYPE_WEIGHT : 25 * TYPE_WEIGHT,
        wanted: text.font.isUppercase ? "uppercase" : "none",
        error: ({ type }) => Number(Boolean(text.font.isUppercase)) - type[at + 5],
      });
    }
    if (text?.ink) terms.push(colorTerm("ink", subject, text.ink, ink, now));
    else {terms.push({
        ...held,
        quantity: "ink",
        channel: "paint",
        slack: 32,
        unit: 24,
        wanted: color,
        error: (readings) => Math.min(colorGap(ink(readings), color), colorGap(ink(readings), ink(untouched))),
      });}
  }
  for (const [element, box] of boxes) {
    const own = element === 0 ? Math.min(1, layout.elements.length - 1) : element,
      subject = { elements: [own], container: own, texts: [] };
    const fill = ({ paint }: Readings): Rgb => gauges.fill(paint, element),
      color = fill(now),
      held = { ...subject, weight: HELD_WEIGHT, isHeld: true };
    if (box.fill) terms.push(colorTerm("fill", subject, box.fill, fill, now));
    else {terms.push({
        ...held,
        quantity: "fill",
        channel: "paint",
        slack: 32,
        unit: 24,
        wanted: color,
        error: (readings) => Math.min(colorGap(fill(readings), color), colorGap(fill(readings), fill(untouched))),
      });}
    if (element > 0) {
      terms.push(
        ...rimTerms(
          subject,
          element,
          box,
          gauges,
          now,
          gauges.fill(now.paint, layout.elements[element].parent!.number),
        ),
      );
    }
    // A side at the top or the left of the page shows no edge, and still is known.
    const isKnown = (axis: number): boolean => (box.isSeen[axis] || box.page[axis] === 0) && box.isSeen[axis + 2];
    for (const axis of element > 0 ? [0, 1].filter((axis) => !isKnown(axis)) : []) {
      const at = gauges.edgesAt(element) + axis,
        length = ({ layout }: Readings): number => Math.max(1, layout[at + 2] - layout[at]);
      terms.push({
        ...held,
        quantity: axis ? "y" : "x",
        channel: "layout",
        slack: 0.3,
        unit: 0.1,
        weight: 1,
        wanted: length(now),
        error: (readings) => beyond(Math.log(length(readings)), Math.log(length(now)), Math.log(length(untouched))),
      });
    }
  }
  return terms;
}
