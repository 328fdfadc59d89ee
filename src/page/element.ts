/**
 * What an element is, however it was read. `PageNode` adds what a capture recorded, in the screenshot's pixels, and
 * `PageElement` what is measured in an open page, in CSS pixels.
 */
export interface ElementBase {
  tag: string;
  classes: string[];
  /** Its place among its parent's children of the same tag, from 1. */
  nth: number;
}
