//! No edit of a script needs a rebuild, though the host's types of states hold frames.

use gamelang_runtime::Game;
use gamelang_runtime::bevy_ecs::world::World;
use tempfile::TempDir;

use self::pageant_live::{Cheer, Log, Parade, ParadeState, Program};
use super::write_whole;

gamelang_runtime::include_program!(mod pageant_live);

const SOURCE: &str = include_str!("../../../cases/host/pageant.gl");

/// Edits the program after five ticks. Gives the notices, and what is logged in ten more.
fn outcome(pieces: &[(&str, &str)]) -> (Vec<String>, String) {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("pageant.gl");
    write_whole(&file, SOURCE);
    let mut game = Game::<Program>::from_script(folder.path(), World::new(), 0).unwrap();
    (0..5).for_each(|_| game.step());
    let edited = (pieces.iter()).fold(SOURCE.to_owned(), |text, (old, new)| text.replace(old, new));
    write_whole(&file, &edited);
    let reload = game.reload().unwrap().clone();
    assert!(reload.is_taken(), "{reload}");
    game.raise(Cheer);
    for _ in 0..10 {
        // What the host writes must leave the frames beside it as they are.
        let ParadeState::Passing(state) = &mut game.resource_mut::<Parade>().state;
        state.cheers += 1;
        game.step();
    }
    assert_eq!(game.faults(), []);
    let lines = Vec::from_iter(game.resource::<Log>().lines.iter().map(ToString::to_string));
    (reload.notices, lines.join(", "))
}

#[test]
fn scripts_change_and_come_without_a_rebuild() {
    let (notices, lines) = outcome(&[
        ("who.steps += i", "who.steps += i + bonus"),
        ("    for i in", "    var bonus = 10\n    for i in"),
        (
            "together {",
            "defer { Log.lines.push(\"over\") }\ntogether {",
        ),
        ("cheers: Int", "cheers: Int\nscript { start flute() }"),
        (
            "machine Parade",
            "script flute() { wait; Log.lines.push(\"toot {tick}\") }\nmachine Parade",
        ),
    ]);
    assert_eq!(notices, [""; 0]);
    assert_eq!(lines, "toot 7, boom 11, silence, 36 steps 13, over");
}

#[test]
fn a_script_that_nothing_starts_any_more_goes() {
    let (notices, lines) = outcome(&[("start drum(10) for leader", "")]);
    assert_eq!(
        notices,
        ["`drum`: nothing starts it any more, so its entity would go"]
    );
    assert_eq!(lines, "6 steps 13");
}
