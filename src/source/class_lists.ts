/** From an element's classes to the attribute or the string that they are written in. */
import type { TextSpan } from "../css/syntax.ts";
import { type FileLine, isOtherPage, MARKUP, placeAt, type ProjectFiles, SCRIPT, type SourceFile } from "./files.ts";
import { isGenerated } from "./generated.ts";

/** Classes that are written together: in an attribute, in a string, or after `@apply`. */
export interface ClassList {
  file: SourceFile;
  span: TextSpan;
  names: string[];
  /** The tag of the element, if the list is in an attribute of one and not of a component. */
  tag?: string;
  /** Nothing else in that tag gives it classes. */
  isWhole?: boolean;
  /** It is a string of one plain word, such as "flex", and as likely to be something else. */
  isDoubtful?: boolean;
}

export interface ClassedElement {
  tag: string;
  classes: string[];
}

const COMMENT = /<!--[^]*?-->|\{\/\*[^]*?\*\/\}|^[ \t]*(\/\/.*|\/\*[^]*?\*\/)/gm;
/** The text between two quotes or interpolations. An arbitrary value or variant may hold either. */
const RUN = /(?:[^"'`{}<>[\]]+|(?:(?<=-)\[|\[(?!['`]))(?:[^[\]\s"]|\[[^[\]\s"]*\]){0,300}\])+/g;
/** No tag's attributes are longer. */
const MAX_TAG = 2000;

export function classListAt(file: SourceFile, [start, end]: TextSpan): ClassList {
  return { file, span: [start, end], names: file.text.slice(start, end).split(/\s+/).filter(Boolean) };
}

/** Where one of a list's classes is, or for any other name, the place after the last. */
export function spanOf({ file, span: [start, end] }: ClassList, name?: string): TextSpan {
  const words = [...file.text.slice(start, end).matchAll(/\S+/g)], found = words.find(([word]) => word === name);
  const after = start + (words.at(-1)?.index ?? 0) + (words.at(-1)?.[0].length ?? 0);
  return found ? [start + found.index, start + found.index + found[0].length] : [after, after];
}

export function placeOf(list: ClassList, name?: string): FileLine {
  return placeAt(list.file, spanOf(list, name)[0]);
}

function readLists(file: SourceFile): ClassList[] {
  const text = file.text.replace(COMMENT, (comment) => " ".repeat(comment.length));
  return [...text.matchAll(RUN)].flatMap(({ 0: run, index: start }) => {
    const end = start + run.length - Number(run.endsWith("$")),
      [opening, closing] = [text[start - 1], text[start + run.length]];
    if (!/^["'`}]$/.test(opening) || !/^["'`{]$/.test(closing) || !run.trim()) return [];
    const list = classListAt(file, [start, end]);
    const attribute = /\s([\w:.@-]+)=\{?$/.exec(text.slice(Math.max(0, start - 40), start - 1))?.[1];
    if (!attribute) return { ...list, isDoubtful: /^[a-z]+$/.test(run) };
    if (!/class/i.test(attribute)) return [];
    const before = text.slice(Math.max(0, start - MAX_TAG), start), head = before.slice(before.lastIndexOf("<"));
    const tag = /^<([a-z][\w-]*)\s/.exec(head)?.[1], rest = head + text.slice(end, end + MAX_TAG).split(/(?<!=)>/)[0];
    return {
      ...list,
      tag,
      isWhole: tag !== undefined && opening === closing && !/:class|class:|\[(ngC|c)lass|\{\.\.\./.test(rest),
    };
  });
}

/** The stems of classes that set all that some others do. */
const OVERRIDES = new Map(Object.entries({
  p: /^p[trblxyse]$/,
  m: /^m[trblxyse]$/,
  size: /^[wh]$/,
  flex: /^(basis|grow|shrink)$/,
  text: /^leading$/,
}));

/** Whether tailwind-merge may have dropped a class for another, as `px-4` for `px-2` or `p-2`. */
function givesWay(name: string, other: string): boolean {
  const [own, later] = [name, other].map((each) => each.replace(/-[^-]*$/, ""));
  return own === later || Boolean(OVERRIDES.get(later)?.test(own));
}

function fits({ names, tag, isWhole }: ClassList, element: ClassedElement, styled: string[]): boolean {
  const lacking = names.filter((name) => !element.classes.includes(name));
  if (tag && tag !== element.tag) return false;
  if (isWhole) return lacking.length === 0 && styled.every((name) => names.includes(name));
  return 2 * lacking.length <= names.length &&
    lacking.every((name) => element.classes.some((other) => givesWay(name, other)));
}

export class ClassLists {
  readonly #project: ProjectFiles;
  readonly #document?: SourceFile;
  readonly #lists = new Map<SourceFile, ClassList[]>();
  readonly #byName = new Map<string, ClassList[]>();
  readonly #covers = new Map<string, ClassList[]>();
  #files?: SourceFile[];

  /** `document` is the page's own file, if that is known. */
  constructor(project: ProjectFiles, document?: SourceFile) {
    [this.#project, this.#document] = [project, document];
  }

  #with(name: string): ClassList[] {
    const document = this.#document;
    this.#files ??= [
      ...document ? [document] : [],
      ...this.#project.list().filter((file) =>
        MARKUP.test(file.name)
          ? file !== document && !isOtherPage(file, document)
          : SCRIPT.test(file.name) && !isGenerated(file) && !/\.config\.\w+$/.test(file.name)
      ),
    ];
    if (!this.#byName.has(name)) {
      const lists = this.#files.filter(({ text }) => text.includes(name)).flatMap((file) =>
        this.#lists.get(file) ?? this.#lists.set(file, readLists(file)).get(file)!
      );
      this.#byName.set(name, lists.filter(({ names }) => names.includes(name)));
    }
    return this.#byName.get(name)!;
  }

  /** Whether a class is written anywhere. */
  has(name: string): boolean {
    return this.#with(name).length > 0;
  }

  /**
   * The fewest lists that account for an element's classes, with those that could stand in for one of them. A short
   * list is too common to go by, so there are none unless every class that is `styled` is found.
   */
  #cover(element: ClassedElement, styled: string[]): ClassList[] {
    const fitting = [...new Set(element.classes.flatMap((name) => this.#with(name)))].filter((list) =>
      fits(list, element, styled)
    );
    const left = new Set(element.classes), cover: ClassList[] = [];
    const gainOf = ({ names }: ClassList): string[] => names.filter((name) => left.has(name));
    const isIntact = ({ names }: ClassList): boolean => names.every((name) => element.classes.includes(name));
    while (styled.some((name) => left.has(name))) {
      const scores = fitting.map((list) => 2 * gainOf(list).length + Number(isIntact(list)));
      const most = scores.reduce((a, b) => Math.max(a, b), 0);
      if (most < 2) return [];
      const tied = fitting.filter((_, i) => scores[i] === most);
      cover.push(...tied);
      for (const name of tied.flatMap(gainOf)) left.delete(name);
    }
    return cover;
  }

  /**
   * The lists that an element most likely has a class from. There is one if that is sure, and several if it could be any.
   *
   * @param isStyled Whether a class is sure to be written somewhere, as a utility is. A build or a script may add others.
   */
  find(element: ClassedElement, name: string, isStyled: (name: string) => boolean = () => true): ClassList[] {
    const { tag, classes } = element, styled = classes.filter((each) => each === name || isStyled(each));
    const key = JSON.stringify([tag, classes, styled]);
    if (!this.#covers.has(key)) this.#covers.set(key, this.#cover(element, styled));
    const found = this.#covers.get(key)!.filter(({ names }) => names.includes(name));
    return found.every(({ isDoubtful }) => isDoubtful) ? [] : found;
  }
}
