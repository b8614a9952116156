//! The rows of a pass in the order of the tiles that they search from, so that those of one tile can
//! walk its list together.

use std::any::Any;
use std::ops::Range;

use bevy_ecs::entity::Entity;
use glam::Vec3;

use super::points::Points;
use super::tiles::{Tiles, advance, sized};

/// Searchers that are spread over more rows of tiles reach too little of each.
const MAX_NEW_ROWS: usize = 8;

#[derive(Default)]
pub(crate) struct Crowd {
    tiles: Tiles,
    /// Two `Vec`s of what the searches read of each point: by rank, and by place.
    others: Option<Box<dyn Any + Send + Sync>>,
    /// Each row of each table once.
    searchers: Vec<Searcher>,
    /// Each table's first entity, and where its rows end among the searchers.
    tables: Vec<(Entity, usize)>,
    /// Where each row of each table searches from, or NaN.
    pub(crate) centres: Vec<Vec3>,
    /// Kept for their memory.
    homes: Vec<u32>,
    cursors: Vec<u32>,
    by_row: Vec<Searcher>,
}

/// A row, with what a search needs of it. In a large table each column is a miss of the cache.
#[derive(Clone, Copy, Default)]
pub(crate) struct Searcher {
    pub(crate) row: u32,
    pub(crate) slot: u32,
    /// The one after the last, for a row that does not search or must do so alone.
    pub(crate) tile: u32,
    pub(crate) centre: Vec3,
}

impl Crowd {
    /// Begins anew, for searches of up to this radius. Gives the largest that it can serve.
    pub(crate) fn begin(&mut self, radius: f32, points: &Points) -> f32 {
        self.tiles.fill(radius, &points.vectors, points.has_depth);
        self.tables.clear();
        self.tiles.reach
    }

    /// Has `read` list what the searches read of each point, in spawn order.
    #[inline(always)]
    pub(crate) fn add_others<T: Copy + Send + Sync + 'static>(
        &mut self,
        read: impl FnOnce(&mut Vec<T>) -> bool,
    ) -> bool {
        let others = (self.others).get_or_insert_with(|| Box::new([const { Vec::<T>::new() }; 2]));
        let [by_rank, by_place]: &mut [Vec<T>; 2] =
            others.downcast_mut().expect("it is the pass's own");
        let is_whole = read(by_rank);
        if is_whole && self.tiles.has_rows() {
            self.tiles.place(by_rank, by_place);
        }
        is_whole
    }

    /// Adds the rows of the next table, which is not empty.
    pub(crate) fn add_table(&mut self, entities: &[Entity]) {
        let start = self.tables.last().map_or(0, |it| it.1);
        let (layout, end) = (self.tiles.layout, start + entities.len());
        self.tables.push((entities[0], end));
        let sorted = &mut sized(&mut self.searchers, self.centres.len())[start..end];
        let (centres, homes) = (
            &self.centres[start..end],
            sized(&mut self.homes, entities.len()),
        );
        layout.homes(centres, self.tiles.has_depth, homes);
        // So few share no tiles, and are not worth a count for each.
        let is_sorted = 16 * entities.len() >= layout.count();
        self.cursors.clear();
        let cursors = sized(
            &mut self.cursors,
            if is_sorted { layout.count() + 1 } else { 0 },
        );
        for (home, centre) in homes.iter_mut().zip(centres) {
            if centre.x.is_nan() {
                std::hint::cold_path();
                *home = layout.count() as u32;
            }
            (cursors.get_mut(*home as usize).into_iter()).for_each(|count| *count += 1);
        }
        let all = (0..).zip(entities).zip(homes.iter().zip(centres));
        let all = all.map(|((row, entity), (&tile, &centre))| Searcher {
            row,
            slot: entity.index_u32(),
            tile,
            centre,
        });
        if !is_sorted {
            return sorted
                .iter_mut()
                .zip(all)
                .for_each(|(place, it)| *place = it);
        }
        let mut total = 0;
        for cursor in &mut *cursors {
            (*cursor, total) = (total, total + *cursor);
        }
        if !self.tiles.has_rows() {
            return all.for_each(|it| sorted[advance(&mut cursors[it.tile as usize])] = it);
        }
        // Two sorts that stay in the cache are quicker than one that does not.
        let row_length = layout.count() / layout.row(layout.count() as u32);
        let mut ends = Vec::from_iter(cursors.iter().copied().step_by(row_length));
        let by_row = sized(&mut self.by_row, entities.len());
        all.for_each(|it| by_row[advance(&mut ends[layout.row(it.tile)])] = it);
        (by_row.iter()).for_each(|it| sorted[advance(&mut cursors[it.tile as usize])] = *it);
    }

    /// The rows of a table that was added.
    pub(crate) fn searchers(&self, entities: &[Entity]) -> &[Searcher] {
        let table = self.tables.iter().find(|it| it.0 == entities[0]);
        let end = table.expect("the tables stay as they are").1;
        &self.searchers[end - entities.len()..end]
    }

    /// By place.
    #[inline]
    pub(crate) fn others<T: 'static>(&self) -> &[T] {
        let others = self
            .others
            .as_ref()
            .and_then(|it| it.downcast_ref::<[Vec<T>; 2]>());
        &others.expect("it is the pass's own")[usize::from(self.tiles.has_rows())]
    }

    #[inline(always)]
    pub(crate) fn rank(&self, place: u32) -> usize {
        self.tiles.rank(place) as usize
    }

    /// The places that the searchers after one, up to another, are the first to reach. Lists jump
    /// about among them, so in a large crowd they are best read into the cache in order.
    pub(crate) fn new_places(&self, after: &Searcher, last: &Searcher) -> Range<usize> {
        let [first, end] = [after, last].map(|it| self.tiles.layout.row(it.tile) + 1);
        match self.tiles.has_rows() && (first..first + MAX_NEW_ROWS).contains(&end) {
            true => self.tiles.places(first..end),
            false => 0..0,
        }
    }

    /// The places of the points that a searcher may reach, in spawn order, if it has a tile.
    #[inline(always)]
    pub(crate) fn list(&self, searcher: &Searcher) -> Option<&[u32]> {
        Some(&self.tiles.lists[self.tiles.range(searcher.tile)?])
    }
}
