use super::{Effect, Owner, Plan, infer};
use crate::diagnostic::Code;
use crate::program::*;
use crate::source::Sources;
use crate::{Compilation, Compiled};

const DECLARATIONS: &str = "
component Own(Int)
component Spare(Int)
switch component Mood { Calm { n: Int }, Angry }
resource Score { points: Int }
extern resource canvas = \"crate::Canvas\" { lines: Int }
fn other() -> Entity { query(Own)[0] }
fn make() -> Entity { spawn { Spare(0) } }
fn makeAgain() -> Entity { return make() }
fn score() { Score.points = 1 }
fn scoreAgain() { score() }";

fn compile(text: &str) -> (Sources, Compilation) {
    let mut sources = Sources::new();
    sources.add("game.gl", format!("{text}{DECLARATIONS}"));
    let compilation = crate::compile(&sources);
    (sources, compilation)
}

fn compiled(text: &str) -> Compiled {
    let (
        _,
        Compilation {
            diagnostics,
            program,
        },
    ) = compile(text);
    program.unwrap_or_else(|| panic!("{diagnostics:#?}"))
}

/// Each error's code, with the text that it marks and that of its related places.
fn errors(text: &str) -> Vec<(Code, String)> {
    let (whole, found) = (format!("{text}{DECLARATIONS}"), compile(text).1.diagnostics);
    let errors = found.iter().filter(|it| it.is_error()).map(|error| {
        let spans = [error.span]
            .into_iter()
            .chain(error.related.iter().map(|it| it.span));
        (
            error.code,
            Vec::from_iter(spans.map(|it| &whole[it.range()])).join(" / "),
        )
    });
    errors.collect()
}

#[test]
fn a_pass_runs_over_columns_unless_its_order_could_show() {
    for (body, expected) in [
        ("own += other()[Own].previous", "columns"),
        ("if other() has Own { own += 1 }", "columns"),
        (
            "own += other()[Own]",
            "it reads the `Own` of other entities, and writes its own",
        ),
        (
            "if other() has Angry { calm.n = 1 }",
            "it reads the `Mood` of other entities",
        ),
        (
            "self[Spare] = 1",
            "it writes `Spare`, which is not among its parameters",
        ),
        ("own = Score.points", "columns"),
        // Which turn overflows depends on the order.
        ("Score.points += 2\nScore.points -= 1", "counts by 3"),
        ("Score.points += 1\nown = Score.points", "it writes `Score`"),
        ("Score.points += 1\nscore()", "it writes `Score`"),
        ("for i in 0..2 { Score.points += 1 }", "it writes `Score`"),
        ("makeAgain()", "columns"),
        ("print(makeAgain())", "it uses the result of a `spawn`"),
        ("make()\nown = query(Own).len()", "columns"),
        (
            "make()\nown = query(Spare).len()",
            "it makes a query that could find",
        ),
        ("despawn self", "columns"),
        (
            "own = query(Own).len()\ndespawn self",
            "it makes a query, and also despawns",
        ),
        ("despawn other()", "it despawns another entity"),
    ] {
        let game = compiled(&format!(
            "entity system act(mut Own, mut Calm) {{ {body} }}"
        ));
        let plan = match &game.facts.plans[game.core.schedule.tick[0]] {
            Plan::Ordered(_, Some(counters)) => format!("counts by {}", counters.step),
            Plan::Ordered(reason, None) => reason.to_string(),
            plan => format!("{plan:?}").to_lowercase(),
        };
        assert!(plan.starts_with(expected), "{body}: {plan}");
    }
}

#[test]
fn spawns_wait_only_where_nothing_could_miss_them() {
    let waits = |body: &str| {
        let game = compiled(&format!("system act {{ {body} }}"));
        game.facts.spawns_in_bulk(&game.core, UnitId::new(0))
    };
    assert!(waits("make()\nprint(query(Own).len())"));
    assert!(!waits("make()\nprint(query(Spare).len())"));
    assert!(!waits("print(make())"));
}

