//! The Bevy app around the game.

mod art;
mod freezer;
mod menu;
mod overlay;
mod scenery;
mod screenshot;
mod text;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use gamelang_bevy::prelude::*;
use lander::Physics;
use lander::game::Program;

use crate::Options;

pub fn run(options: Options) -> AppExit {
    let window = WindowPlugin {
        primary_window: Some(Window {
            title: "Lander".into(),
            ..default()
        }),
        ..default()
    };
    let render = RenderPlugin {
        // A screenshot must not be taken before its shaders are there.
        synchronous_pipeline_compilation: options.screenshot.is_some(),
        ..default()
    };
    let planet = options.planet.clone();
    let game = GamePlugin::<Program>::new(0).with_setup(move |game| {
        lander::keep_physics(game);
        if let Some(name) = planet {
            menu::start(game, &name);
        }
    });

    let mut app = App::new();
    app.init_resource::<Physics>()
        .add_plugins((DefaultPlugins.set(window).set(render), game))
        .add_plugins((art::plugin, scenery::plugin, text::plugin))
        .add_plugins((freezer::plugin, menu::plugin, overlay::plugin));
    if options.screenshot.is_some() {
        app.add_plugins(screenshot::plugin);
    } else if let Some(frames) = options.frames {
        app.add_systems(
            Update,
            move |count: Res<FrameCount>, mut exit: MessageWriter<AppExit>| {
                if count.0 + 1 >= frames {
                    exit.write(AppExit::Success);
                }
            },
        );
    }
    app.insert_resource(options).run()
}

/// Bevy panics when it cannot reach a display, so ask first.
pub fn find_display() -> Result<(), String> {
    #[cfg(target_os = "linux")]
    x11rb::connect(None).map_err(|error| error.to_string())?;
    Ok(())
}
