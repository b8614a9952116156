//! The loops that run in the window: one to play, and one to watch a recording.

use std::path::Path;

use galaga::game::Program;
use galaga::{Autopilot, Galaga, Tally};
use gamelang_macroquad::frame_time;
use gamelang_runtime::{FileError, Replay};
use macroquad::input::{KeyCode, is_key_pressed, is_quit_requested, prevent_quit};
use macroquad::window::next_frame;

use crate::view::View;
use crate::{Options, end_game, end_replay, fail};

/// How far an arrow key seeks.
const SEEK_SECONDS: i32 = 5;

pub async fn play(mut game: Galaga, options: Options) {
    let is_posing = options.screenshot.is_some();
    let mut autopilot = is_posing.then(|| Autopilot::new(&mut game));
    let mut devices = gamelang_macroquad::Adapter::new();
    let mut view = View::new(&mut game);
    let mut tally = Tally::default();

    prevent_quit();
    while options.frames != Some(tally.frames()) && !is_quit_requested() {
        if let Some(autopilot) = &mut autopilot {
            // One tick a frame, so that the picture does not depend on the machine's speed.
            autopilot.play(&mut game);
            game.step();
        } else {
            devices.feed(game.controls());
            if let Some(notice) = save_or_load(&mut game, &options.quick_save) {
                view.announce(notice);
            }
            game.advance(frame_time());
        }
        tally.count(&game);
        view.draw(&game);
        next_frame().await;
    }

    if let Some(path) = &options.screenshot {
        view.draw(&game);
        write_screenshot(path);
    }
    end_game(game, &tally, &options);
}

pub async fn watch(mut replay: Replay<Program>, options: Options) {
    let mut view = View::new(replay.game_mut());
    let mut tally = Tally::default();
    let mut is_paused = false;

    prevent_quit();
    while options.frames != Some(tally.frames()) && !is_quit_requested() {
        is_paused ^= is_key_pressed(KeyCode::Space);
        is_paused |= is_key_pressed(KeyCode::Comma) || is_key_pressed(KeyCode::Period);
        if options.screenshot.is_some() {
            replay.step();
        } else if let Some(tick) = tick_sought(replay.game()) {
            replay.seek(tick);
        } else if is_paused {
            // Staying put drops the last frame's events, which must not be counted again.
            replay.seek(replay.game().tick());
        } else {
            replay.advance(frame_time());
        }
        tally.count(replay.game());
        view.draw_replay(&replay);
        next_frame().await;
    }

    if let Some(path) = &options.screenshot {
        view.draw_replay(&replay);
        write_screenshot(path);
    }
    end_replay(replay, &tally);
}

/// Obeys F5 and F9, and gives a notice for the screen.
fn save_or_load(game: &mut Galaga, path: &Path) -> Option<&'static str> {
    let notice = |result: Result<(), FileError>, done, refused| {
        let result = result.inspect_err(|error| eprintln!("error: {error}"));
        Some(if result.is_ok() { done } else { refused })
    };
    if is_key_pressed(KeyCode::F5) {
        notice(game.save_to(path), "SAVED", "CANNOT SAVE")
    } else if is_key_pressed(KeyCode::F9) {
        let loaded = game.load_from(path).map(drop);
        let refused = if path.exists() {
            "CANNOT LOAD"
        } else {
            "NOTHING SAVED YET"
        };
        notice(loaded, "LOADED", refused)
    } else {
        None
    }
}

fn tick_sought(game: &Galaga) -> Option<i32> {
    let leap = SEEK_SECONDS * game.tick_rate() as i32;
    let moves = [
        (KeyCode::Left, -leap),
        (KeyCode::Right, leap),
        (KeyCode::Comma, -1),
        (KeyCode::Period, 1),
        (KeyCode::Home, i32::MIN),
        (KeyCode::End, i32::MAX),
    ];
    let (_, ticks) = moves.into_iter().find(|(key, _)| is_key_pressed(*key))?;
    Some(game.tick().saturating_add(ticks))
}

fn write_screenshot(path: &Path) {
    if let Err(error) = pixels::save_screenshot(path) {
        fail(format_args!("cannot write {}: {error}", path.display()));
    }
}
