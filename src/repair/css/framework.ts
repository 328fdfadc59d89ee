/** What a utility framework made of the page's rules: which it generated, and the class or token behind each value. */
import { append } from "../../collections.ts";
import { hasColor } from "../../css/colors.ts";
import type { WrittenBlock } from "../../css/syntax.ts";
import { type ClassList, classListAt } from "../../source/class_lists.ts";
import { placeAt, type ProjectFiles } from "../../source/files.ts";
import { hasUtilities } from "../../source/generated.ts";
import type { Origin, SheetSource } from "../../source/origins.ts";
import type { Token } from "../../source/tailwind/theme.ts";
import { Utilities, type Utility, utilityNames } from "../../source/tailwind/utilities.ts";
import { parseClassName, toLonghands } from "../../source/tailwind/vocabulary.ts";
import { type Declaration, type Rule, toParts } from "./rules.ts";

export interface TracedSheet {
  text: string;
  source: SheetSource;
  /** A script in the page made it. */
  isLive: boolean;
}

/** Declarations with those of a class in their place. */
function withUtility(declarations: Declaration[], utility: Utility, list?: ClassList): Declaration[] {
  const { name, settings, served } = utility, givenBy = { name, utility, list };
  return declarations.flatMap((each) => {
    if (each !== served.at(-1)) return served.includes(each) ? [] : each;
    return settings.map((setting) => ({ ...each, ...setting, parts: toParts(setting.value), givenBy }));
  });
}

/** A rule for several classes gets its declarations once for each. */
function markGenerated(rule: Rule, utilities: Utilities): void {
  const { declarations } = rule, names = utilityNames(rule.selector);
  if (names.length === 0) return;
  rule.declarations = names.flatMap((name) => {
    const utility = utilities.read(name, declarations);
    return utility ? withUtility(declarations, utility) : declarations.map((each) => ({ ...each, givenBy: { name } }));
  });
}

function markApplied(rule: Rule, utilities: Utilities): void {
  const [own, tie] = rule.written ?? [];
  if (!own?.block.applied.length || tie) return;
  // A minifier makes one declaration of `px-4 py-2`.
  rule.declarations = rule.declarations.flatMap((each) =>
    each.origin || !/^(margin|padding|gap)$/.test(each.property)
      ? each
      : toLonghands(each).map((side) => ({ ...each, ...side, parts: toParts(side.value) }))
  );
  const hasVariant = rule.media !== undefined && !own.block.atRules.some((each) => each.startsWith("@media"));
  for (const list of own.block.applied.map((span) => classListAt(own.sheet.file, span))) {
    for (const name of list.names.filter((each) => parseClassName(each).variants.length > 0 === hasVariant)) {
      const utility = utilities.readApplied(name, rule.declarations);
      if (utility && rule.declarations.every((each) => !each.origin || !utility.served.includes(each))) {
        rule.declarations = withUtility(rule.declarations, utility, list);
      }
    }
  }
}

function tokenRule({ value, place }: Token, users: Declaration[]): Rule {
  const { file, span, path } = place!, rules = [...new Set(users.map(({ rule }) => rule))];
  const rule: Rule = { selector: "theme", elements: rules[0].elements, users: rules, declarations: [] };
  const origin: Origin = {
    ...placeAt(file, span[0]),
    ...{ selector: rule.selector, value },
    edit: (text) => ({ file, span: [span[0] + 1, span[1] - 1], text }),
  };
  const token = { rule, property: path.join("."), value, important: false, parts: toParts(value), origin };
  for (const each of users) each.token = token;
  rule.declarations.push(token);
  return rule;
}

/** Tailwind 3 copies a colour into each rule that uses it. It can be edited in the config if all its copies are known. */
function tokenRules(rules: Rule[], utilities: Utilities): Rule[] {
  const users = new Map<Token, Declaration[]>(), unexplained: Declaration[] = [];
  for (const declaration of rules.flatMap(({ declarations }) => declarations)) {
    const { rule, givenBy, origin, value } = declaration, token = givenBy && utilities.configColor(givenBy.name);
    if (token && hasColor(value, token.value)) append(users, token, declaration);
    else if (givenBy ? rule.selector.includes(",") : !origin || origin.obstacle === "computed") {
      unexplained.push(declaration);
    }
  }
  return [...users].filter(([token]) => !unexplained.some(({ value }) => hasColor(value, token.value)))
    .map(([token, own]) => tokenRule(token, own));
}

/** Marks the rules, each of which has its block in `blocks`. It returns more of them, which are not in the page. */
export function readFramework(
  rules: Rule[],
  blocks: (WrittenBlock | undefined)[],
  files: ProjectFiles,
  sheets: TracedSheet[],
): { utilities: Utilities; rules: Rule[] } | undefined {
  const isOutput = sheets.map(({ text }) => hasUtilities(text)),
    isLayered = sheets.map(({ text }) => text.includes("@layer utilities"));
  const [main] = sheets.filter((_, i) => isOutput[i] || isLayered[i]).sort((a, b) =>
    b.source.blocks.length - a.source.blocks.length
  );
  if (!main) return undefined;
  const utilities = new Utilities(files, main.text, main.source, main.isLive);
  rules.forEach((rule, i) => {
    const { sheet = -1, written = [] } = rule, layer = blocks[i]?.atRules.find((each) => each.startsWith("@layer"));
    rule.isFromFramework = isOutput[sheet] && (!isLayered[sheet] || layer !== undefined);
    rule.isGenerated = isOutput[sheet] ? rule.isFromFramework && written.length === 0 : layer === "@layer utilities";
    (rule.isGenerated ? markGenerated : markApplied)(rule, utilities);
  });
  const scale: Rule = { selector: "", elements: [], declarations: [] };
  scale.declarations = utilities.scale().map((step) => ({
    ...step,
    rule: scale,
    important: false,
    parts: toParts(step.value),
  }));
  return { utilities, rules: [...tokenRules(rules, utilities), scale] };
}
