//! What counts as `Changed` or `Added` in a query over a game's own world.
//!
//! Bevy compares with the world's last change tick, which an app moves on in each frame. A game
//! moves it as a frame begins, and only past what the host has had a look at.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bevy_ecs::change_detection::Tick;
use bevy_ecs::world::World;

use crate::{Game, Program};

#[derive(Default)]
pub(crate) struct Tracking {
    /// The host has read the world since anything last changed.
    has_looked: AtomicBool,
    /// The change tick at its last look, until the next frame begins.
    seen: Option<Tick>,
    spare: Option<Box<World>>,
}

impl Tracking {
    #[inline]
    pub(crate) fn note_look(&self) {
        self.has_looked.store(true, Relaxed);
    }
}

impl<P: Program> Game<P> {
    /// Sets what changes from now on apart from what the host has seen.
    #[inline]
    pub(crate) fn end_look(&mut self) {
        if std::mem::take(self.tracking.has_looked.get_mut()) && !self.state.is_embedded {
            self.tracking.seen = Some(self.world.increment_change_tick());
            self.state.forget_marks();
        }
    }

    #[inline]
    pub(crate) fn forget_seen_changes(&mut self) {
        self.end_look();
        let world = &mut self.world;
        // The host may clear the trackers itself.
        if let Some(seen) = self.tracking.seen.take()
            && seen.is_newer_than(world.last_change_tick(), world.change_tick())
        {
            // Bevy sets this tick only for a scope. So the world steps out, and the spare is reset.
            let spare = self.tracking.spare.get_or_insert_default();
            world.last_change_tick_scope(seen, |world| std::mem::swap(world, spare));
            std::mem::swap(world, spare);
        }
    }
}
