/** The viewports and colour schemes in which a page is taken. */
import type { PageSettings } from "../store/page_schema.ts";
import type { PageOptions } from "./page.ts";

export interface Variant extends PageOptions {
  /** What tells its snapshot's name from those of the page's other variants. */
  suffix: string;
}

export function variantsOf({ viewports = ["1280x720"], colorScheme = "light" }: PageSettings): Variant[] {
  const sizes = [...new Set(viewports)], schemes = [...new Set([colorScheme].flat())];
  return sizes.flatMap((size) =>
    schemes.map((colorScheme) => {
      const [width, height] = size.split("x").map(Number);
      const suffix = (sizes.length > 1 ? `__${size}` : "") + (schemes.length > 1 ? `__${colorScheme}` : "");
      return { viewport: { width, height }, colorScheme, suffix };
    })
  );
}
