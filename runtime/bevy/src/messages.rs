//! The program's events as Bevy's messages.
//!
//! Each direction is one message type that holds the enum of all events. So events of different
//! types keep their order, and an app registers nothing.

use std::fmt;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use gamelang_runtime::{EntityId, EventType};

/// An event that the program or its input has raised. Those that the app raised do not come back.
///
/// As a message, `E` is the program's `Event`. A [`GameReader`] picks out one type.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FromGame<E: Send + Sync> {
    /// The event, with its fields.
    pub event: E,
    /// The entity that it was addressed to, unless it was to all or the entity is gone by now.
    pub entity: Option<Entity>,
    /// That entity's handle, which is set even for an entity that is gone.
    pub target: Option<EntityId>,
    /// The tick in which it was delivered.
    pub tick: i32,
}

/// An event for the program to hear at the start of its next tick.
///
/// As a message, `E` is the program's `Event`. A [`GameWriter`] sends one type.
#[derive(Message, Clone, Debug, PartialEq)]
pub struct ToGame<E: Send + Sync> {
    pub(crate) event: E,
    pub(crate) entity: Option<Entity>,
}

/// Reads the program's events of one type, each once.
#[derive(SystemParam)]
pub struct GameReader<'w, 's, E: EventType> {
    all: MessageReader<'w, 's, FromGame<<E as EventType>::All>>,
}

/// Raises events of one type at the start of the next tick.
#[derive(SystemParam)]
pub struct GameWriter<'w, E: EventType> {
    all: MessageWriter<'w, ToGame<<E as EventType>::All>>,
}

impl<E: Send + Sync> ToGame<E> {
    /// An event for all that listen to it.
    pub fn all(event: impl Into<E>) -> Self {
        let (event, entity) = (event.into(), None);
        Self { event, entity }
    }

    /// An event for one entity. It is dropped if that is gone by then, or is not one of the game's.
    pub fn entity(event: impl Into<E>, entity: Entity) -> Self {
        let (event, entity) = (event.into(), Some(entity));
        Self { event, entity }
    }
}

impl<E: EventType> GameReader<'_, '_, E> {
    /// Those that this system has not read yet, in the order of their delivery.
    pub fn read(&mut self) -> impl Iterator<Item = FromGame<&E>> {
        self.all.read().filter_map(|message| {
            Some(FromGame {
                event: E::pick(&message.event)?,
                entity: message.entity,
                target: message.target,
                tick: message.tick,
            })
        })
    }
}

impl<E: EventType> GameWriter<'_, E> {
    /// Raises the event to all.
    pub fn raise(&mut self, event: E) {
        self.all.write(ToGame::all(event));
    }

    /// Raises the event to one entity. See [`ToGame::entity`].
    pub fn raise_to(&mut self, event: E, entity: Entity) {
        self.all.write(ToGame::entity(event, entity));
    }
}

impl<E: EventType> fmt::Debug for GameReader<'_, '_, E> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("GameReader").finish_non_exhaustive()
    }
}

impl<E: EventType> fmt::Debug for GameWriter<'_, E> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("GameWriter").finish_non_exhaustive()
    }
}
