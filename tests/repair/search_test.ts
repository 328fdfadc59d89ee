import assert from "node:assert/strict";
import { Draft } from "../../src/repair/css/draft.ts";
import { Objective } from "../../src/repair/objective/term.ts";
import { descend } from "../../src/repair/search/descent.ts";
import { Parameter } from "../../src/repair/search/parameter.ts";
import { RoundValues } from "../../src/repair/search/round_values.ts";
import { queryFor } from "../../src/repair/search/scope.ts";
import { search } from "../../src/repair/search/search.ts";
import { Random } from "../support/random.ts";

const LAYOUT = { width: 1280, elements: [{ number: 0, fontSize: 16, children: [] }] };

function declared(property, value) {
  return { rule: { selector: ".a", elements: [0] }, property, value, parts: [{ text: value, resolved: value }] };
}

const listed = (draft) => draft.declarations().map((each) => `${each.property}: ${draft.valueOf(each)}`);

/** A page that needs no browser. `measure` gives its distances from its declarations' values; the design's are `wanted`. */
function model(values, measure, wanted, { specified, terms = [] } = {}) {
  const declarations = Object.entries(values).map(([property, value]) => declared(property, value));
  const valuesIn = (draft) => Object.fromEntries(declarations.map((each) => [each.property, draft.valueOf(each)]));
  const read = (draft) => ({ layout: measure(valuesIn(draft)), type: [], paint: [] });
  const objective = new Objective(wanted.map((length, i) => ({
    ...{ quantity: "y", relation: "gap", channel: "layout", slack: 1, unit: 8, weight: 1, elements: [0], container: 0 },
    error: ({ layout }) => layout[i] - length,
    ...terms[i],
  })));
  const page = {
    draft: new Draft(),
    overflows: (_values) => false,
    apply: (draft) => Promise.resolve(void (page.draft = draft)),
    try: (trials) => Promise.resolve(trials.map(({ draft }) => read(draft))),
    problems: () => Promise.resolve({ overflow: page.overflows(valuesIn(page.draft)) ? 50 : 0, texts: [] }),
  };
  const candidates = declarations.flatMap((declaration) =>
    declaration.property === "align-items"
      ? ["flex-end", "center"].map((text) => ({
        slot: { declaration, places: [] },
        text,
        price: 0.3,
        channels: ["layout"],
        isSpecified: text === specified,
      }))
      : Parameter.allIn(declaration, declaration.property, 0, 0.55, ["layout"])
  );
  return {
    page,
    lossOf: (draft) => Promise.resolve(objective.loss(objective.errors(read(draft)))),
    async descend(draft = new Draft(), hasTime = () => true) {
      await page.apply(draft);
      await descend({
        ...{ page, objective, hasTime, readings: read(draft), layout: LAYOUT, values: new RoundValues([]) },
        problems: { overflow: 0, texts: [] },
        candidatesFor: () => candidates,
      });
      return page.draft;
    },
  };
}

/** Each distance is one declaration's length. */
const spaced = (values, wanted) => model(values, (now) => Object.values(now).map(parseFloat), wanted);

Deno.test("the descent restores each wrong length at a round value, and leaves the right ones", async () => {
  const random = new Random("descent"), properties = ["margin-top", "padding-top", "row-gap"];
  for (let run = 0; run < 20; run++) {
    const right = properties.map(() => 8 * random.int(1, 6)), isSpoiled = properties.map(() => random.int(0, 9) < 6);
    const { descend } = spaced(
      Object.fromEntries(properties.map((name, i) => [name, `${right[i] + (isSpoiled[i] ? random.int(5, 20) : 0)}px`])),
      right.map((length) => length + random.int(-3, 3) / 10),
    );
    assert.deepEqual(
      listed(await descend()).sort(),
      properties.flatMap((name, i) => isSpoiled[i] ? `${name}: ${right[i]}px` : []),
    );
  }
});

Deno.test("a drift of a pixel gets no edit", async () => {
  assert.deepEqual(listed(await spaced({ "margin-top": "16px" }, [17]).descend()), []);
});

