//! Finding and setting the entries of maps.

use std::cell::Cell;
use std::mem::take;

use gamelang_runtime::__private::Value;
use gamelang_runtime::Map;

use super::Fallible;
use super::word::{self, mistyped};

thread_local! {
    /// The position of the entry that was last read, in any map. It is likely the next to be written.
    static LAST_READ: Cell<usize> = const { Cell::new(0) };
}

#[inline]
pub(super) fn find<'m>(map: &'m Map<Value, Value>, key: &Value) -> Option<&'m Value> {
    let position = key.position_in(map)?;
    LAST_READ.set(position);
    Some(&map.entry_at(position)?.1)
}

#[inline]
pub(super) fn find_mut<'m>(map: &'m mut Map<Value, Value>, key: &Value) -> Option<&'m mut Value> {
    let guess = LAST_READ.get();
    let is_right = match (map.entry_at(guess), key) {
        (Some((Value::Int(own), _)), Value::Int(key)) => own == key,
        (Some((Value::Text(own), _)), Value::Text(key)) => {
            std::ptr::eq(own.as_str(), key.as_str()) || own == key
        }
        (entry, _) => entry.is_some_and(|(own, _)| own == key),
    };
    map.value_at_mut(if is_right {
        guess
    } else {
        key.position_in(map)?
    })
}

/// `map.get(key)`.
#[inline(never)]
pub(super) fn get(map: &Value, key: &Value, to: &mut Value) {
    let Value::Map(map) = map else { mistyped() };
    word::copy(find(map, key).unwrap_or(&Value::Null), to);
}

/// `map[key] = value`.
#[inline(never)]
pub(super) fn set(map: &mut Value, key: &Value, value: &mut Value) -> Fallible {
    let Value::Map(map) = map else { mistyped() };
    match find_mut(map, key) {
        Some(place) => word::transfer(value, place),
        None => map.set(key.clone(), take(value))?,
    }
    Ok(())
}
