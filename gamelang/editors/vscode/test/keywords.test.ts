// Which words are keywords where, held to the compiler's grammar.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { RESERVED } from "../grammar/rule.ts";
import { REPOSITORY, isKeyword, tokenize } from "./tokens.ts";

/** `§` marks each word that is a keyword. No other word may be shown as one. */
const SAMPLES = [
  "§settings { tickRate = 30 }\n§const settings2 = 1",
  "§struct Row { state: Int }; §enum Kind { Bee }; §resource Score",
  "§component §trait Effect { left: Int }\n§component trait\nEffect §for Poison { left = 1 }",
  '§use grid\n§use "../a {b}" §as use §in M.A; §pub §fn pub(as: use::T) { §let use = pub::as }',
  "§switch §component Look { Image(String) }",
  "§archetype Boss §extends Enemy §in Play { Health(2) }\n§archetype Bee\n§extends Enemy\n§in Play\n{ }",
  "§render §entity §system draw(§mut Position) §after a, b §before c §every 3 §ticks §if ready { }",
  "§startup §system begin\n§in Menu.{A, B}\n§raises Hit §adds A\n§removes B\n{ event = 1 }\n§event Hit",
  "§in Menu.{A, B} {\n§system system { }\n}",
  "§on Hit §for (Health) { }\n§on §despawn { }\n§on §cleanup §after tidy { }",
  "§button a = KEY_A\n§axis b = KEY_B\n§fullaxis move = (KEY_A, KEY_D)\n§event back = KEY_C",
  "§direction a = (A, B, C, D)\n§vector b = (A, B, C, D)",
  "§repeat a = KEY_A §after 1 §seconds §every 6 §ticks\n§repeat b = KEY_A\n§after 1 §seconds\n§every 6 §ticks",
  "§event a = A + B §held 1 §seconds §then C §within 6 §ticks\n§event b = held\n§then then\n§within 1 §ticks",
  "§context Menu { context, move\n§context Menu.context { back } }",
  '§extern §type T = "T"\n§extern §pure §fn f() = "f"\n§extern §resource r = "R" { fn: Int, §mut §fn put() }',
  "§machine §type Round { §default §stack §state §machine A { §run round }, §state machine }",
  "§machine §component Brain(Position)\n§after aim\n{ §enter { }, §exit { }, §suspend { }, §resume { } }",
  "§machine M { §state A\n{ §update { update = when }\n§when exit -> §back §over 2 §seconds } }",
  "§extend M.A { §after seconds §seconds -> update\n§over over §ticks, §every (n + 1) §ticks { -> §back } }",
  "§machine M { §event back\n§if event\n-> §back, §event enter { back = state } }",
  "§machine M { default: Int, after: Int = update, state: Vec2 = vec2(1, exit), over: Int }",
  "§machine M { @allow(unused) §when a -> A.update, @previous to: Int }",
  '§test "t" { §add Poison { left = 1 } §to to; §remove Poison §from from; §raise Hit(1) §to all }',
  "§fn f() { §let new = §new Round(); §var add = add(remove); xs.remove(1); run(); §return to }",
  "§fn f() { §for to §in from..seconds { §if to §is A { §break } §else { §continue } } }",
  "§fn f() { §while §self §has A { §match x { §true => §null, §false => §goto A §for e } } }",
  "§fn f() { §assert state §is A; §despawn §spawn Bee; add §is A\nover §is A\nafter = 1 }",
  "§pub §script walk[T](start: T) -> Int §in Play\n§after aim\n{ script = 1 }\n§test §fn test() { }",
  "§script s() { §wait\n§wait ticks §ticks; §wait (n + 1) §seconds\n§wait §until until; wait(1); §wait }",
  "§script s() { §let hit = §wait §event Hit §if hurry; §for t §over 2 §seconds { §defer { } } }",
  "§script s() { §hurry §if race { §together { §start walk(1) §for start; §do { } } }; §if a > do { §race { } } }",
  "§machine M { script: Int, §script { §start lib::f(); §wait } }",
  "§const in_range = größe + iffy + letß + éif + if_",
];

const pest = readFileSync(`${REPOSITORY}/gamelang/src/syntax/grammar.pest`, "utf8");
const KEYWORDS = quoted(pest.replaceAll(/\/\/.*/g, ""));
const reserved = quoted(/^reserved\s*=[^}]*/m.exec(pest)?.[0] ?? "");

function quoted(text: string): Set<string> {
  return new Set(text.match(/(?<=")[a-z]{2,}(?=")/g));
}

async function marked(source: string): Promise<string[]> {
  const { tokens, isClosed } = await tokenize(source);
  assert.ok(isClosed, source);
  const words = tokens.flatMap((it) => (it.text.match(/[\p{L}\w]+/gu) ?? []).map((word) => ({ word, it })));
  return words.map(({ word, it }) => (isKeyword(it) ? `§${word}` : word));
}

for (const sample of SAMPLES) {
  test(sample.replaceAll("\n", " ⏎ "), async () => {
    assert.deepEqual(await marked(sample.replaceAll("§", "")), sample.match(/§?[\p{L}\w]+/gu));
  });
}

test("the samples show exactly the compiler's keywords", () => {
  assert.deepEqual(new Set(SAMPLES.join(" ").match(/(?<=§)\w+/g)), KEYWORDS);
});

test("the reserved words are the compiler's", () => {
  assert.deepEqual(new Set(RESERVED.split(" ")), reserved);
});

test("every other keyword can be a name", async () => {
  for (const word of [...KEYWORDS].filter((it) => !reserved.has(it))) {
    const sample = `
      §struct S { _: Int, other: Int = _ }
      §const C = _ + 1
      §fn _(_: Int) {
          §let _ = _(_ = _._, [_: _], "{_}")
          _ += 1
          §if _ { §return _ }
          _
      }
      §machine M { _: Int = _, §when _ > _ -> A(_), §after _ * 2 §ticks { _ = 1 } }
    `
      // By itself, only the checker can tell this name from the statement.
      .replace(/^ *_$/m, word === "wait" ? "(_)" : "_")
      .replaceAll("_", word);
    assert.deepEqual(await marked(sample.replaceAll("§", "")), sample.match(/§?\w+/g));
  }
});