Deno.test("a keyword that explains an offset beats a length that does too", async () => {
  const offsets = { "stretch": 0, "center": 40, "flex-end": 80 };
  const offsetBy = (wanted) =>
    model(
      { "padding-top": "8px", "align-items": "stretch" },
      (now) => [parseFloat(now["padding-top"]) + offsets[now["align-items"]]],
      [wanted],
    );
  assert.deepEqual(listed(await offsetBy(48).descend()), ["align-items: center"]);
  assert.deepEqual(listed(await offsetBy(24).descend()), ["padding-top: 24px"]);
});

Deno.test("a keyword that the design's layers give is tried before any length", async () => {
  const measure = (values) => {
    const offset = parseFloat(values["padding-top"]) + (values["align-items"] === "center" ? 40 : 0);
    return [offset, offset, parseFloat(values["padding-top"]) + parseFloat(values["margin-top"])];
  };
  // The padding alone mends all three distances, and so makes up for the keyword and the margin.
  const values = { "align-items": "flex-start", "padding-top": "8px", "margin-top": "8px" }, wanted = [48, 48, 56];
  assert.deepEqual(listed(await model(values, measure, wanted).descend()), ["padding-top: 48px"]);
  assert.deepEqual(listed(await model(values, measure, wanted, { specified: "center" }).descend()), [
    "align-items: center",
    "margin-top: 48px",
  ]);
});

Deno.test("the descent ends when one stage undoes another's edit in every pass", async () => {
  // A border wants one length, and three distances another.
  const terms = [{ quantity: "border", channel: "paint", weight: 2 }];
  const { descend } = model({ height: "24px" }, ({ height }) => Array(4).fill(parseFloat(height)), [24, 40, 40, 40], {
    terms,
  });

  let checks = 0;
  await descend(new Draft(), () => ++checks < 5000);
  assert.ok(checks < 5000);
});

Deno.test("type that is right is not made wrong to mend distances", async () => {
  const measure = ({ height }) => Array(4).fill(parseFloat(height)),
    terms = [{ quantity: "leading", channel: "type", weight: 0.5 }];
  assert.deepEqual(listed(await model({ height: "24px" }, measure, [24, 40, 40, 40], { terms }).descend()), []);
});

Deno.test("an edit that only moves an error elsewhere is not made", async () => {
  const { descend } = model({ "row-gap": "8px" }, (now) => [0, 0].fill(parseFloat(now["row-gap"])), [8, 48]);
  assert.deepEqual(listed(await descend()), []);
});

Deno.test("a wider gap and the wider container that it needs are edited together", async () => {
  // Three columns share the container, and are the right width as it is.
  const { descend } = model(
    { "row-gap": "8px", "height": "616px" },
    (now) => {
      const gap = parseFloat(now["row-gap"]), column = (parseFloat(now.height) - 2 * gap) / 3;
      return [gap, gap, column, column, column];
    },
    [32, 32, 200, 200, 200],
  );
  assert.deepEqual(listed(await descend()).sort(), ["height: 664px", "row-gap: 32px"]);
});

Deno.test("round gaps give way where their small errors add up down the page", async () => {
  const places = Array(6).fill({ relation: "place", slack: 2.5, weight: 0.5, wanted: 500 });
  const { descend } = model(
    Object.fromEntries([0, 1, 2, 3, 4].map((i) => [`padding-${i}`, "8px"])),
    (now) => {
      const gaps = Object.values(now).map(parseFloat);
      return [...gaps, ...Array(6).fill(gaps.reduce((a, b) => a + b))];
    },
    [...Array(5).fill(30.5), ...Array(6).fill(152.5)],
    { terms: [...Array(5).fill({ slack: 2 }), ...places] },
  );
  const gaps = listed(await descend()).map((edit) => parseFloat(edit.split(" ")[1]));
  assert.ok(gaps.every((gap) => Math.abs(gap - 30.5) <= 2), gaps.join());
  assert.ok(Math.abs(gaps.reduce((a, b) => a + b) - 152.5) <= 2.5, gaps.join());
});

Deno.test("two margins that collapse into one gap are narrowed together", async () => {
  const { descend } = model(
    { "margin-bottom": "48px", "margin-top": "48px" },
    (now) => [0, 0, 0].fill(Math.max(...Object.values(now).map(parseFloat))),
    [16, 16, 16],
  );
  assert.deepEqual(listed(await descend()).sort(), ["margin-bottom: 16px", "margin-top: 16px"]);
});

