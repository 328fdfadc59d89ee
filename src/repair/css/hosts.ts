/** Where a new rule can go: in which written sheet, and at the same place in the served one. */
import { classesIn } from "../../css/selectors.ts";
import { isGenerated } from "../../page/names.ts";
import type { WrittenRule } from "../../source/rule_index.ts";
import type { Stylesheet } from "../../source/stylesheets.ts";
import type { Rule, Styles } from "./rules.ts";

export type Host = Omit<Rule, "id" | "declarations">;

type Home = Pick<Rule, "sheet" | "home" | "placement">;

function writtenOf({ written }: Rule): WrittenRule | undefined {
  return written?.length === 1 ? written[0] : undefined;
}

export class Hosts {
  readonly #styles: Styles;
  readonly #isUtility: (name: string) => boolean;
  /** Whether each class of a traced rule is written as it is served. */
  readonly #isWritten = new Map<string, boolean>();
  /** The user's last stylesheet whose selectors are served as they are written. */
  readonly #home: Home;

  constructor(styles: Styles, isUtility: (name: string) => boolean) {
    [this.#styles, this.#isUtility] = [styles, isUtility];
    for (const { selector, written: [own] = [] } of styles.rules) {
      const isRenamed = own?.sheet.kind === "module" || own?.sheet.kind === "script",
        written = classesIn(own?.block.selector ?? "");
      for (const name of own ? classesIn(selector) : []) {
        if (written.includes(name) || isRenamed) this.#isWritten.set(name, written.includes(name));
      }
    }
    const homes = styles.sources.flatMap((sheets, sheet) =>
      sheets.filter(({ kind }) => kind === "global").map((home) => ({ sheet, home }))
    );
    const [last] = [/^(?!.*:\/\/).*\.(p?css|scss|less)$/, /./].flatMap((name) =>
      homes.findLast(({ home }) => name.test(home.file.name)) ?? []
    );
    this.#home = last ? this.#endOf(last.home, last.sheet) : {};
  }

  /** In a bundle, a file ends where the rules of the next begin. */
  #endOf(home: Stylesheet, sheet: number | undefined): Home {
    const traced = this.#styles.rules.filter((rule) => rule.sheet === sheet && writtenOf(rule));
    const last = traced.findLastIndex((rule) => writtenOf(rule)!.sheet === home), next = last >= 0 && traced[last + 1];
    return { sheet, home, ...next && { placement: { before: next.position! } } };
  }

  /** Whether a selector would still match after the next build, and after any swap of classes. */
  #isLasting(selector: string): boolean {
    return classesIn(selector).every((name) =>
      !this.#isUtility(name) && (this.#isWritten.get(name) ?? (!isGenerated(name) || this.#styles.classLists.has(name)))
    );
  }

  /** For a rule with a selector of its own. Without a `home`, no patch can add it. */
  own(selector: string, elements: number[]): Host {
    return { ...this.#isLasting(selector) && this.#home, selector, elements };
  }

  /** For a rule that has another's selector, and wins over it. */
  beside(rule: Rule): Host {
    const { selector, elements, media, sheet, added, home, placement, declarations } = rule, written = writtenOf(rule);
    if (added) return { selector, elements, media, sheet, added, home, placement };
    if (written?.sheet.kind === "script") {
      // A style that is composed of several, or that gives rise to several rules, has no one end.
      const origins = declarations.flatMap(({ origin }) => origin ?? []);
      const isAlone = origins.length === written.block.declarations.length &&
        origins.every(({ obstacle }) => obstacle !== "shared");
      return {
        selector,
        elements,
        media,
        sheet,
        placement: { after: rule.position },
        extends: isAlone ? origins.at(-1) : undefined,
      };
    }
    if (written) {
      const added = written.sheet.kind === "global" ? selector : written.block.selector;
      return { ...this.#endOf(written.sheet, sheet), selector, added, elements, media };
    }
    const isBefore = sheet! < this.#home.sheet! ||
      sheet === this.#home.sheet && rule.position! < (this.#home.placement?.before ?? Infinity);
    return { ...isBefore && this.#isLasting(selector) ? this.#home : { sheet }, selector, elements, media };
  }
}
