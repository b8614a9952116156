use super::{Effect, Plan, infer, verify};
use crate::diagnostic::Code;
use crate::inspect::describe;
use crate::program::*;
use crate::source::{Sources, Span};

/// A program under construction. Its system runs for the entities that have `own`.
struct Game {
    program: Program,
    own: ComponentId,
    spare: ComponentId,
    score: ResourceId,
}

impl Game {
    fn new() -> Self {
        let mut program = Program::default();
        let named = |name| Header::synthetic(name, Span::default());
        let record = program.records.push(Record {
            header: named("Score"),
            fields: Vec::new(),
            is_wrapper: false,
            host_path: None,
        });
        let [own, spare] = ["Own", "Spare"].map(|name| {
            program.components.push(Component {
                header: named(name),
                ty: Type::Record(record),
                keeps_previous: true,
                machine: None,
                start: None,
            })
        });
        let kind = ResourceKind::Plain;
        let score = program.resources.push(Resource {
            header: named("Score"),
            record,
            kind,
        });
        Self {
            program,
            own,
            spare,
            score,
        }
    }

    fn function(&mut self, statements: Vec<StatementKind>) -> FunctionId {
        let statements = statements
            .into_iter()
            .map(|kind| Statement {
                kind,
                span: Span::default(),
            })
            .collect();
        self.program.functions.push(Function {
            header: Header::default(),
            has_self: true,
            locals: Arena::default(),
            parameters: Vec::new(),
            result: Type::Nothing,
            body: Block {
                statements,
                value: None,
            },
        })
    }

    fn filter(&mut self, component: ComponentId) -> FilterId {
        self.program.filters.push(Filter {
            all: vec![component],
            ..Filter::default()
        })
    }

    fn query(&mut self, component: ComponentId) -> StatementKind {
        keep(expr(ExprKind::Query(self.filter(component), None)))
    }

    fn system(&mut self, phase: Phase, statements: Vec<StatementKind>) -> PassId {
        let function = self.function(statements);
        let with = vec![Part::Component(self.own)];
        let unit = self.program.units.push(Unit {
            header: Header::synthetic("act", Span::default()),
            kind: UnitKind::System(phase, function),
            gate: None,
            selection: Some(Selection {
                with,
                without: Vec::new(),
            }),
            condition: None,
            before: Vec::new(),
            after: Vec::new(),
            raises: None,
            adds: None,
            removes: None,
        });
        let audience = Audience::Entities(self.filter(self.own));
        let pass = self.program.passes.push(Pass {
            unit,
            gate: None,
            audience,
            function,
        });
        match phase {
            Phase::Startup => self.program.schedule.startup.push(pass),
            Phase::Tick => self.program.schedule.tick.push(pass),
            Phase::Render => self.program.schedule.render.push(pass),
        }
        pass
    }

    /// The plan of a system with this body: "columns", or the reason against them.
    fn plan(&mut self, statements: Vec<StatementKind>) -> String {
        let pass = self.system(Phase::Tick, statements);
        match &infer(&self.program).plans[pass] {
            Plan::Ordered(reason) => reason.to_string(),
            plan => format!("{plan:?}").to_lowercase(),
        }
    }

    fn score(&self) -> Place {
        Place::new(Root::Resource(self.score), Type::Int, Span::default())
    }

    fn errors(&self) -> Vec<(Code, u32)> {
        let errors = verify(&self.program, &infer(&self.program));
        errors
            .iter()
            .map(|error| (error.code, error.span.start))
            .collect()
    }
}

fn at(start: u32) -> Span {
    Span {
        start,
        end: start + 1,
        ..Span::default()
    }
}

fn expr(kind: ExprKind) -> Expr {
    Expr::new(kind, Type::Int, Span::default())
}

fn me() -> Expr {
    expr(ExprKind::SelfEntity)
}

fn other() -> Expr {
    Place::new(Root::Local(LocalId::new(0)), Type::ENTITY, Span::default()).read()
}

fn column(entity: Expr, component: ComponentId, buffer: Buffer) -> Place {
    let root = Root::Component {
        entity: Box::new(entity),
        component,
        buffer,
    };
    Place::new(root, Type::Int, Span::default())
}

fn assign(place: Place, operator: Option<Binary>) -> StatementKind {
    StatementKind::Assign {
        place,
        operator,
        value: expr(ExprKind::Int(1)),
    }
}

fn keep(value: Expr) -> StatementKind {
    StatementKind::Let {
        local: LocalId::new(0),
        value,
    }
}

