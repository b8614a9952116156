//! `--screenshot`: the autopilot plays all frames at once, and the game then poses.

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use gamelang_bevy::prelude::*;
use lander::Autopilot;
use lander::game::Program;

use crate::Options;

/// By this frame the meshes and the font have reached the graphics card.
const SETTLED: u32 = 8;

pub fn plugin(app: &mut App) {
    app.configure_sets(FixedUpdate, GameSystems::Tick.run_if(|| false))
        .add_systems(First, fly.run_if(run_once))
        .add_systems(
            Update,
            capture.run_if(|count: Res<FrameCount>| count.0 == SETTLED),
        );
}

fn fly(world: &mut World) {
    let frames = world.resource::<Options>().frames.unwrap_or(0);
    let mut game = world.game::<Program>();
    for _ in 0..frames {
        Autopilot::decide(game.world()).press(game.controls());
        game.step();
    }
}

fn capture(mut commands: Commands) {
    commands.spawn(Screenshot::primary_window()).observe(write);
}

/// Bevy's `save_to_disk` only logs a failure, and the exit status must tell of it.
fn write(
    captured: On<ScreenshotCaptured>,
    options: Res<Options>,
    mut exit: MessageWriter<AppExit>,
) {
    let Some(path) = &options.screenshot else {
        return;
    };
    let image = captured.image.clone().try_into_dynamic();
    let written = (image.map_err(|error| error.to_string())).and_then(|image| {
        image
            .to_rgb8()
            .save(path)
            .map_err(|error| error.to_string())
    });
    if let Err(error) = &written {
        eprintln!("error: cannot write {}: {error}", path.display());
    }
    exit.write(written.map_or(AppExit::error(), |()| AppExit::Success));
}
