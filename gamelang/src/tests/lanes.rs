//! Which loops get lanes or a sieve, and what `inspect` says of those that do not.

use crate::source::Sources;

const DECLARATIONS: &str = "
component Body { x: Float, n: Int, spare: Float?, trail: List[Float], shape: Shape }
component Position(Vec2)
component Worth(Int)
component Name(String)
switch component Mood { Calm { level: Float }, Angry }
struct Pair { a: Float, b: Float }
enum Shape { Dot, Ring(radius: Float) }
resource Rules { rounds: Int, weights: List[Float], prices: Map[Int, Float], total: Int }
event Ping
extern fn beep() = \"crate::beep\"
fn deep(n: Int) -> Float { if n == 0 { 0.0 } else { deep(n - 1) } }";

fn compile(unit: &str) -> (Sources, crate::Compiled) {
    let mut sources = Sources::new();
    sources.add("game.gl", format!("{unit}{DECLARATIONS}"));
    let compilation = crate::compile(&sources);
    let program = compilation.program;
    let program = program.unwrap_or_else(|| panic!("{unit}\n{:#?}", compilation.diagnostics));
    (sources, program)
}

/// The rows of the unit's entry from this label on, without their margins.
fn rows_from(label: &str, unit: &str) -> Vec<String> {
    let (sources, program) = compile(unit);
    let report = program.inspect(&sources);
    let rows = report.lines().map(str::trim);
    let rows = rows.skip_while(|it| !it.starts_with(label));
    let rows = rows.take_while(|it| !it.is_empty());
    Vec::from_iter(rows.map(|it| it.trim_start_matches(label).trim().to_owned()))
}

/// For a system that would gain from lanes, with the code on its third line.
fn plan(code: &str) -> Vec<String> {
    let work = "body.x = sin(body.x) + cos(position.x)";
    let unit = format!("entity system act(mut Body, Position) {{\n{work}\n{code}\n}}");
    rows_from("plan ", &unit)
}

/// For a loop over a query, with the code on the third line.
fn sieve(code: &str) -> Vec<String> {
    let head = "entity system act(Position) { Rules.total = 0\nfor it in query(Position, Worth) {";
    rows_from("loop ", &format!("{head}\n{code}\n}} }}"))
}

#[test]
fn arithmetic_gets_lanes_whatever_happens_seldom() {
    for code in [
        "",
        "if body.x > 0.9 { print(body.trail); raise Ping to self }",
        "body.n = body.n * 3 / Rules.rounds",
        "if chance(0.5) { return }; body.spare = random()",
        "body.x += body.spare! + Rules.weights[body.n]",
        "for i in 0..Rules.rounds { body.x += sin(body.x * i) }",
        "if body.x > 0.9 { print(1) } else { for w in Rules.weights { body.x += sin(body.x * w) } }",
        "if body.x > 0 { for i in 0..3 { body.x += sin(body.x * i) } }",
    ] {
        assert_eq!(plan(code), ["lanes"], "{code}");
    }
}

