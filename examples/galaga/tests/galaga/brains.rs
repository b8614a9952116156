//! The variants under `brains/`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;

#[test]
fn each_brain_has_all_of_the_rules_but_the_tuning() {
    for brain in ["brains/fierce", "brains/meek"] {
        let is_same = rules(brain) == rules("game");
        assert!(is_same, "copy the rules in game/ to {brain}/");
    }
}

/// Each file by name, but for the tuning and the tests of the ordinary one.
fn rules(folder: &str) -> BTreeMap<OsString, Vec<u8>> {
    let files = fs::read_dir(folder).unwrap().map(Result::unwrap);
    files
        .filter(|file| file.path().extension().is_some_and(|it| it == "gl"))
        .filter(|file| file.file_name() != "tuning.gl" && file.file_name() != "tests.gl")
        .map(|file| (file.file_name(), fs::read(file.path()).unwrap()))
        .collect()
}

#[cfg(feature = "live")]
mod played {
    use std::collections::BTreeMap;

    use galaga::Galaga;
    use galaga::game::{Brain, BrainState, Score};
    use gamelang_runtime::Input;
    use gamelang_runtime::bevy_ecs::prelude::{Entity, World};

    #[test]
    fn nobody_dives_with_the_meek_brain() {
        assert_eq!(divers("brains/meek"), 0);
    }

    #[test]
    fn everybody_dives_with_the_fierce_brain() {
        assert_eq!(divers("brains/fierce"), 40);
    }

    #[test]
    fn some_dive_with_the_ordinary_brain() {
        assert!((1..40).contains(&divers("game")));
    }

    /// How many of the first wave dive in twenty seconds, against a fighter that does not fire.
    fn divers(program: &str) -> usize {
        let mut game = Galaga::from_script(program, World::new(), 0).unwrap();
        game.controls().tap(Input::KEY_ENTER);
        game.step();
        game.resource_mut::<Score>().lives = 99;
        let mut brains = game.query::<(Entity, &Brain)>();
        let mut has_dived = BTreeMap::new();
        for _ in 0..1200 {
            game.step();
            for (enemy, brain) in brains.iter(game.world()) {
                *has_dived.entry(game.handle(enemy)).or_insert(false) |=
                    matches!(brain.state, BrainState::Diving(_));
            }
        }
        assert_eq!((has_dived.len(), game.fault_count()), (40, 0));
        has_dived.into_values().filter(|it| *it).count()
    }
}
