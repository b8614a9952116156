//! The lander without its window: the rules, compiled from `game/`, their physics, and a player.

mod autopilot;
mod physics;
mod planets;

pub use autopilot::Autopilot;
pub use physics::{Physics, PhysicsError};
pub use planets::planets;

use bevy_ecs::world::World;
use rapier2d::dynamics::RigidBodyType;

gamelang_runtime::include_program!(pub mod game);

/// A running game.
pub type Lander = gamelang_runtime::Game<game::Program>;

/// Starts a game in the menu, in a world of its own.
pub fn new_game() -> Lander {
    let mut world = World::new();
    world.init_resource::<Physics>();
    let mut game = Lander::with_world(world, 0);
    keep_physics(&mut game);
    game
}

/// Makes the physics part of snapshots, saves, recordings and checksums.
pub fn keep_physics(game: &mut Lander) {
    game.keep_resource::<Physics>();
    game.keep_type::<RigidBodyType>();
}
