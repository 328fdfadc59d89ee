// One `text-align` is one cause, and what only moved sideways is none.
import { testStories } from "../support/stories.ts";

const aligned = (from, to) => [{ what: "alignment", from, to }];

testStories("alignments", {
  "a lone heading goes to the side of its band": [
    `<header style="padding: 20px; background: #e0e7ff; text-align: center"><h2>Island ferries</h2></header>`,
    "h2 { text-align: left }",
    aligned("center", "left"),
  ],
  "or to a column that other bands keep": [
    `<header style="padding: 20px 70px; background: #e0e7ff; text-align: center"><h2>Island ferries</h2></header>
    <main style="padding: 20px 70px"><p>Boats leave on the hour</p><p>Dogs travel free</p></main>`,
    "h2 { text-align: left }",
    aligned("center", "left"),
  ],
  "or to the margin that its neighbour keeps": [
    `<main style="padding: 20px 70px"><h2 style="text-align: center">Island ferries</h2><p>Boats leave on the hour</p>`,
    "h2 { text-align: right !important }",
    aligned("center", "right"),
  ],
  "lines in a column that draws nothing": [
    `<main style="display: flex; padding: 20px"><div style="width: 130px">Timetable</div><div id="column" style="width: 220px">
    <p>Boats leave on the hour</p><p>Dogs travel free</p><p>Fares</p></div></main>`,
    "#column { text-align: center }",
    aligned("left", "center"),
  ],
  "large letters, whose side bearings differ": [
    `<div id="column" style="margin-left: 110px; width: 290px; font: 56px/80px 'Liberation Sans'">Ferries<br>Voyages now<br>Pier</div>`,
    "#column { text-align: center }",
    aligned("left", "center"),
  ],
  "a label in a button with another padding": [
    `<p>Boats leave on the hour</p><button style="margin: 20px; padding: 8px 60px; border: 0; background: #2563eb;
    color: #fff; font: inherit">Buy now</button>`,
    "button { padding-left: 10px !important }",
    [{ what: "space" }],
  ],
});
