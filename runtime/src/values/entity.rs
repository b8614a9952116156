//! Handles to the game's entities.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Show;

/// A handle to an entity of the game: GameLang's `Entity`.
///
/// It is the entity's spawn number, so it never comes to name another entity, and it orders
/// entities as they were spawned. [`Game::handle`](crate::Game::handle) and
/// [`Game::entity`](crate::Game::entity) convert from and to bevy's ids.
///
/// It serialises as that number, so extern state that a save holds may have handles in it.
#[derive(Clone, Copy)]
pub struct EntityId {
    pub(crate) number: u64,
    /// The index of the bevy entity when the handle was made. Only a hint: it is checked on use.
    pub(crate) slot: u32,
}

impl EntityId {
    /// Names no entity: spawn numbers start at 1.
    pub(crate) const NONE: Self = Self::unplaced(0);

    /// The hint of a deserialised handle, whose entity may be anywhere.
    pub(crate) const ANYWHERE: u32 = u32::MAX - 1;

    /// The spawn number, from 1.
    pub fn number(self) -> u64 {
        self.number
    }

    /// A handle without a hint. It finds only an entity that the registry lists as moved.
    pub(crate) const fn unplaced(number: u64) -> Self {
        Self {
            number,
            slot: u32::MAX,
        }
    }
}

impl PartialEq for EntityId {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl Eq for EntityId {}

impl PartialOrd for EntityId {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for EntityId {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.number.cmp(&other.number)
    }
}

impl Hash for EntityId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.number.hash(state);
    }
}

impl Serialize for EntityId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.number.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for EntityId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (number, slot) = (u64::deserialize(deserializer)?, Self::ANYWHERE);
        Ok(Self { number, slot })
    }
}

impl fmt::Display for EntityId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#{}", self.number)
    }
}

impl fmt::Debug for EntityId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Show for EntityId {
    fn show(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{self}")
    }
}

crate::__key!(EntityId);