/// A core with copies of a function that writes its own component and makes one call. Each copy
/// calls the one with this position, and gives it `self` or else another entity.
fn callers(callees: impl IntoIterator<Item = (usize, bool)>) -> Program {
    let mut core = compiled("entity system act(mut Own) { own = 1\nscore() }")
        .core
        .clone();
    let model = core.functions[FunctionId::new(0)].clone();
    let copies = callees.into_iter().map(|(callee, keeps_self)| {
        let mut copy = model.clone();
        copy.body.edit(|node| {
            let NodeMut::Call(call) = node else { return };
            let own = build::self_entity(model.header.span);
            let entity = if keeps_self {
                own
            } else {
                build::null(own.ty, own.span)
            };
            *call = build::call(FunctionId::new(callee), Vec::new(), Some(entity));
        });
        copy
    });
    core.functions = copies.collect();
    core
}

#[test]
fn a_cycle_shares_its_effects_and_turns_them_on_others() {
    let facts = infer(&callers([(1, true), (0, false), (0, true)]));
    let [first, second, outside] = [0, 1, 2].map(FunctionId::new);
    assert_eq!(facts.callees_first, [first, second, outside]);
    assert!(facts.is_recursive_call(first, second) && facts.is_recursive_call(second, first));
    assert!(!facts.is_recursive(outside) && !facts.is_recursive_call(outside, first));
    let (effects, own) = (
        &facts.functions[outside],
        (ComponentId::new(0), Buffer::Current),
    );
    assert!(effects.writes(Owner::Own, own) && effects.writes(Owner::Other, own));
}

#[test]
fn a_long_chain_of_calls_needs_no_stack() {
    const LAST: usize = 30_000;
    let facts = infer(&callers(
        (1..=LAST).map(|it| (it, true)).chain([(LAST, false)]),
    ));
    assert_eq!(facts.callees_first[0], FunctionId::new(LAST));
    assert!(facts.functions[FunctionId::new(0)].has(&Effect::ActAsOther));
    assert!(!facts.is_recursive(FunctionId::new(0)));
}

#[test]
fn the_report_shows_the_line_that_keeps_a_system_in_order() {
    let text = "entity system act(Own) {\n    Score.points = 1\n    make()\n}";
    let expected = "\
Each tick

  act  (game.gl:1)
    for       Own
    writes    Score
    spawns    { Spare }
    plan      ordered, because it writes `Score`, which all entities share
              game.gl:2: Score.points = 1
";
    assert_eq!(compiled(text).inspect(&compile(text).0), expected);
}

#[test]
fn a_change_in_a_render_system_is_shown_with_the_calls_that_lead_to_it() {
    let chain = "scoreAgain() / score() / Score.points".to_owned();
    assert_eq!(
        errors("render system draw { scoreAgain() }"),
        [(Code::RENDER_CHANGES_GAME, chain)]
    );
}

#[test]
fn effects_are_refused_only_where_they_do_not_belong() {
    let codes = |text: &str| Vec::from_iter(errors(text).into_iter().map(|it| it.0));
    let both = "{ print(alpha + random()) }";
    assert_eq!(
        codes(&format!("render system a {both}")),
        [Code::RENDER_DRAWS]
    );
    assert_eq!(
        codes(&format!("system a {both}")),
        [Code::ALPHA_OUTSIDE_RENDER]
    );

    let draws = "render system a { canvas.lines += 1 }\nsystem b { canvas.lines = 0 }";
    assert_eq!(codes(draws), []);
    let reads = format!("{draws}\nsystem c {{ print(canvas.lines) }}");
    assert_eq!(codes(&reads), [Code::READS_RENDERED_EXTERN]);

    let removes = |listed| format!("entity system a(Own) removes {listed} {{ remove Spare }}");
    assert_eq!(codes(&removes("Own")), [Code::INCOMPLETE_CLAUSE]);
    assert_eq!(codes(&removes("Spare")), []);
}
