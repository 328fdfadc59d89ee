import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { marked } from "marked";
import { triageMarkdown } from "../../src/present/triage.ts";

const source = { kind: "token", path: "a](b) <i>.css", line: 2, side: "added", text: "" };
const link = () => "http://127.0.0.1/line";
const snapshot = (name, verdict, description) => ({
  name,
  verdict,
  evidence: description,
  nextStep: "Look.",
  causes: [{ description, source }],
});

Deno.test("triage's comment tells one edit once, however many snapshots show it", () => {
  const text = triageMarkdown(Array.from({ length: 500 }, (_, at) => snapshot(`page ${at}`, "intended", "red")), link);
  assert.match(text, /500 intended\n\n\*\*Intended:\*\* `page 0`, .*and 480 more\n/);
  assert.equal(text.split("`red`").length, 2);
});

Deno.test("triage's comment fits, and keeps the bug that came last", () => {
  const many = Array.from({ length: 2000 }, (_, at) => snapshot(`page ${at}`, "intended", `é ${at}`));
  const text = triageMarkdown([...many, snapshot("last", "bug", "NaN")], link);
  assert.ok(Buffer.byteLength(text) < 65_000);
  assert.match(text, /^## .*\n\n\*\*Bug:\*\* `last`/);
  assert.equal(text.split("**Intended:**").length - 1 + Number(/And (\d+) more/.exec(text)[1]), 2000);
});

Deno.test("names, paths and page text stay text in triage's comment", () => {
  const odd = "`<img src=x>`\n# [a](b)";
  const html = marked.parse(triageMarkdown([{ ...snapshot(odd, "bug", odd), nextStep: odd, byRules: "bug" }], link));
  assert.doesNotMatch(html, /<(img|h1|i)\b/);
  assert.deepEqual(html.match(/href="[^"]*"/g), [`href="${link()}"`]);
});