#[test]
fn the_report_names_the_line_that_keeps_a_system_from_lanes() {
    let mut wrong = Vec::new();
    for row in "\
print(1) | it prints
raise Ping to self | it raises an event
despawn self | it despawns
spawn { Worth(1) } | it spawns
add Worth(1) | it adds a component
remove Worth | it removes a component
body.n = randomInt(1, 6) | it draws an `Int` or an element
body.trail.push(1) | it works on a string, a list or a map
body.trail[0] = 1 | it writes into a collection, an optional or a switch
body.shape = Shape.Dot | it makes or copies an enum that has fields
body.n = if Pair(body.x, 1) == Pair(1, 1) { 1 } else { 2 } | it compares or looks up a whole struct
body.n = if body.spare == body.x { 1 } else { 2 } | it compares strings, structs, optionals or collections
body.x += match body.shape { Ring(radius) => radius, _ => 0.0 } | it matches on the fields of a variant
body.x += deep(3) | it calls a recursive function
while body.x > 1 { body.x -= 1 } | it has a `while`
for i in 0..body.n { body.x += 1 } | its loop is not the same for all entities
for i in 0..Rules.rounds { body.x += tan(body.x) } | its loop does more than arithmetic
for i in 0..4 { for j in 0..4 { body.x += 1 } } | it has a loop in a loop
for w in Rules.weights { if w > body.x { break } } | it has a loop that can end early, or a long branch in a loop
for _, price in Rules.prices { body.x += price } | it walks a map
if body.x > 0 { for w in Rules.weights { body.x += sin(body.x * w) } } | only some turns run its loop
body.n = query(Worth).map(it => it.worth).len() | it uses a method with a rule, in place of a `for`
let none: Pair? = null; body.x = none!.a | it faults"
        .lines()
    {
        let (code, clause) = row.split_once(" | ").unwrap();
        let expected = ["columns", &format!("not lanes, because {clause}"), &format!("game.gl:3: {code}")];
        wrong.extend(Some(plan(code)).filter(|it| *it != expected).map(|it| (row, it)));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    let light = rows_from("plan ", "entity system act(mut Worth) { worth = 1 }");
    assert_eq!(
        light[1],
        "not lanes, because it has too little arithmetic to gain"
    );
    let seldom = "entity system act(Worth) { if worth < 0 { raise Ping to self } }";
    assert_eq!(
        rows_from("plan ", seldom)[1],
        format!(
            "{}, outside the branch in which it raises an event",
            light[1]
        )
    );
}

#[test]
fn a_loop_may_compare_enums_and_names_what_vectors_cannot_do() {
    let system = |code: &str| {
        let text = format!(
            "enum Side {{ Red, Blue }}; component Team(Side)
entity system act(Team, mut Position) {{ for it in query(Team, Worth) {{
if it.team == team {{ position.x += {code} }}
}} }}"
        );
        rows_from("plan ", &text)
    };
    assert_eq!(system("sin(position.y * it.worth)")[0], "lanes");
    assert!(system("exp(position.y * it.worth)")[2].starts_with("game.gl:3: if it.team"));
}

#[test]
fn each_state_has_a_plan_of_its_own() {
    let machine = "machine component Mind(mut Position) {
default state Drift { update { position.x += sin(position.y) + cos(elapsed) } }
state Talk {
update { print(position) }
}
stack state Dizzy { update { position.y += sin(position.x) + cos(elapsed) } }
}";
    let expected = [
        "lanes",
        "not lanes in Talk, because it prints",
        "game.gl:4: update { print(position) }",
    ];
    assert_eq!(rows_from("plan ", machine), expected);
}

#[test]
fn a_loop_is_sieved_if_arithmetic_rules_most_rounds_out() {
    for code in [
        "if it.position.distance(position) < 2 { despawn it }",
        "if it != self && it.position.distance(position) < 2 { Rules.total += it.worth }",
        "if it == self || it.worth * it.worth + 1 > Rules.total { continue }; print(it)",
        "if (it.position - position).length() < 2 && it has Name { print(it[Name]) }",
    ] {
        assert_eq!(sieve(code), ["game.gl:2: sieved"], "{code}");
    }
}

#[test]
fn the_report_names_the_line_that_keeps_a_loop_from_a_sieve() {
    for (code, clause) in [
        ("Rules.total += it.worth", "it changes something"),
        (
            "if it.worth > tick { print(1) }",
            "it asks about input, time, chance or another entity",
        ),
        (
            "if it[Name] == \"\" { print(it.worth) }",
            "it looks up a component that its query does not list",
        ),
        (
            "if tan(it.position.x) > 1 { raise Ping to it }",
            "it raises an event",
        ),
    ] {
        let reason =
            format!("game.gl:2: not sieved, because {clause}, with no simple test before it");
        assert_eq!(sieve(code), [reason, format!("game.gl:3: {code}")]);
    }
}

#[test]
fn a_kernel_grows_no_faster_than_its_source() {
    for (first, next) in [
        ("var v = 1.5", "v = v * v - v"),
        (
            "var v = body.x",
            "v = (position * v).normalized().x; v = v * v - v",
        ),
    ] {
        let code = format!(
            "{first}\n{}body.x = sin(body.x * v)",
            format!("{next}\n").repeat(40)
        );
        let (sources, program) = compile(&format!(
            "entity system act(mut Body, Position) {{\n{code}\n}}"
        ));
        let rust = program.rust(&sources);
        assert!(
            rust.contains("gl::Kernels") && rust.len() < 50_000,
            "{first}"
        );
    }
}
