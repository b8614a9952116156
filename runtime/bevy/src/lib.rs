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

mod access;
mod conditions;
mod input;
mod link;
mod messages;
mod pace;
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
