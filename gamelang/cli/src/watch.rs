//! `gamelang run --watch`: real time, and the program's latest version.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::thread;
use std::time::{Duration, Instant};

use gamelang::Compilation;
use gamelang_build::files;
use gamelang_live::__private::{Compiler, Edit, Watcher};
use gamelang_runtime::__private::reload_game;
use gamelang_runtime::{Game, Reload};
use gamelang_vm::{Script, Vm};

use crate::command::watch_command;
use crate::crates::Dependencies;
use crate::program::Program;
use crate::report;

/// As in a game, a hitch is made up for, and a stall is not.
const LONGEST_HITCH: Duration = Duration::from_millis(125);

pub fn run(path: &Path, program: Program, is_traced: bool, arguments: Vec<OsString>) -> ExitCode {
    let compiler: Compiler = if is_traced {
        |sources| without_host(gamelang::compile_traced(sources))
    } else {
        |sources| without_host(gamelang::compile(sources))
    };
    let script = program.script();
    let mut crates = Dependencies::of(path);
    let read = Box::new(move |path: &Path| files::read_among(path, &mut crates));
    let watcher = Watcher::new(
        path,
        (program.files.sources, script.module()),
        read,
        compiler,
    );
    let mut due = Instant::now();
    watch_command::<Vm>(Some(script), arguments.into_iter(), |game| {
        due += Duration::from_secs(1) / game.tick_rate();
        if due.elapsed() > LONGEST_HITCH {
            due = Instant::now();
        }
        thread::sleep(due.saturating_duration_since(Instant::now()));
        if let Some(edit) = watcher.take_edit() {
            reload(game, edit);
        }
    })
}

fn without_host(mut compilation: Compilation) -> Compilation {
    match compilation.program.take().map(|it| it.without_host()) {
        Some(Ok(program)) => compilation.program = Some(program),
        Some(Err(error)) => compilation.diagnostics.push(*error),
        None => {}
    }
    compilation
}

fn reload(game: &mut Game<Vm>, edit: Edit) {
    let mut reload = Reload::default();
    (reload.tick, reload.warnings) = (game.tick(), edit.warnings);
    match (edit.module).map(|module| reload_game(&mut game.context(), Some(Script::new(module)))) {
        Ok(Ok(notices)) => reload.notices = notices,
        Ok(Err(error)) => reload.errors = vec![format!("error: {error}")],
        Err(errors) => reload.errors = errors,
    }
    report::line(&reload.to_string());
}
