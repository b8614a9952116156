// The scope that each construct gets.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";

import { REPOSITORY, tokenize } from "./tokens.ts";

/** A source, and how the innermost scope of some of its tokens starts. */
const CASES: [string, Record<string, string>][] = [
  [
    "// a\n/// b\n//// c",
    { "// a": "comment.line.double", "/// b": "comment.line.doc", "//// c": "comment.line.double" },
  ],
  ["/* a /* b */\nc */ d", { "c ": "comment.block", d: "variable" }],
  [
    "1_000 0xFF 1.5f 2e-3",
    {
      "1_000": "constant.numeric",
      "0xFF": "constant.numeric.hex",
      "1.5f": "constant.numeric",
      "2e-3": "constant.numeric",
    },
  ],
  [
    "0..=n, 1..m, 12px",
    { "0": "constant.numeric", "..=": "keyword.operator.range", m: "variable.other.gamelang", "12px": "invalid" },
  ],
  [String.raw`"a // \{ \q"`, { "a // ": "string", "\\{": "constant.character.escape", "\\q": "invalid" }],
  ['"{score:06.2} end"', { score: "variable", ":06.2": "constant.other.placeholder", " end": "string" }],
  [
    '"{f("in {x}")} {["a": 1]} end"',
    { f: "entity.name.function", "in ": "string", x: "variable", "1": "constant.numeric", " end": "string" },
  ],
  [
    '"{if a { 1 } else { 2 }:3} end"',
    { else: "keyword.control", ":3": "constant.other.placeholder", " end": "string" },
  ],
  ['"open {f(if a { "\nnext', { next: "variable" }],
  ['"""\n"a" // b\n{c}"""" d', { '"a" // b': "string.quoted.triple", c: "variable", d: "variable" }],
  ["fn f() { a: while b { break c } }", { a: "entity.name.label", c: "entity.name.label" }],
  [
    "fn best[T: Ordered](cost: T => Float) { }\nstruct Heap[U] { items: List[U] }",
    {
      best: "entity.name.function",
      T: "entity.name.type",
      Ordered: "support.type",
      "=>": "keyword.operator.arrow",
      items: "variable.other.property",
    },
  ],
  ['test "a { b" { c }', { "a { b": "string", c: "variable" }],
  ["fn f() { g(1, [ }\nevent Hit", { event: "storage.type" }],
  [
    "@allow(unused) struct row { größe: Int? }",
    {
      "@allow": "entity.name.function.decorator",
      row: "entity.name.type",
      größe: "variable.other.property",
      Int: "support.type",
      "?": "keyword.operator",
    },
  ],
  [
    "fn 移動(at: Größe) { at?.x ?? MAX_HP }",
    {
      移動: "entity.name.function",
      Größe: "entity.name.type",
      "?.": "punctuation.accessor",
      x: "variable.other.property",
      MAX_HP: "variable.other.constant",
    },
  ],
  [
    "f(points = 1, n => a == b).len()",
    { points: "variable.parameter", "=>": "keyword.operator.arrow", a: "variable.other", len: "entity.name.function" },
  ],
  [
    "const lives = 3\nbutton jump = KEY_C\nsystem fall { }",
    { lives: "variable.other.constant", jump: "variable.other.constant", fall: "entity.name.function" },
  ],
  [
    "machine M { state idle { after 1 ticks -> busy } }",
    { idle: "entity.name.type", ticks: "keyword.other.unit", busy: "entity.name.type" },
  ],
];

for (const [source, expected] of CASES) {
  test(source.replaceAll("\n", " ⏎ "), async () => {
    const { tokens, isClosed } = await tokenize(source);
    for (const [text, scope] of Object.entries(expected)) {
      const found = tokens.find((it) => it.text === text)?.scopes.at(-1);
      assert.ok(found?.startsWith(scope), `${text} is ${found ?? "no token"}, not ${scope}`);
    }
    assert.ok(isClosed);
  });
}

test("a fence in Markdown holds GameLang up to its end, even with a comment open", async () => {
  for (const [open, close, isOurs] of [
    ["```gl", "```", true],
    ["  ```gl,continued", "  ```", true],
    ["~~~~ GameLang", "~~~~~", true],
    ["```glsl", "```", false],
  ] as const) {
    const page = `${open}\nevent Hit\n\nsystem s { /*\n${close}\nevent Hit`;
    const { tokens, isClosed } = await tokenize(page, "text.html.markdown");
    const keywords = tokens.filter((it) => it.scopes.includes("storage.type.gamelang"));
    assert.deepEqual(
      keywords.map((it) => it.line),
      isOurs ? [2, 4] : [],
      open,
    );
    assert.deepEqual(tokens.at(-1)?.scopes, ["text.html.markdown"]);
    assert.ok(isClosed);
  }
});

test("the repository's valid programs leave nothing open, invalid or unknown", async () => {
  const programs = ["benches/programs", "docs", "examples", "gamelang/src/syntax", "spec"]
    .map((folder) => `${REPOSITORY}/${folder}`)
    .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: "utf8" }).map((it) => `${folder}/${it}`))
    .filter((path) => path.endsWith(".gl"))
    .map((path) => ({ path, source: readFileSync(path, "utf8") }))
    .filter(({ source }) => !/\/\/~\S* error/.test(source));
  assert.ok(programs.length > 50);
  for (const { path, source } of programs) {
    const { tokens, isClosed } = await tokenize(source);
    assert.ok(isClosed, `${path} leaves a scope open`);
    for (const { text, line, scopes } of tokens) {
      assert.ok(!scopes.some((it) => it.startsWith("invalid")), `${path}:${line}: ${text} is invalid`);
      assert.ok(scopes.length > 1 || /^[\s()[\]{}.]+$/.test(text), `${path}:${line}: ${text} has no scope`);
    }
  }
});
