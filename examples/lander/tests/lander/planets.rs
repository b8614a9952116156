//! The menu's list, and the planets in it.

use std::fs;

use gamelang_runtime::Input;
use lander::game::{Chosen, Event, Planet, Score};
use lander::{Lander, Physics, planets};

#[test]
fn each_file_is_a_described_planet_that_starts() {
    let listed = planets(&lander::new_game());
    assert_eq!(listed.len(), fs::read_dir("game/planets").unwrap().count());
    for planet in listed {
        assert_ne!(planet.doc, "", "{} needs a `///` comment", planet.name);
        assert_starts(&mut lander::new_game(), &planet.name);
    }
}

#[test]
fn the_menu_tells_the_host_which_row_was_chosen() {
    let mut game = lander::new_game();
    for key in [
        Input::KEY_DOWN,
        Input::KEY_DOWN,
        Input::KEY_UP,
        Input::KEY_ENTER,
    ] {
        game.controls().tap(key);
        game.step();
    }
    let last = game.events().last().unwrap();
    assert_eq!(last.event, Event::Chosen(Chosen { row: 1 }));
}

/// Only a live build takes an edit, so `.ci/run` runs these tests again with that feature.
#[cfg(feature = "live")]
#[test]
fn a_file_dropped_in_adds_a_planet_to_the_running_game() {
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir("game")
        .unwrap()
        .chain(fs::read_dir("game/planets").unwrap())
    {
        let file = file.unwrap();
        if file.path().is_file() {
            fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
    }
    let mut world = bevy_ecs::world::World::new();
    world.init_resource::<Physics>();
    let mut game = Lander::from_script(folder.path(), world, 0).unwrap();
    let before = planets(&game).len();

    // The README's sample.
    let (_, rest) = include_str!("../../README.md")
        .split_once("```gl\n")
        .unwrap();
    let (source, _) = rest.split_once("```").unwrap();
    fs::write(folder.path().join("zenith.gl"), source).unwrap();
    assert!(game.reload().unwrap().is_taken());

    let listed = planets(&game);
    assert_eq!(listed.len(), before + 1);
    assert_eq!(
        (&*listed[before].name, &*listed[before].doc),
        ("Zenith", "Flat, and nearly weightless.")
    );
    assert_starts(&mut game, "Zenith");
}

#[track_caller]
fn assert_starts(game: &mut Lander, name: &str) {
    let planet = game.spawn_by_name(name, &[]).unwrap();
    (0..30).for_each(|_| game.step());
    let planet = game.get::<Planet>(planet).unwrap();
    // The others are the surface, the ship and the orb.
    let bodies = planet.turrets.len() + planet.tanks.len() + 3;
    assert_eq!(
        game.resource::<Physics>().body_count(),
        bodies as i32,
        "{name}"
    );
    assert_eq!(
        (game.resource::<Score>().lives, game.fault_count()),
        (3, 0),
        "{name}"
    );
}
