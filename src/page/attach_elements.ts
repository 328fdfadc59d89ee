/** Puts an element map's boxes and styles on the nodes of a page. */
import { type Box, translate } from "../image/box.ts";
import type { ElementMap } from "../store/element_map.ts";
import { bareCss } from "./kept_attributes.ts";
import { newNode, type PageNode } from "./page_tree.ts";

type ChildFinder = (parent: PageNode, tag: string, nth: number, className?: string) => PageNode;

/** Finds a child by tag and place. One that the DOM lacks is made, so that no record is lost. */
function childFinder(): ChildFinder {
  const indexes = new Map<PageNode, Map<string, PageNode>>();
  return (parent, tag, nth, className) => {
    const index = indexes.get(parent) ?? new Map(parent.children.map((child) => [`${child.tag} ${child.nth}`, child]));
    indexes.set(parent, index);
    const found = index.get(`${tag} ${nth}`);
    if (found && (className === undefined || found.classes.includes(className))) return found;
    const made: PageNode = { ...newNode(tag, nth, parent), classes: className ? [className] : [], unlisted: true };
    parent.children.push(made);
    if (!found) index.set(`${tag} ${nth}`, made);
    return made;
  };
}

function toBox([x, y, width, height]: number[]): Box {
  return { x, y, width, height };
}

export function attachElements(root: PageNode, map: ElementMap): void {
  const { defaults, styles, elements, rules, ruleSets = {}, swept, knowsClipping } = map;
  const findChild = childFinder();
  // A record may have whole addresses, whose ports and tokens differ from run to run.
  const whole = styles.map((style) =>
    Object.fromEntries(Object.entries({ ...defaults, ...style }).map(([name, value]) => [name, bareCss(value)]))
  );
  const lists = new Map(
    Object.entries(ruleSets).map(([key, list]) => [key, list.split(" ").flatMap((rule) => rules?.[rule] ?? [])]),
  );
  const ancestors = [root], nodes: PageNode[] = [];
  for (const record of elements) {
    const { depth, tag, nth = 1, box, shown = box, style = -1, before = -1, after = -1 } = record;
    const node = ancestors[depth + 1] = findChild(ancestors[depth], tag.toLowerCase(), nth, record.className);
    nodes.push(node);
    if (!box && map.hasOnlyHashes) continue;
    [node.styleHash, node.isClipKnown] = [record.styleHash, knowsClipping];
    [node.box, node.shown] = [box && toBox(box), shown && !record.hidden ? toBox(shown) : undefined];
    [node.style, node.before, node.after] = [whole[style], whole[before], whole[after]];
    [node.isPane, node.overflow, node.isAboveMask] = [record.pane, record.overflow, record.above];
    [node.isInMask, node.picture, node.isFocused] = [record.masked, record.picture, record.focused];
    node.passing = record.passing ?? (swept ? [] : undefined);
    node.rules = rules && (lists.get(record.rules ?? "") ?? []);
  }
  elements.forEach(({ flaws, box: [x, y] = [0, 0] }, at) => {
    nodes[at].flaws = flaws?.map(({ what, box, other, contrast, doubtful }) => ({
      ...{ what, contrast, isDoubtful: doubtful },
      box: translate(toBox(box), x, y),
      other: other === undefined ? undefined : nodes[at + other],
    }));
  });
}