fn call(function: FunctionId, entity: Expr) -> Expr {
    expr(ExprKind::Call(Call {
        function,
        arguments: Vec::new(),
        entity: Some(Box::new(entity)),
    }))
}

fn spawn(component: ComponentId) -> Expr {
    expr(ExprKind::Spawn(vec![(component, expr(ExprKind::Int(0)))]))
}

#[test]
fn a_written_column_may_be_read_only_by_its_owner() {
    let mut game = Game::new();
    let write = assign(column(me(), game.own, Buffer::Current), Some(Binary::Add));
    let current = column(other(), game.own, Buffer::Current);
    let previous = column(other(), game.own, Buffer::Previous);
    let exists = |place| keep(expr(ExprKind::Exists(Box::new(place))));
    assert_eq!(
        game.plan(vec![write.clone(), keep(previous.read())]),
        "columns"
    );
    assert_eq!(
        game.plan(vec![write.clone(), exists(current.clone())]),
        "columns"
    );
    let reason = "it reads the `Own` of other entities, and writes its own";
    assert_eq!(
        game.plan(vec![write.clone(), keep(current.clone().read())]),
        reason
    );
    assert_eq!(
        game.plan(vec![
            write,
            exists(current.then(Step::Variant(0), Type::Int))
        ]),
        reason
    );
    let unlisted = assign(column(me(), game.spare, Buffer::Current), None);
    assert_eq!(
        game.plan(vec![unlisted]),
        "it writes `Spare`, which is not among its parameters"
    );
}

#[test]
fn a_resource_may_be_tallied_if_it_is_not_read() {
    let mut game = Game::new();
    let points = game.score();
    let tally = assign(points.clone(), Some(Binary::Subtract));
    assert_eq!(game.plan(vec![tally.clone()]), "columns");
    assert!(
        game.plan(vec![tally, keep(points.clone().read())])
            .starts_with("it reads `Score`")
    );
    let doubling = assign(points, Some(Binary::Multiply));
    assert!(game.plan(vec![doubling]).starts_with("it writes `Score`"));
}

#[test]
fn a_spawned_handle_is_followed_through_the_functions_that_give_it() {
    let mut game = Game::new();
    let inner = game.function(vec![StatementKind::Return(Some(spawn(game.spare)))]);
    let outer = game.function(vec![StatementKind::Return(Some(call(inner, me())))]);
    assert_eq!(
        game.plan(vec![StatementKind::Evaluate(call(outer, me()))]),
        "columns"
    );
    assert_eq!(
        game.plan(vec![keep(call(outer, me()))]),
        "it uses the result of a `spawn`"
    );
}

#[test]
fn a_query_must_not_see_what_other_turns_spawn_or_despawn() {
    let mut game = Game::new();
    let spawning = StatementKind::Evaluate(spawn(game.spare));
    let (blind, seeing) = (game.query(game.own), game.query(game.spare));
    assert_eq!(game.plan(vec![spawning.clone(), blind.clone()]), "columns");
    assert!(
        game.plan(vec![spawning, seeing])
            .ends_with("could find what it spawns")
    );
    let despawn = |entity| StatementKind::Despawn {
        entity,
        death: Death::Despawned,
    };
    assert_eq!(game.plan(vec![despawn(me())]), "columns");
    assert!(
        game.plan(vec![despawn(me()), blind])
            .ends_with("also despawns")
    );
    assert_eq!(
        game.plan(vec![despawn(other())]),
        "it despawns another entity"
    );
}

#[test]
fn spawns_wait_only_where_nothing_could_miss_them() {
    let waits = |body: &str| {
        let mut sources = Sources::new();
        let text = format!("component A\ncomponent B\nsystem make {{ {body} }}");
        sources.add("test.gl", text);
        let program = crate::compile(&sources).program.unwrap();
        program.rust(&sources).contains("spawns_in_bulk")
    };
    assert!(waits("spawn { A }\nprint(query(B).len())"));
    assert!(!waits("spawn { A }\nprint(query(A).len())"));
    assert!(!waits("print(spawn { A })"));
}

#[test]
fn a_cycle_shares_its_effects_and_turns_them_on_others() {
    let mut game = Game::new();
    let write = assign(column(me(), game.own, Buffer::Current), None);
    let [first, second, outside] = [0, 1, 2].map(FunctionId::new);
    game.function(vec![write, keep(call(second, me()))]);
    game.function(vec![keep(call(first, other()))]);
    game.function(vec![keep(call(first, me()))]);
    let facts = infer(&game.program);
    assert_eq!(facts.callees_first, [first, second, outside]);
    assert!(facts.is_recursive_call(first, second) && facts.is_recursive_call(second, first));
    assert!(!facts.is_recursive(outside) && !facts.is_recursive_call(outside, first));
    let effects = &facts.functions[outside];
    assert_eq!(
        (effects.own_writes.len(), effects.other_writes.len()),
        (1, 1)
    );
}

