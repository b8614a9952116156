//! What reaches the `log` crate, which Bevy's `LogPlugin` listens to.

use std::cell::RefCell;

use bevy::prelude::*;
use gamelang_bevy::prelude::*;
use log::{LevelFilter, Log, Metadata, Record};

use crate::native::harness::{Harness, Seen, TICK, Yard, app, app_with, yard};

thread_local! {
    static LINES: RefCell<Vec<String>> = RefCell::default();
}

struct Logger;

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target() == "gamelang"
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            LINES.with_borrow_mut(|it| it.push(format!("{} {}", record.level(), record.args())));
        }
    }

    fn flush(&self) {}
}

/// The one line that the work logs.
fn logged(work: impl FnOnce()) -> String {
    _ = log::set_logger(&Logger);
    log::set_max_level(LevelFilter::Info);
    LINES.take();
    work();
    let [line] = LINES.take().try_into().unwrap();
    line
}

#[test]
fn a_fault_is_logged_once_and_counted() {
    let mut app = app();
    app.add_systems(Update, |game: GameView<Yard>, mut seen: ResMut<Seen>| {
        seen.0
            .extend(game.faults().iter().map(|it| it.count.to_string()));
    });
    let line = logged(|| {
        for _ in 0..2 {
            app.game().raise(yard::Share { among: 0 });
            app.frame(TICK);
        }
    });
    assert!(
        line.starts_with("ERROR") && line.contains("yard.gl:") && line.contains("zero"),
        "{line}"
    );
    assert_eq!(app.seen(), ["1", "2"]);
}

#[test]
fn an_app_without_time_is_told_so() {
    let mut app = App::new();
    app.add_plugins(GamePlugin::<crate::native::annex::Program>::new(1));
    assert!(logged(|| app.update()).contains("no `TimePlugin`"));
}

#[test]
fn a_script_that_cannot_run_gives_way_to_the_built_program() {
    let mut app = app_with(GamePlugin::new(1).with_script("mod.gl"));
    assert!(logged(|| app.frame(0)).starts_with("ERROR cannot run `mod.gl`"));
    assert_eq!(app.read::<yard::Start>().wind, 7);
}
