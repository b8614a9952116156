//! `memory TICK…` has the autopilot play one game after another. At each TICK it prints the KiB of
//! resident memory that no file backs, and the number of games that have begun.
//! `gamelang-benches` runs it.

use std::error::Error;

use galaga::game::{App, AppState};
use galaga::{Autopilot, Galaga};
use gamelang_runtime::Input;

/// The autopilot hardly ever loses, so it gives up after this many ticks.
const PATIENCE: i32 = 10_000;

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Galaga::new(0);
    let mut autopilot = Autopilot::new(&mut game);
    let (mut games, mut was_playing) = (0, false);
    for tick in std::env::args().skip(1) {
        for tick in game.tick()..tick.parse()? {
            autopilot.play(&mut game);
            match tick % PATIENCE {
                0 => game.controls().tap(Input::KEY_P),
                2 => game.controls().tap(Input::KEY_Q),
                _ => {}
            }
            game.step();
            let state = &game.resource::<App>().state;
            let is_playing = matches!(state, AppState::Playing(_) | AppState::Paused(_));
            games += u32::from(is_playing && !was_playing);
            was_playing = is_playing;
        }
        println!("{} {games}", resident()?);
    }
    Ok(())
}

fn resident() -> Result<u64, Box<dyn Error>> {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let size = status
        .lines()
        .find_map(|line| line.strip_prefix("RssAnon:"));
    let size = size.ok_or("only Linux tells the size of resident memory")?;
    Ok(size.trim_end_matches("kB").trim().parse()?)
}
