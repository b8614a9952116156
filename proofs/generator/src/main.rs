//! Writes the program of one seed into a new folder, and prints the path to give to `gamelang`.

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

fn main() -> ExitCode {
    let seed = env::args().nth(1).and_then(|seed| seed.parse().ok());
    let (Some(seed), Some(root)) = (seed, env::args().nth(2)) else {
        eprintln!("usage: gamelang-generator SEED NEW_FOLDER");
        return ExitCode::from(2);
    };
    let program = gamelang_generator::program(seed);
    match fs::create_dir(&root).and_then(|()| program.write(Path::new(&root))) {
        Ok(folder) => {
            println!("{}", folder.display());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("cannot write `{root}`: {error}");
            ExitCode::FAILURE
        }
    }
}
