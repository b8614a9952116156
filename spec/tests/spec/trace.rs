//! The trace as a host gets it, with `cases/traced/vault.gl` built three ways.

use std::fs;
use std::path::Path;
use std::time::Duration;

use gamelang_runtime::bevy_ecs::world::World;
use gamelang_runtime::netplay::{self, Netplay};
use gamelang_runtime::{Game, Input, Program, Replay, Rewind, TraceKind};
use gamelang_vm::Script;
use tempfile::TempDir;

use crate::transcript::Transcript;

gamelang_runtime::include_program!(mod vault);
gamelang_runtime::include_program!(mod vault_live);
gamelang_runtime::include_program!(mod vault_untraced);

const SOURCE: &str = include_str!("../../cases/traced/vault.gl");
const TRACE: &str = include_str!("../../cases/traced/vault.txt");

/// Gives the game and its checksum after each tick.
macro_rules! play {
    ($module:ident) => {{
        use $module::archetypes::{Knight, Sleeper, Watcher};
        use $module::{Alarm, Bribe, Echo, Hit, Knock, Sack};

        let (mut game, mut checksums) = (Game::<$module::Program>::new(7), Vec::new());
        let mut step = |game: &mut Game<_>| {
            game.step();
            checksums.push(game.checksum());
        };
        game.controls().tap(Input::KEY_C);
        game.controls().tap(Input::KEY_X);
        game.raise(Echo);
        game.raise(Alarm);
        game.raise(Hit { damage: 1 });
        step(&mut game);

        game.controls().tap(Input::KEY_ENTER);
        step(&mut game);

        let [knight, dead] = [(); 2].map(|()| game.spawn(Knight {}).unwrap());
        game.despawn(dead);
        for _ in 0..50 {
            game.spawn(Sleeper {}).unwrap();
            game.spawn(Watcher {}).unwrap();
        }
        game.controls().press(Input::KEY_A);
        game.controls().press(Input::KEY_S);
        game.controls().press(Input::KEY_C);
        game.raise(Alarm);
        game.raise(Knock);
        game.raise_to(Knock, knight);
        game.raise(Hit { damage: 0 });
        game.raise(Hit { damage: 1 });
        game.raise_to(Hit { damage: 1 }, knight);
        game.raise_to(Hit { damage: 1 }, dead);
        game.raise(Bribe { gold: 1 });
        game.raise_to(Bribe { gold: 1 }, knight);
        game.raise(Sack { guard: knight });
        game.raise(Sack { guard: dead });
        step(&mut game);
        (game, checksums)
    }};
}

#[test]
fn both_back_ends_give_each_reason_and_play_the_same_game() {
    let (mut native, traced) = play!(vault);
    let (mut live, on_the_vm) = play!(vault_live);
    let (mut untraced, checksums) = play!(vault_untraced);
    assert_eq!((&traced, &on_the_vm), (&checksums, &checksums));
    let told = lines(&mut native);
    assert!(told == TRACE, "{told}");
    assert_eq!(lines(&mut live), TRACE);
    assert_eq!(lines(&mut native), "");

    let error = untraced.take_trace().unwrap_err().to_string();
    assert!(error.contains("built without tracing"), "{error}");
}

#[test]
fn an_event_that_is_queued_before_a_machines_start_finds_it_unstarted() {
    fn told<P: Program>(hire: impl Into<P::Event>) -> String {
        let mut game = Game::<P>::new(0);
        game.raise(hire);
        game.step();
        lines(&mut game)
    }
    let expected = "[1] event Hire (the host)
[1] event Bribe(10) (vault.gl:54)
[1] unheard Bribe for #1: `machine Guard` has not started yet (vault.gl:36)
";
    assert_eq!(told::<vault::Program>(vault::Hire), expected);
    assert_eq!(told::<vault_live::Program>(vault_live::Hire), expected);
}

#[test]
fn scripts_tell_of_their_waits_and_play_the_same_game() {
    macro_rules! act {
        ($module:ident) => {{
            let mut game = Game::<$module::Program>::new(0);
            game.raise($module::Play);
            let checksums = [1, 2, 2, 2, 0, 0].map(|n| {
                game.raise($module::Cue { n });
                game.step();
                game.checksum()
            });
            (game, checksums)
        }};
    }
    let ((mut native, traced), (mut live, on_the_vm)) = (act!(vault), act!(vault_live));
    assert_eq!([traced, on_the_vm], [act!(vault_untraced).1; 2]);
    let told = lines(&mut native);
    assert!(
        told == include_str!("../../cases/traced/scripts.txt"),
        "{told}"
    );
    assert_eq!(lines(&mut live), told);
}

