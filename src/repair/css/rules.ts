/** The page's rules and declarations, as the search edits them. */
import type { Rgba } from "../../css/colors.ts";
import { splitValue } from "../../css/values.ts";
import type { ClassList, ClassLists } from "../../source/class_lists.ts";
import type { Origin } from "../../source/origins.ts";
import type { WrittenRule } from "../../source/rule_index.ts";
import type { Stylesheet } from "../../source/stylesheets.ts";
import type { ClassEdit, Utilities, Utility } from "../../source/tailwind/utilities.ts";
import type { Setting } from "../../source/tailwind/vocabulary.ts";
import type { RulePlacement } from "../page/session.ts";

export interface Rule {
  /** Its number in the page. A rule that the repair adds gets one when it is first tried. */
  id?: number;
  media?: string;
  /** Empty for a `style` attribute. */
  selector: string;
  sheet?: number;
  /** Its place among all of that sheet's rules, which is the same at every width. */
  position?: number;
  /** The rule that a person wrote. There are several if it could be any of them. */
  written?: WrittenRule[];
  elements: number[];
  declarations: Declaration[];
  /** It is in the sheet that a framework built, whoever wrote it. */
  isFromFramework?: boolean;
  /** The framework generated it. A person swaps its class for another, and never edits it. */
  isGenerated?: boolean;
  /** For a rule that the repair adds: its selector as its file must spell it. */
  added?: string;
  /** For the same: the sheet that a patch puts it in, and its place in the served one if that is not the end. */
  home?: Stylesheet;
  placement?: RulePlacement;
  /** It stands for a token, is not in the page, and acts through these rules. */
  users?: Rule[];
  /** It is added only to try more declarations for a style in a script, which a patch puts after this one's. */
  extends?: Origin;
  /** It is added for one of several like elements. */
  isNarrow?: boolean;
  /** It is added only to try what a change of classes would do. */
  swap?: Swap;
}

/** A change to one list of classes. */
export interface Swap {
  /** The list. There are several if it could be any of them, and none if it was not found. */
  lists: ClassList[];
  /** The class that it changes, if it does not only add some. */
  from?: string;
  /** The first element that has the list. */
  owner: number;
  /** The classes for some settings, and what to try in the page for them. No classes may be known. */
  write(settings: Setting[]): Partial<ClassEdit>;
}

export interface Part {
  text: string;
  /** With custom properties filled in. */
  resolved: string;
  color?: Rgba;
}

export interface Declaration {
  rule: Rule;
  property: string;
  value: string;
  important: boolean;
  parts: Part[];
  origin?: Origin;
  /** The class that gives it, what is known of that class, and for an `@apply` the list that the class is in. */
  givenBy?: { name: string; utility?: Utility; list?: ClassList };
  /** The colour in `tailwind.config.js` that the build copied into it. */
  token?: Declaration;
  /** For one that the repair adds: the declaration that it stands in for. */
  overrides?: Declaration;
}

export interface Styles {
  /** One with no elements holds the steps of a framework's scales, which the page may come to use. */
  rules: Rule[];
  /** The page's media queries. */
  queries: string[];
  /** The text of each of its sheets, and the written ones that each was made from. */
  sheets: string[];
  sources: Stylesheet[][];
  classLists: ClassLists;
  utilities?: Utilities;
}

export function toParts(value: string): Part[] {
  return splitValue(value).map((text) => ({ text, resolved: text }));
}
