// Edits of a part of a line, and edits whose parts are one cause.
import { PHOTOGRAPH, testStories } from "../support/stories.ts";

const TEXT = "<h2>Island ferries</h2><p>Boats leave on the hour from the north pier</p>";
const dots = (gap) =>
  `<style>i { display: inline-block; box-sizing: border-box; width: 10px; height: 10px; margin: ${gap}px;
  border: 1px solid #234; border-radius: 5px } #on { background: #a71f4a; border: 0 }</style>
  ${TEXT}<p style="margin: 20px"><i></i><i id="on"></i><i></i></p>`;
const column = (share, color) =>
  `<div style="width: ${share}%; height: 90px; margin: 10px auto; background: ${color}"><p>North pier</p></div>`;

testStories("parts", {
  "a thick rule is a border": [
    `${TEXT}<hr style="width: 200px; border: 0; border-top: 5px solid #2c3e50">${TEXT}`,
    "hr { border-color: #7a9070 !important }",
    [{ of: "border", to: "#7a9070" }],
  ],
  "rings have another border": [dots(12), "i { border-color: #e80 }", [{ of: "border", count: 2 }]],
  "one dot of a row has another fill": [
    dots(2),
    "#on { background: #3a6 }",
    [{ of: "fill", from: "#a71f4a", to: "#33aa66" }],
  ],
  "a band and the large icon beside it have another colour": [
    `<style>body { --tone: #7fbbda }</style><div style="height: 200px; background: var(--tone)">${TEXT}</div>
    <p style="font: bold 90px/100px 'DejaVu Sans'; color: var(--tone)">Ferries</p>`,
    "body { --tone: #aa7db8 }",
    [{ what: "color", of: "fill" }],
  ],
  "two bands from rim to rim are faded": [
    `<div style="height: 200px; background: #333"></div><footer style="color: #fff">
    <div style="height: 140px; background: #046e5a">${TEXT}</div><div style="height: 60px; background: #002821"></div></footer>
    <style>h2 { margin: 0 }</style>`,
    "footer { opacity: 0.4 }",
    [{ what: "opacity", to: 0.4 }],
  ],
  "a bar has grown over a photograph, which is not gone": [
    `<div style="height: 330px; background: ${PHOTOGRAPH}"></div>${TEXT}
    <nav style="position: absolute; top: 0; width: 100%; background: #fff"><p style="margin: 16px">Home and timetables</p></nav>`,
    "nav p { margin-top: 166px !important }",
    [{ what: "space", axis: "y" }, { what: "other" }],
  ],
  "the columns of a container give way to its width": [
    `<main style="width: 360px; margin: auto">${TEXT}${TEXT}${column(100, "#cde")}${column(50, "#edc")}</main>`,
    "main { width: 420px !important }",
    [{ what: "size", from: 360, to: 420 }],
  ],
});
