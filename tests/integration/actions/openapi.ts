/** GitHub's own description of its API, from `@octokit/openapi`, as a judge of requests and replies. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Ajv } from "ajv";

/** The package unpacks to 400 MB, so it is no dependency: its tarball is fetched, and one file taken. */
function loadDescription() {
  const cwd = mkdtempSync(join(tmpdir(), "onionskin-openapi-")), file = "package/generated/api.github.com.json";
  try {
    const tarball = execFileSync("npm", ["pack", "--silent", "--prefer-offline", "@octokit/openapi@24.0.0"], { cwd });
    execFileSync("tar", ["-xzf", String(tarball).trim(), "--occurrence", file], { cwd });
    return JSON.parse(readFileSync(join(cwd, file), "utf8"));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const { paths, components } = loadDescription();

function resolve(node) {
  return node?.$ref ? resolve(node.$ref.split("/").slice(2).reduce((at, key) => at[key], components)) : node;
}

/** OpenAPI 3.0 as JSON Schema, with no field allowed that it does not name: a misspelt optional one would pass. */
function strict(node) {
  const { nullable, example: _example, properties, items, allOf, anyOf, oneOf, ...rest } = resolve(node);
  const schema = {
    ...rest,
    ...items && { items: strict(items) },
    ...allOf && { allOf: allOf.map(strict) },
    ...(anyOf ?? oneOf) && { anyOf: (anyOf ?? oneOf).map(strict) },
    ...properties && {
      properties: Object.fromEntries(Object.entries(properties).map(([name, value]) => [name, strict(value)])),
      additionalProperties: rest.additionalProperties ?? false,
    },
  };
  return nullable ? { anyOf: [{ type: "null" }, schema] } : schema;
}

const ajv = new Ajv({ strict: false, validateFormats: false });
const validators = new Map();

function check(schema, value, what: string) {
  if (!validators.has(schema)) validators.set(schema, ajv.compile(strict(schema)));
  const validate = validators.get(schema);
  assert.ok(validate(value), `${what}: ${ajv.errorsText(validate.errors)}`);
}

/** A value with a blank in each required field that it lacks. */
function complete(node, value?) {
  const { type, nullable, required = [], properties = {}, items, enum: choices } = resolve(node);
  if (value === null || value === undefined && nullable) return null;
  if (type === "array") return (value ?? []).map((item) => complete(items, item));
  if (type !== "object") return value ?? choices?.[0] ?? { string: "", integer: 0, number: 0, boolean: false }[type];
  const names = new Set([...required, ...Object.keys(value ?? {})]);
  return Object.fromEntries([...names].map((name) => [name, complete(properties[name] ?? {}, value?.[name])]));
}

/** Finds and checks a request. Returns its operation, its parameters, and a maker of checked replies. */
export function checkRequest(method: string, url: URL, body: unknown) {
  const [found] = Object.entries(paths).flatMap(([template, operations]) => {
    const operation = operations[method.toLowerCase()];
    const pattern = template.replace(/\{([\w-]+)\}/g, (_, name) => `(?<${name.replaceAll("-", "_")}>[^/]+)`);
    const match = operation && new RegExp(`^${pattern}$`).exec(url.pathname);
    return match ? [{ operation, groups: { ...match.groups } }] : [];
  }).sort((a, b) => Object.keys(a.groups).length - Object.keys(b.groups).length);
  assert.ok(found, `GitHub has no ${method} ${url.pathname}`);
  const { operation: { operationId: id, parameters, requestBody, responses }, groups } = found;

  const given = { ...groups, ...Object.fromEntries(url.searchParams) };
  for (const [name, text] of Object.entries(given)) {
    const schema = parameters.map(resolve).find((parameter) => parameter.name === name)?.schema;
    assert.ok(schema, `${id} has no parameter ${name}`);
    given[name] = resolve(schema).type === "integer" ? Number(text) : text;
    check(schema, given[name], `${id} ${name}`);
  }
  if (requestBody || body) check(requestBody.content["application/json"].schema, body, `${id} request`);

  const reply = (status: number, value?) => {
    // Any operation can be refused or limited, which the description says of few.
    const isGeneral = [403, 404, 429, 502].includes(status);
    assert.ok(responses[status] || isGeneral, `${id} does not answer ${status}`);
    const schema = responses[status]
      ? resolve(responses[status]).content?.["application/json"].schema
      : components.schemas["basic-error"];
    if (!schema) return null;
    const whole = complete(schema, value);
    check(schema, whole, `${id} reply`);
    return JSON.stringify(whole);
  };
  return { id, parameters: given, reply };
}
