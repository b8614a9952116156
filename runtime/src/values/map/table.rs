//! A map's entries, with a hash index to find one and a tree to walk them in order.
//!
//! Each of the two is built when it is first needed, and kept up to date from then on. So a map
//! that is only looked into pays for no order, and one that is only walked pays for no hashing.
//! Nothing walks the index, so no hash can show in a result.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};
use std::mem;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::values::SortKey;

/// A table of up to this many entries keeps them sorted, and needs neither index nor tree.
pub(super) const FEW: usize = 32;

pub(super) struct Table<K, V> {
    entries: Vec<(K, V)>,
    /// Whether `entries` are in the order of their keys. There is no tree while they are.
    is_sorted: bool,
    index: OnceLock<HashTable<u32>>,
    tree: OnceLock<BTreeMap<Sorted<K>, u32>>,
    /// How often the tree has changed since it was last walked.
    unseen_changes: AtomicUsize,
}

/// A key as the tree needs it.
#[derive(Clone, Debug)]
pub(super) struct Sorted<K>(pub(super) K);

impl<K: SortKey> Ord for Sorted<K> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.order(&other.0)
    }
}

impl<K: SortKey> PartialOrd for Sorted<K> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<K: SortKey> PartialEq for Sorted<K> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<K: SortKey> Eq for Sorted<K> {}

impl<K, V> Table<K, V> {
    /// The keys must ascend, and differ.
    pub(super) fn of_sorted(entries: Vec<(K, V)>) -> Self {
        Self {
            entries,
            is_sorted: true,
            index: OnceLock::new(),
            tree: OnceLock::new(),
            unseen_changes: AtomicUsize::new(0),
        }
    }

    /// In no particular order.
    #[inline]
    pub(super) fn entries(&self) -> &[(K, V)] {
        &self.entries
    }

    /// In no particular order.
    pub(super) fn into_entries(self) -> Vec<(K, V)> {
        self.entries
    }

    #[inline]
    pub(super) fn value_mut(&mut self, position: usize) -> &mut V {
        &mut self.entries[position].1
    }

    #[inline]
    fn is_few(&self) -> bool {
        self.entries.len() <= FEW && self.is_sorted
    }

    /// The tree, to record a change in. It is dropped once building it anew is the cheaper way.
    #[inline]
    fn changing_tree(&mut self) -> Option<&mut BTreeMap<Sorted<K>, u32>> {
        self.tree.get_mut()?;
        let changes = self.unseen_changes.get_mut();
        *changes += 1;
        if *changes > self.entries.len() / 2 {
            self.tree.take();
        }
        self.tree.get_mut()
    }
}

impl<K: SortKey + Clone, V> Table<K, V> {
    /// Each key's position among the entries, or `None` if those are in order as they are.
    pub(super) fn order(&self) -> Option<&BTreeMap<Sorted<K>, u32>> {
        if self.is_sorted {
            return None;
        }
        // Threads that only read should not fight over the line of cache.
        if self.unseen_changes.load(Relaxed) != 0 {
            self.unseen_changes.store(0, Relaxed);
        }
        let keys = self.entries.iter().map(|(key, _)| Sorted(key.clone()));
        Some(self.tree.get_or_init(|| keys.zip(0..).collect()))
    }
}

impl<K: SortKey + Hash, V> Table<K, V> {
    /// The key's position among the entries.
    #[inline]
    pub(super) fn find<Q: SortKey + Hash + ?Sized>(&self, key: &Q) -> Option<usize>
    where
        K: Borrow<Q>,
    {
        self.find_by(key, |other| other.borrow().order(key))
    }

    /// The same for the key that hashes as `alike` does. `order` compares any other with it.
    #[inline]
    pub(super) fn find_by<Q: Hash + ?Sized>(
        &self,
        alike: &Q,
        order: impl Fn(&K) -> Ordering,
    ) -> Option<usize> {
        if self.is_few() {
            return self
                .entries
                .binary_search_by(|(other, _)| order(other))
                .ok();
        }
        let index = self.index.get_or_init(|| self.new_index());
        let is_it = |&position: &u32| order(&self.entries[position as usize].0).is_eq();
        index.find(hash(alike), is_it).map(|&it| it as usize)
    }

