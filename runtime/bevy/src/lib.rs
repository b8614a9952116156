//! Runs a GameLang program inside a Bevy app.
//!
//! Add a [`GamePlugin`]. The program's entities, components and resources are then the app's own,
//! and ordinary systems query them.
//!
//! | To | Use |
//! | --- | --- |
//! | order systems against the game, or pause it | [`GameSystems`] |
//! | hear and raise its events | [`GameReader`], [`GameWriter`] |
//! | run systems in a machine's states | [`while_in`], [`on_entering`], [`on_leaving`] |
//! | convert handles, or read the tick, `alpha` and faults | [`GameView`] |
//! | rebind, or feed input of your own | [`GameControls`] |
//! | spawn, snapshot, save, replay and all else | [`WorldGameExt`], [`CommandsGameExt`] |
//!
//! ```
//! use bevy_app::{App, Update};
//! use gamelang_bevy::prelude::*;
//! use gamelang_runtime::Program;
//!
//! // After `gamelang_runtime::include_program!(mod game);`, `P` is `game::Program`.
//! fn add_game<P: Program>(app: &mut App) {
//!     app.add_plugins(GamePlugin::<P>::new(7)) // the seed
//!         .add_systems(Update, |game: GameView<P>| println!("tick {}", game.tick()));
//! }
//! ```

#![warn(missing_debug_implementations, missing_docs)]

mod access;
mod clock;
mod conditions;
mod input;
mod link;
mod messages;
mod params;
mod plugin;
mod sets;

pub use access::{CommandsGameExt, GameMut, WorldGameExt};
pub use conditions::{on_entering, on_leaving, while_in};
pub use messages::{FromGame, GameReader, GameWriter, ToGame};
pub use params::{GameControls, GameView};
pub use plugin::GamePlugin;
pub use sets::GameSystems;

/// All that an app needs, under names that Bevy's own prelude does not have.
pub mod prelude {
    pub use crate::{
        CommandsGameExt, FromGame, GameControls, GameMut, GamePlugin, GameReader, GameSystems,
        GameView, GameWriter, ToGame, WorldGameExt, on_entering, on_leaving, while_in,
    };
}