Deno.test("an edit that harms the page is taken back, and the others stay", async () => {
  const { page, descend } = spaced({ "margin-top": "8px", "row-gap": "8px" }, [48, 24]);
  page.overflows = (now) => parseFloat(now["margin-top"]) > 30;
  assert.deepEqual(listed(await descend()), ["row-gap: 24px"]);
});

/** What a screenshot showed: one text, in this colour where the design's is black. */
const shown = (ink = [0, 0, 0], top = 0) => ({
  unsettled: [],
  survey: {
    texts: new Map([[0, {
      ...{ words: [0, 3], design: [0, 0, 90, 12], page: [0, top, 90, top + 12] },
      ink: { design: [0, 0, 0], page: ink, doubt: 2 },
    }]]),
    boxes: new Map(),
  },
  ...{ objective: { terms: [] }, errors: [], faults: [] },
});

/** Searches with rounds that each add the given properties. Each takes its `gains` off the loss. */
async function searched([first, ...later], gains, steps = {}) {
  const heard = [], names = (draft) => draft.declarations().map(({ property }) => property);
  const { draft } = await search(shown(), {
    improve: (draft) =>
      Promise.resolve(
        (draft.edits.size === 0 ? first : later.shift() ?? []).reduce(
          (draft, name) => draft.with({ declaration: declared(name, "0"), places: [] }, "8px", 0.5),
          draft,
        ),
      ),
    confirm: (draft) => Promise.resolve({ draft, assessment: shown() }),
    lossOf: (draft) => Promise.resolve(names(draft).reduce((loss, name) => loss - gains[name], 100)),
    hasTime: () => true,
    onBest: ({ draft }) => heard.push(names(draft).join(" ")),
    ...steps,
  });
  return { best: names(draft).join(" "), heard };
}

Deno.test("each round that a screenshot bears out becomes the best draft", async () => {
  assert.deepEqual(await searched([["top"], ["left"]], { top: 3, left: 2 }), {
    best: "top left",
    heard: ["top", "top left"],
  });
});

Deno.test("a round that is worse, or not worth its price, is dropped for the best so far", async () => {
  for (const left of [-2, 0.4]) {
    assert.deepEqual(await searched([["top"], ["left"]], { top: 3, left }), { best: "top", heard: ["top"] });
  }
  assert.deepEqual(await searched([["top"]], { top: -1 }), { best: "", heard: [] });
});

Deno.test("a round that is worse gets one more, which may make it the best", async () => {
  const { best, heard } = await searched([["top"], ["left"]], { top: -1, left: 5 });
  assert.deepEqual([best, heard], ["top left", ["top left"]]);
});

Deno.test("of a round that is worse as a whole, the first edits are tried alone", async () => {
  const gains = { top: 3, left: 2, right: 1, bottom: -9 };
  assert.equal((await searched([Object.keys(gains)], gains)).best, "top left");
});

Deno.test("a round that spoils a colour in the screenshot is dropped, whatever it gains", async () => {
  const confirm = (draft) =>
    Promise.resolve({ draft, assessment: shown(draft.edits.size > 1 ? [240, 240, 240] : undefined) });
  assert.equal((await searched([["top"], ["color"]], { top: 3, color: 50 }, { confirm })).best, "top");
});

Deno.test("a colour that was right is not repainted to suit a later misreading of the design", async () => {
  const grey = [90, 90, 90],
    misread = (ink) => {
      const assessment = shown(ink);
      assessment.survey.texts.get(0).ink.design = grey;
      return assessment;
    };
  const bestWith = async (ink) => {
    const confirm = (draft) => Promise.resolve({ draft, assessment: draft.edits.size > 1 ? misread(ink) : shown() });
    return (await searched([["top"], ["left"]], { top: 3, left: 50 }, { confirm })).best;
  };
  assert.equal(await bestWith(grey), "top");
  assert.equal(await bestWith([0, 0, 0]), "top left");
});

Deno.test("a round that takes words out of their place is dropped, whatever it gains", async () => {
  const confirm = (draft) => Promise.resolve({ draft, assessment: shown(undefined, draft.edits.size > 1 ? 6 : 0) });
  assert.equal((await searched([["top"], ["width"]], { top: 3, width: 50 }, { confirm })).best, "top");
});

