//! The `galaga` command.

mod view;
mod window;

use std::fmt::Display;
use std::path::PathBuf;

use clap::Parser;
use galaga::game::{App, AppState, Program};
use galaga::{Autopilot, Galaga, Tally};
use gamelang_runtime::{Recording, Replay};
use macroquad::window::Conf;

/// A round that the autopilot has not lost after five minutes ends anyway.
const LONGEST_ROUND: u64 = 5 * 60 * 60;

/// An arcade shooter whose rules are all GameLang.
///
/// Steer with the arrows or A and D, fire with Space, and pause with P. F5 saves, and F9 loads.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// Let the autopilot play, or a replay run, without a window
    #[arg(long)]
    headless: bool,

    /// Stop after this many frames [without a window: after one round, or the whole replay]
    #[arg(long, value_name = "N")]
    frames: Option<u64>,

    /// Seed the game's random numbers [default: 0 for the autopilot, else the time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Let the autopilot or the replay play in the window, and write the last frame as a PNG
    #[arg(
        long,
        value_name = "FILE",
        requires = "frames",
        conflicts_with = "headless"
    )]
    screenshot: Option<PathBuf>,

    /// Write a recording of the run
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,

    /// Play a recording: Space pauses, the arrows seek, and comma and full stop step
    #[arg(long, value_name = "FILE", conflicts_with_all = ["record", "seed"])]
    replay: Option<PathBuf>,

    /// Where F5 saves and F9 loads
    #[arg(long, value_name = "FILE", default_value = "galaga.save")]
    quick_save: PathBuf,
}

fn main() {
    let options = Options::parse();
    let replay = options.replay.as_ref().map(|path| {
        let recording = Recording::load_from(path).unwrap_or_else(|error| fail(error));
        Replay::new(Galaga::new(0), recording)
            .unwrap_or_else(|error| fail(format_args!("{}: {error}", path.display())))
    });
    if !options.headless && gamelang_macroquad::has_display() {
        let window = Conf {
            window_title: "Galaga".into(),
            window_width: 600,
            window_height: 800,
            high_dpi: true,
            ..Conf::default()
        };
        return match replay {
            Some(replay) => macroquad::Window::from_config(window, window::watch(replay, options)),
            None => macroquad::Window::from_config(window, window::play(options)),
        };
    }
    if options.screenshot.is_some() {
        fail("--screenshot needs a display, and there is none");
    } else if !options.headless {
        let player = if replay.is_some() {
            "replay"
        } else {
            "autopilot"
        };
        eprintln!("galaga: there is no display, so the {player} plays headless");
    }
    match replay {
        Some(replay) => replay_headless(replay, &options),
        None => play_headless(&options),
    }
}

fn play_headless(options: &Options) {
    let mut game = start_game(options, 0);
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
    end_game(game, &tally, options);
}

fn replay_headless(mut replay: Replay<Program>, options: &Options) {
    let mut tally = Tally::default();
    while options.frames != Some(tally.frames()) && replay.divergence().is_none() && replay.step() {
        tally.count(replay.game());
    }
    end_replay(replay, &tally);
}

fn start_game(options: &Options, default_seed: u64) -> Galaga {
    let mut game = Galaga::new(options.seed.unwrap_or(default_seed));
    if options.record.is_some() {
        game.start_recording().unwrap_or_else(|error| fail(error));
    }
    game
}

fn end_game(mut game: Galaga, tally: &Tally, options: &Options) {
    println!("{}", tally.summary(&mut game));
    if let (Some(recording), Some(path)) = (game.stop_recording(), &options.record) {
        recording.save_to(path).unwrap_or_else(|error| fail(error));
    }
}

fn end_replay(mut replay: Replay<Program>, tally: &Tally) {
    println!("{}", tally.summary(replay.game_mut()));
    if let Some(divergence) = replay.divergence() {
        fail(divergence);
    }
}

fn fail(message: impl Display) -> ! {
    eprintln!("error: {message}");
    std::process::exit(1)
}
