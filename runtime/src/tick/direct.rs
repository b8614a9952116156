//! The back end of a program that is never edited.

use bevy_ecs::world::World;

use super::context::Context;
use super::fault::Outcome;
use super::program::{Archetype, Backend, Program, Stored};
use super::state::{Code, Raised};
use crate::EntityId;
use crate::world::Storage;

/// The program runs itself, on the host's own types.
pub struct Direct;

impl<P: Program> Backend<P> for Direct {
    type Engine = P;

    fn new(_: &mut World) -> (Self, Code) {
        (Self, None)
    }

    #[inline]
    fn event_in(&mut self, _: &mut Context<'_, P>, event: P::Event) -> Option<P::Event> {
        Some(event)
    }

    #[inline]
    fn events_out(&mut self, events: &mut Vec<Raised<P::Event>>, host: &mut Vec<Raised<P::Event>>) {
        if host.is_empty() {
            std::mem::swap(events, host);
        } else {
            host.append(events);
        }
    }

    #[inline]
    fn spawn(
        &mut self,
        game: &mut Context<'_, P>,
        archetype: impl Archetype<P>,
    ) -> Outcome<EntityId> {
        archetype.spawn(game)
    }

    #[inline]
    fn find<'w, T: Stored<P>>(
        storage: &Storage,
        world: &'w World,
        entity: EntityId,
    ) -> Option<&'w T> {
        // What the host has just inserted is in a table, even if its column is still packed.
        if T::MAY_BE_PACKED && storage.host.had_world {
            return storage.find_by_type(world, entity);
        }
        storage.find(T::COLUMN, world, entity)
    }

    #[inline]
    fn find_mut<'w, T: Stored<P>>(
        storage: &mut Storage,
        world: &'w mut World,
        entity: EntityId,
    ) -> Option<&'w mut T> {
        if T::MAY_BE_PACKED && storage.host.had_world {
            return storage.find_by_type_mut(world, entity);
        }
        storage.find_mut(T::COLUMN, world, entity)
    }
}
