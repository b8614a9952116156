//! Snapshots, saves and recordings, with the physics in them.

use bevy_ecs::prelude::With;
use gamelang_runtime::{Recording, Replay};
use lander::game::{Orb, Velocity};
use lander::{Lander, Physics};

use crate::{fly, fly_until, has_escaped, on_aster};

#[test]
fn a_game_thawed_with_the_orb_in_tow_ends_on_the_same_checksum() {
    let mut game = on_aster();
    fly_until(&mut game, |game| {
        game.resource::<Physics>().joint_count() == 1
    });
    (0..60).for_each(|_| fly(&mut game));
    assert_eq!(game.resource::<Physics>().joint_count(), 1);
    let mut orbs = game.query_filtered::<&Velocity, With<Orb>>();
    assert!(
        orbs.single(game.world()).unwrap().0.y > 1.0,
        "the orb is on its way up"
    );

    let (snapshot, bytes) = (game.snapshot(), game.save().unwrap());
    let first = finish(&mut game);

    game.restore(&snapshot);
    assert_eq!(finish(&mut game), first, "from a snapshot");
    game.load(&bytes).unwrap();
    assert_eq!(finish(&mut game), first, "from a save");
    let mut fresh = lander::new_game();
    fresh.load(&bytes).unwrap();
    assert_eq!(finish(&mut fresh), first, "in a fresh game");
}

/// rapier's bytes leave out some of what it notes when a body or a joint comes or goes.
#[test]
fn a_game_thawed_around_each_change_of_bodies_plays_as_one_that_never_was() {
    let mut steady = on_aster();
    let mut counts = Vec::new();
    while !has_escaped(&steady) {
        assert!(steady.tick() < 3000, "the autopilot never got there");
        fly(&mut steady);
        let physics = steady.resource::<Physics>();
        counts.push((physics.body_count(), physics.joint_count()));
    }

    let mut thawed = on_aster();
    let mut thaws = 0;
    for (tick, now) in counts.iter().enumerate() {
        fly(&mut thawed);
        let mut around = counts[tick.saturating_sub(1)..].iter().take(3);
        if around.any(|other| other != now) {
            let bytes = thawed.save().unwrap();
            thawed.load(&bytes).unwrap();
            thaws += 1;
        }
    }
    assert!(thaws > 10, "only {thaws} thaws");
    assert_eq!(thawed.checksum(), steady.checksum());
}

#[test]
fn the_checksum_sees_the_physics() {
    let mut game = on_aster();
    fly(&mut game);
    let mut orbs = game.query_filtered::<bevy_ecs::entity::Entity, With<Orb>>();
    let orb = game.handle(orbs.single(game.world()).unwrap()).unwrap();
    let before = game.checksum();
    game.resource_mut::<Physics>().remove_body(orb);
    assert_ne!(game.checksum(), before);
}

#[test]
fn a_recorded_mission_replays_and_seeks() {
    let mut game = on_aster();
    game.start_recording_with_period(10).unwrap();
    fly_until(&mut game, has_escaped);
    let bytes = game.stop_recording().unwrap().to_bytes().unwrap();

    let recording = Recording::from_bytes(&bytes).unwrap();
    let mut replay = Replay::new(lander::new_game(), recording).unwrap();
    while replay.step() {}
    replay.seek(game.tick() - 100);
    assert_eq!(replay.game().resource::<Physics>().joint_count(), 1);
    while replay.step() {}
    assert_eq!(replay.divergence(), None);
    assert!(has_escaped(replay.game()));
    assert_eq!(replay.game_mut().checksum(), game.checksum());
}

/// Flies to the end of the mission, and gives its last tick and checksum.
fn finish(game: &mut Lander) -> (i32, u64) {
    fly_until(game, has_escaped);
    (game.tick(), game.checksum())
}
