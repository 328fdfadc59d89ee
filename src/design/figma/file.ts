/** Reads a saved reply of Figma's REST API, or a bare node. */
import { readFileSync, statSync } from "node:fs";
import { fileError, shownPath } from "../../errors.ts";
import { localPath } from "../../given_path.ts";
import { describeIssues, parseJson, unreadable } from "../../store/files.ts";
import { quote } from "../../text.ts";
import { type FigmaNode, NODE } from "./schema.ts";

/** Figma's node tree: the path of a JSON file, or what such a file holds. */
export type NodesInput = string | object;

export interface NodeFile {
  /** What to call it in an error. */
  name: string;
  /** The nodes that were asked for, without those that are hidden. */
  roots: FigmaNode[];
}

const MOST_MEGABYTES = 50, MOST_NODES = 50_000;
const ASK_FOR_FRAME = "Save the reply of GET /v1/files/:key/nodes?ids= with the frame's id";

function readBytes(path: string): Uint8Array {
  try {
    const info = statSync(path);
    if (!info.isFile()) throw unreadable(shownPath(path), `it is not a file. ${ASK_FOR_FRAME}`);
    if (info.size <= MOST_MEGABYTES * 2 ** 20) return readFileSync(path);
    throw unreadable(shownPath(path), `it is over the limit of ${MOST_MEGABYTES} MB. ${ASK_FOR_FRAME}`);
  } catch (error) {
    throw fileError("read", path, error);
  }
}

function rootsOf(json: unknown, name: string): unknown[] {
  const { nodes, document, type, err, message, status } = Object(json);
  if (status && typeof (err ?? message) === "string") {
    throw unreadable(name, `it is an error from Figma, ${quote(err ?? message)}, and has no nodes`);
  }
  // Figma answers null for an id that the file does not have.
  const roots = type ? [json] : document ? [document] : Object.values(nodes ?? {}).map((each) => Object(each).document);
  if (!roots.some(Boolean)) throw unreadable(name, `it has no Figma node. ${ASK_FOR_FRAME}`);
  return roots.filter(Boolean);
}

export function readNodeFile(input: NodesInput): NodeFile {
  const name = typeof input === "string" ? shownPath(input) : "the node tree";
  const bytes = typeof input === "string"
    ? readBytes(localPath(input))
    : new TextEncoder().encode(JSON.stringify(input));
  let count = 0;
  const read = (json: unknown): FigmaNode[] => {
    if (++count > MOST_NODES) {
      throw unreadable(name, `it is over the limit of ${MOST_NODES.toLocaleString("en")} nodes. ${ASK_FOR_FRAME}`);
    }
    const { data, error } = NODE.safeParse(json);
    if (error) {
      const node = quote(String(Object(json).id ?? Object(json).name ?? count));
      throw unreadable(name, `its node ${node} is not as Figma writes one (${describeIssues(error)})`);
    }
    const isDrawn = data.visible !== false && data.opacity > 0 && data.absoluteRenderBounds !== null;
    return isDrawn ? [{ ...data, children: data.children.flatMap(read) }] : [];
  };
  return { name, roots: rootsOf(parseJson(bytes, name), name).flatMap(read) };
}