#[test]
fn a_long_chain_of_calls_needs_no_stack() {
    let mut game = Game::new();
    for next in 1..30_000 {
        game.function(vec![keep(call(FunctionId::new(next), me()))]);
    }
    let last = game.function(vec![keep(expr(ExprKind::Builtin(
        Builtin::Random,
        Vec::new(),
    )))]);
    let facts = infer(&game.program);
    assert_eq!(facts.callees_first[0], last);
    assert!(facts.functions[FunctionId::new(0)].has(&Effect::Draw));
    assert!(!facts.is_recursive(last));
}

#[test]
fn a_change_in_a_render_system_is_shown_with_the_calls_that_lead_to_it() {
    let mut game = Game::new();
    let inner = game.function(vec![assign(
        Place {
            span: at(1),
            ..game.score()
        },
        None,
    )]);
    let outer = game.function(vec![keep(Expr {
        span: at(2),
        ..call(inner, me())
    })]);
    game.system(
        Phase::Render,
        vec![keep(Expr {
            span: at(3),
            ..call(outer, me())
        })],
    );
    assert_eq!(game.errors(), [(Code::RENDER_CHANGES_GAME, 3)]);
    let errors = verify(&game.program, &infer(&game.program));
    let chain: Vec<_> = errors[0]
        .related
        .iter()
        .map(|related| related.span)
        .collect();
    assert_eq!(chain, [at(2), at(1)]);
}

#[test]
fn alpha_is_for_render_systems_and_random_numbers_are_not() {
    let mut game = Game::new();
    let builtin = |builtin, start| {
        keep(Expr {
            span: at(start),
            ..expr(ExprKind::Builtin(builtin, Vec::new()))
        })
    };
    game.system(
        Phase::Render,
        vec![builtin(Builtin::Alpha, 1), builtin(Builtin::Random, 2)],
    );
    game.system(
        Phase::Tick,
        vec![builtin(Builtin::Alpha, 3), builtin(Builtin::Random, 4)],
    );
    assert_eq!(
        game.errors(),
        [(Code::RENDER_DRAWS, 2), (Code::ALPHA_OUTSIDE_RENDER, 3)]
    );
}

#[test]
fn others_may_write_but_not_read_an_extern_that_a_render_system_writes() {
    let mut game = Game::new();
    game.program.resources[game.score].kind = ResourceKind::Host;
    game.system(Phase::Render, vec![assign(game.score(), Some(Binary::Add))]);
    game.system(Phase::Tick, vec![assign(game.score(), None)]);
    assert_eq!(game.errors(), []);
    game.system(
        Phase::Tick,
        vec![keep(
            Place {
                span: at(5),
                ..game.score()
            }
            .read(),
        )],
    );
    assert_eq!(game.errors(), [(Code::READS_RENDERED_EXTERN, 5)]);
}

#[test]
fn a_written_clause_must_be_complete() {
    let mut game = Game::new();
    let remove = StatementKind::Remove {
        component: game.spare,
        variant: None,
        entity: me(),
    };
    let pass = game.system(Phase::Tick, vec![remove]);
    let unit = game.program.passes[pass].unit;
    game.program.units[unit].removes = Some(Declared {
        items: vec![game.own],
        span: at(9),
    });
    assert_eq!(game.errors(), [(Code::INCOMPLETE_CLAUSE, 0)]);
    game.program.units[unit].removes = Some(Declared {
        items: vec![game.spare],
        span: at(9),
    });
    assert_eq!(game.errors(), []);
}

#[test]
fn the_report_shows_the_line_that_keeps_a_system_in_order() {
    let mut game = Game::new();
    let mut sources = Sources::new();
    sources.add("game.gl", "act\n    Score.points = 1\n");
    let write = assign(
        Place {
            span: at(8),
            ..game.score()
        },
        None,
    );
    game.system(
        Phase::Tick,
        vec![write, StatementKind::Evaluate(spawn(game.spare))],
    );
    let expected = "\
Each tick

  act  (game.gl:1)
    for       Own
    writes    Score
    spawns    { Spare }
    plan      ordered, because it writes `Score`, which all entities share
              game.gl:2: Score.points = 1
";
    assert_eq!(
        describe(&game.program, &infer(&game.program), &sources),
        expected
    );
}
