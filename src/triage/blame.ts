/** Linking findings to the lines of a diff that made them. */
import { append } from "../collections.ts";
import type { StyleEdit } from "../results/review.ts";
import type { SourcedItem, SourceLine, TriageItem } from "../results/triage.ts";
import { SNAPSHOT_FILES } from "../store/names.ts";
import { STORE_FOLDERS } from "../store/project.ts";
import { oneLine } from "../text.ts";
import type { PlacedItem } from "./findings.ts";
import { MarkupSources } from "./markup_sources.ts";
import { StyleSources } from "./style_sources.ts";
import type { DiffLine } from "./unified_diff.ts";

/** These repeat what a page shows without making it, as a baseline's own DOM does. */
const RECORD = /[-.]lock\.\w+$|\.(lock|snap|map)$|(^|\/)(CHANGELOG|README)[^/]*$/i;
/** Libraries and bundles hold nearly every value, so a match in one says nothing. */
const VENDORED = /(^|\/)(vendor|node_modules)\/|\.min\.\w+$/;
const TEST = /[._](spec|test|cy)\.\w+$|(^|\/)(tests?|e2e|__tests__)\//;
const STYLESHEET = /\.(css|scss|sass|less)$/;

function toSource(kind: SourceLine["kind"], { path, line, side, text }: DiffLine): SourceLine {
  return { kind, path, line, side, text: oneLine(text.trim(), 200) };
}

/** Whether a finding gives the element of a style edit other attributes, by which other rules then apply to it. */
function restyles(finding: TriageItem, { selector, box }: StyleEdit): boolean {
  if (finding.type !== "dom" || finding.edit.kind !== "attribute") return false;
  return finding.edit.selector === selector || !!box && JSON.stringify(finding.edit.box) === JSON.stringify(box);
}

/** These attributes show only by the styles that they give, and a bundler renames classes that no line has touched. */
function onlyStyles(finding: TriageItem): boolean {
  return finding.type === "dom" && ["class", "style"].includes(finding.edit.attribute ?? "");
}

function kindOf(finding: TriageItem): SourceLine["kind"] {
  if (finding.type === "dom") return finding.edit.kind === "text" ? "text" : "markup";
  if (finding.type !== "style") return "markup";
  const { origin } = finding.edit;
  return origin?.property.startsWith("--") && !origin.formerRule
    ? "token"
    : origin?.from && !origin.formerRule
    ? "rule"
    : "class";
}

export class Blame {
  readonly #lines: DiffLine[];
  /** The added lines by their numbers. */
  readonly #added = new Map<number, DiffLine[]>();
  readonly #styles: StyleSources;
  readonly #markup: MarkupSources;
  /** One edit to a shared header is found in every snapshot. */
  readonly #known = new Map<string, SourceLine | undefined>();

  constructor(lines: DiffLine[]) {
    this.#lines = lines.filter(({ path }) =>
      !RECORD.test(path) && !path.split("/").some((folder) => STORE_FOLDERS.includes(folder)) &&
      !SNAPSHOT_FILES.some((file) => path.endsWith(`/${file}`))
    );
    // A test that expects a new text did not put it on the page.
    const product = this.#lines.filter(({ path }) => !TEST.test(path) && !VENDORED.test(path));
    for (const line of product) if (line.side === "added") append(this.#added, line.line, line);
    this.#styles = new StyleSources(product);
    this.#markup = new MarkupSources(product.filter(({ path }) => !STYLESHEET.test(path)));
  }

  #find(finding: TriageItem): SourceLine | undefined {
    if (finding.type !== "style" && finding.type !== "dom") return undefined;
    const key = JSON.stringify({ ...finding.edit, box: undefined });
    if (!this.#known.has(key)) {
      const match = finding.type === "style" ? this.#styles.find(finding.edit) : this.#markup.find(finding.edit);
      this.#known.set(key, match && toSource(match.kind, match.line));
    }
    return this.#known.get(key);
  }

  /** A diff's paths start at the repository, which may hold the project in a folder. */
  #traced({ finding, file, line }: PlacedItem): SourceLine | undefined {
    const found = this.#added.get(line!)?.find(({ path }) => `/${path}`.endsWith(`/${file}`));
    return found && toSource(kindOf(finding), found);
  }

  attribute(items: PlacedItem[]): SourcedItem[] {
    const direct = items.map((item) => {
      const [traced, found] = [this.#traced(item), this.#find(item.finding)];
      const isSame = found?.path === traced?.path && found?.line === traced?.line;
      return { finding: item.finding, source: isSame ? found : traced ?? found };
    });
    const hasStyles = items.some(({ finding }) => finding.type === "style");
    return direct.filter(({ finding }) => !(hasStyles && onlyStyles(finding))).map(({ finding, source }) => ({
      finding,
      source: source ??
        (finding.type === "style"
          ? direct.find((other) => other.source && restyles(other.finding, finding.edit))?.source
          : undefined),
    }));
  }

  /** The removed line that took a snapshot, unless an added one names it too. */
  removedTest(name: string): SourceLine | undefined {
    // With several Playwright projects, the stored name ends in the project's.
    const quoted = [name, name.replace(/__.*/s, "")].flatMap((written) =>
      [..."\"'`"].map((mark) => mark + written + mark)
    );
    const lines = this.#lines.filter(({ path, text }) =>
      quoted.some((literal) => text.includes(literal)) && (TEST.test(path) || /snapshot|screenshot|witness/i.test(text))
    );
    return lines.length > 0 && lines.every(({ side }) => side === "removed")
      ? toSource("test", lines.at(-1)!)
      : undefined;
  }
}
