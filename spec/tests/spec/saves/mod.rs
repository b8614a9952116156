//! Saving and loading within one build.

mod evolution;
mod externs;
mod files;
mod format;
mod migration;
mod pageant;
mod random_edits;
mod scripts;

use gamelang_runtime::bevy_ecs::prelude::*;
use gamelang_runtime::{EntityId, Game, Input, save_to_json};

pub use self::externs::{Body, Camera, Tint, tint};

gamelang_runtime::include_program!(mod quest);
gamelang_runtime::include_program!(mod quest_old);

type Old = Game<quest_old::Program>;
type New = Game<quest::Program>;

const SAMPLE: &[u8] = include_bytes!("../../../cases/saves/quest.save");

/// Paused after a walk, with keys held and an event on its way.
fn played() -> Old {
    let mut game = Old::new(7);
    game.controls().press(Input::KEY_RIGHT);
    game.controls().press(Input::KEY_B);
    game.step();
    game.controls().tap(Input::KEY_P);
    game.step();
    game.raise(quest_old::Heal { amount: 2 });
    game
}

fn hold_the_saved_keys<P: gamelang_runtime::Program>(game: &mut Game<P>) {
    game.controls().press(Input::KEY_RIGHT);
    game.controls().press(Input::KEY_B);
}

fn hero<P: gamelang_runtime::Program>(game: &mut Game<P>) -> EntityId {
    let mut entities = game.query::<Entity>();
    let handles = entities
        .iter(game.world())
        .filter_map(|entity| game.handle(entity));
    handles.max().unwrap()
}

#[test]
fn a_loaded_game_goes_on_as_the_saved_one_does() {
    let (mut saved, mut loaded) = (played(), Old::new(1));
    let file = saved.save().unwrap();
    let restored = loaded.load(&file).unwrap();
    assert_eq!((restored.went.len(), restored.returned.len()), (2, 2));
    assert_eq!(loaded.save().unwrap(), file);
    hold_the_saved_keys(&mut loaded);
    for _ in 0..20 {
        saved.step();
        loaded.step();
        assert_eq!(saved.checksum(), loaded.checksum());
    }
}

#[test]
fn the_committed_sample_opens() {
    let mut game = Old::new(0);
    game.load(SAMPLE).unwrap();
    assert_eq!(game.snapshot().diff(&played().snapshot()), []);
    assert_eq!(
        save_to_json(SAMPLE).unwrap(),
        include_str!("../../../cases/saves/quest.json")
    );
}

#[test]
fn a_diff_names_the_entity_the_component_and_the_field() {
    let mut game = played();
    let (before, hero) = (game.snapshot(), hero(&mut game));
    game.get_mut::<quest_old::Bag>(hero).unwrap().0.make_mut()[1].count = 4;
    game.get_mut::<quest_old::Life>(hero).unwrap().0 = 1;
    game.resource_mut::<quest_old::Purse>().keys.clear();
    let friend = game.get::<quest_old::Stats>(hero).unwrap().friend.unwrap();
    game.despawn(friend);
    let differences = before.diff(&game.snapshot());
    assert_eq!(
        Vec::from_iter(differences.iter().map(ToString::to_string)),
        [
            "#1: { Position((5.0, 0.0)), Still(\"tree\") } -> nothing",
            "#2 Life: 7 -> 1",
            "#2 Bag[1].count: 3 -> 4",
            "Purse.keys[\"gate\"]: Sword -> nothing",
        ]
    );
}

#[test]
fn after_a_load_only_keys_that_are_really_held_stay_down() {
    let mut game = Old::new(0);
    game.controls().press(Input::KEY_B);
    game.step();
    game.load(SAMPLE).unwrap();
    (0..9).for_each(|_| game.step());
    let hero = hero(&mut game);
    assert_eq!(game.get::<quest_old::Position>(hero).unwrap().0.x, 4.0);
    assert_eq!(game.resource::<quest_old::Purse>().coins, 2);
}

#[test]
fn a_restore_releases_the_keys_that_nobody_holds_and_a_rollback_does_not() {
    let mut game = Old::new(0);
    game.controls().press(Input::KEY_RIGHT);
    game.step();
    let (walking, hero) = (game.snapshot(), hero(&mut game));
    let walk = |game: &mut Old| {
        let before = game.get::<quest_old::Position>(hero).unwrap().0.x;
        (0..3).for_each(|_| game.step());
        game.get::<quest_old::Position>(hero).unwrap().0.x - before
    };
    let distance = walk(&mut game);
    assert!(distance > 0.0);
    game.restore(&walking);
    assert_eq!(walk(&mut game), distance);

    game.controls().release(Input::KEY_RIGHT);
    game.step();
    game.restore(&walking);
    assert_eq!(game.checksum(), walking.checksum());
    assert_eq!(walk(&mut game), 0.0);
    game.roll_back(&walking);
    assert_eq!(walk(&mut game), distance);
}
