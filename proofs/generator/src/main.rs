//! Prints the program of one seed.

use std::process::ExitCode;

fn main() -> ExitCode {
    let Some(seed) = std::env::args().nth(1).and_then(|seed| seed.parse().ok()) else {
        eprintln!("usage: gamelang-generator SEED");
        return ExitCode::from(2);
    };
    print!("{}", gamelang_generator::program(seed));
    ExitCode::SUCCESS
}