Deno.test("a round after which a text no longer shows is dropped", async () => {
  const faded = (contrast) => {
    const assessment = shown();
    assessment.survey.texts.get(0).contrast = contrast;
    return assessment;
  };
  const confirm = (draft) => Promise.resolve({ draft, assessment: faded(draft.edits.size > 1 ? 3 : 200) });
  assert.equal((await searched([["top"], ["padding"]], { top: 3, padding: 50 }, { confirm })).best, "top");
});

Deno.test("a round that gets no screenshot is dropped", async () => {
  assert.deepEqual(await searched([["top"]], { top: 3 }, { confirm: () => Promise.resolve(undefined) }), {
    best: "",
    heard: [],
  });
});

Deno.test("when the deadline falls between two fixes, only the confirmed one is listed", async () => {
  const run = async (isUp, confirmable = Infinity) => {
    const { page, descend, lossOf } = spaced({ "margin-top": "8px", "row-gap": "8px" }, [48, 24]), confirmed = [];
    const { draft } = await search(shown(), {
      lossOf,
      hasTime: () => !isUp(page),
      improve: (draft) => descend(draft, () => !isUp(page) && (confirmable > 1 || page.draft === draft)),
      confirm: (draft) =>
        Promise.resolve(
          confirmed.length < confirmable ? (confirmed.push(listed(draft)), { draft, assessment: shown() }) : undefined,
        ),
      onBest() {},
    });
    return { fixes: listed(draft), confirmed, inPage: listed(page.draft) };
  };
  const first = ["margin-top: 48px"], both = [...first, "row-gap: 24px"];
  assert.deepEqual((await run(() => false)).fixes, both);
  // Before the second is found.
  assert.deepEqual(await run(({ draft }) => draft.edits.size > 0), { fixes: first, confirmed: [first], inPage: first });
  // After it is found in a round of its own, and before its screenshot.
  assert.deepEqual(await run(({ draft }) => draft.edits.size > 1, 1), {
    fixes: first,
    confirmed: [first],
    inPage: both,
  });
});

Deno.test("a scoped edit takes the page's own breakpoint, or else a usual one", () => {
  assert.equal(queryFor(1440, [375], ["(max-width: 600px)"]), "(min-width: 601px)");
  assert.equal(queryFor(1440, [375, 768], ["(max-width: 600px)", "(width >= 60em)"]), "(min-width: 960px)");
  assert.equal(queryFor(375, [768, 1440], []), "(max-width: 767px)");
  assert.equal(queryFor(1280, [375, 1440], []), "(min-width: 1280px) and (max-width: 1439px)");
});

Deno.test("a kick mends a distance at the cost of two others, which are then mended too", async () => {
  // The taller of two columns sets the height, so the shorter one's lengths have no slope on it at first.
  const { descend } = model(
    { "padding-top": "16px", "padding-bottom": "80px", "margin-bottom": "80px" },
    (now) => {
      const [top, ...feet] = Object.values(now).map(parseFloat);
      return [top, ...feet.map((foot) => Math.max(100, top + foot))];
    },
    [48, 100, 100],
    { terms: [{ weight: 2 }] },
  );
  const [top, ...feet] = listed(await descend()).map((each) => parseFloat(each.split(": ")[1]));
  assert.deepEqual([top, feet.map((foot) => foot <= 52)], [48, [true, true]]);
});

Deno.test("two slight errors are not mended at the cost of a gross one", async () => {
  const { descend } = model(
    { "margin-top": "8px" },
    (now) => {
      const length = parseFloat(now["margin-top"]);
      return [length, length, 40 * length];
    },
    [16, 16, 320],
    { terms: [{ weight: 3 }, { weight: 3 }] },
  );
  assert.deepEqual(listed(await descend()), []);
});

Deno.test("a unit in capitals is rounded as that unit, and stays as it is written", async () => {
  assert.deepEqual(listed(await spaced({ "margin-top": "36PX" }, [55.4]).descend()), ["margin-top: 56PX"]);
});

Deno.test("rems are round as rems where the root's size makes no round pixels", () => {
  const offered = (root) => new RoundValues([]).near(2.46, "padding", "rem", root).map(({ value }) => value);
  assert.ok(offered(13).includes(2.5) && offered(13).every((value) => value === Number(value.toFixed(2))));
  assert.ok(offered(16).includes(39 / 16));
});
