/** The viewports and colour schemes in which a page is taken. */
import type { PageSettings } from "../store/page_schema.ts";
import { actionOf } from "../store/step_schema.ts";
import type { PageOptions } from "./page.ts";
import { namePart } from "./page_names.ts";

export interface Variant extends PageOptions {
  /** What tells its snapshot's name from those of the page's other variants. */
  suffix: string;
}

/** What tells a state from the page as it opens, unless it has a name of its own. */
function stateSuffix({ steps = [], name }: PageSettings): string {
  const told = steps.map(actionOf).map(([action, subject]) =>
    `${action}-${subject.startsWith("text=") ? subject.slice(5).replaceAll(" ", "-") : subject}`
  );
  return name || told.length === 0 ? "" : `__${namePart(told.join("_"))}`;
}

export function variantsOf(settings: PageSettings): Variant[] {
  const { viewports = ["1280x720"], colorScheme = "light" } = settings;
  const sizes = [...new Set(viewports)], schemes = [...new Set([colorScheme].flat())];
  return sizes.flatMap((size) =>
    schemes.map((colorScheme) => {
      const [width, height] = size.split("x").map(Number);
      const suffix = stateSuffix(settings) + (sizes.length > 1 ? `__${size}` : "") +
        (schemes.length > 1 ? `__${colorScheme}` : "");
      return { viewport: { width, height }, colorScheme, suffix };
    })
  );
}
