/** How one element's computed style changed, less what merely repeats another of its changes. */
import type { ComputedStyle } from "../../store/element_map.ts";
import { withHexColors } from "../../css/colors.ts";
import { SHORTHANDS, SWITCHES } from "../../page/css_properties.ts";

export interface ValueChange {
  property: string;
  from: string;
  to: string;
}

function isEcho({ property, from, to }: ValueChange, old: ComputedStyle, now: ComputedStyle): boolean {
  const key = SWITCHES.get(property);
  if (key && (old[key] === "none" || now[key] === "none")) return true;
  // These default to currentcolor, and so follow the text's colour.
  const mayFollowColour = key !== undefined || /^(-webkit-text-fill-color|fill|stroke)$/.test(property);
  return mayFollowColour && from === old.color && to === now.color;
}

function mergeShorthands(changes: ValueChange[]): ValueChange[] {
  for (const [property, longhands] of Object.entries(SHORTHANDS)) {
    const parts = changes.filter((change) => longhands.includes(change.property));
    const [first] = parts;
    if (parts.length === longhands.length && parts.every(({ from, to }) => from === first.from && to === first.to)) {
      changes = changes.flatMap((part) => part === first ? { ...first, property } : parts.includes(part) ? [] : part);
    }
  }
  return changes;
}

/** Tailwind lists a layer for each kind of ring and shadow, whether it is used or not. */
function withoutBlankShadows(value: string): string {
  return value.split(", ").filter((layer) => !/^transparent( 0px){4}( inset)?$/.test(layer)).join(", ") || "none";
}

/** Only properties that both sides recorded are compared, so a release or a browser that knows more changes nothing. */
export function diffStyles(old: ComputedStyle, now: ComputedStyle, skipped?: ReadonlySet<string>): ValueChange[] {
  // Nothing else about an element counts while it is not drawn.
  const properties = old.display === "none" || now.display === "none" ? ["display"] : Object.keys(now);
  const changes = properties
    .filter((property) => old[property] !== now[property] && old[property] && now[property] && !skipped?.has(property))
    .map((property) => ({ property, from: old[property], to: now[property] }))
    .filter((change) => !isEcho(change, old, now));
  return mergeShorthands(changes).map((change) => {
    const [from, to] = [change.from, change.to].map((value) => withoutBlankShadows(withHexColors(value)));
    return from === to ? change : { ...change, from, to };
  });
}
