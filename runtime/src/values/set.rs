//! `Set[T]`.

use std::borrow::Borrow;
use std::fmt;
use std::hash::Hash;

use gamelang_builtins::{Cause, text};

use super::{List, Map, Show};
use crate::values::SortKey;

/// A set that is copied on write. It finds an element by its hash, and is walked in order.
pub struct Set<K>(Map<K, ()>);

impl<K> Set<K> {
    /// An empty set.
    pub const fn new() -> Self {
        Self(Map::new())
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it has no elements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Removes all elements.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl<K: SortKey + Clone> Set<K> {
    /// The elements, in order.
    #[inline]
    pub fn iter(&self) -> Elements<'_, K> {
        Elements(self.0.iter())
    }
}

impl<K: SortKey + Hash + Clone> Set<K> {
    /// Whether it has the element.
    #[inline]
    pub fn contains<Q: SortKey + Hash + ?Sized>(&self, element: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.0.contains_key(element)
    }

    /// Adds the element, and tells whether it is new.
    #[inline]
    pub fn insert(&mut self, element: K) -> bool {
        self.0.insert(element, ()).is_none()
    }

    /// Removes the element, and tells whether it was there.
    pub fn remove<Q: SortKey + Hash + ?Sized>(&mut self, element: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.0.remove(element).is_some()
    }
}

/// What programs call. The VM keeps a set as a map, so these have the names of a map's methods.
#[doc(hidden)]
impl<K: SortKey + Hash + Clone> Set<K> {
    pub fn of_keys(keys: &[K]) -> Self {
        Self(Map::of_keys(keys))
    }

    #[inline]
    pub fn count(&self) -> i32 {
        self.0.count()
    }

    #[inline]
    pub fn contains_key(&self, key: &K) -> bool {
        self.0.contains_key(key)
    }

    #[inline]
    pub fn add_key(&mut self, key: K) -> Result<bool, Cause> {
        self.0.add_key(key)
    }

    #[inline]
    pub fn remove_key(&mut self, key: &K) -> bool {
        self.0.remove_key(key)
    }

    pub fn key_list(&self) -> List<K> {
        self.0.key_list()
    }
}

/// A set's elements, in order.
#[derive(Clone, Debug)]
pub struct Elements<'a, K>(super::Entries<'a, K, ()>);

impl<'a, K> Iterator for Elements<'a, K> {
    type Item = &'a K;

    #[inline]
    fn next(&mut self) -> Option<&'a K> {
        Some(self.0.next()?.0)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<K> ExactSizeIterator for Elements<'_, K> {}

impl<K> Clone for Set<K> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K> Default for Set<K> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: SortKey + Clone + fmt::Debug> fmt::Debug for Set<K> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set().entries(self).finish()
    }
}

impl<K: SortKey + Clone + Show> Show for Set<K> {
    fn show(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        text::write_list(out, self, |out, element| element.show(out))
    }
}

impl<K: SortKey + Clone + PartialEq> PartialEq for Set<K> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<K: SortKey + Clone + Eq> Eq for Set<K> {}

impl<K: SortKey, const N: usize> From<[K; N]> for Set<K> {
    fn from(elements: [K; N]) -> Self {
        elements.into_iter().collect()
    }
}

impl<K: SortKey> FromIterator<K> for Set<K> {
    fn from_iter<I: IntoIterator<Item = K>>(elements: I) -> Self {
        Self(elements.into_iter().map(|it| (it, ())).collect())
    }
}

impl<'a, K: SortKey + Clone> IntoIterator for &'a Set<K> {
    type Item = &'a K;
    type IntoIter = Elements<'a, K>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
