//! The work of `gamelang run` and `gamelang test` on either back end, and of `gamelang show`.
//!
//! A native build gets a copy of this file, so it uses nothing but the runtime.

use std::error::Error;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::sync::atomic::{AtomicBool, Ordering};

use gamelang_runtime::__private::{Code, Direct, Streams, World, read_save, redirect};
use gamelang_runtime::{Game, Program, Recording, Replay, save_to_json};

/// How long a run lasts if nothing else says.
const DEFAULT_SECONDS: u32 = 10;

const STREAMS: Streams = Streams {
    out: print,
    error: complain,
};

/// Standard output gets nothing for now.
static IS_MUTED: AtomicBool = AtomicBool::new(false);

/// Runs a game as the whole work of the process. `code` is there for the VM. The arguments are any
/// of `seed N`, `ticks N`, `replay FILE`, `checksums`, `profile` and `as-test`.
pub fn run_command<P: Program<Backend = Direct>>(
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
        print_summary(&game);
        Ok(())
    })
}

/// Prints a save as JSON, as the whole work of the process.
pub fn show_command(path: &Path) -> ExitCode {
    command(|| {
        let json = save_to_json(&read_save(path)?).map_err(in_file(path))?;
        print(json.trim_end());
        Ok(())
    })
}

/// Prints a line for each test's name and result. Gives how many passed and how many failed.
pub fn report_tests<'a>(
    label: &str,
    results: impl Iterator<Item = (&'a str, std::result::Result<(), String>)>,
) -> (usize, usize) {
    redirect(STREAMS);
    let (mut passed, mut failed) = (0, 0);
    for (name, result) in results {
        match result {
            Ok(()) => {
                passed += 1;
                print(&format!("ok    {label}: {name}"));
            }
            Err(problems) => {
                failed += 1;
                print(&format!("FAIL  {label}: {name}"));
                (problems.lines()).for_each(|line| print(&format!("      {line}")));
            }
        }
    }
    (passed, failed)
}

fn command(work: impl FnOnce() -> Result) -> ExitCode {
    redirect(STREAMS);
    match work() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            complain(&format!("error: {error}"));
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
            self.finish(&mut game, self.ticks.unwrap_or(default));
            return Ok(());
        };
        let recording = Recording::load_from(path)?;
        if self.prints_test {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            print(recording.to_test(&name).trim_end());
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
            _ => muted(start),
        };
        let mut replay = Replay::new(game, recording).map_err(in_file(path))?;
        let mut played = 0;
        while replay.divergence().is_none() && Some(played) != self.ticks && replay.step() {
            played += 1;
            self.after_tick(replay.game_mut());
        }
        if let Some(divergence) = replay.divergence() {
            return Err(divergence.into());
        }
        let rest = self.ticks.map_or(0, |ticks| ticks - played);
        self.finish(&mut replay.into_game_with_keys_down(), rest);
        Ok(())
    }

    /// Runs the last ticks.
    fn finish<P: Program>(&self, game: &mut Game<P>, ticks: u32) {
        for _ in 0..ticks {
            game.step();
            self.after_tick(game);
        }
        print_summary(game);
    }

    fn after_tick<P: Program>(&self, game: &mut Game<P>) {
        if self.prints_checksums {
            let checksum = game.checksum();
            print(&format!("{} {checksum:016x}", game.tick()));
        }
    }
}

/// Prints the profile, and the count of faults, of which only the first at each place was shown.
fn print_summary<P: Program>(game: &Game<P>) {
    if let Some(profile) = game.profile() {
        complain(&profile.to_string());
    }
    match game.fault_count() {
        0 => {}
        1 => complain("1 fault"),
        count => complain(&format!("{count} faults")),
    }
}

fn in_file<E: Error>(path: &Path) -> impl FnOnce(E) -> String {
    move |error| format!("{}: {error}", path.display())
}

fn muted<T>(work: impl FnOnce() -> T) -> T {
    IS_MUTED.store(true, Ordering::Relaxed);
    let result = work();
    IS_MUTED.store(false, Ordering::Relaxed);
    result
}

/// The process ends when its lines cannot be written, as a command in a pipeline does.
fn print(line: &str) {
    if IS_MUTED.load(Ordering::Relaxed) {
        return;
    }
    match writeln!(io::stdout(), "{line}") {
        Ok(()) => {}
        // A reader that has seen enough, such as `head`, is no failure.
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => process::exit(0),
        Err(cause) => {
            complain(&format!("error: cannot write to standard output: {cause}"));
            process::exit(1)
        }
    }
}

fn complain(line: &str) {
    // There is nowhere left to report a failure to write this.
    _ = writeln!(io::stderr(), "{line}");
}
