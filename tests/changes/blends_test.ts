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
    [{ what: "opacity", to: 0.6 }],
    "jpeg",
  ],
  "a pale shadow on a strong fill": [
    `<style>html { background: #3758f9 } p { width: 120px; margin: 40px; padding: 14px 24px; border-radius: 6px;
      background: #fff; box-shadow: 0 1px 3px #a6afc366 }</style><p>Download now</p>`,
    "p { box-shadow: none }",
    [{ what: "shadow" }],
  ],
  "a grey border that a JPEG has blurred": [
    `<style>p { width: 80px; margin: 30.5px; padding: 12px; border: 2px solid #ced4da; border-radius: 4px }</style>
      <h2>Guests</h2><p>Adults</p>`,
    "p { border-color: #b6689b }",
    [{ what: "color", of: "border" }],
    "jpeg",
  ],
  "the gap between a pale checkbox and its label": [
    `<style>p { margin: 30px; font: 14px/16px Inter; color: #000 }
      i { float: left; margin: 1px 8px 0 0; padding: 6px; border: 1px solid #e7ebf1; border-radius: 4px }</style>
      <h2>Create an account</h2><p><i></i>I agree to the privacy policy</p>`,
    "i { margin-right: 28px }",
    [{ what: "space", axis: "x" }],
  ],
  "a screenshot at another size, and not the text in it": [
    `<style>html { background: #3758f9 } section { width: 400px; margin: 30px auto 0; display: flex; font-size: 12px }
      nav { width: 90px; height: 500px; padding: 8px; background: #1c2434; color: #fff } main { flex: 1; padding: 8px; background: #f1f5f9 }
      </style><section><nav><p>Dashboard<p>Calendar<p>Settings</nav><main><p>Total views this week<p>Payments received<p>Profit by region<p style="color: #829cbd; font-size: 8px; border-bottom: 1px dotted">Received amount and due amount</main></section>`,
    "section { scale: 1.1; transform-origin: top }",
    [{ what: "size", from: 400, to: 440 }, { what: "other" }],
  ],
  "a drawing that was pushed by half a pixel": [
    `<style>i { display: block; width: 110px; height: 110px; margin: 50px; border: 1px solid #777; rotate: 45deg;
      background: radial-gradient(#0e7490 30px, #0000 31px) }</style><h2>Features</h2><p>All that you need</p><i></i><p>And more</p>`,
    "h2 { margin-bottom: 40px } i { translate: 0 .5px }",
    [{ what: "space" }],
  ],
  "a disc that is gone from above a heading": [
    `<style>header { padding: 60px; text-align: center; color: #fff; background: #463946 }
      i { display: block; width: 60px; margin: 0 auto 30px; padding: 18px 0; border-radius: 50%; background: #4eb980 }
      </style><header><i>→</i><h2>Hello from the studio</h2></header><p>What we do</p>`,
    "i { display: none }",
    [{ what: "removed" }],
  ],
});
