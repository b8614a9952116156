//! An app whose frames take as long as a test says.

use std::time::Duration;

use bevy::input::InputPlugin;
pub use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
pub use gamelang_bevy::prelude::*;

pub use super::yard::{self, Health, Position, Program as Yard, archetypes};
pub use crate::{Canvas, Weather};

/// One of the yard's, in milliseconds.
pub const TICK: u64 = 20;

/// What a test's own systems have seen.
#[derive(Resource, Default)]
pub struct Seen(pub Vec<String>);

/// Not yet started.
pub fn app_with(plugin: GamePlugin<Yard>) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, InputPlugin, TransformPlugin, plugin))
        .init_resource::<Canvas>()
        .init_resource::<Seen>()
        .add_systems(Startup, |mut commands: Commands| {
            commands.insert_resource(Weather { wind: 7 });
        });
    app
}

/// Started, and at tick 0.
pub fn app() -> App {
    let mut app = app_with(GamePlugin::new(1));
    app.frame(0);
    app
}

pub trait Harness {
    fn frame(&mut self, milliseconds: u64);
    fn game(&mut self) -> GameMut<'_, Yard>;
    fn ball(&mut self) -> Entity;
    fn read<R: Resource>(&self) -> &R;
    /// All that is in [`Seen`], which is then empty.
    fn seen(&mut self) -> Vec<String>;
}

impl Harness for App {
    fn frame(&mut self, milliseconds: u64) {
        let length = Duration::from_millis(milliseconds);
        self.insert_resource(TimeUpdateStrategy::ManualDuration(length));
        self.update();
    }

    fn game(&mut self) -> GameMut<'_, Yard> {
        self.world_mut().game()
    }

    fn ball(&mut self) -> Entity {
        let mut game = self.game();
        let ball = game.spawn(archetypes::Ball {}).unwrap();
        game.entity(ball).unwrap()
    }

    fn read<R: Resource>(&self) -> &R {
        self.world().resource()
    }

    fn seen(&mut self) -> Vec<String> {
        std::mem::take(&mut self.world_mut().resource_mut::<Seen>().0)
    }
}

#[derive(Resource)]
pub struct Paused;

pub fn unpaused(paused: Option<Res<Paused>>) -> bool {
    paused.is_none()
}
