//! `ticks COUNT` has the autopilot play, and prints the nanoseconds that each tick took, without
//! the autopilot's own. `gamelang-benches` runs it.

use std::error::Error;
use std::io::{BufWriter, Write, stdout};
use std::time::Instant;

use galaga::{Autopilot, Galaga};

fn main() -> Result<(), Box<dyn Error>> {
    let [count] = &Vec::from_iter(std::env::args().skip(1))[..] else {
        return Err("usage: ticks COUNT".into());
    };
    let mut out = BufWriter::new(stdout());
    let mut game = Galaga::new(0);
    let mut autopilot = Autopilot::new(&mut game);
    for _ in 0..count.parse::<u64>()? {
        autopilot.play(&mut game);
        let start = Instant::now();
        game.step();
        let time = start.elapsed();
        writeln!(out, "{}", time.as_nanos())?;
    }
    Ok(out.flush()?)
}
