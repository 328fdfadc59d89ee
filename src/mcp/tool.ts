/** How every tool is declared: its arguments are read leniently, and a failure is an answer. */
import type {
  InputRequiredResult,
  McpServer,
  ServerContext,
  StandardSchemaWithJSON,
  ToolAnnotations,
} from "@modelcontextprotocol/server";
import * as z from "zod";
import { OnionskinError } from "../errors.ts";
import { nearest, quote } from "../text.ts";
import { errorReply, type Reply } from "./reply.ts";

export interface Tool<Shape extends z.ZodRawShape> {
  name: string;
  title: string;
  description: string;
  /** The schema of each argument. */
  input?: Shape;
  annotations: ToolAnnotations;
  _meta?: Record<string, unknown>;
}

export interface ToolCall {
  /** Aborted when the client cancels the call. */
  signal: AbortSignal;
  /** The SDK's view of the request, for progress and for questions to the user. */
  request: ServerContext["mcpReq"];
  /** What was odd about the arguments. Those that the handler does not take out of this list end the reply. */
  notes: string[];
}

export type Answer = Reply | InputRequiredResult;

/** Some models' APIs compile a schema into a grammar, and refuse one that bounds make too large. */
const LIMITS = [
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "minItems",
  "maxItems",
  "minLength",
  "maxLength",
];
const MAX_NOTES = 5;

/** Publishes a schema without its limits, and leaves the checking to {@linkcode parseArguments}. */
function published(schema: z.ZodType): StandardSchemaWithJSON {
  const convert = (): Record<string, unknown> => {
    const { $schema: _dialect, ...json } = z.toJSONSchema(schema, {
      io: "input",
      override: ({ jsonSchema }) => LIMITS.forEach((limit) => delete jsonSchema[limit]),
    });
    return json;
  };
  const jsonSchema = { input: convert, output: convert };
  return { "~standard": { version: 1, vendor: "onionskin", validate: (value) => ({ value }), jsonSchema } };
}

/** Models that must fill in every field send `null` for those they do not want. */
function withoutNulls(args: unknown): Record<string, unknown> {
  return Object.fromEntries(Object.entries(args as object).filter(([, value]) => value !== null));
}

function noteUnknown(given: string[], known: string[]): string[] {
  return given.filter((name) => !known.includes(name)).slice(0, MAX_NOTES).map((name) => {
    const meant = nearest(name, known);
    return `The argument ${quote(name)} is unknown and was ignored. ` +
      (meant ? `The nearest is ${quote(meant)}.` : "This tool takes none.");
  });
}

function parseArguments<Schema extends z.ZodType>(schema: Schema, args: unknown): z.output<Schema> {
  const parsed = schema.safeParse(args);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.slice(0, MAX_NOTES).map(({ path, message }) =>
    `Bad ${path.join(".")}: ${message}.`
  );
  throw new OnionskinError(faults.join(" "));
}

export function registerTool<Shape extends z.ZodRawShape = Record<never, never>>(
  server: McpServer,
  { name, input, ...listed }: Tool<Shape>,
  handler: (args: z.output<z.ZodObject<Shape>>, call: ToolCall) => Answer | Promise<Answer>,
): void {
  const schema = z.object(input ?? {} as Shape);
  server.registerTool(name, { ...listed, inputSchema: published(schema) }, async (given, { mcpReq: request }) => {
    const args = withoutNulls(given), notes = noteUnknown(Object.keys(args), Object.keys(schema.shape));
    let answer: Answer;
    try {
      answer = await handler(parseArguments(schema, args), { signal: request.signal, request, notes });
    } catch (error) {
      answer = errorReply(error);
    }
    if ("resultType" in answer || notes.length === 0) return answer;
    return { ...answer, content: [...answer.content, { type: "text" as const, text: notes.join("\n") }] };
  });
}