    #[inline]
    fn search<Q: SortKey + ?Sized>(&self, key: &Q) -> Result<usize, usize>
    where
        K: Borrow<Q>,
    {
        (self.entries).binary_search_by(|(other, _)| other.borrow().order(key))
    }

    #[cold]
    fn new_index(&self) -> HashTable<u32> {
        let mut index = HashTable::with_capacity(self.entries.len());
        let hash_at = |&position: &u32| hash(&self.entries[position as usize].0);
        for position in 0..narrow(self.entries.len()) {
            index.insert_unique(hash_at(&position), position, hash_at);
        }
        index
    }
}

impl<K: SortKey + Hash + Clone, V> Table<K, V> {
    /// Gives the value that the key had.
    #[inline]
    pub(super) fn insert(&mut self, key: K, value: V) -> Option<V> {
        let found = if self.is_few() {
            self.search(&key)
        } else {
            self.find(&key).ok_or(self.entries.len())
        };
        match found {
            Ok(position) => return Some(mem::replace(self.value_mut(position), value)),
            Err(position) if self.is_few() => self.entries.insert(position, (key, value)),
            Err(_) => self.append(key, value),
        }
        None
    }

    #[inline]
    fn append(&mut self, key: K, value: V) {
        let position = narrow(self.entries.len());
        self.is_sorted = self.is_sorted
            && self
                .entries
                .last()
                .is_none_or(|last| last.0.order(&key).is_lt());
        if let Some(tree) = self.changing_tree() {
            tree.insert(Sorted(key.clone()), position);
        }
        if let Some(index) = self.index.get_mut() {
            let hash_at = |&position: &u32| hash(&self.entries[position as usize].0);
            index.insert_unique(hash(&key), position, hash_at);
        }
        self.entries.push((key, value));
    }

    pub(super) fn remove(&mut self, position: usize) -> V {
        if self.is_few() {
            return self.entries.remove(position).1;
        }
        let (key, value) = self.entries.swap_remove(position);
        let (gap, last) = (narrow(position), narrow(self.entries.len()));
        let moved = self
            .entries
            .get(position)
            .map(|(key, _)| Sorted(key.clone()));
        let key = Sorted(key);
        self.is_sorted &= moved.is_none();
        if self.entries.len() <= FEW / 2 || self.is_few() {
            let mut entries = mem::take(&mut self.entries);
            entries.sort_unstable_by(|one, other| one.0.order(&other.0));
            *self = Self::of_sorted(entries);
            return value;
        }
        if let Some(tree) = self.changing_tree() {
            tree.remove(&key);
            if let Some(place) = moved.as_ref().and_then(|moved| tree.get_mut(moved)) {
                *place = gap;
            }
        }
        if let Some(index) = self.index.get_mut() {
            if let Ok(entry) = index.find_entry(hash(&key.0), |&it| it == gap) {
                entry.remove();
            }
            if let Some(place) = moved.and_then(|it| index.find_mut(hash(&it.0), |&it| it == last))
            {
                *place = gap;
            }
        }
        value
    }
}

impl<K: Clone, V: Clone> Clone for Table<K, V> {
    fn clone(&self) -> Self {
        // A copy is made in order to be changed, often by one more entry.
        let mut entries = Vec::with_capacity(self.entries.len() + 1);
        entries.extend_from_slice(&self.entries);
        Self {
            entries,
            is_sorted: self.is_sorted,
            index: self.index.clone(),
            tree: self.tree.clone(),
            unseen_changes: self.unseen_changes.load(Relaxed).into(),
        }
    }
}

#[inline]
fn hash<Q: Hash + ?Sized>(key: &Q) -> u64 {
    FixedState::default().hash_one(key)
}

/// A program's maps end far sooner, at `MAX_LENGTH`.
#[inline]
fn narrow(position: usize) -> u32 {
    u32::try_from(position).expect("a map has fewer than 2^32 entries")
}
