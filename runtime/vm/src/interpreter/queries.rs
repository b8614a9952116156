//! The answers to queries, as values. Asking again costs nothing until the entities change.

use std::cell::RefCell;

use gamelang_runtime::__private::{Filter, Value};
use gamelang_runtime::{EntityId, List};

use crate::Context;

/// The runtime's list, and the value made of it.
type Answer = (List<EntityId>, Value);

thread_local! {
    /// The last one for each filter.
    static ANSWERS: RefCell<Vec<Option<Answer>>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn answer(game: &mut Context<'_>, filter: Filter) -> Value {
    let entities = game.query(filter);
    ANSWERS.with_borrow_mut(|answers| {
        if answers.len() <= filter.0 {
            answers.resize(filter.0 + 1, None);
        }
        match &mut answers[filter.0] {
            // A list that is held here cannot change, so the same memory has the same entities.
            Some((last, value)) if std::ptr::eq(last.as_slice(), entities.as_slice()) => {
                value.clone()
            }
            stale => {
                let value = handles(&entities);
                *stale = Some((entities, value.clone()));
                value
            }
        }
    })
}

pub(super) fn handles(entities: &[EntityId]) -> Value {
    Value::List(entities.iter().copied().map(Value::Entity).collect())
}
