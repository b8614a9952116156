//! The work of `gamelang run`, for any back end's program, and of `gamelang show`.

use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use bevy_ecs::world::World;

use crate::saving::{SAVE, save_to_json};
use crate::tick::{Code, Direct};
use crate::{Game, Program, Recording, Replay, output};

/// How long a run lasts if nothing else says.
const DEFAULT_SECONDS: u32 = 10;

/// Runs a game as the whole work of the process. The arguments are any of `seed N`, `ticks N`,
/// `replay FILE`, `checksums`, `profile` and `as-test`.
pub fn run_command<P: Program<Backend = Direct>>(
    arguments: impl Iterator<Item = OsString>,
) -> ExitCode {
    run_command_with::<P>(None, arguments)
}

/// The same for a program that is an interpreter.
pub fn run_command_with<P: Program<Backend = Direct>>(
    code: Code,
    arguments: impl Iterator<Item = OsString>,
) -> ExitCode {
    command(|| Run::parse(arguments)?.perform::<P>(code))
}

/// The same with no end unless `ticks` gives one. `before_tick` keeps the pace, and may reload.
pub fn watch_command<P: Program<Backend = Direct>>(
    code: Code,
    arguments: impl Iterator<Item = OsString>,
    mut before_tick: impl FnMut(&mut Game<P>),
) -> ExitCode {
    command(|| {
        let run = Run::parse(arguments)?;
        let mut game = run.start(run.seed, code);
        for _ in (0..).take_while(|done: &u64| run.ticks.is_none_or(|all| *done < all.into())) {
            before_tick(&mut game);
            game.step();
            run.after_tick(&mut game);
        }
        sum_up(&game);
        Ok(())
    })
}

/// Prints a save as JSON, as the whole work of the process.
pub fn show_command(path: &Path) -> ExitCode {
    command(|| {
        let json = save_to_json(&SAVE.read(path)?).map_err(|error| error.in_file(path))?;
        output::print(json.trim_end());
        Ok(())
    })
}

fn command(work: impl FnOnce() -> Result) -> ExitCode {
    output::act_as_command();
    match work() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::complain(&format!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

#[derive(Default)]
struct Run {
    seed: u64,
    ticks: Option<u32>,
    replay: Option<PathBuf>,
    prints_checksums: bool,
    prints_test: bool,
    prints_profile: bool,
}

impl Run {
    fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Self> {
        let mut run = Self::default();
        while let Some(word) = arguments.next() {
            let mut value = || arguments.next().ok_or("an argument lacks its value");
            match &*word.to_string_lossy() {
                "seed" => run.seed = value()?.to_string_lossy().parse()?,
                "ticks" => run.ticks = Some(value()?.to_string_lossy().parse()?),
                "replay" => run.replay = Some(value()?.into()),
                "checksums" => run.prints_checksums = true,
                "profile" => run.prints_profile = true,
                "as-test" => run.prints_test = true,
                other => return Err(format!("this runtime does not know `{other}`").into()),
            }
        }
        Ok(run)
    }

    fn start<P: Program<Backend = Direct>>(&self, seed: u64, code: Code) -> Game<P> {
        let mut game = Game::with_code(World::new(), seed, code);
        if self.prints_profile {
            game.start_profile();
        }
        game
    }

    fn perform<P: Program<Backend = Direct>>(&self, code: Code) -> Result {
        let Some(path) = &self.replay else {
            let mut game = self.start::<P>(self.seed, code);
            let default = game.tick_rate().saturating_mul(DEFAULT_SECONDS);
            self.go_on(&mut game, self.ticks.unwrap_or(default));
            return Ok(());
        };
        let recording = Recording::load_from(path)?;
        if self.prints_test {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            output::print(recording.to_test(&name).trim_end());
            return Ok(());
        }
        self.replay::<P>(code, recording, path)
    }

    /// Ticks beyond the recording's end get no new input.
    fn replay<P: Program<Backend = Direct>>(
        &self,
        code: Code,
        recording: Recording,
        path: &Path,
    ) -> Result {
        let start = || self.start::<P>(recording.seed(), code);
        // Start-up is no part of a recording that begins later.
        let game = match recording.first_tick() {
            0 => start(),
            _ => output::muted(start),
        };
        let mut replay = Replay::new(game, recording).map_err(|error| error.in_file(path))?;
        let mut played = 0;
        while replay.divergence().is_none() && Some(played) != self.ticks && replay.step() {
            played += 1;
            self.after_tick(replay.game_mut());
        }
        if let Some(divergence) = replay.divergence() {
            return Err(divergence.into());
        }
        let rest = self.ticks.map_or(0, |ticks| ticks - played);
        let mut game = replay.into_game();
        game.is_input_stale = false;
        self.go_on(&mut game, rest);
        Ok(())
    }

    /// Runs the last ticks.
    fn go_on<P: Program>(&self, game: &mut Game<P>, ticks: u32) {
        for _ in 0..ticks {
            game.step();
            self.after_tick(game);
        }
        sum_up(game);
    }

    fn after_tick<P: Program>(&self, game: &mut Game<P>) {
        if self.prints_checksums {
            let checksum = game.checksum();
            output::print(&format!("{} {checksum:016x}", game.tick()));
        }
    }
}

/// Only the first at each place was shown.
fn sum_up<P: Program>(game: &Game<P>) {
    if let Some(profile) = game.profile() {
        output::complain(&profile.to_string());
    }
    match game.fault_count() {
        0 => {}
        1 => output::complain("1 fault"),
        count => output::complain(&format!("{count} faults")),
    }
}
