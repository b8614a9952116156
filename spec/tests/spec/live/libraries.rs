//! A live game follows the libraries that it uses by path.

use std::fs;

use gamelang_runtime::bevy_ecs::world::World;
use gamelang_runtime::{Game, save_to_json};
use tempfile::TempDir;

use super::write_whole;

gamelang_runtime::include_program!(mod herd);

const HERD: &str = include_str!("../../../cases/live/herd.gl");
const COUNTING: &str = include_str!("../../../cases/libraries/counting.gl");

#[test]
fn an_edit_to_a_library_is_taken_and_a_declaration_moves_in_and_out() {
    let folder = TempDir::new().unwrap();
    let [program, library] = ["live/herd.gl", "libraries/counting.gl"].map(|name| {
        let path = folder.path().join(name);
        fs::create_dir(path.parent().unwrap()).unwrap();
        path
    });
    let write = |own: &str, shared: &str| {
        write_whole(&library, &(COUNTING.replace("= 3", "= 4") + shared));
        write_whole(&program, &format!("{HERD}{own}"));
    };
    write("resource Tally { n: Int = 7 }", "");
    let mut game = Game::<herd::Program>::from_script(&program, World::new(), 0).unwrap();
    game.step();
    let lines = &game.resource::<herd::counting::Log>().lines;
    assert_eq!(
        Vec::from_iter(lines.iter().map(ToString::to_string)),
        ["counting", "4"]
    );

    for (own, shared, key) in [
        (
            "",
            "@was(\"Tally\") resource Tally { n: Int }",
            "counting::Tally",
        ),
        (
            "",
            "@was(\"Tally\") resource Sum { n: Int }",
            "counting::Sum",
        ),
        ("@was(\"counting::Sum\") resource Sum { n: Int }", "", "Sum"),
    ] {
        write(own, shared);
        let reload = game.reload().unwrap();
        assert!(reload.is_taken() && reload.notices.is_empty(), "{reload}");
        let json = save_to_json(&game.save().unwrap())
            .unwrap()
            .replace([' ', '\n'], "");
        assert!(json.contains(&format!("\"{key}\":{{\"n\":7}}")), "{json}");
    }

    write("use stranger", "");
    assert!(game.reload().unwrap().errors[0].contains("build the game again"));
}
