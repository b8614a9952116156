//! The host's look into `cases/host/museum.gl`: natively, on the VM, and dropped into a live game.

use std::fs;

use gamelang::source::Sources;
use gamelang_runtime::Game;
use gamelang_runtime::bevy_ecs::world::World;
use gamelang_vm::{Script, Vm};
use tempfile::TempDir;

use crate::live::{pond, write_whole};

/// Makes three tests of each function, which takes a game of any kind.
macro_rules! on_each_back_end {
    ($($check:ident),* $(,)?) => {$(
        mod $check {
            use crate::inspection::{interpreted, live, native, SOURCE};

            #[test]
            fn natively() {
                super::$check(native());
            }

            #[test]
            fn on_the_vm() {
                super::$check(interpreted(SOURCE));
            }

            #[test]
            fn in_live_mode() {
                let (game, _folder) = live();
                super::$check(game);
            }
        }
    )*};
}

mod looking;
mod spawning;

gamelang_runtime::include_program!(mod museum);

const SOURCE: &str = include_str!("../../../cases/host/museum.gl");
const SEED: u64 = 7;

fn native() -> Game<museum::Program> {
    Game::new(SEED)
}

fn interpreted(source: &str) -> Game<Vm> {
    let mut sources = Sources::new();
    sources.add("museum.gl", source);
    let program = gamelang::compile(&sources).program.unwrap();
    Script::new(program.bytecode(&sources)).start(World::new(), SEED)
}

/// A game that was built as the pond, and has had the museum dropped into its folder.
fn live() -> (Game<pond::Program>, TempDir) {
    let folder = TempDir::new().unwrap();
    let own = include_str!("../../../cases/live/pond.gl");
    fs::write(folder.path().join("pond.gl"), own).unwrap();
    let mut game = Game::from_script(folder.path(), World::new(), SEED).unwrap();
    assert_eq!(game.archetypes().len(), 1);
    let added = SOURCE.replace("@previous component Position(Vec2)", "");
    write_whole(&folder.path().join("museum.gl"), &added);
    let reload = game.reload().unwrap();
    assert!(reload.is_taken(), "{reload}");
    (game, folder)
}
