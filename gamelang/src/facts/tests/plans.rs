use super::*;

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
fn a_resource_may_be_read_but_not_added_to() {
    let mut game = Game::new();
    let points = game.score();
    assert_eq!(game.plan(vec![keep(points.clone().read())]), "columns");
    // Which turn overflows depends on the order.
    let sum = assign(points, Some(Binary::Add));
    assert!(game.plan(vec![sum]).starts_with("it writes `Score`"));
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
