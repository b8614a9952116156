//! `Map[K, V]`.

use std::collections::{BTreeMap, btree_map};
use std::fmt;
use std::ops::{Bound, Deref};

use gamelang_builtins::{Cause, MAX_LENGTH};
use triomphe::Arc;

use super::{List, Show, show, to_int};

/// A map, ordered by key, that is copied on write. `is_empty`, `get` and `contains_key` are the
/// `BTreeMap`'s own.
pub struct Map<K, V>(Option<Arc<BTreeMap<K, V>>>);

/// Clones of a map's keys and values, as they were when [`Map::entries`] was called.
#[derive(Clone, Debug)]
pub struct Entries<K, V> {
    map: Map<K, V>,
    after: Bound<K>,
}

impl<K, V> Map<K, V> {
    /// `[:]`.
    pub const fn new() -> Self {
        Self(None)
    }

    /// `map.len()`.
    #[inline]
    pub fn count(&self) -> i32 {
        to_int(self.len())
    }

    /// `map.clear()`.
    pub fn clear(&mut self) {
        self.0 = None;
    }

    /// Walks the map as it is now, without borrowing it.
    pub fn entries(&self) -> Entries<K, V> {
        Entries {
            map: self.clone(),
            after: Bound::Unbounded,
        }
    }
}

impl<K: Ord + Clone, V: Clone> Map<K, V> {
    /// The entries, to change freely. They are copied first if another map shares them.
    #[inline]
    pub fn make_mut(&mut self) -> &mut BTreeMap<K, V> {
        Arc::make_mut(self.0.get_or_insert_with(|| Arc::new(BTreeMap::new())))
    }

    /// `map[key]`, to read.
    #[inline]
    pub fn item(&self, key: &K) -> Result<&V, Cause>
    where
        K: Show,
    {
        self.get(key).ok_or_else(|| missing_key(key))
    }

    /// `map[key]`, to change a value that is there.
    #[inline]
    pub fn item_mut(&mut self, key: &K) -> Result<&mut V, Cause>
    where
        K: Show,
    {
        self.make_mut().get_mut(key).ok_or_else(|| missing_key(key))
    }

    /// `map[key] = value`.
    pub fn set(&mut self, key: K, value: V) -> Result<(), Cause> {
        if self.len() >= MAX_LENGTH && !self.contains_key(&key) {
            return Err(Cause::TooLarge);
        }
        self.make_mut().insert(key, value);
        Ok(())
    }

    /// `map.remove(key)`, which gives what it removed.
    pub fn remove(&mut self, key: &K) -> Option<V> {
        let entries = self.0.as_mut()?;
        if !entries.is_unique() && !entries.contains_key(key) {
            return None;
        }
        Arc::make_mut(entries).remove(key)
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

/// The fault for a key, cut short so that a long one does not flood the log.
#[cold]
pub fn missing_key(key: &dyn Show) -> Cause {
    let mut text = show(key).to_string();
    if let Some((end, _)) = text.char_indices().nth(80) {
        text.replace_range(end.., "…");
    }
    Cause::BadKey(text.into())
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

impl<K, V> Deref for Map<K, V> {
    type Target = BTreeMap<K, V>;

    #[inline]
    fn deref(&self) -> &BTreeMap<K, V> {
        self.0.as_deref().unwrap_or(const { &BTreeMap::new() })
    }
}

impl<K: fmt::Debug, V: fmt::Debug> fmt::Debug for Map<K, V> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(out)
    }
}

/// Always entry by entry, since a map that holds NaN is not equal to itself.
impl<K: PartialEq, V: PartialEq> PartialEq for Map<K, V> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<K: Eq, V: Eq> Eq for Map<K, V> {}

impl<K, V> From<BTreeMap<K, V>> for Map<K, V> {
    fn from(entries: BTreeMap<K, V>) -> Self {
        Self((!entries.is_empty()).then(|| Arc::new(entries)))
    }
}

/// Of two entries with one key, the later stays.
impl<K: Ord, V, const N: usize> From<[(K, V); N]> for Map<K, V> {
    fn from(entries: [(K, V); N]) -> Self {
        entries.into_iter().collect()
    }
}

impl<K: Clone, V: Clone> From<Map<K, V>> for BTreeMap<K, V> {
    fn from(map: Map<K, V>) -> Self {
        map.0.map(Arc::unwrap_or_clone).unwrap_or_default()
    }
}

impl<K: Ord, V> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        // `BTreeMap::from_iter` does not promise which of two equal keys stays.
        let mut map = BTreeMap::new();
        map.extend(entries);
        map.into()
    }
}

impl<'a, K, V> IntoIterator for &'a Map<K, V> {
    type Item = (&'a K, &'a V);
    type IntoIter = btree_map::Iter<'a, K, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<K: Ord + Clone, V: Clone> Iterator for Entries<K, V> {
    type Item = (K, V);

    fn next(&mut self) -> Option<(K, V)> {
        let (key, value) = self
            .map
            .range((self.after.as_ref(), Bound::Unbounded))
            .next()?;
        self.after = Bound::Excluded(key.clone());
        Some((key.clone(), value.clone()))
    }
}
