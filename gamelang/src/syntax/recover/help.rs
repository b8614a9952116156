//! Advice for a syntax error. `mend` has better advice where it can tell what was meant.

use crate::source::Span;
use crate::syntax::grammar::{self, Failure, Rule};
use crate::syntax::scan::Scan;

pub(super) fn advice(scan: &Scan, item: Span, lone: Rule, failure: &Failure) -> &'static str {
    let tokens = super::names::without_pub(scan, scan.tokens_in(item));
    let first = tokens.first().map_or("", |token| token.text(scan.text));
    known_mistake(scan, item, lone, failure).unwrap_or_else(|| match lone {
        Rule::lone_declaration => declaration(first),
        Rule::lone_statement => statement(first),
        Rule::lone_member => member(first),
        Rule::lone_field => "a field is written `name: Type`, or `name: Type = value`",
        Rule::lone_variant => "a variant is written `Name`, `Name(Type)` or `Name(field: Type)`",
        Rule::lone_binding => "write `name = value`",
        Rule::lone_construction => {
            "list components as in `{ Frozen, Health(3), Poison { timer = 60 } }`"
        }
        Rule::lone_extern_member => "write `name: Type`, or `fn name(parameter: Type) -> Type`",
        Rule::lone_arm => "an arm is written `pattern => value`, and ends at a comma or a line end",
        _ => "list the names of actions, with a comma or a line end between them",
    })
}

fn known_mistake(scan: &Scan, item: Span, lone: Rule, failure: &Failure) -> Option<&'static str> {
    let tokens = scan.tokens_in(item);
    let (before, rest) =
        tokens.split_at(tokens.partition_point(|token| token.span.end <= failure.offset));
    let previous = before.last().map_or("", |token| token.text(scan.text));
    let found = rest.first().map_or("", |token| token.text(scan.text));
    let expects = |rule| failure.expected.contains(&rule);
    let follows = |word| before.iter().any(|token| token.text(scan.text) == word);
    let expects_any = |rules: &[Rule]| rules.iter().copied().any(expects);
    let wants_value = expects_any(&[Rule::expression, Rule::operand, Rule::argument]);
    let wants_name = expects_any(&[Rule::name, Rule::local_name, Rule::field, Rule::parameter]);
    let is_action = [
        "event",
        "button",
        "axis",
        "fullaxis",
        "direction",
        "vector",
        "repeat",
    ]
    .map(follows)
    .contains(&true);
    let is_gesture = is_action && follows("=") && (follows("held") || follows("then"));
    Some(match (previous, found) {
        _ if lone == Rule::lone_declaration && is_gesture => {
            "write `KEY_J + KEY_K held 0.5 seconds`, or `KEY_S then KEY_D then KEY_J within 0.2 seconds`; to combine a gesture further, declare it as an action and use its name"
        }
        ("{", "{") if follows("\"") => "write `\\{` for a brace in a string",
        ("{", "}") if follows("\"") => {
            "put the value between the braces, as in `\"score {score}\"`, or write `\\{` for a brace"
        }
        (_, ".." | "..=") => {
            "a range can stand only after `for … in`; strings are joined as in `\"{a}{b}\"`"
        }
        (_, "=>") if !expects(Rule::fat_arrow) && !expects(Rule::arrow) => {
            "a rule such as `x => x + 1` can stand only as an argument"
        }
        (_, ".") if wants_value => "a number starts with a digit: `0.5`",
        (".", _) if matches!(before, [.., it, _] if it.text(scan.text).parse::<u32>().is_ok()) => {
            "a number has a digit after its point: `1.0`"
        }
        (_, "?") if follows("?") || rest.iter().any(|it| it.text(scan.text) == ":") => {
            "choose between two values with `if condition { a } else { b }`"
        }
        (_, "?") => "unwrap an optional with `if let`, `?? fallback`, `?.` or `!`",
        (_, "else") => {
            "`else` follows the `}` of an `if`, or the optional in a `let`, and has a block"
        }
        _ if expects(Rule::open_brace) && expects(Rule::infix) && follows("spawn") => {
            "put parentheses around a `spawn` that a block follows"
        }
        _ if wants_name && !wants_value && grammar::is_keyword(found) => {
            "a reserved word cannot be a name: choose another"
        }
        _ if expects(Rule::EOI)
            && found.starts_with(char::is_alphabetic)
            && !matches!(lone, Rule::lone_declaration | Rule::lone_statement) =>
        {
            "if another item starts here, put a comma or a line end before it"
        }
        _ => return None,
    })
}

