//! The `galaga` command.

mod view;

use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use clap::Parser;
use galaga::game::{App, AppState};
use galaga::{Autopilot, Galaga, Tally};
use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::time::get_frame_time;
use macroquad::window::{Conf, next_frame};

/// A round that the autopilot has not lost after five minutes ends anyway.
const LONGEST_ROUND: u64 = 5 * 60 * 60;

/// An arcade shooter whose rules are all GameLang.
///
/// Steer with the arrows or A and D, fire with Space, and pause with P.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// Let the autopilot play without a window
    #[arg(long)]
    headless: bool,

    /// Stop after this many frames [without a window: after one round]
    #[arg(long, value_name = "N")]
    frames: Option<u64>,

    /// Seed the game's random numbers [default: 0 for the autopilot, else the time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Let the autopilot play in the window, and write the last frame as a PNG
    #[arg(
        long,
        value_name = "FILE",
        requires = "frames",
        conflicts_with = "headless"
    )]
    screenshot: Option<PathBuf>,
}

fn main() {
    let options = Options::parse();
    if options.headless {
        play_headless(&options);
    } else if gamelang_macroquad::has_display() {
        let window = Conf {
            window_title: "Galaga".into(),
            window_width: 600,
            window_height: 800,
            high_dpi: true,
            ..Conf::default()
        };
        macroquad::Window::from_config(window, play_in_window(options));
    } else if options.screenshot.is_some() {
        fail("--screenshot needs a display, and there is none");
    } else {
        eprintln!("galaga: there is no display, so the autopilot plays headless");
        play_headless(&options);
    }
}

fn play_headless(options: &Options) {
    let mut game = Galaga::new(options.seed.unwrap_or(0));
    let mut autopilot = Autopilot::new(&mut game);
    let mut tally = Tally::default();
    for _ in 0..options.frames.unwrap_or(LONGEST_ROUND) {
        autopilot.play(&mut game);
        game.step();
        tally.count(&game);
        let is_over = matches!(game.resource::<App>().state, AppState::GameOver(_));
        if is_over && options.frames.is_none() {
            break;
        }
    }
    println!("{}", tally.summary(&mut game));
}

async fn play_in_window(options: Options) {
    let fresh_seed = if options.screenshot.is_some() {
        0
    } else {
        seed_from_clock()
    };
    let mut game = Galaga::new(options.seed.unwrap_or(fresh_seed));
    let mut autopilot = options
        .screenshot
        .is_some()
        .then(|| Autopilot::new(&mut game));
    let mut devices = gamelang_macroquad::Adapter::new();
    let mut view = view::View::new(&mut game);
    let mut tally = Tally::default();

    prevent_quit();
    while options.frames != Some(tally.frames()) && !is_quit_requested() {
        if let Some(autopilot) = &mut autopilot {
            // One tick a frame, so that the picture does not depend on the machine's speed.
            autopilot.play(&mut game);
            game.step();
        } else {
            devices.feed(game.controls());
            game.advance(Duration::from_secs_f32(get_frame_time().max(0.0)));
        }
        tally.count(&game);
        view.draw(&game);
        next_frame().await;
    }

    if let Some(path) = &options.screenshot {
        view.draw(&game);
        if let Err(error) = pixels::save_screenshot(path) {
            fail(&format!("cannot write {}: {error}", path.display()));
        }
    }
    println!("{}", tally.summary(&mut game));
}

fn seed_from_clock() -> u64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |time| time.as_nanos() as u64)
}

fn fail(message: &str) -> ! {
    eprintln!("error: {message}");
    std::process::exit(1)
}
