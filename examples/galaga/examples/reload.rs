//! `reload PROGRAM FILE TEXT` writes TEXT to one of a running program's files, and prints the
//! nanoseconds from there to the end of the first new tick. `gamelang-benches` runs it.

use std::error::Error;
use std::time::Instant;

use galaga::{Autopilot, Galaga};
use gamelang_runtime::bevy_ecs::world::World;

/// By then the first wave is on the field.
const TICKS_BEFORE: u32 = 300;

fn main() -> Result<(), Box<dyn Error>> {
    let [program, file, text] = &Vec::from_iter(std::env::args().skip(1))[..] else {
        return Err("usage: reload PROGRAM FILE TEXT".into());
    };
    let mut game = Galaga::from_script(program, World::new(), 0)?;
    let mut autopilot = Autopilot::new(&mut game);
    for _ in 0..TICKS_BEFORE {
        autopilot.play(&mut game);
        game.step();
    }

    std::fs::write(file, text)?;
    let start = Instant::now();
    game.reload();
    game.step();
    let time = start.elapsed();

    if !game.last_reload().is_some_and(|it| it.is_taken()) {
        return Err("the edit was not taken".into());
    }
    println!("{}", time.as_nanos());
    Ok(())
}