fn declaration(first: &str) -> &'static str {
    match first {
        "const" => "a constant is written `const LIVES = 3`",
        "struct" => "a struct is written `struct Row { count: Int }`",
        "enum" => "an enum is written `enum Kind { Bee, Boss(health: Int) }`",
        "resource" => "a resource is written `resource Score { points: Int }`",
        "component" => {
            "a component is written `component Frozen`, `component Health(Int)` or `component Body { mass: Float }`"
        }
        "switch" => "a switch is written `switch component Look { Still, Moving }`",
        "fn" => "a function is written `fn twice(n: Int) -> Int { n * 2 }`",
        "script" => "a script is written `script blink(times: Int) { wait 1 seconds }`",
        "archetype" => "an archetype is written `archetype Enemy(at: Vec2) { Position(at) }`",
        "system" | "startup" | "render" => {
            "a system is written `system name { … }`, with clauses such as `after other` before the `{`"
        }
        "entity" => {
            "an entity system is written `entity system fall(mut Position, Velocity) { … }`"
        }
        "event" => "an event is written `event Hit(damage: Int)`, or `event fire = KEY_SPACE`",
        "on" => "a handler is written `on Hit { … }`, or `on Hit for (mut Health) { … }`",
        "machine" => "a machine is written `machine Door { default state Shut, state Open }`",
        "extend" => "write `extend Machine.State { … }`",
        "in" => "write `in Machine.State { … }`",
        "context" => "a context is written `context Machine.State { jump, fire }`",
        "button" | "axis" => "an action is written `button jump = KEY_SPACE, KEY_W`",
        "fullaxis" => "write `fullaxis steer = (KEY_LEFT, KEY_RIGHT)`",
        "direction" | "vector" => "write `vector walk = (KEY_A, KEY_D, KEY_S, KEY_W)`",
        "repeat" => "write `repeat scroll = KEY_DOWN after 0.4 seconds every 6 ticks`",
        "extern" => {
            "an extern names its Rust item, as in `extern fn noise(x: Float) -> Float = \"crate::noise\"`"
        }
        "use" => "write `use grid`, or `use \"../health\" as shields in Menu.Gameplay`",
        "settings" => "write `settings { tickRate = 60 }`",
        "test" => "a test is written `test \"what it shows\" { … }`",
        "@" => "an attribute such as `@allow(unused_local)` stands before a declaration",
        "if" | "for" | "while" | "match" | "return" | "spawn" | "raise" | "print" => {
            "statements stand in a block: put this into a `system`, a `startup system` or a `fn`"
        }
        _ => {
            "a declaration starts with a word such as `component`, `system`, `event`, `machine` or `fn`"
        }
    }
}

fn member(first: &str) -> &'static str {
    match first {
        "state" | "default" | "stack" => {
            "a state is written `state Name { … }`, or `default state Name(field: Type) { … }`"
        }
        "when" => "write `when condition -> State`, or `when condition { … }`",
        "after" | "every" => "write `after 2 seconds -> State`, or `every 3 ticks { … }`",
        "event" => "write `event Name -> State`, or `event Name if condition { … }`",
        "enter" | "exit" | "suspend" | "resume" | "update" | "script" => {
            "a block follows this word, as in `enter { … }`"
        }
        _ => {
            "write a field, `state`, `enter`, `exit`, `suspend`, `resume`, `update`, `script`, `when`, `after`, `every`, `event` or `run`"
        }
    }
}

fn statement(first: &str) -> &'static str {
    match first {
        "let" | "var" => {
            "a variable is declared as `let name = value`, or `var name: Type = value`"
        }
        "if" => "write `if condition { … } else { … }`",
        "while" => "write `while condition { … }`",
        "for" => "write `for x in list { … }`, or `for i in 0..n { … }`",
        "match" => "write `match value { pattern => … }`",
        "add" => "write `add Poison { timer = 60 } to entity`",
        "remove" => "write `remove Poison from entity`",
        "spawn" => "write `spawn Enemy(at)`, or `spawn { Position(at), Frozen }`",
        "despawn" => "write `despawn entity`, or `despawn self`",
        "raise" => "write `raise Hit(1)`, or `raise Hit(1) to entity`",
        "goto" => "write `goto Machine.State`, or `goto Machine.State for entity`",
        "->" => "write `-> State`, or `-> State over 2 seconds`",
        "wait" => {
            "write `wait`, `wait 2 seconds`, `wait 30 ticks`, `wait until condition` or `wait event Name`"
        }
        "start" => "write `start name(arguments)`, or `start name(arguments) for entity`",
        "hurry" => "write `hurry if condition { … }`",
        "together" | "race" | "defer" => "a block follows this word, as in `defer { … }`",
        "assert" => "write `assert condition`, or `assert condition, \"why\"`",
        "component" | "system" | "struct" | "enum" | "resource" | "event" | "machine"
        | "entity" | "script" => {
            "a declaration cannot stand in a block: move it out, or close the block before it"
        }
        _ => "an operator stands between two values, and a line end or `;` between two statements",
    }
}
