//! The methods of a map that only programs call.

use std::cmp::Ordering;
use std::fmt;
use std::hash::Hash;
use std::ops::Bound::{Excluded, Unbounded};

use gamelang_builtins::{Cause, MAX_LENGTH, text};
use triomphe::Arc;

use super::Map;
use super::table::Sorted;
use crate::values::SortKey;
use crate::values::{List, Show, show, to_int, unshared};

#[doc(hidden)]
impl<K, V> Map<K, V> {
    /// `map.len()`.
    #[inline]
    pub fn count(&self) -> i32 {
        to_int(self.len())
    }

    /// The entry at a position, which holds until the keys next change.
    #[inline]
    pub fn entry_at(&self, position: usize) -> Option<&(K, V)> {
        self.0.as_ref()?.entries().get(position)
    }

    /// Whether one is a clone of the other, and neither has changed since.
    pub fn shares_entries_with(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

#[doc(hidden)]
impl<K: SortKey + Clone, V> Map<K, V> {
    /// The least key that is greater, for a walk that cannot hold a borrow.
    pub fn key_after(&self, key: &K) -> Option<&K> {
        let table = self.0.as_deref()?;
        if let Some(tree) = table.order() {
            return Some(
                &tree
                    .range((Excluded(Sorted(key.clone())), Unbounded))
                    .next()?
                    .0
                    .0,
            );
        }
        let entries = table.entries();
        let position = entries.partition_point(|(other, _)| other.order(key).is_le());
        Some(&entries.get(position)?.0)
    }
}

#[doc(hidden)]
impl<K: SortKey + Hash, V> Map<K, V> {
    /// `map[key]`, to read.
    #[inline]
    pub fn item(&self, key: &K) -> Result<&V, Cause>
    where
        K: Show,
    {
        self.get(key).ok_or_else(|| missing_key(key))
    }

    /// The position of the key that hashes as `alike` does. `order` compares any other with it.
    #[inline]
    pub(crate) fn position_by(
        &self,
        alike: &impl Hash,
        order: impl Fn(&K) -> Ordering,
    ) -> Option<usize> {
        self.0.as_ref()?.find_by(alike, order)
    }
}

#[doc(hidden)]
impl<K: SortKey + Hash + Clone, V: Clone> Map<K, V> {
    /// `map[key]`, to change a value that is there.
    #[inline]
    pub fn item_mut(&mut self, key: &K) -> Result<&mut V, Cause>
    where
        K: Show,
    {
        self.get_mut(key).ok_or_else(|| missing_key(key))
    }

    /// The value at a position, to change.
    #[inline]
    pub fn value_at_mut(&mut self, position: usize) -> Option<&mut V> {
        Some(unshared(self.0.as_mut()?).value_mut(position))
    }

    /// `map[key] = value`.
    #[inline]
    pub fn set(&mut self, key: K, value: V) -> Result<(), Cause> {
        if self.len() >= MAX_LENGTH && !self.contains_key(&key) {
            return Err(Cause::TooLarge);
        }
        self.insert(key, value);
        Ok(())
    }

    /// `map.keys()`.
    pub fn key_list(&self) -> List<K> {
        self.keys().cloned().collect()
    }

    /// `map.values()`.
    pub fn value_list(&self) -> List<V> {
        self.values().cloned().collect()
    }
}

/// For a map that stands for a set, and whose values mean nothing.
#[doc(hidden)]
impl<K: SortKey + Hash + Clone, V: Clone + Default> Map<K, V> {
    /// `set(keys)`.
    pub fn of_keys(keys: &[K]) -> Self {
        keys.iter().map(|it| (it.clone(), V::default())).collect()
    }

    /// `set.insert(key)`.
    #[inline]
    pub fn add_key(&mut self, key: K) -> Result<bool, Cause> {
        let before = self.len();
        self.set(key, V::default())?;
        Ok(self.len() > before)
    }

    /// `set.remove(key)`.
    #[inline]
    pub fn remove_key(&mut self, key: &K) -> bool {
        self.remove(key).is_some()
    }
}

/// The fault for a key, cut short so that a long one does not flood the log.
#[cold]
pub fn missing_key(key: &dyn Show) -> Cause {
    let mut text = show(key).to_string();
    if let Some((end, _)) = text.char_indices().nth(80) {
        text.replace_range(end.., "…");
    }
    Cause::BadKey(text.into())
}

impl<K: Show + SortKey + Clone, V: Show> Show for Map<K, V> {
    fn show(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self
            .iter()
            .map(|(key, value)| (key as &dyn Show, value as _));
        text::write_map(out, entries, |out, part| part.show(out))
    }
}
