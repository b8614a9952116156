//! Times GameLang beside its peers. `docs/performance.md` has the method and the figures.

mod harness;
mod workloads;

use std::process::ExitCode;

use workloads::galaga::{build_script, debug, reload, steady};
use workloads::{ALL, growth};

type Report = Result<String, Box<dyn std::error::Error>>;
type Measure = fn() -> Report;

/// The workloads that have no peer to take turns with, and print their own figures.
const REPORTS: [(&str, Measure); 5] = [
    (growth::NAME, growth::measure),
    (reload::NAME, reload::measure),
    (build_script::NAME, build_script::measure),
    (debug::NAME, debug::measure),
    (steady::NAME, steady::measure),
];

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let filter = match arguments.as_slice() {
        [] => "".into(),
        [filter] => filter.to_string_lossy(),
        [flag, shape, lines] if flag == growth::SAMPLE => {
            let sample = growth::sample(&shape.to_string_lossy(), &lines.to_string_lossy());
            return show(growth::NAME, sample).unwrap_or(ExitCode::SUCCESS);
        }
        _ => return wrong_call("there is more than one filter"),
    };
    let chosen: Vec<_> = ALL
        .iter()
        .filter(|workload| workload.name.contains(&*filter))
        .collect();
    let reports: Vec<_> = REPORTS
        .iter()
        .filter(|(name, _)| name.contains(&*filter))
        .collect();
    if chosen.is_empty() && reports.is_empty() {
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
    for (name, measure) in reports {
        status = show(name, measure()).unwrap_or(status);
    }
    status
}

/// Gives a status if it failed.
fn show(name: &str, report: Report) -> Option<ExitCode> {
    match report {
        Ok(text) => {
            println!("\n{text}");
            None
        }
        Err(error) => {
            eprintln!("error: cannot measure `{name}`: {error}");
            Some(ExitCode::FAILURE)
        }
    }
}

fn wrong_call(cause: &str) -> ExitCode {
    let names: Vec<_> = ALL
        .iter()
        .map(|workload| workload.name)
        .chain(REPORTS.map(|(name, _)| name))
        .collect();
    eprintln!("error: {cause}");
    eprintln!("usage: gamelang-benches [FILTER]");
    eprintln!("workloads: {}", names.join(", "));
    ExitCode::from(2)
}
