//! The platformer without its window: the program compiled from `game/`, and its externs.

mod canvas;
mod key_names;
mod rebinder;

use gamelang_runtime::bevy_ecs::world::World;

pub use canvas::{Canvas, Shape};
pub use key_names::KeyNames;
pub use rebinder::Rebinder;

gamelang_runtime::include_program!(pub mod game);

/// A running game.
pub type Platformer = gamelang_runtime::Game<game::Program>;

/// Starts a game on its title screen, with its extern resources in place.
pub fn new_game() -> Platformer {
    let mut world = World::new();
    world.init_resource::<Canvas>();
    world.init_resource::<KeyNames>();
    // Only the sparks are random, so one seed serves every game.
    Platformer::with_world(world, 0)
}
