//! The ward, in a game of its own and in an app.

use bevy::time::TimePlugin;
use gamelang_runtime::{EntityId, Game};

pub use super::harness::{App, Harness, TICK};
pub use super::ward::{self, Frozen, Health, Program as Ward, Sick, archetypes};
pub use bevy::prelude::*;
pub use gamelang_bevy::prelude::*;

include!("../../../programs/unnamed.in");

/// A game that has had a tick with patients whose health is 1, 2, 3 and so on.
pub fn ward<const N: usize>(world: World) -> (Game<Ward>, [Entity; N]) {
    let mut game = Game::with_world(world, 1);
    let patients = admit(&mut game);
    game.step();
    (game, patients)
}

pub fn ward_app<const N: usize>() -> (App, [Entity; N]) {
    let mut app = App::new();
    app.add_plugins((TimePlugin, GamePlugin::<Ward>::new(1)));
    app.frame(0);
    let patients = admit(&mut app.world_mut().game());
    app.frame(TICK);
    (app, patients)
}

fn admit<const N: usize>(game: &mut Game<Ward>) -> [Entity; N] {
    std::array::from_fn(|index| {
        let health = index as i32 + 1;
        let patient = game.spawn(archetypes::Patient { health }).unwrap();
        game.entity(patient).unwrap()
    })
}

pub fn handle(game: &Game<Ward>, entity: Entity) -> EntityId {
    game.handle(entity).unwrap()
}

/// The health of those that a system visits in one more tick.
pub fn round(game: &mut Game<Ward>) -> String {
    game.step();
    assert_eq!(game.faults(), []);
    game.resource::<ward::Round>().seen.trim_end().to_owned()
}
