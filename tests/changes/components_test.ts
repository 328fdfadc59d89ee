// In a picture of one component, an edit can touch all the text there is. That makes no other rasteriser.
import assert from "node:assert/strict";
import { decodeImage } from "../../codecs/decode.ts";
import { parseOptions } from "../../src/compare/options.ts";
import { comparePictures } from "../../src/compare/pipeline.ts";
import { browserTest } from "../support/browser.ts";
import { shootStory, testStories } from "../support/stories.ts";

const inInter = (html) => `<body style="margin: 24px; font-family: Inter; color: #111827">${html}`;
const HEADING = inInter(`<h1 style="font-size: 36px">Harbour workshop</h1>`);
const PARAGRAPH = inInter(`<p>Each order is packed on the day that it is placed, and leaves the depot before six.</p>`);
const LABEL = inInter(`<p style="font-size: 14px">Boats leave from the northern pier on the hour</p>`);

testStories("an edit of all the text", {
  "a heading with a little more tracking": [HEADING, "h1 { letter-spacing: 0.3px }", [{ what: "letter-spacing" }]],
  "a paragraph with a little less": [PARAGRAPH, "p { letter-spacing: -0.2px }", [{ what: "letter-spacing" }]],
  "a label in a lighter grey": [LABEL, "p { color: #374151 }", [{ what: "color", of: "text" }]],
  "a shadow is no weight": [PARAGRAPH, "p { text-shadow: 0 1px 0 #0003 }", [{ what: "shadow" }]],
  "an underline is no typeface": [LABEL, "p { text-decoration: underline }", [{ what: "added" }]],
  "nor is one that is gone": [
    `${HEADING}<style>h1 { text-decoration: underline }</style>`,
    "h1 { text-decoration: none }",
    [{ what: "removed" }],
  ],
  "a bold that keeps its widths is no shadow": [
    `<p>Run this first:</p><p style="font-family: 'DejaVu Sans Mono'" id="code">make clean install</p>`,
    "#code { font-weight: 700 }",
    [{ what: "text-weight" }],
  ],
});

browserTest("where one rasteriser is on record, text that is 2% larger is no drift", async (browser) => {
  const [source, target] = [
    await shootStory(browser, LABEL),
    await shootStory(browser, `${LABEL}<style>p { font-size: 14.3px !important }</style>`),
  ];
  const pictures = await Promise.all([source, target].map((bytes) => decodeImage(bytes, "label")));
  const { result } = await comparePictures(...pictures, { ...parseOptions({}), isOneRasteriser: true });
  assert.equal(result.verdict, "changed");
});