#[test]
fn only_the_latest_entries_wait() {
    let mut game = Game::<vault::Program>::new(0);
    for _ in 0..5003 {
        game.raise(vault::Echo);
        game.step();
    }
    let trace = game.take_trace().unwrap();
    assert_eq!((trace.len(), trace[0].kind), (10_001, TraceKind::Lost));
    assert_eq!(
        trace[0].to_string(),
        "[4] lost 6 of the entries before this one"
    );
    assert_eq!(trace[10_000].place, Some(("vault.gl".into(), 19)));
    assert_eq!(game.take_trace(), Ok(Vec::new()));
}

#[test]
fn a_seek_tells_no_tick_twice() {
    let mut game = Game::<vault::Program>::new(0);
    game.start_recording().unwrap();
    for _ in 0..9 {
        game.raise(vault::Echo);
        game.step();
    }
    let recording = game.stop_recording().unwrap();
    let mut replay = Replay::new(Game::<vault::Program>::new(0), recording).unwrap();
    for tick in [6, 2, 4, 9, 8] {
        replay.seek(tick);
    }
    assert_eq!(lines(replay.game_mut()), lines(&mut game));
}

#[test]
fn a_rollback_tells_no_tick_twice() {
    fn told<P: Program>(check_distance: usize) -> (u32, String) {
        let mut game = Game::<P>::new(0);
        let builder = netplay::builder(&game).with_check_distance(check_distance);
        let session = builder.start_synctest_session().unwrap();
        let mut netplay = Netplay::<_>::new(&game, session).unwrap();
        let mut repeated = 0;
        for key in [Input::KEY_C, Input::KEY_ENTER, Input::KEY_S].repeat(4) {
            game.controls().tap(key);
            repeated += netplay.step(&mut game).unwrap().repeated_ticks;
        }
        (repeated, lines(&mut game))
    }
    let (none, once) = told::<vault::Program>(0);
    let counts = ["] ignored ", "] event ", "] transition "].map(|it| once.matches(it).count());
    assert_eq!((none, counts), (0, [4, 8, 1]), "{once}");
    assert_eq!(told::<vault::Program>(3), (24, once.clone()));
    assert_eq!(told::<vault_live::Program>(3), (24, once));
}

#[test]
fn what_a_traced_build_records_replays_in_another() {
    let (mut game, _) = play!(vault);
    game.start_recording().unwrap();
    game.raise(vault::Hit { damage: 1 });
    game.step();
    let recording = game.stop_recording().unwrap();
    let mut replay = Replay::new(Game::<vault_untraced::Program>::new(0), recording).unwrap();
    assert!(replay.step());
    assert_eq!(replay.divergence(), None);
}

#[test]
fn an_edit_keeps_the_trace_and_has_a_loop_told_once_more() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("vault.gl");
    fs::write(&file, SOURCE).unwrap();
    let game = Game::<vault_live::Program>::from_script(folder.path(), World::new(), 0);
    let (mut game, mut rewind) = (game.unwrap(), Rewind::new(Duration::from_secs(1)));
    game.raise(vault_live::Echo);
    rewind.step(&mut game);
    rewind.start_loop(&mut game);
    (0..3).for_each(|_| rewind.step(&mut game));

    // The watcher must not come upon half a file.
    let draft = folder.path().join(".draft");
    fs::write(&draft, format!("on Echo if tick < 0 {{ }}\n{SOURCE}")).unwrap();
    fs::rename(draft, file).unwrap();
    assert!(game.reload().unwrap().is_taken());
    (0..3).for_each(|_| rewind.step(&mut game));
    assert_eq!(
        lines(&mut game),
        "[1] event Echo (the host)
[1] unheard Echo: no handler or machine listens (vault.gl:19)
[1] event Echo (the host)
[1] unheard Echo: the `if` of `on Echo` is false (vault.gl:1)
"
    );
}

#[test]
fn tracing_changes_no_conformance_program() {
    for entry in Path::new("cases/run").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let sources = gamelang_build::files::read(&path).unwrap().sources;
        let [plain, traced] = [gamelang::compile, gamelang::compile_traced].map(|compile| {
            let program = compile(&sources).program.unwrap().without_host().unwrap();
            let script = Script::new(program.bytecode(&sources));
            let run = |test| Transcript::of(|it| script.run_test(test, World::new(), it));
            Vec::from_iter(script.module().tests.iter().map(run))
        });
        for (plain, traced) in plain.iter().zip(&traced) {
            assert_eq!(plain.difference(traced), None, "{}", path.display());
        }
    }
}

fn lines<P: Program>(game: &mut Game<P>) -> String {
    let trace = game.take_trace().unwrap();
    trace.iter().map(|entry| format!("{entry}\n")).collect()
}
