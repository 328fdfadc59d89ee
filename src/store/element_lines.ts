/**
 * Format 2 of `elements.json`, in which an edit to the page changes few lines. Nothing on a line counts from the top of
 * the page or the file: a style goes by a key, a box by its offset from its neighbour, and `nth` is left to be counted.
 */
type Rectangle = [x: number, y: number, width: number, height: number];

/** What places an element in the tree and on the page. */
interface PlacedElement {
  depth: number;
  tag: string;
  nth?: number;
  box?: Rectangle;
  shown?: Rectangle;
}

type Corner = [x: number, y: number];

/** What the earlier children of one parent leave for the next. */
interface SiblingState {
  /** Of the last of them that has a box, or else of the nearest ancestor that has. */
  corner: Corner;
  nths: Map<string, number>;
}

function moved(box: Rectangle | undefined, [x, y]: Corner, sign: number): Rectangle | undefined {
  return box && [box[0] + sign * x, box[1] + sign * y, box[2], box[3]];
}

/** Walks elements in document order. `convert` returns what an element becomes, and the element in the form that is used. */
function walk<Item extends PlacedElement>(
  elements: Item[],
  convert: (element: Item, corner: Corner, nextNth: number) => [result: Item, used: PlacedElement],
): Item[] {
  const levels: SiblingState[] = [{ corner: [0, 0], nths: new Map() }];
  return elements.map((element) => {
    const { depth, tag } = element, level = levels[depth];
    const [result, { box, nth = 1 }] = convert(element, level.corner, (level.nths.get(tag) ?? 0) + 1);
    const corner: Corner | undefined = box && [box[0], box[1]];
    levels[depth + 1] = { corner: corner ?? level.corner, nths: new Map() };
    level.corner = corner ?? level.corner;
    level.nths.set(tag, nth);
    return result;
  });
}

export function toRelative<Item extends PlacedElement>(elements: Item[]): Item[] {
  return walk(elements, (element, corner, nextNth) => {
    const { nth = 1, box, shown } = element;
    const stored = {
      nth: nth === nextNth ? undefined : nth,
      box: moved(box, corner, -1),
      shown: moved(shown, corner, -1),
    };
    return [{ ...element, ...stored }, element];
  });
}

export function toAbsolute<Item extends PlacedElement>(elements: Item[]): Item[] {
  return walk(elements, (stored, corner, nextNth) => {
    const { nth = nextNth, box, shown } = stored;
    const element = { ...stored, nth, box: moved(box, corner, 1), shown: moved(shown, corner, 1) };
    return [element, element];
  });
}
