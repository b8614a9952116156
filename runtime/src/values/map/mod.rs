//! `Map[K, V]`.

mod builtins;
mod entries;
mod table;
#[cfg(test)]
mod tests;

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::hash::Hash;
use std::{fmt, mem};

use triomphe::Arc;

pub use self::builtins::missing_key;
pub use self::entries::Entries;
use self::table::Table;
use super::unshared;
use crate::values::SortKey;

/// A map that is copied on write. It finds a key by its hash, and is walked in the order of its
/// keys.
pub struct Map<K, V>(Option<Arc<Table<K, V>>>);

impl<K, V> Map<K, V> {
    /// An empty map.
    pub const fn new() -> Self {
        Self(None)
    }

    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |table| table.entries().len())
    }

    /// Whether it has no entries.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes all entries.
    pub fn clear(&mut self) {
        self.0 = None;
    }

    fn of_sorted(entries: Vec<(K, V)>) -> Self {
        Self((!entries.is_empty()).then(|| Arc::new(Table::of_sorted(entries))))
    }
}

impl<K: SortKey + Clone, V> Map<K, V> {
    /// The keys and their values, in the order of the keys.
    #[inline]
    pub fn iter(&self) -> Entries<'_, K, V> {
        Entries::of(self.0.as_deref())
    }

    /// The keys, in order.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &K> {
        self.iter().map(|(key, _)| key)
    }

    /// The values, in the order of their keys.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &V> {
        self.iter().map(|(_, value)| value)
    }
}

impl<K: SortKey + Hash, V> Map<K, V> {
    /// The key's value.
    #[inline]
    pub fn get<Q: SortKey + Hash + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        let table = self.0.as_deref()?;
        Some(&table.entries()[table.find(key)?].1)
    }

    /// Whether it has the key.
    #[inline]
    pub fn contains_key<Q: SortKey + Hash + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.get(key).is_some()
    }
}

impl<K: SortKey + Hash + Clone, V: Clone> Map<K, V> {
    /// The key's value, to change. The entries are copied first if another map shares them.
    #[inline]
    pub fn get_mut<Q: SortKey + Hash + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        let table = self.0.as_mut()?;
        let position = table.find(key)?;
        Some(unshared(table).value_mut(position))
    }

    /// Sets the key's value, and gives the one that it had.
    #[inline]
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        let empty = || Arc::new(Table::of_sorted(Vec::new()));
        unshared(self.0.get_or_insert_with(empty)).insert(key, value)
    }

    /// Removes the key, and gives the value that it had.
    pub fn remove<Q: SortKey + Hash + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let table = self.0.as_mut()?;
        let position = table.find(key)?;
        Some(unshared(table).remove(position))
    }
}

impl<K, V> Clone for Map<K, V> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: SortKey + Clone + fmt::Debug, V: fmt::Debug> fmt::Debug for Map<K, V> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_map().entries(self).finish()
    }
}

/// Always entry by entry, since a map that holds NaN is not equal to itself.
impl<K: SortKey + Clone + PartialEq, V: PartialEq> PartialEq for Map<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().eq(other)
    }
}

impl<K: SortKey + Clone + Eq, V: Eq> Eq for Map<K, V> {}

impl<K, V> From<BTreeMap<K, V>> for Map<K, V> {
    fn from(entries: BTreeMap<K, V>) -> Self {
        Self::of_sorted(entries.into_iter().collect())
    }
}

/// Of two entries with one key, the later stays.
impl<K: SortKey, V, const N: usize> From<[(K, V); N]> for Map<K, V> {
    fn from(entries: [(K, V); N]) -> Self {
        entries.into_iter().collect()
    }
}

impl<K: Ord + Clone, V: Clone> From<Map<K, V>> for BTreeMap<K, V> {
    fn from(map: Map<K, V>) -> Self {
        let table = map.0.map(Arc::unwrap_or_clone);
        Self::from_iter(table.map(Table::into_entries).unwrap_or_default())
    }
}

/// Of two entries with one key, the later stays.
impl<K: SortKey, V> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by(|one, other| one.0.order(&other.0));
        entries.dedup_by(|later, kept| {
            let is_repeated = later.0.order(&kept.0).is_eq();
            if is_repeated {
                mem::swap(&mut later.1, &mut kept.1);
            }
            is_repeated
        });
        Self::of_sorted(entries)
    }
}

impl<'a, K: SortKey + Clone, V> IntoIterator for &'a Map<K, V> {
    type Item = (&'a K, &'a V);
    type IntoIter = Entries<'a, K, V>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
