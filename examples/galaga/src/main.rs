//! The `galaga` command.

mod view;
mod window;

use std::fmt::Display;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use galaga::game::{App, AppState, Program};
use galaga::{Autopilot, Galaga, Tally};
use gamelang_runtime::bevy_ecs::world::World;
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

    /// Run this program in place of the compiled one, and reload it on each save [needs the
    /// feature `live`]
    #[arg(long, value_name = "PATH")]
    script: Option<PathBuf>,

    /// Where F5 saves and F9 loads
    #[arg(long, value_name = "FILE", default_value = "galaga.save")]
    quick_save: PathBuf,
}

fn main() {
    let options = Options::parse();
    if options.script.is_some() && !Galaga::IS_LIVE {
        let cause = "--script needs a build with the feature `live`: \
                     cargo run -p galaga --features live -- --script PATH";
        (Options::command().error(ErrorKind::ArgumentConflict, cause)).exit();
    }
    let has_window = !options.headless && gamelang_macroquad::has_display();
    if options.screenshot.is_some() && !has_window {
        fail("--screenshot needs a display, and there is none");
    } else if !options.headless && !has_window {
        let player = match options.replay {
            Some(_) => "replay",
            None => "autopilot",
        };
        eprintln!("galaga: there is no display, so the {player} plays headless");
    }
    let window = Conf {
        window_title: "Galaga".into(),
        window_width: 600,
        window_height: 800,
        high_dpi: true,
        ..Conf::default()
    };

    if let Some(path) = &options.replay {
        let recording = Recording::load_from(path).unwrap_or_else(|error| fail(error));
        let replay = Replay::new(start_game(&options, 0), recording)
            .unwrap_or_else(|error| fail(format_args!("{}: {error}", path.display())));
        if has_window {
            macroquad::Window::from_config(window, window::watch(replay, options));
        } else {
            replay_headless(replay, &options);
        }
    } else if has_window {
        let is_posing = options.screenshot.is_some();
        let game = start_game(&options, if is_posing { 0 } else { seed_from_clock() });
        macroquad::Window::from_config(window, window::play(game, options));
    } else {
        play_headless(&options);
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
    let seed = options.seed.unwrap_or(default_seed);
    let mut game = match &options.script {
        Some(path) => {
            Galaga::from_script(path, World::new(), seed).unwrap_or_else(|error| fail(error))
        }
        None => Galaga::new(seed),
    };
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

fn seed_from_clock() -> u64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |time| time.as_nanos() as u64)
}

fn fail(message: impl Display) -> ! {
    eprintln!("error: {message}");
    std::process::exit(1)
}
