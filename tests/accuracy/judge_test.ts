import assert from "node:assert/strict";
import { shortfalls, type Tally } from "../../scripts/accuracy/floors.ts";
import { type Answer, causeFault, type Expectation, judgeText } from "../../scripts/accuracy/judge.ts";

type Stated = NonNullable<Answer["causes"]>[number];

const boxes = [{ x: 100, y: 100, width: 200, height: 40 }], places = boxes;
const grey: Expectation = { what: "color", of: "text", from: "#7f7f7f", to: "#1f314f", boxes };
const word: Expectation = { what: "text", boxes };

function judge(expect: Expectation[], answer: Answer, source = "design.png") {
  const faults = expect.map((wanted) => ({ ...wanted, edit: "an edit" }));
  return causeFault({ name: "", family: "", group: "", source, target: "page.png", expect: faults }, answer) ?? "right";
}

const changed = (...causes: Stated[]): Answer => ({ verdict: "changed", causes });

Deno.test("judge: a finished page must be noise, and a page with a fault changed", () => {
  assert.equal(judge([], { verdict: "noise" }), "right");
  assert.match(judge([], changed()), /verdict is changed/);
  assert.match(judge([word], { verdict: "noise" }), /verdict is noise/);
  assert.match(judge([word], { verdict: "changed" }), /^missed text/);
});

Deno.test("judge: each kind's values must be stated, and near the truth", () => {
  const table: [Expectation, right: Partial<Stated>, ...wrong: Partial<Stated>[]][] = [
    [grey, { of: "text", from: "#888888", to: "#1f314f" }, { from: "#dfdfdf" }, { to: "#4f314f" }, { of: "fill" }],
    [{ ...grey, of: "fill" }, { of: "fill", from: "#818181", to: "#1f314f" }, { from: "#888888" }],
    [{ what: "text-size", from: 14, to: 16, boxes }, { from: 10, to: 11.5 }, { to: 12.5 }, { from: 13 }],
    [{ what: "text-weight", from: 400, to: 700, boxes }, { from: 1.2, to: 2 }, { to: 1 }],
    [{ what: "letter-spacing", from: 0, to: 1, boxes }, { from: 1.4, to: 2.3 }, { to: 4 }],
    [{ what: "line-height", from: 24, to: 30, boxes }, { from: 24, to: 30 }, { from: 26, to: 32 }],
    [{ what: "radius", from: 4, to: 14, boxes }, { from: 5, to: 12 }, { to: 20 }],
    [{ what: "space", axis: "y", from: 16, to: 32, boxes }, { axis: "y", from: 23, to: 39 }, { to: 31 }, { axis: "x" }],
    [{ what: "size", axis: "x", lengths: [[307, 330]], boxes }, { axis: "x", from: 307, to: 331 }, { from: 300 }, {
      axis: "y",
    }],
  ];
  for (const [wanted, right, ...wrongs] of table) {
    const cause = { what: wanted.what, places, ...right };
    assert.equal(judge([wanted], changed(cause)), "right");
    for (const wrong of [...wrongs, { from: undefined, to: undefined }]) {
      assert.match(judge([wanted], changed({ ...cause, ...wrong })), /^wrong values/, JSON.stringify([wanted, wrong]));
    }
  }
});

Deno.test("judge: a JPEG excuses a rougher colour in the design, not in the page", () => {
  const cause: Stated = { what: "color", of: "text", from: "#7f7f7f", to: "#1f314f", places };
  assert.match(judge([grey], changed({ ...cause, from: "#9f7f7f" })), /^wrong values/);
  assert.equal(judge([grey], changed({ ...cause, from: "#9f7f7f" }), "design.jpg"), "right");
  assert.match(judge([grey], changed({ ...cause, to: "#3f314f" }), "design.jpg"), /^wrong values/);
});

Deno.test("judge: every fault needs its kind and place, with little else", () => {
  const cause: Stated = { what: "text", places }, other: Stated = { what: "other", places };
  assert.equal(judge([word], changed(other, cause, other)), "right");
  assert.match(judge([word], changed(other)), /^missed text/);
  assert.match(judge([word, grey], changed(cause)), /^missed color/);
  assert.match(judge([word], changed({ ...cause, places: [{ ...boxes[0], y: 200 }] })), /^wrong place/);
  assert.match(judge([word], changed({ ...cause, places: [{ x: 0, y: 0, width: 900, height: 800 }] })), /^wrong place/);
  assert.match(judge([word], { ...changed(cause, other), causesOmitted: 2 }), /^4 causes/);
});

Deno.test("judge: a changed character is found by any cause on it, and named only if none speaks of style", () => {
  const unedited = { name: "", way: "", source: "", target: "", isShifted: false };
  const edited = { ...unedited, edit: { from: "1,250", to: "1.250", box: boxes[0] } };
  const checks = (item, ...causes: Stated[]) => judgeText(item, changed(...causes)).checks;
  const text = { what: "text", places }, spacing = { what: "letter-spacing", places }, gap = { what: "space", places };
  assert.deepEqual(judgeText(edited, changed(text)), { checks: { found: true, named: true }, fault: undefined });
  assert.deepEqual(checks(edited, text, spacing), { found: true, named: false });
  assert.deepEqual(checks(edited, { ...text, places: [{ ...boxes[0], y: 140 }] }), { found: false, named: false });
  assert.deepEqual(checks({ ...edited, isShifted: true }, gap), { found: false, named: false });
  assert.deepEqual(checks({ ...unedited, isShifted: true }, gap), { quiet: true });
  assert.match(judgeText(unedited, changed(gap)).fault!, /^not quiet \(said: space\)/);
});

Deno.test("floors: a score under its floor, or with no cases, falls short in the suites that ran", () => {
  const floors = { "rules": 80, "mocks": 70, "mocks/word": 100, "mocks/finished": 100 };
  const tallies = new Map<string, Tally>([["rules", [8, 10]], ["mocks", [69, 100]], ["mocks/word", [7, 7]]]);
  assert.deepEqual(shortfalls(floors, ["rules"], tallies), []);
  assert.deepEqual(shortfalls(floors, ["rules", "mocks"], tallies), [
    "mocks is 69/100, under its floor of 70%",
    "mocks/finished is 0/0, under its floor of 100%",
  ]);
});
