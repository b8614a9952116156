mod validate;

use super::{lower, without_host};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::*;
use crate::source::Sources;
use crate::{check, syntax};

#[test]
fn every_conformance_program_becomes_a_core() {
    for (_, text) in crate::tests::files("spec/cases/run") {
        let mut sources = Sources::new();
        sources.add("case.gl", &*text);
        let traced = &crate::compile_traced(&sources).program.unwrap().core;
        validate::core(traced);
        assert!(traces(&core(&text)) == 0 && traces(traced) >= traced.events.len());
    }
}

#[test]
fn a_system_takes_the_rank_of_one_that_it_is_before() {
    let program = core(
        "system a after e { }
         system b { }
         machine M { default state S }
         system c before b { }
         system d before c { }
         system e { }
         startup system f after g { }
         startup system g { }",
    );
    assert_eq!(
        units(&program, &program.schedule.tick),
        ["d", "c", "b", "machine M", "e", "a"]
    );
    assert_eq!(units(&program, &program.schedule.startup), ["g", "f"]);
}

#[test]
fn a_cycle_is_listed_once_from_its_first_system() {
    let text = "system late after c { }\nsystem a before b { }\nsystem b { }\nsystem c after b before a { }";
    let (_, diagnostics) = lowered(text);
    let [cycle] = &diagnostics[..] else {
        panic!("{diagnostics:?}")
    };
    assert_eq!(
        cycle.message,
        "the order of systems has a cycle: `a` before `b` before `c` before `a`"
    );
    assert_eq!(&text[cycle.span.range()], "a");
    assert_eq!(cycle.related.len(), 3);
}

#[test]
fn the_keys_that_seed_units_and_that_saves_store_never_change() {
    let program = core("event Hit\non Hit { }\nsystem a { }\nmachine M { default state S }");
    let key = |header: &Header| header.identity.key.clone();
    let units = Vec::from_iter(program.units.values().map(|it| key(&it.header)));
    assert_eq!(units, ["on Hit 1", "a", "machine M"]);
    let records = Vec::from_iter(program.records.values().map(|it| key(&it.header)));
    assert_eq!(records, ["Hit", "M", "M.S"]);
    assert_eq!(
        key(&program.enums.values().last().unwrap().header),
        "M.State"
    );
}

#[test]
fn equal_component_lists_share_a_filter() {
    let program =
        core("component A\ncomponent B\nentity system x(A, B) { }\nentity system y(B, A) { }");
    assert_eq!(program.filters.len(), 1);
    assert!(
        program
            .passes
            .values()
            .all(|pass| matches!(pass.audience, Audience::Entities(_)))
    );
}

#[test]
fn only_a_component_whose_previous_value_is_used_keeps_it() {
    let program =
        core("component A(Int)\ncomponent B(Int)\nentity system x(A, mut B) { b = a.previous }");
    let kept: Vec<_> = program
        .components
        .values()
        .map(|component| component.keeps_previous)
        .collect();
    assert_eq!(kept, [true, false]);
}

#[test]
fn a_plain_brain_is_a_step_and_a_spawn_without_calls_or_locals() {
    let program = core(
        "component Height(Float)
         event unheard
         archetype Bee(at: Float) { Height(at), Brain }
         machine component Brain(mut Height) {
             default state Holding { after 2 seconds -> Diving(speed = height * 2) }
             state Diving(speed: Float) { update { height += speed; if height > 9 { -> Rising } } }
             state Rising { when height < 0 -> Holding }
         }",
    );
    for name in ["step Brain", "spawn Bee"] {
        let body = &function(&program, name).body;
        let lets = (body.statements()).filter(|it| matches!(it.kind, StatementKind::Let { .. }));
        assert_eq!((body.calls().count(), lets.count()), (0, 0), "in `{name}`");
    }
    assert!(program.schedule.listeners.values().all(Vec::is_empty));
}

#[test]
fn an_assertion_shows_each_claim_with_its_operands() {
    let program = core("fn f(a: Int, name: String) { assert a + 1 < a && name == \"x\", \"why\" }");
    assert_eq!(
        faults(function(&program, "f"), Failure::Assertion),
        [
            "why: a + 1 < a, but a + 1 is {} and a is {}",
            "why: name == \"x\", but name is \"{}\""
        ]
    );
}

#[test]
fn without_a_host_each_use_of_an_extern_is_a_fault() {
    let mut program = core(
        "extern type Texture = \"crate::Texture\" { width: Int }
         extern resource sprites = \"crate::Batch\" { count: Int, mut fn put(at: Vec2) }
         extern fn load() -> Texture = \"crate::load\"
         fn f() -> Int {
             sprites.count = 1
             sprites.put(vec2(0, 0))
             load().width + sprites.count
         }
         render system draw { }",
    );
    without_host(&mut program).unwrap();
    validate::core(&program);
    assert_eq!(
        faults(function(&program, "f"), Failure::NoHost),
        ["sprites", "put", "load", "sprites"]
    );
    assert!(program.schedule.render.is_empty() && program.externs.is_empty());
    assert!(
        program
            .records
            .values()
            .all(|record| record.host_path.is_none())
    );
}

