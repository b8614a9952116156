//! Walking a map in the order of its keys.

use std::collections::btree_map;
use std::iter::FusedIterator;
use std::ops::Range;

use super::table::{Sorted, Table};
use crate::values::SortKey;

/// A map's keys and values, in the order of the keys.
#[derive(Clone, Debug)]
pub struct Entries<'a, K, V> {
    entries: &'a [(K, V)],
    positions: Positions<'a, K>,
}

#[derive(Clone, Debug)]
enum Positions<'a, K> {
    Sorted(Range<usize>),
    Tree(btree_map::Values<'a, Sorted<K>, u32>),
}

impl<'a, K: SortKey + Clone, V> Entries<'a, K, V> {
    #[inline]
    pub(super) fn of(table: Option<&'a Table<K, V>>) -> Self {
        let entries = table.map_or(&[][..], Table::entries);
        let positions = match table.and_then(Table::order) {
            None => Positions::Sorted(0..entries.len()),
            Some(tree) => Positions::Tree(tree.values()),
        };
        Self { entries, positions }
    }
}

impl<'a, K, V> Iterator for Entries<'a, K, V> {
    type Item = (&'a K, &'a V);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (key, value) = &self.entries[match &mut self.positions {
            Positions::Sorted(positions) => positions.next()?,
            Positions::Tree(positions) => *positions.next()? as usize,
        }];
        Some((key, value))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match &self.positions {
            Positions::Sorted(positions) => positions.size_hint(),
            Positions::Tree(positions) => positions.size_hint(),
        }
    }
}

impl<K, V> ExactSizeIterator for Entries<'_, K, V> {}

impl<K, V> FusedIterator for Entries<'_, K, V> {}
