// Rings, hairlines and shadows, each pixel of which could pass for another program's smoothing.
import { hero } from "../support/grounds.ts";
import { PHOTOGRAPH, testStories } from "../support/stories.ts";

const TEXT = "<h2>Island ferries</h2><p>Boats leave on the hour from the north pier</p>";
const disc = (ground, style) =>
  `${TEXT}<div style="padding: 30px; background: ${ground}"><div id="disc" style="width: 90px; height: 90px; ${style};
  border-radius: 50%; color: #fff; font: bold 40px/90px sans-serif; text-align: center">7</div></div>${TEXT}`;
const RING = disc("#cf1438", "border: 1px solid #fff");
const FILLED = disc("#fff", "background: #61b331; border: 1px solid #61b331");
const bands = (below, border) =>
  `${TEXT}<div id="bar" style="height: 80px; background: #dde7ec; border-bottom: 1px solid ${border}"></div>
  <div style="height: 120px; background: ${below}"></div>${TEXT}`;

testStories("thin things against an export", {
  "a ring has another colour": [RING, "#disc { border-color: #b1addf !important }", [{ of: "border" }], "2x"],
  "a ring is as it was": [RING, "", [], "jpeg"],
  "a disc has a border of another hue than its fill": [
    FILLED,
    "#disc { border-color: #be7a40 !important }",
    [{ of: "border", to: /^#b.7.4.$/ }],
    "jpeg",
  ],
  "a white line between two fills is gone": [
    bands("#27afd3", "#fff"),
    "#bar { border-color: #dde7ec !important }",
    [{ count: 1 }],
    "2x",
  ],
  "a line is new along the edge of a photograph": [
    bands(PHOTOGRAPH, "#dde7ec"),
    "#bar { border-color: #bbaabb !important }",
    [{ what: "other" }],
    "2x",
  ],
  "text on a gradient has a shadow": [hero("dusk"), "main h2 { text-shadow: 2px 2px 2px #888 }", [{ count: 1 }], "2x"],
  "text on a fine pattern has none": [
    hero(
      "dusk",
      undefined,
      "main { background: repeating-linear-gradient(90deg, #fff2 0.4px 1.4px, #0002 0 2.4px), linear-gradient(100deg, #1b2440, #7a4a68) }",
    ),
    "",
    [],
    "2x",
  ],
});
