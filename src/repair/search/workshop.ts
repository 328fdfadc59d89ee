import type { Overrides } from "../css/overrides.ts";
import type { Styles } from "../css/rules.ts";
import type { Look } from "../look.ts";
import type { LivePage } from "../page/live_page.ts";
import type { Parameters } from "./parameters.ts";
import type { RoundValues } from "./round_values.ts";

/** What the search works with. */
export interface Workshop extends Styles {
  live: LivePage;
  overrides: Overrides;
  parameters: Parameters;
  values: RoundValues;
  /** The page with no edit. */
  before: Look;
  /** Compares the page, as it is now, with the design. */
  look(): Promise<Look>;
}
