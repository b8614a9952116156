//! The enemies of `peers/enemies.c`.

#![expect(unsafe_code, reason = "calls into C")]

use std::ffi::c_void;
use std::time::Duration;

use super::{Crowd, FIGHTER, Swarm, Vec2};
use crate::harness::time;

/// Owns what `swarm_new` gave, until it is dropped.
pub struct Peer(*mut c_void);

unsafe extern "C" {
    safe fn swarm_new(
        seed: u64,
        fury: f32,
        target: Vec2,
        squadrons: u16,
        recalls: bool,
    ) -> *mut c_void;
    fn swarm_count(swarm: *const c_void) -> i32;
    fn swarm_step(swarm: *mut c_void);
    fn swarm_positions(swarm: *const c_void, positions: *mut Vec2);
    fn swarm_bombs(swarm: *const c_void) -> i32;
    fn swarm_free(swarm: *mut c_void);
}

impl Swarm for Peer {
    const NAME: &str = "C";
    const TOLERANCE: f32 = 0.01;

    fn launch(seed: u64, fury: f32) -> Self {
        Self(swarm_new(seed, fury, FIGHTER, 1, false))
    }

    fn run(&mut self, ticks: usize) -> Duration {
        // SAFETY: The swarm lives as long as `self`.
        time(ticks, || unsafe { swarm_step(self.0) })
    }

    fn positions(&mut self) -> Vec<Vec2> {
        // SAFETY: The swarm lives as long as `self`.
        let mut positions = vec![Vec2::NAN; unsafe { swarm_count(self.0) } as usize];
        // SAFETY: The swarm is live, and there is room for each of its enemies.
        unsafe { swarm_positions(self.0, positions.as_mut_ptr()) };
        positions
    }

    fn bombs(&mut self) -> i32 {
        // SAFETY: The swarm lives as long as `self`.
        unsafe { swarm_bombs(self.0) }
    }
}

impl Crowd for Peer {
    fn muster(squadrons: u16, fury: f32) -> Self {
        Self(swarm_new(0, fury, FIGHTER, squadrons, true))
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // SAFETY: The swarm is live, and nothing uses it after this.
        unsafe { swarm_free(self.0) }
    }
}
