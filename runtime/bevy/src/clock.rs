//! From Bevy's fixed timestep to the game's ticks and `alpha`.
//!
//! Bevy adds each frame's `Time<Virtual>` to `Time<Fixed>`, and runs `FixedUpdate` once for each
//! whole timestep in it. `elapsed` grows only by those steps, and `overstep` is what is left.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use gamelang_runtime::{Game, Program};

use crate::WorldGameExt;
use crate::link::Link;

#[derive(Clone, Copy, Default)]
pub(crate) struct Clock {
    tick_rate: u32,
    /// The `elapsed` of the last fixed step in which the game's time passed.
    stepped_at: Option<Duration>,
    /// The part of a tick that was left over then, where ticks and fixed steps differ.
    remainder: f32,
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

/// Runs one tick, or those that are due if the fixed timestep is not the program's.
pub fn tick<P: Program>(world: &mut World) {
    let time = world.get_resource::<Time<Fixed>>();
    let (step, now) = time.map(|time| (time.timestep(), time.elapsed())).unzip();
    let mut game = world.game::<P>();
    let other_step = step.filter(|step| *step != timestep(game.tick_rate()));
    match (game.replay(), other_step) {
        (Some(replay), _) if replay.is_finished() => return,
        (Some(replay), None) => _ = replay.step(),
        (Some(replay), Some(step)) => _ = replay.advance(step),
        (None, None) => game.step(),
        (None, Some(step)) => _ = game.advance(step),
    }
    let remainder = other_step.map_or(0.0, |_| game.alpha());
    drop(game);
    let clock = &mut Link::<P>::of(world).clock;
    (clock.stepped_at, clock.remainder) = (now, remainder);
}

/// Takes note of what a call has done to the game's time.
pub fn follow<P: Program>(world: &mut World, game: &Game<P>) {
    let now = world.get_resource::<Time<Fixed>>().map(Time::elapsed);
    let mut link = Link::<P>::of(world);
    // The app may be running the ticks itself, as through a `Rewind`.
    if std::mem::replace(&mut link.tick, game.tick()).wrapping_add(1) == game.tick() {
        (link.clock.stepped_at, link.clock.remainder) = (now, 0.0);
    }
    let rate = game.tick_rate();
    if std::mem::replace(&mut link.clock.tick_rate, rate) != rate
        && !link.is_guest
        && let Some(mut time) = world.get_resource_mut::<Time<Fixed>>()
    {
        time.set_timestep(timestep(rate));
    }
}

pub fn check_clock(world: &World) {
    if !world.contains_resource::<Time<Fixed>>() {
        log::warn!(target: "gamelang", "the game will not tick: the app has no `TimePlugin`");
    }
}

/// The very value that `Time::<Fixed>::from_hz` has.
fn timestep(tick_rate: u32) -> Duration {
    Duration::from_secs_f64(1.0 / f64::from(tick_rate))
}
