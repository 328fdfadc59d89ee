/** From an edit to the file and line that made it. A place is given only if it is the one that fits. */
import { confineTo } from "../allowed_paths.ts";
import { firstWords } from "../page/names.ts";
import { descend, type PageNode } from "../page/page_tree.ts";
import { type ClassList, type ClassLists, placeOf } from "../source/class_lists.ts";
import { type FileLine, MARKUP, placeAt, SCRIPT } from "../source/files.ts";
import { isGenerated } from "../source/generated.ts";
import { Sources } from "../source/sources.ts";
import { type FoundDomEdit, switchedClasses } from "./edits/dom_edits.ts";
import type { SourceEdit } from "./edits/source_edits.ts";

/** Fewer letters are in a project by chance. */
const LEAST_LETTERS = 4;
const MAX_WORDS = 200;

/** Where a whole line went, only its file is known. */
export type SourcePlace = Pick<FileLine, "file"> & Partial<FileLine>;

export class SourceLines {
  readonly #sources: Sources;
  readonly #classLists: ClassLists;

  constructor(root: string, allowDirs?: string[]) {
    this.#sources = new Sources({ root, guardPath: confineTo(allowDirs) });
    this.#classLists = this.#sources.classLists();
  }

  #listWith(node: PageNode, name: string): ClassList | undefined {
    const [list, tie] = this.#classLists.find(node, name, (other) => this.#classLists.has(other));
    return tie ? undefined : list;
  }

  /** A class that went was in the list that has its neighbours. */
  #ofClasses(edit: FoundDomEdit): SourcePlace | undefined {
    const { node, from = "" } = edit, [[gone], added] = switchedClasses(edit), olds = from.split(" ");
    const kept = (names: string[]): string[] => names.filter((name) => node.classes.includes(name));
    const at = olds.indexOf(gone);
    const names = added.length > 0
      ? [added[0]]
      : [...kept(olds.slice(0, at)).slice(-1), ...kept(olds.slice(at)).slice(0, 1)];
    const [list, ...others] = names.map((name) => this.#listWith(node, name));
    if (!list || others.some((other) => other?.file !== list.file)) return undefined;
    return others.every((other) => other === list) ? placeOf(list, names[0]) : { file: list.file };
  }

  /** In the markup and scripts that have some text. */
  #search(pattern: RegExp, having: string): FileLine[] {
    return this.#sources.files.list().filter((file) =>
      file.text.includes(having) && (MARKUP.test(file.name) || SCRIPT.test(file.name) && !isGenerated(file))
    ).flatMap((file) => [...file.text.matchAll(pattern)].map(({ index }) => placeAt(file, index)));
  }

  /** Words that stand alone in an element or a string, however their lines are wrapped. */
  #ofWords(text: string = ""): FileLine | undefined {
    const words = text.trim().split(/\s+/);
    if ((text.match(/\p{L}/gu) ?? []).length < LEAST_LETTERS || words.length > MAX_WORDS) return undefined;
    const phrase = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("\\s+");
    const pattern = new RegExp(`(?<=[>"'\`]\\s{0,200})${phrase}(?=\\s*[<"'\`])`, "g");
    const [place, tie] = this.#search(pattern, words[0]);
    return tie ? undefined : place;
  }

  /** An icon's class names its component, as `lucide-mail-plus` does `<MailPlus>`, which stands beside its label. */
  #ofIcon(edit: FoundDomEdit): SourcePlace | undefined {
    const [, [name = ""]] = switchedClasses(edit), words = name.match(/[a-z\d]+/gi)?.slice(1) ?? [];
    if (edit.attribute !== "class" || words.length === 0) return undefined;
    const tag = new RegExp(`<${words.join("")}(Icon)?\\b`, "gi"), label = firstWords(edit.node.parent!);
    const places = this.#search(tag, label).filter(({ file, line }) =>
      file.text.split("\n").slice(Math.max(line - 2, 0), line + 1).some((text) => text.includes(label))
    );
    return places.length === 1 ? places[0] : this.#ofClasses(edit);
  }

  #ofDom(edit: FoundDomEdit): SourcePlace | undefined {
    const { kind, attribute, node, to } = edit;
    if (attribute === "class") return this.#ofClasses(edit);
    if (kind === "text" || kind === "attribute") return this.#ofWords(to);
    return kind === "added" && firstWords(node)
      ? this.#ofWords(descend(node).find(({ text }) => text)?.text)
      : undefined;
  }

  async of({ styles, dom: [first], whole }: SourceEdit): Promise<SourcePlace | undefined> {
    if (whole === "icon") return this.#ofIcon(first);
    if (first) return this.#ofDom(first);
    const declared = styles[0]?.declared;
    return declared && await this.#sources.findDeclaration(declared);
  }
}

let latest: { report: string; lines: SourceLines } | undefined;

/** The snapshots of one `report` share what is read of the project, and the next reads it afresh. */
export function sourceLinesFor(report: string, root: string, allowDirs?: string[]): SourceLines {
  if (latest?.report !== report) latest = { report, lines: new SourceLines(root, allowDirs) };
  return latest.lines;
}
