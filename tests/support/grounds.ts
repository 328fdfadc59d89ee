// Grounds that behave as photographs do, each in its own way, and a page to lay on them.
import { PHOTOGRAPH } from "./stories.ts";

const dimmed = (ground: string): string => `linear-gradient(#0005, #0005), ${ground}`;

export const GROUNDS: Record<string, string> = {
  lichen: dimmed(PHOTOGRAPH),
  dusk: "linear-gradient(100deg, #1b2440, #7a4a68)",
  cables: `repeating-linear-gradient(62deg, #0000 0 37px, #dde9 37px 39px), ${dimmed(PHOTOGRAPH)}`,
  halftone: `radial-gradient(#0006 1px, #0000 1.4px) 0 0 / 4px 4px, linear-gradient(100deg, #334, #99a)`,
  shelves: `repeating-linear-gradient(#0000 0 58px, #0007 58px 61px) 30px 0 / 60px 100% no-repeat,
    radial-gradient(circle at 70% 40%, #a66, #0000 40%), linear-gradient(160deg, #844, #335)`,
};

export const HEADING = "<h2>Island <b>ferries</b> daily</h2>";
const PROSE = "<p>Boats leave on the hour from the north pier, and call at every island on the way.</p>";

export function hero(
  ground: string,
  content: string = `${HEADING}${PROSE}<a>Book a seat</a>`,
  style: string = "",
): string {
  return `<style>main { height: 300px; padding: 20px; color: #fff; background: ${GROUNDS[ground]} }
  h2 { font: bold 36px/48px Inter } b { color: #ffd23c } p { font: 18px/28px Lato }
  a { display: inline-block; margin-top: 16px; padding: 12px 28px; border: 2px solid; border-radius: 4px } ${style}
  </style><main>${content}</main><p>Dogs and prams travel free</p>`;
}
