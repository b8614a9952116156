//! The `lander` command.

mod window;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use lander::game::{App, AppState, Score};
use lander::{Autopilot, Lander, planets};

/// A mission that the autopilot has not ended after five minutes ends anyway.
const LONGEST_MISSION: u32 = 5 * 60 * 60;

/// A physics game whose rules are all GameLang.
///
/// Left and right turn, up thrusts, down beams and Space fires. F5 freezes, F9 thaws, R replays the
/// last five seconds, and F3 looks inside.
#[derive(Parser, Clone, bevy::prelude::Resource)]
#[command(version)]
struct Options {
    /// Start on this planet [default: the menu, or without a window the first planet]
    #[arg(long, value_name = "NAME")]
    planet: Option<String>,

    /// Let the autopilot play, without a window
    #[arg(long)]
    headless: bool,

    /// Stop after this many frames [without a window: after one mission]
    #[arg(long, value_name = "N")]
    frames: Option<u32>,

    /// Let the autopilot play the frames, and write the last as a PNG
    #[arg(
        long,
        value_name = "FILE",
        requires = "frames",
        conflicts_with = "headless"
    )]
    screenshot: Option<PathBuf>,

    /// Where F5 freezes and F9 thaws
    #[arg(long, value_name = "FILE", default_value = "lander.save")]
    quick_save: PathBuf,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let game = lander::new_game();
    let names = Vec::from_iter(planets(&game).into_iter().map(|it| it.name));
    if let Some(name) = options.planet.as_ref().filter(|it| !names.contains(it)) {
        let cause = format!(
            "there is no planet {name:?}: choose from {}",
            names.join(", ")
        );
        Options::command()
            .error(ErrorKind::InvalidValue, cause)
            .exit();
    }
    let outcome = if options.headless {
        play_headless(game, &options)
    } else if let Err(cause) = window::find_display() {
        if options.screenshot.is_some() {
            Err(format!(
                "--screenshot needs a display, and there is none ({cause})"
            ))
        } else {
            eprintln!("lander: there is no display ({cause}), so the autopilot plays headless");
            play_headless(game, &options)
        }
    } else {
        drop(game);
        return ExitCode::from(u8::from(window::run(options).is_error()));
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn play_headless(mut game: Lander, options: &Options) -> Result<(), String> {
    let first = planets(&game).into_iter().next().map(|it| it.name);
    let name = (options.planet.clone().or(first)).ok_or("the game has no planet")?;
    (game.spawn_by_name(&name, &[])).map_err(|error| error.to_string())?;
    for _ in 0..options.frames.unwrap_or(LONGEST_MISSION) {
        Autopilot::decide(game.world()).press(game.controls());
        game.step();
        if options.frames.is_none() && matches!(game.resource::<App>().state, AppState::Menu(_)) {
            break;
        }
    }
    let Score { points, lives, .. } = *game.resource();
    let (frames, faults, checksum) = (game.tick(), game.fault_count(), game.checksum());
    println!(
        "lander: frames={frames} score={points} lives={lives} faults={faults} checksum={checksum:016x}"
    );
    Ok(())
}
