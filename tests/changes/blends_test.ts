// Edits of thin, small or see-through things, where few pixels have the colours of the stylesheet.
import { PHOTOGRAPH, testStories } from "../support/stories.ts";

const onPhotograph = (css, html) =>
  `<style>header { width: 420px; height: 260px; margin: 20px; display: flow-root; background: ${PHOTOGRAPH} } ${css}</style>
    <header>${html}</header>`;

testStories("a blend is told by what was blended", {
  "the colour of a ring on a photograph": [
    onPhotograph(
      "i { position: absolute; margin: 60px; padding: 30px; border: 1px solid #fff; border-radius: 50% }",
      "<i></i>",
    ),
    "i { border-color: #e11d48 }",
    [{ what: "color", of: "border" }],
  ],
  "the colour of a thin word on a photograph": [
    onPhotograph("p { margin: 60px; color: #fff; font: 300 13px Lato }", "<p>Read more</p>"),
    "p { color: #e11d48 }",
    [{ what: "color", of: "text" }],
  ],
  "the ring of an avatar": [
    `<style>i { display: block; width: 44px; height: 44px; margin: 30px; border: 2px solid #e2e8f0; border-radius: 50%;
      background: ${PHOTOGRAPH} }</style><h2>Team</h2><i></i>`,
    "i { border-color: #7c3aed }",
    [{ what: "color", of: "border", from: "#e2e8f0", to: "#7c3aed" }],
  ],
  "a border that had the colour of the page": [
    `<style>i { display: block; width: 44px; height: 44px; margin: 30px; border: 2px solid #fff; border-radius: 50%;
      background: ${PHOTOGRAPH} }</style><h2>Team</h2><i></i>`,
    "i { border-color: #7c3aed }",
    [{ what: "color", of: "border", from: "#ffffff", to: "#7c3aed" }],
  ],
  "a disc that is gone": [
    `<style>section { display: flex; gap: 30px; margin: 30px; align-items: center }
      i { padding: 22px; border-radius: 50%; background: #0e7490 }</style><section><i></i><p>Fast delivery</p></section>`,
    "i { visibility: hidden }",
    [{ what: "removed" }],
  ],
  "the opacity of a badge": [
    `<style>b { display: inline-block; margin: 30px; padding: 2px 8px; background: #facc15; color: #111; font-size: 12px }
      </style><h2>Orders</h2><b>Pending</b>`,
    "b { opacity: .6 }",
    [{ what: "opacity", to: 0.6 }],
  ],
  "the opacity of an icon in two colours": [
    `<style>i { display: block; width: 14px; height: 14px; margin: 30px; border: 5px solid #0e7490; border-radius: 50%;
      background: #f59e0b }</style><h2>Status</h2><i></i>`,
    "i { opacity: .5 }",
    [{ what: "opacity", from: 1 }],
  ],
  "a gradient over a photograph": [
    `<style>header { height: 300px; --to: #f9a97a; background: linear-gradient(45deg, #f35858e0, var(--to) 60%, #f35858e0 140%),
      ${PHOTOGRAPH} } h2 { padding: 60px; color: #fff }</style><header><h2>Welcome aboard</h2></header>`,
    "header { --to: #7a70b0 }",
    [{ what: "gradient" }],
  ],
  "a thin bar that is gone, and no text": [
    `<style>i { display: block; width: 30px; height: 4px; margin: 30px; border-radius: 2px;
      background: linear-gradient(90deg, #0e7490 50%, #f59e0b 0) }</style><h2>Progress</h2><i></i>`,
    "i { background: linear-gradient(90deg, #0e7490 20%, #fff 0 30%, #f59e0b 0) }",
    [{ count: 1 }],
  ],
});
