//! The `platformer` command.

mod art;
mod painter;

use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use gamelang_macroquad::ReloadOverlay;
use gamelang_runtime::{Controls, Input, Rewind};
use macroquad::input::{KeyCode, is_key_pressed};
use macroquad::window::{Conf, next_frame};
use platformer::game::{Event, Item, SCREEN};
use platformer::{Canvas, Platformer, Rebinder};

use crate::painter::Painter;

/// How much of the past F2 loops.
const LOOP_LENGTH: Duration = Duration::from_secs(3);

/// A platformer whose rules, menus and drawing are all GameLang.
///
/// Run with the arrows, jump with Space, talk with Up, and pause with Escape. With the feature
/// `live`, F2 starts and stops a loop of the last three seconds.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// Keep the bindings in this TOML file [default: gamelang-platformer/bindings.toml in the
    /// user's configuration folder]
    #[arg(long, value_name = "FILE", conflicts_with = "screenshot")]
    bindings: Option<PathBuf>,

    /// Play a fixed opening in the window, and write the last frame as a PNG
    #[arg(long, value_name = "FILE", requires = "frames")]
    screenshot: Option<PathBuf>,

    /// How many frames to play before the screenshot
    #[arg(long, value_name = "N", requires = "screenshot")]
    frames: Option<u32>,
}

fn main() {
    let options = Options::parse();
    if !gamelang_macroquad::has_display() {
        fail(
            "the platformer needs a display, and there is none; `cargo test -p platformer` plays it without one",
        );
    }
    let window = Conf {
        window_title: "Lamplight".into(),
        window_width: 4 * SCREEN.x as i32,
        window_height: 4 * SCREEN.y as i32,
        high_dpi: true,
        ..Conf::default()
    };
    match options.screenshot.zip(options.frames) {
        Some((file, frames)) => macroquad::Window::from_config(window, pose(file, frames)),
        None => macroquad::Window::from_config(window, play(options.bindings)),
    }
}

async fn play(bindings: Option<PathBuf>) {
    let mut game = platformer::new_game();
    let rebinder = open_bindings(&mut game, bindings);
    let mut devices = gamelang_macroquad::Adapter::new();
    let mut painter = Painter::new();
    let mut rewind = Rewind::new(LOOP_LENGTH);
    let mut reloads = ReloadOverlay::default();
    while !game
        .events()
        .iter()
        .any(|raised| asks_to_quit(&raised.event))
    {
        devices.feed(game.controls());
        if Platformer::IS_LIVE && is_key_pressed(KeyCode::F2) {
            // The controls page may be waiting for a key.
            game.controls().take_last_pressed();
            if rewind.is_looping() {
                rewind.stop_loop(&mut game);
            } else {
                rewind.start_loop(&mut game);
            }
        }
        // A loop through the controls page must not change the bindings again.
        if !rewind.is_looping() {
            rebinder.serve(&mut game);
        }
        let elapsed = gamelang_macroquad::frame_time();
        if Platformer::IS_LIVE {
            rewind.advance(&mut game, elapsed);
        } else {
            game.advance(elapsed);
        }
        draw(&mut game, &mut painter);
        if rewind.is_looping() {
            painter.mark_loop();
        }
        reloads.draw(game.last_reload());
        next_frame().await;
    }
}

/// Counts ticks and not time, so that the picture does not depend on the machine's speed.
async fn pose(file: PathBuf, frames: u32) {
    let mut game = platformer::new_game();
    Rebinder::default().serve(&mut game);
    for frame in 0..frames {
        press_opening(game.controls(), frame);
        game.step();
    }
    draw(&mut game, &mut Painter::new());
    if let Err(error) = pixels::save_screenshot(&file) {
        fail(&format!("cannot write {}: {error}", file.display()));
    }
}

/// Shows the title for a second, skips the cutscene, then runs right and hops.
fn press_opening(controls: &mut Controls, frame: u32) {
    match frame {
        60 => controls.tap(Input::KEY_ENTER),
        90 => controls.tap(Input::KEY_ESCAPE),
        120 => controls.press(Input::KEY_RIGHT),
        121.. if frame % 60 == 12 => controls.press(Input::KEY_SPACE),
        121.. if frame % 60 == 40 => controls.release(Input::KEY_SPACE),
        _ => {}
    }
}

fn draw(game: &mut Platformer, painter: &mut Painter) {
    game.render();
    painter.paint(game.resource_mut::<Canvas>().shapes.drain(..));
}

fn open_bindings(game: &mut Platformer, file: Option<PathBuf>) -> Rebinder {
    let usual = || Some(dirs::config_dir()?.join("gamelang-platformer/bindings.toml"));
    let Some(file) = file.or_else(usual) else {
        return Rebinder::default();
    };
    Rebinder::open(game, &file).unwrap_or_else(|error| {
        eprintln!("warning: cannot use {}: {error}", file.display());
        eprintln!(
            "The default controls apply, and none are saved until that file is mended or deleted."
        );
        Rebinder::default()
    })
}

fn asks_to_quit(event: &Event) -> bool {
    matches!(event, Event::Chose(chose) if chose.item == Item::Quit)
}

fn fail(message: &str) -> ! {
    eprintln!("error: {message}");
    std::process::exit(1)
}
