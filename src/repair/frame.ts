/** One design and the tab that shows the page at its width: how the page stood at first, and the best draft since. */
import { Declarations } from "./css/declarations.ts";
import { Draft } from "./css/draft.ts";
import { readStyles } from "./css/read_styles.ts";
import type { Styles } from "./css/rules.ts";
import type { Shot } from "../design/surveyor.ts";
import type { Size } from "../image/box.ts";
import type { Sources } from "../source/sources.ts";
import type { Assessor } from "./assessor.ts";
import type { Clock } from "./clock.ts";
import type { Design } from "./designs.ts";
import type { Assessment } from "./objective/assess.ts";
import { isWrong } from "./objective/term.ts";
import type { LivePage } from "./page/live_page.ts";
import { Candidates } from "./search/candidates.ts";
import { descend } from "./search/descent.ts";
import { RoundValues } from "./search/round_values.ts";
import { Scoper } from "./search/scope.ts";
import { type Confirmed, search } from "./search/search.ts";

export interface SearchLimits {
  clock: Clock;
  /** Whether this frame's share of the time lasts. */
  hasTime(): boolean;
  /** Where its draft must do no harm, besides its own width. */
  widths: number[];
}

/** A draft, with the screenshot that confirmed it. */
export type ConfirmedShot = Confirmed & { shot: Shot };

export class Frame {
  readonly live: LivePage;
  /** The page's window is another while a draft is checked for harm. */
  readonly viewport: Size;
  readonly scale: number;
  readonly untouched: ConfirmedShot;
  best: ConfirmedShot;
  #styles?: Promise<Styles & { declarations: Declarations }>;

  /** `first` is the assessor's last assessment, of the page with no edit. */
  constructor(
    readonly design: Design,
    readonly assessor: Assessor,
    private readonly first: Assessment,
    private readonly sources: Sources,
  ) {
    this.live = assessor.live;
    [this.viewport, this.scale] = [this.live.viewport, this.live.scale];
    this.best = this.untouched = { draft: new Draft(), assessment: first, shot: assessor.shot! };
  }

  /** Whether anything differs that a stylesheet could mend. */
  get isMendable(): boolean {
    return this.first.objective.terms.some((term, i) => isWrong(term, this.first.errors[i]));
  }

  /** The rules that apply at this width. */
  styles(): Promise<Styles & { declarations: Declarations }> {
    return this.#styles ??= readStyles(this.live.page, this.sources).then((styles) => {
      this.live.nextRule = styles.rules.length;
      return { ...styles, declarations: new Declarations(this.first.survey.layout, styles) };
    });
  }

  /** Keeps each new best as it is confirmed. */
  async findFixes({ clock, hasTime, widths }: SearchLimits, onBest: (best: Confirmed) => void): Promise<void> {
    const { live, first, assessor } = this, { rules, queries, declarations } = await this.styles();
    const { specs } = first.survey,
      candidates = new Candidates(declarations, rules, specs),
      values = new RoundValues(rules, specs);
    const problems = await live.problems(),
      scoper = new Scoper(live, declarations, queries, widths, problems.overflow > 1);
    await search(first, {
      hasTime,
      onBest: (best) => {
        this.best = { ...best, shot: assessor.shot! };
        onBest(best);
      },
      async improve(draft, { objective, survey, gauges }) {
        const { layout } = draft.edits.size > 0 ? survey : first.survey;
        await live.apply(draft);
        const readings = await live.read();
        await descend({
          ...{ page: live, objective, readings, layout, values, problems, hasTime },
          candidatesFor: (term) => {
            const { quantity, container } = term;
            const behind = quantity === "fill" ? layout.elements[container].parent?.number ?? 0 : container;
            return candidates.for(term, layout, gauges.fill(readings.paint, behind));
          },
        });
        return live.draft;
      },
      confirm: (unscoped) =>
        clock.confirming(
          scoper.scoped(unscoped).then(async (draft) => ({ draft, assessment: await assessor.assess() })),
        ),
      lossOf: async (draft, { objective }) => objective.loss(objective.errors(await live.read(draft))),
    });
  }
}
