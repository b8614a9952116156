//! Where a snapshot's entities are now, and which of the game's it lacks.
//!
//! Most are in the rows that they were copied from. The others are paired by their spawn numbers.

use std::ops::Range;

use bevy_ecs::entity::Entity;
use bevy_ecs::storage::TableId;
use bevy_ecs::world::World;

use super::capture::Capture;
use crate::Spawned;
use crate::world::{Numbered, Storage, Stretch};

pub(super) struct Matching {
    /// For each group, those that are still in its table.
    pub(super) in_table: Vec<Vec<Stretch>>,
    /// The snapshot's other entities, in spawn order.
    pub(super) displaced: Vec<Displaced>,
    /// Those that the snapshot lacks, in spawn order.
    pub(super) went: Vec<Living>,
}

pub(super) struct Displaced {
    pub(super) number: u64,
    pub(super) group: usize,
    pub(super) row: usize,
    /// Bevy's id, if the game still has the entity.
    pub(super) survivor: Option<Entity>,
}

pub(super) struct Living {
    pub(super) id: Numbered,
    pub(super) table: TableId,
    row: usize,
}

impl Matching {
    pub(super) fn of(snapshot: &Capture, storage: &Storage, world: &World) -> Self {
        let (is_own, tables) = (snapshot.world == Some(world.id()), &world.storages().tables);
        // The indexes must hear of each pack that changes, so those are not written in place.
        let homes = Vec::from_iter(snapshot.groups.iter().map(|group| {
            (group.table).filter(|it| is_own && !storage.packs().are_in(&tables[*it]))
        }));
        let (mut in_table, mut then) = (Vec::new(), Vec::new());
        for (group, (it, home)) in snapshot.groups.iter().zip(&homes).enumerate() {
            let marks = home.map_or(&[][..], |home| storage.registry.marks(&tables[home]));
            let same = in_table.push_mut(same_rows(&it.numbers, marks));
            for rows in gaps(same, it.numbers.len()) {
                then.extend(rows.map(|row| Displaced {
                    number: it.numbers[row],
                    group,
                    row,
                    survivor: None,
                }));
            }
        }
        let mut now = Vec::new();
        for &table in &storage.indexes.get(storage.everyone).tables {
            let (entities, marks) = (
                tables[table].entities(),
                storage.registry.marks(&tables[table]),
            );
            let group = homes.iter().position(|it| *it == Some(table));
            for rows in gaps(group.map_or(&[], |it| &in_table[it]), entities.len()) {
                now.extend(rows.map(|row| Living {
                    id: Numbered {
                        number: marks[row].number(),
                        entity: entities[row],
                    },
                    table,
                    row,
                }));
            }
        }
        then.sort_unstable_by_key(|it| it.number);
        now.sort_unstable_by_key(|it| it.id.number);

        let (mut now, mut went) = (now.into_iter().peekable(), Vec::new());
        then.retain_mut(|it| {
            went.extend(std::iter::from_fn(|| {
                now.next_if(|now| now.id.number < it.number)
            }));
            match now.next_if(|now| is_own && now.id.number == it.number) {
                Some(now) if homes[it.group] == Some(now.table) => {
                    in_table[it.group].push(Stretch {
                        stored: it.row,
                        row: now.row,
                        length: 1,
                    });
                    false
                }
                now => {
                    it.survivor = now.map(|now| now.id.entity);
                    true
                }
            }
        });
        went.extend(now);
        Self {
            in_table,
            displaced: then,
            went,
        }
    }
}

/// The stretches in which the two lists agree.
fn same_rows(then: &[u64], now: &[Spawned]) -> Vec<Stretch> {
    let (mut stretches, mut row) = (Vec::new(), 0);
    while row < then.len().min(now.len()) {
        let length = count_same(&then[row..], &now[row..]);
        if length > 0 {
            let stored = row;
            stretches.push(Stretch {
                stored,
                row,
                length,
            });
        }
        row += length + 1;
    }
    stretches
}

fn count_same(then: &[u64], now: &[Spawned]) -> usize {
    const BLOCK: usize = 16;
    // Within a block it looks at every pair, since a loop without an early exit compiles to SIMD.
    let is_same = |(then, now): &(&[u64; BLOCK], &[Spawned; BLOCK])| {
        (then.iter().zip(*now)).fold(0, |all, (then, now)| all | (then ^ now.0)) == 0
    };
    let blocks = then.as_chunks().0.iter().zip(now.as_chunks().0);
    let whole = blocks.take_while(is_same).count() * BLOCK;
    let rest = then[whole..].iter().zip(&now[whole..]);
    whole + rest.take_while(|(then, now)| **then == now.0).count()
}

/// The rows before `length` that are in none of the stretches, which are in order.
fn gaps(stretches: &[Stretch], length: usize) -> impl Iterator<Item = Range<usize>> {
    let starts = std::iter::once(0).chain(stretches.iter().map(|it| it.row + it.length));
    let ends = stretches.iter().map(|it| it.row).chain([length]);
    starts.zip(ends).map(|(start, end)| start..end)
}