#[test]
fn a_program_that_stores_an_extern_needs_its_host() {
    for holder in [
        "extern component Transform = \"crate::Transform\" { x: Float }",
        "component Skin(Texture)",
        "switch component Look { Plain, Painted { texture: Texture } }",
        "struct Page { texture: Texture? }\nresource Atlas { pages: List[Page] }",
        "event Loaded(texture: Texture)",
        "machine M { default state A\nstate B(texture: Texture) }",
    ] {
        let mut program = core(&format!(
            "extern type Texture = \"crate::Texture\" {{ width: Int }}\n{holder}"
        ));
        let refusal = without_host(&mut program).expect_err(holder);
        assert_eq!(refusal.code, Code::NEEDS_HOST);
        assert!(refusal.help.unwrap().contains("`cargo test`"));
    }
}

#[test]
fn exponentially_many_copies_are_an_error() {
    let level = |n: usize| {
        let inner = n + 1;
        format!("machine type T{n} {{ a: T{inner}, b: T{inner}, run a, run b }}\n")
    };
    let machines = String::from_iter((0..11).map(level))
        + "component Egg
        machine type T11 { update { spawn { Egg } } }
        machine M { default state A(t: T0) { run t } }";

    let fields: Vec<_> = (0..30).map(|n| format!("f{n}: String?")).collect();
    let (fields, choices) = (fields.join(", "), ["\"a\" | null"; 30].join(", "));
    let pattern = format!(
        "enum E {{ V({fields}) }}\nfn f(e: E) -> Int {{ match e {{ V({choices}) => 1, _ => 0 }} }}"
    );

    // Seven places come in 5,040 orders.
    let aliases = "resource Row { a: Int, b: Int, c: Int, d: Int, e: Int, f: Int, g: Int }
        fn mix(mut a: Int, mut b: Int, mut c: Int, mut d: Int, mut e: Int, mut f: Int, mut g: Int) {
            print(Row)
            if chance(0.5) { mix(b, a, c, d, e, f, g) } else { mix(b, c, d, e, f, g, a) }
        }
        system stir { mix(Row.a, Row.b, Row.c, Row.d, Row.e, Row.f, Row.g) }";

    for text in [machines, pattern, aliases.to_owned()] {
        let codes: Vec<_> = lowered(&text).1.iter().map(|error| error.code).collect();
        assert_eq!(codes, [Code::TOO_MANY_COPIES]);
    }
}

#[test]
fn a_value_that_never_comes_leaves_no_local_without_a_type() {
    core(
        "component A(Int)
         archetype Thing(n: Int) { A(n), B(n) }
         component B(Int)
         machine M {
             default state S { update { -> T(if true { return } else { return }) } }
             state T(n: Int) { twice: Int = n + n }
         }
         system a { goto M.T(if true { return } else { return }) }
         system b { spawn Thing(if true { return } else { return }) { A(1), Thing } }",
    );
}

fn lowered(text: &str) -> (Program, Vec<Diagnostic>) {
    let mut sources = Sources::new();
    sources.add("test.gl", text);
    let (tree, mut errors) = syntax::parse(&sources);
    let (program, diagnostics) = check::check(&sources, &tree);
    errors.extend(diagnostics.into_iter().filter(Diagnostic::is_error));
    assert!(errors.is_empty(), "{errors:#?}\nin\n{text}");
    let mut diagnostics = Vec::new();
    let program = lower(program, &sources, &mut diagnostics);
    validate::core(&program);
    (program, diagnostics)
}

fn core(text: &str) -> Program {
    let (program, diagnostics) = lowered(text);
    assert_eq!(diagnostics, []);
    program
}

fn traces(program: &Program) -> usize {
    let all = program
        .functions
        .values()
        .flat_map(|it| it.body.statements());
    all.filter(|it| matches!(it.kind, StatementKind::Trace(..)))
        .count()
}

fn function<'a>(program: &'a Program, name: &str) -> &'a Function {
    program
        .functions
        .values()
        .find(|function| function.header.name == name)
        .expect(name)
}

fn units<'a>(program: &'a Program, passes: &[PassId]) -> Vec<&'a str> {
    passes
        .iter()
        .map(|pass| &*program.units[program.passes[*pass].unit].header.name)
        .collect()
}

/// The messages of a function's faults of one kind, with `{}` for each value.
fn faults(function: &Function, wanted: Failure) -> Vec<String> {
    let faults = function.body.statements().filter_map(|it| match &it.kind {
        StatementKind::Fail(failure, message) if *failure == wanted => Some(template(message)),
        _ => None,
    });
    faults.collect()
}

fn template(message: &Expr) -> String {
    let show = |piece: &Piece| match piece {
        Piece::Text(text) => text.clone(),
        Piece::Value { .. } => "{}".to_owned(),
    };
    match &message.kind {
        ExprKind::String(text) => text.clone(),
        ExprKind::Format(pieces) => pieces.iter().map(show).collect(),
        _ => "{}".to_owned(),
    }
}
