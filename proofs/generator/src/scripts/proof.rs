//! Holds compiled scripts to the reference.

use std::cell::RefCell;
use std::mem::discriminant;
use std::{env, panic};

use gamelang::diagnostic::{Renderer, Style};
use gamelang::source::Sources;
use gamelang_runtime::__private::{Conditions, World};
use gamelang_vm::Script;

use super::shrink::shrink;
use super::{Game, game, reference};

thread_local! {
    static LINES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

enum Failure {
    Refused(String),
    Panicked,
    Differs(String),
}

#[test]
fn scripts_do_what_the_reference_does() {
    let seeds = env::var("GAMELANG_SCRIPT_SEEDS").unwrap_or("0..24".to_owned());
    let (first, end) = seeds.split_once("..").expect("the seeds are like `0..500`");
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        if let Err(failure) = check(&game(seed)) {
            panic!("seed {seed}:\n{}", report(game(seed), failure));
        }
    }
}

/// Otherwise the test above could pass with scripts that never get anywhere.
#[test]
fn the_games_have_effects_and_faults_in_late_ticks() {
    let lines = Vec::from_iter((0..40).flat_map(|seed| reference::play(&game(seed))));
    assert!(lines.iter().filter(|it| it.starts_with("12: ")).count() > 40);
    assert!(lines.iter().filter(|it| *it == "1").count() > 10);
}

fn report(game: Game, failure: Failure) -> String {
    let fails = |it: &Game| check(it).is_err_and(|it| discriminant(&it) == discriminant(&failure));
    let game = match failure {
        Failure::Refused(_) => game,
        _ => shrink(game, fails),
    };
    match check(&game) {
        Err(Failure::Refused(why) | Failure::Differs(why)) => format!("{game}\n{why}"),
        _ => format!("{game}\nIt panics."),
    }
}

fn check(game: &Game) -> Result<(), Failure> {
    let expected = panic::catch_unwind(|| reference::play(game));
    let expected = expected.map_err(|_| Failure::Refused("The reference panics.".to_owned()))?;
    let found = panic::catch_unwind(|| play(game)).map_err(|_| Failure::Panicked)??;
    match found == expected {
        true => Ok(()),
        false => Err(Failure::Differs(format!(
            "reference: {expected:?}\ncompiled:  {found:?}"
        ))),
    }
}

/// On the VM, with a save and a load after each tick.
fn play(game: &Game) -> Result<Vec<String>, Failure> {
    let mut sources = Sources::new();
    sources.add("game.gl", game.to_string());
    let compilation = gamelang::compile(&sources);
    let Some(program) = compilation.program else {
        let errors = compilation.diagnostics.iter().filter(|it| it.is_error());
        let errors = errors.map(|it| Renderer::new(&sources).render(it, Style::Plain));
        return Err(Failure::Refused(errors.collect()));
    };
    let script = Script::new(program.bytecode(&sources));
    let conditions = Conditions {
        saves_each_tick: true,
        witness: Some(|line| LINES.with_borrow_mut(|lines| lines.push(line.to_owned()))),
        ..Conditions::default()
    };
    LINES.take();
    let result = script.run_test(&script.module().tests[0], World::new(), conditions);
    let mut lines = LINES.take();
    lines.retain(|it| !it.starts_with("tick ") && !it.starts_with("fault: "));
    // Only the last statement of a shrunk test can leave a fault that no step has taken.
    lines.extend(
        result
            .err()
            .filter(|it| !it.lines().all(|it| it.starts_with("fault: "))),
    );
    Ok(lines)
}
