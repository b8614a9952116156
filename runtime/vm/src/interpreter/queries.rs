//! The answers to queries, as values. Asking again costs nothing until the entities change.

use std::cell::RefCell;

use gamelang_runtime::__private::{Filter, HostValue, Members, Value};
use gamelang_runtime::{Cause, EntityId, List};

use super::word::mistyped;
use crate::Context;

/// The runtime's list, and the value made of it.
type Answer = (List<EntityId>, Value);

thread_local! {
    /// The last one for each filter.
    static ANSWERS: RefCell<Vec<Option<Answer>>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn answer(game: &mut Context<'_>, filter: Filter) -> Value {
    list(game.query(filter), filter)
}

/// A list if the runtime has one at hand, and otherwise its [`Members`].
#[inline(never)]
pub(super) fn view(game: &mut Context<'_>, filter: Filter) -> Value {
    let members = game.members(filter);
    match members.as_list() {
        Some(entities) => list(entities.clone(), filter),
        None => Value::Host(HostValue::new(members)),
    }
}

pub(super) fn members(view: &HostValue) -> &Members {
    view.get().downcast_ref().unwrap_or_else(|| mistyped())
}

/// An element of a list of entities, or of a view.
#[inline]
pub(super) fn member(list: &Value, index: i32) -> Result<Value, Cause> {
    match list {
        Value::List(list) => list.item(index).cloned(),
        Value::Host(view) => members(view).item(index).copied().map(Value::Entity),
        _ => mistyped(),
    }
}

fn list(entities: List<EntityId>, filter: Filter) -> Value {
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
