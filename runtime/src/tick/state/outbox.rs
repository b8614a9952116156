//! What the turns of a frozen pass do to the rest of the game. It happens afterwards, by spawn number.

use bevy_ecs::storage::TableId;

use crate::EntityId;

pub(crate) struct Outbox<T> {
    /// Each with the entity whose turn it was.
    pub(crate) effects: Vec<(EntityId, T)>,
    /// The prints and faults of the passes before the last in a sweep, each with its pass's position.
    pub(crate) ahead: Vec<(u8, EntityId, T)>,
    /// The turns that were undone, since they need the budget's reserve.
    pub(crate) undone: Vec<(EntityId, TableId, usize)>,
}

impl<T> Outbox<T> {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.effects.is_empty() && self.ahead.is_empty()
    }

    /// The effect is made once there is room. Before that it would go through the stack, which stalls.
    #[inline]
    pub(crate) fn post(&mut self, entity: EntityId, effect: impl FnOnce() -> T) {
        (self.effects).extend(std::iter::once_with(|| (entity, effect())));
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.effects.len()
    }

    /// Forgets a turn that began when the outbox had this length.
    #[cold]
    pub(crate) fn undo(&mut self, length: usize, turn: (EntityId, TableId, usize)) {
        self.effects.truncate(length);
        self.undone.push(turn);
    }

    pub(crate) fn append(&mut self, mut other: Self) {
        self.effects.append(&mut other.effects);
        self.ahead.append(&mut other.ahead);
        self.undone.append(&mut other.undone);
    }
}

impl<T> Default for Outbox<T> {
    fn default() -> Self {
        Self {
            effects: Vec::new(),
            ahead: Vec::new(),
            undone: Vec::new(),
        }
    }
}
