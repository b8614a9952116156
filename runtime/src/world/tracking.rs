//! What counts as `Changed` or `Added` in a query over a game's own world.
//!
//! Bevy compares with the world's last change tick, which an app moves on in each frame. A game
//! moves it as a frame begins, and only past what the host has had a look at.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::world::World;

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

    /// Whether the host has looked since the last call.
    #[inline]
    pub(crate) fn take_look(&mut self) -> bool {
        std::mem::take(self.has_looked.get_mut())
    }

    /// Counts all changes so far as seen.
    #[inline]
    pub(crate) fn close(&mut self, world: &mut World) {
        self.seen = Some(world.increment_change_tick());
    }

    /// Hides the changes that were seen from later queries.
    #[inline]
    pub(crate) fn forget_seen(&mut self, world: &mut World) {
        if let Some(seen) = self.seen.take() {
            self.move_last_change_tick(world, seen);
        }
    }

    fn move_last_change_tick(&mut self, world: &mut World, seen: Tick) {
        // The host may clear the trackers itself.
        if seen.is_newer_than(world.last_change_tick(), world.change_tick()) {
            // Bevy sets this tick only for a scope. So the world steps out, and the spare is reset.
            let spare = self.spare.get_or_insert_default();
            world.last_change_tick_scope(seen, |world| std::mem::swap(world, spare));
            std::mem::swap(world, spare);
        }
    }
}
