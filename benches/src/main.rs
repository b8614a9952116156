//! Times GameLang beside its peers. `docs/performance.md` has the method and the figures.

mod harness;
mod process;
mod simulation;
mod workloads;

use std::process::ExitCode;

use workloads::galaga::{build_script, debug, reload, steady};
use workloads::{ALL, MEANS, editing, growth, memory, scale};

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;
type Report = Fallible<String>;
type Measure = fn() -> Report;

/// The workloads that have no peer to take turns with, and print their own figures.
const REPORTS: [(&str, Measure); 8] = [
    (memory::NAME, memory::measure),
    (scale::NAME, scale::measure),
    (growth::NAME, growth::measure),
    (editing::NAME, editing::measure),
    (reload::NAME, reload::measure),
    (build_script::NAME, build_script::measure),
    (debug::NAME, debug::measure),
    (steady::NAME, steady::measure),
];

fn main() -> ExitCode {
    let arguments = std::env::args_os().skip(1);
    let arguments: Vec<String> = arguments.map(|it| it.to_string_lossy().into()).collect();
    let filters = match arguments.as_slice() {
        [flag, shape, lines] if flag == growth::SAMPLE => {
            return show(growth::NAME, growth::sample(shape, lines)).unwrap_or(ExitCode::SUCCESS);
        }
        [flag, variant] if flag == memory::SAMPLE => {
            return show(memory::NAME, memory::sample(variant)).unwrap_or(ExitCode::SUCCESS);
        }
        filters => filters,
    };
    let is_idle = |filter: &&String| !names().any(|name| name.contains(*filter));
    if let Some(filter) = filters.iter().find(is_idle) {
        return wrong_call(&format!("no workload's name contains `{filter}`"));
    }
    let is_chosen = |name: &str| filters.is_empty() || filters.iter().any(|it| name.contains(it));
    let chosen: Vec<_> = ALL.iter().filter(|it| is_chosen(it.name)).collect();
    let reports = REPORTS.iter().filter(|(name, _)| is_chosen(name));
    if !chosen.is_empty() {
        if cfg!(debug_assertions) {
            eprintln!("warning: these times mean nothing without `--release`");
        }
        println!("{}", harness::heading());
    }
    let (mut status, mut rows) = (ExitCode::SUCCESS, Vec::new());
    for workload in chosen {
        match (workload.check)() {
            Ok(()) => rows.extend(
                workload
                    .measure()
                    .into_iter()
                    .inspect(|row| println!("{row}")),
            ),
            Err(difference) => {
                eprintln!(
                    "error: the variants of `{}` disagree: {difference}",
                    workload.name
                );
                status = ExitCode::FAILURE;
            }
        }
    }
    for line in MEANS.iter().filter_map(|mean| mean.line(&rows)) {
        println!("{line}");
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

fn names() -> impl Iterator<Item = &'static str> {
    let timed = ALL.iter().map(|workload| workload.name);
    timed.chain(REPORTS.map(|(name, _)| name))
}

fn wrong_call(cause: &str) -> ExitCode {
    let names: Vec<_> = names().collect();
    eprintln!("error: {cause}");
    eprintln!("usage: gamelang-benches [FILTER]...");
    eprintln!("workloads: {}", names.join(", "));
    ExitCode::from(2)
}
