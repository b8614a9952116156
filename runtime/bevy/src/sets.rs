//! Where in a frame the game runs.

use std::any::TypeId;

use bevy_ecs::prelude::*;
use gamelang_runtime::Program;

/// The plugin's systems, to order against and to put run conditions on.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GameSystems {
    /// In `PostStartup`: enters the game-wide machines and runs the start-up systems.
    Start,
    /// In `PreUpdate`: passes on the frame's input. While it does not run, nothing is held.
    Input,
    /// In `FixedUpdate`: runs a tick. While it does not run, input and messages wait.
    Tick,
    /// In `Update`: runs the `render` systems.
    Render,
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct OfProgram(GameSystems, TypeId);

impl GameSystems {
    /// The part of the set that runs one program, in an app with several.
    pub fn of<P: Program>(self) -> impl SystemSet + use<P> {
        OfProgram(self, TypeId::of::<P>())
    }
}
