/** What a trace says of each served declaration: where it is written, and whether it can be edited there. */
import type { WrittenBlock, WrittenDeclaration } from "../css/syntax.ts";
import { type FileLine, placeAt } from "./files.ts";
import type { TextEdit } from "./patch.ts";
import { conditionsOf, isSame, type WrittenRule } from "./rule_index.ts";
import type { Stylesheet } from "./stylesheets.ts";
import type { Trace, TracedDeclaration } from "./trace.ts";

/** Where a declaration is written. */
export interface Origin extends FileLine {
  /** As the file spells them. */
  selector: string;
  value: string;
  /** Why another value there would not do the same to the page as it does in the served rule. */
  obstacle?: "computed" | "shared";
  /** The edit that gives it another value, with any `!important`. */
  edit(value: string): TextEdit;
  /** The edit that puts a declaration after the last of its rule's. */
  append?(property: string, value: string): TextEdit;
}

export interface SheetSource {
  /** Those of the served text. */
  blocks: WrittenBlock[];
  /** The written sheets that it was made from, in its order. */
  sheets: Stylesheet[];
  /** The written rule. There are several if it could be any of them, and none if a tool or a dependency supplied it. */
  rulesOf(block: WrittenBlock): WrittenRule[];
  /** Ask once all of a page's sheets are traced, since only together they show what is shared. */
  locate(declaration: WrittenDeclaration): Origin | undefined;
}

export class Origins {
  /** For each written declaration, the different served rules that have it. */
  readonly #uses = new Map<WrittenDeclaration, Set<string>>();

  of({ sheet, block, declaration }: TracedDeclaration, served: WrittenDeclaration): Origin {
    const { value, start, valueStart, valueEnd } = declaration, { file } = sheet, last = block.declarations.at(-1)!;
    const isShared = (this.#uses.get(declaration)?.size ?? 0) > 1;
    const isSpelledOut = isSame(declaration, served) || file.obstacle === "encoding";
    return {
      ...placeAt(file, start),
      selector: block.atRules.at(-1)?.startsWith("@theme") ? "@theme" : block.selector,
      value,
      obstacle: !isSpelledOut ? "computed" : isShared ? "shared" : undefined,
      edit: (to) => ({ file, span: [valueStart, valueEnd], text: sheet.spell(to, declaration) }),
      append: (property, to) => ({
        file,
        span: [last.valueEnd, last.valueEnd],
        text: sheet.spellNext(property, to, last),
      }),
    };
  }

  /** `known` are sheets that it was made from, though none of its rules may show that. `user` tells like rules apart. */
  sourceOf(
    blocks: WrittenBlock[],
    { rules, declarations }: Trace,
    known: Stylesheet[] = [],
    user: string = "",
  ): SheetSource {
    for (const block of blocks) {
      for (const written of block.declarations.flatMap((served) => declarations.get(served)?.declaration ?? [])) {
        this.#uses.set(
          written,
          (this.#uses.get(written) ?? new Set()).add(user + block.selector + conditionsOf(block)),
        );
      }
    }
    const traced = [...rules.values()].flatMap(([rule, tie]) => rule && !tie ? rule.sheet : []);
    return {
      blocks,
      sheets: [...new Set([...traced, ...known])],
      rulesOf: (block) => rules.get(block) ?? [],
      locate: (served) => declarations.has(served) ? this.of(declarations.get(served)!, served) : undefined,
    };
  }
}
