// Edits of thin, small or see-through things, where few pixels have the colours of the stylesheet.
import { PHOTOGRAPH, testStories } from "../support/stories.ts";

const BLUR = "radial-gradient(at 30% 40%, #8a7560, #0000 70%), linear-gradient(100deg, #5a545a, #33363a)";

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
  "a disc that became a square, and has no border": [
    `<style>i { display: block; width: 60px; height: 60px; margin: 30px; border-radius: 50%; background: #00bfff;
      color: #fff; font: 24px/60px sans-serif; text-align: center } html { background: #e4e4e4 }</style><h2>Services</h2><i>★</i>`,
    "i { border-radius: 1px }",
    [{ what: "radius" }],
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
  "a stop in the middle of a round gradient over a photograph": [
    `<style>header { height: 300px; --stop: #f9a97ae0;
      background: radial-gradient(at 40% 45%, #f35858e0, var(--stop) 35%, #f35858e0 90%), ${PHOTOGRAPH} }
      </style><header></header><h2>Welcome aboard</h2>`,
    "header { --stop: #7a70b0e0 }",
    [{ what: "gradient" }],
  ],
  "a stop that comes again and again over a photograph": [
    `<style>header { height: 300px; --stop: #f9a97aa0;
      background: repeating-linear-gradient(45deg, #f35858a0, var(--stop) 120px, #f35858a0 240px), ${PHOTOGRAPH} }
      </style><header></header><h2>Welcome aboard</h2>`,
    "header { --stop: #f970b0a0 }",
    [{ what: "gradient" }],
  ],
  "the dashes under a heading, which are no words": [
    `<style>i { display: block; width: 44px; height: 4px; margin: 30px;
      background: repeating-linear-gradient(90deg, #333 0 8px, #fff 0 12px) }</style><h2>Our work</h2><i></i>`,
    "i { background: repeating-linear-gradient(90deg, #333 0 4px, #fff 0 8px) }",
    [{ what: "other" }],
  ],
  "the colour of a heading that runs into a light part of a photograph": [
    onPhotograph(
      "p { margin: 60px 10px; color: #fff; font: bold 36px 'Liberation Sans' }",
      "<p>One stop web hosting</p>",
    ),
    "p { color: #9b9ef5 }",
    [{ what: "color", of: "text", from: "#ffffff", to: "#9b9ef5" }],
  ],
  "the opacity of a picture on a ground that it hides": [
    `<style>div { width: 300px; margin: 30px; background: #888 } i { display: block; height: 200px; background: ${BLUR} }
      </style><h2>Gallery</h2><div><i></i></div>`,
    "i { opacity: .4 }",
    [{ what: "opacity", to: 0.4 }],
  ],
  "the opacity of a soft picture, against a JPEG": [
    `<style>i { display: block; width: 300px; height: 200px; margin: 30px; background: ${BLUR} }</style><h2>Gallery</h2><i></i>`,
    "i { opacity: .6 }",
    [{ what: "opacity", description: /is 0\.(59|6|61), not 1/ }],
    "jpeg",
  ],
  "a pale shadow on a strong fill": [
    `<style>html { background: #3758f9 } p { width: 120px; margin: 40px; padding: 14px 24px; border-radius: 6px;
      background: #fff; box-shadow: 0 1px 3px #a6afc366 }</style><p>Download now</p>`,
    "p { box-shadow: none }",
    [{ what: "shadow" }],
  ],
  "a grey border that a JPEG has half a pixel off": [
    `<style>p { width: 82px; margin: 30px; padding: 12px; border: 2px solid #ced4da; border-radius: 4px;
      translate: .5px .5px; will-change: translate }</style><h2>Guests</h2><p>Adults</p>`,
    "p { border-color: #b6689b; translate: none }",
    [{ what: "color", of: "border", from: /^#[cd]/ }],
    "jpeg",
  ],
  "the gap between a pale checkbox and its label": [
    `<style>p { margin: 30px; font: 14px/16px Inter; color: #000 }
      i { float: left; margin: 1px 8px 0 0; padding: 6px; border: 1px solid #e7ebf1; border-radius: 6px }</style>
      <h2>Create an account</h2><p><i></i>I agree to the privacy policy</p>`,
    "i { margin-right: 28px }",
    [{ what: "space", axis: "x" }],
  ],
  "a drawing that was pushed by half a pixel": [
    `<style>i { display: block; width: 110px; height: 110px; margin: 50px; border: 1px solid #777; rotate: 45deg;
      background: radial-gradient(#0e7490 30px, #0000 31px) }</style><h2>Features</h2><p>All that you need</p><i></i><p>And more</p>`,
    "h2 { margin-bottom: 40px } i { translate: 0 .5px }",
    [{ what: "space" }],
  ],
});
