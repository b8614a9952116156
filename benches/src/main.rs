//! Times GameLang beside its peers. `docs/performance.md` has the method and the figures.

mod harness;
mod workloads;

use std::process::ExitCode;

use workloads::{ALL, reload};

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let filter = match arguments.as_slice() {
        [] => "".into(),
        [filter] => filter.to_string_lossy(),
        _ => return wrong_call("there is more than one filter"),
    };
    let chosen: Vec<_> = ALL
        .iter()
        .filter(|workload| workload.name.contains(&*filter))
        .collect();
    let has_reload = reload::NAME.contains(&*filter);
    if chosen.is_empty() && !has_reload {
        return wrong_call(&format!("no workload's name contains `{filter}`"));
    }
    if !chosen.is_empty() {
        if cfg!(debug_assertions) {
            eprintln!("warning: these times mean nothing without `--release`");
        }
        println!("{}", harness::heading());
    }
    let mut status = ExitCode::SUCCESS;
    for workload in chosen {
        match (workload.check)() {
            Ok(()) => workload.measure().iter().for_each(|row| println!("{row}")),
            Err(difference) => {
                eprintln!(
                    "error: the variants of `{}` disagree: {difference}",
                    workload.name
                );
                status = ExitCode::FAILURE;
            }
        }
    }
    if has_reload {
        match reload::measure() {
            Ok(line) => println!("\n{line}"),
            Err(error) => {
                eprintln!("error: cannot measure `{}`: {error}", reload::NAME);
                status = ExitCode::FAILURE;
            }
        }
    }
    status
}

fn wrong_call(cause: &str) -> ExitCode {
    let names: Vec<_> = ALL.iter().map(|workload| workload.name).collect();
    eprintln!("error: {cause}");
    eprintln!("usage: gamelang-benches [FILTER]");
    eprintln!("workloads: {}, {}", names.join(", "), reload::NAME);
    ExitCode::from(2)
}
