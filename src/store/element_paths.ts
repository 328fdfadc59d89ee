/** TestivAI's `elements.json`: a list of paths such as `body > div.row:nth-of-type(2) > span`, with style hashes. */
import * as z from "zod";
import { validate } from "./files.ts";

const listSchema = z.array(z.object({
  path: z.string(),
  x: z.number(),
  y: z.number(),
  width: z.number(),
  height: z.number(),
  styleHash: z.string().nullish(),
}));

export interface PathElement {
  depth: number;
  tag: string;
  nth: number;
  className?: string;
  box?: [x: number, y: number, width: number, height: number];
  styleHash?: string;
}

interface Branch {
  element: PathElement;
  children: Map<string, Branch>;
}

function parseStep(step: string, depth: number): PathElement {
  const [, rest = step, nth = "1"] = /^(.*):nth-of-type\((\d+)\)$/.exec(step) ?? [];
  const [, tag = rest, className] = /^([\w-]+)(?:\.(.+)|[#[].*)?$/.exec(rest) ?? [];
  return { depth, tag, nth: Number(nth), className: className?.replaceAll("\\", "") };
}

/** The listed elements and their ancestors, each after its parent. */
export function fromPaths(json: unknown, file: string): PathElement[] {
  const tops = new Map<string, Branch>();
  for (const { path, x, y, width, height, styleHash } of validate(listSchema, json, file)) {
    const steps = path.split(" > ");
    if (steps[0] !== "html") steps.unshift("html");
    let siblings = tops, branch: Branch | undefined;
    for (const [depth, step] of steps.entries()) {
      branch = siblings.get(step) ?? { element: parseStep(step, depth), children: new Map() };
      siblings.set(step, branch);
      siblings = branch.children;
    }
    Object.assign(branch!.element, { box: [x, y, width, height], styleHash: styleHash || undefined });
  }
  const elements: PathElement[] = [], pending = [...tops.values()];
  for (let next = pending.pop(); next; next = pending.pop()) {
    elements.push(next.element);
    for (const child of [...next.children.values()].reverse()) pending.push(child);
  }
  return elements;
}
