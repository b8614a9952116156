//! The events that pass between a game and its host.

use std::collections::VecDeque;

use crate::EntityId;

/// An event that the game has delivered.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Raised<E> {
    /// One of the program's events, with its fields.
    pub event: E,
    /// The entity that it was addressed to, if not to all.
    pub target: Option<EntityId>,
    /// The tick in which it was delivered.
    pub tick: i32,
    /// Whether the host raised it, and not the program or its input.
    pub is_from_host: bool,
}

pub(crate) struct Mailbox<E> {
    /// What the host has raised for the next tick.
    pub(crate) inbox: Vec<(E, Option<EntityId>)>,
    /// The events delivered since the host last took them.
    pub(crate) delivered: Vec<Raised<E>>,
    /// Set once a test listens.
    pub(crate) cursor: Option<Cursor<E>>,
}

/// How far a test has heard the game's events.
pub(crate) struct Cursor<E> {
    pub(crate) current: Option<E>,
    pub(crate) ahead: VecDeque<E>,
}

impl<E> Mailbox<E> {
    /// Keeps the delivered events for a test that listens, and otherwise drops them.
    pub(crate) fn hand_to_test(&mut self) {
        let events = self.delivered.drain(..).map(|raised| raised.event);
        if let Some(cursor) = &mut self.cursor {
            cursor.ahead.extend(events);
        }
    }

    pub(crate) fn listen_from_now(&mut self) {
        self.delivered.clear();
        let (current, ahead) = (None, VecDeque::new());
        self.cursor = Some(Cursor { current, ahead });
    }
}

impl<E> Raised<E> {
    /// The same delivery, with the event in another form.
    #[doc(hidden)]
    pub fn convert<T>(self, convert: impl FnOnce(E) -> Option<T>) -> Option<Raised<T>> {
        Some(Raised {
            event: convert(self.event)?,
            target: self.target,
            tick: self.tick,
            is_from_host: self.is_from_host,
        })
    }
}

impl<E> Default for Mailbox<E> {
    fn default() -> Self {
        Self {
            inbox: Vec::new(),
            delivered: Vec::new(),
            cursor: None,
        }
    }
}
