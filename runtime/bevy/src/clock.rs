//! From Bevy's fixed timestep to the game's ticks and `alpha`.
//!
//! Bevy adds each frame's `Time<Virtual>` to `Time<Fixed>`, and runs `FixedUpdate` once for each
//! whole timestep in it. `elapsed` grows only by those steps, and `overstep` is what is left.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};

#[derive(Clone, Copy, Default)]
pub(crate) struct Clock {
    pub tick_rate: u32,
    /// The `elapsed` of the last fixed step in which the game's time passed.
    pub stepped_at: Option<Duration>,
    /// The part of a tick that was left over then, where ticks and fixed steps differ.
    pub remainder: f32,
}

impl Clock {
    /// A game that stands still is shown as it is, or it would swing between its last two ticks.
    pub fn alpha(self, time: Option<&Time<Fixed>>) -> f32 {
        match time.filter(|time| self.stepped_at == Some(time.elapsed())) {
            Some(time) => {
                let ticks = time.overstep().as_secs_f32() * self.tick_rate as f32;
                (self.remainder + ticks).min(1.0)
            }
            None => 1.0,
        }
    }
}

pub fn check_clock(world: &World) {
    if !world.contains_resource::<Time<Fixed>>() {
        log::warn!(target: "gamelang", "the game will not tick: the app has no `TimePlugin`");
    }
}

/// The very value that `Time::<Fixed>::from_hz` has.
pub fn timestep(tick_rate: u32) -> Duration {
    Duration::from_secs_f64(1.0 / f64::from(tick_rate))
}
