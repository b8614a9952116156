//! The plugin in a headless app. Each test runs on both back ends.

#![expect(clippy::duplicate_mod, reason = "once for each back end")]

mod editing;
mod logging;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Weather {
    wind: i32,
}

#[derive(Resource, Default)]
pub struct Canvas(Vec<(Vec2, f32)>);

impl Canvas {
    fn put(&mut self, at: Vec2, alpha: f32) {
        self.0.push((at, alpha));
    }
}

#[path = "both"]
mod native {
    gamelang_runtime::include_program!(pub mod yard);
    gamelang_runtime::include_program!(pub mod annex);
    gamelang_runtime::include_program!(pub mod porch);
    gamelang_runtime::include_program!(pub mod ward);

    mod changes;
    mod commands;
    mod entities;
    mod events;
    pub mod harness;
    mod input;
    mod lifetimes;
    mod snapshots;
    mod statuses;
    mod time;
    mod trace;
    mod tracking;
    mod two_programs;
    mod wards;
}

#[path = "both"]
mod live {
    gamelang_runtime::include_program!(pub mod yard_live);
    gamelang_runtime::include_program!(pub mod annex_live);
    gamelang_runtime::include_program!(pub mod porch_live);
    gamelang_runtime::include_program!(pub mod ward_live);
    pub use {annex_live as annex, porch_live as porch, ward_live as ward, yard_live as yard};

    mod changes;
    mod commands;
    mod entities;
    mod events;
    pub mod harness;
    mod input;
    mod lifetimes;
    mod snapshots;
    mod statuses;
    mod time;
    mod trace;
    mod tracking;
    mod two_programs;
    mod wards;
}

#[test]
fn the_guide_shows_the_program_that_its_samples_run() {
    let block = format!("```gl\n{}```", include_str!("../../programs/rules.gl"));
    assert!(include_str!("../../../../docs/bevy.md").contains(&block));
}
