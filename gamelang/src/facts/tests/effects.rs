use super::*;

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
