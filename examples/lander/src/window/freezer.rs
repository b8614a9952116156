//! Freezing, thawing and the action replay. None of it needs to know of the physics.

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use gamelang_bevy::prelude::*;
use lander::Lander;
use lander::game::Program;

use super::text::Notice;
use crate::Options;

const REPLAY_SECONDS: u32 = 5;
/// Each check serialises the physics.
const TICKS_BETWEEN_CHECKS: u32 = 30;

pub fn plugin(app: &mut App) {
    // Before `Update`, so that all of a frame is drawn from one state.
    app.add_systems(
        PreUpdate,
        (
            freeze.run_if(input_just_pressed(KeyCode::F5)),
            thaw.run_if(input_just_pressed(KeyCode::F9)),
            replay.run_if(input_just_pressed(KeyCode::KeyR)),
            resume.run_if(|view: GameView<Program>| view.is_replay_finished()),
        )
            .chain()
            .after(GameSystems::Input),
    );
}

/// Begins the recording that an action replay shows the end of.
pub fn record(game: &mut Lander) {
    if let Err(error) = game.start_recording_with_period(TICKS_BETWEEN_CHECKS) {
        error!("there will be no action replay: {error}");
    }
}

fn freeze(world: &mut World) {
    let path = world.resource::<Options>().quick_save.clone();
    let outcome = world.game::<Program>().save_to(&path);
    let notice = outcome.map(|()| format!("Frozen to {}", path.display()));
    world.insert_resource(Notice::new(
        notice.unwrap_or_else(|error| error.to_string()),
    ));
}

fn thaw(world: &mut World) {
    let path = world.resource::<Options>().quick_save.clone();
    let mut game = world.game::<Program>();
    skip_replay(&mut game);
    game.stop_replay();
    let outcome = game.load_from(path).map(|_| {
        record(&mut game);
        "Thawed".to_owned()
    });
    drop(game);
    world.insert_resource(Notice::new(
        outcome.unwrap_or_else(|error| error.to_string()),
    ));
}

fn replay(world: &mut World) {
    let mut game = world.game::<Program>();
    if game.replay().is_some() {
        return skip_replay(&mut game);
    }
    let Some(recording) = game.recording() else {
        return;
    };
    let from = game.tick() - (REPLAY_SECONDS * game.tick_rate()) as i32;
    let outcome = game.start_replay(recording);
    if let Some(replay) = game.replay() {
        replay.seek(from);
    }
    drop(game);
    if let Err(error) = outcome {
        world.insert_resource(Notice::new(error.to_string()));
    }
}

fn skip_replay(game: &mut GameMut<Program>) {
    if let Some(replay) = game.replay() {
        replay.seek(replay.recording().last_tick());
    }
}

/// The replay has come to the very state that the player left.
fn resume(world: &mut World) {
    let mut game = world.game::<Program>();
    if let Some(divergence) = game.replay().and_then(|replay| replay.divergence()) {
        warn!("{divergence}");
    }
    game.stop_replay();
}
