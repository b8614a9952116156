//! What a game keeps between ticks for its sweeps: the tables of each, and where their columns are.

use std::any::TypeId;
use std::collections::BTreeMap;

use bevy_ecs::storage::{Table, TableId};
use bevy_ecs::world::World;

use super::addresses::Addresses;
use super::units::{Unit, Units};
use crate::world::{Filter, Loan, Storage, Use};

/// Some of a sweep's passes, with one bit for each, from the lowest.
pub type PassSet = u32;

#[derive(Default)]
pub(crate) struct Sweeps {
    /// By the number of each sweep's last unit.
    plans: Vec<Option<Box<SweepPlan>>>,
    /// By the number of each table.
    pub(crate) addresses: Vec<Addresses>,
}

/// One of a sweep's passes.
pub struct FusedPass {
    pub(crate) unit: Unit,
    pub(crate) filter: Filter,
    pub(crate) loans: Vec<Loan>,
    /// Its turns get a context.
    pub(crate) reaches_game: bool,
}

pub(crate) struct SweepPlan {
    /// The type of the loops whose passes these are.
    loops: TypeId,
    pub(crate) passes: Vec<FusedPass>,
    /// Each column that is written, with the passes that write it.
    written: Vec<(usize, PassSet)>,
    pub(crate) drawing: PassSet,
    pub(crate) reaching_game: PassSet,
    /// Each table with the passes that visit it. It has all the columns that those borrow.
    pub(crate) tables: Vec<(TableId, PassSet)>,
    tables_seen: usize,
}

impl Sweeps {
    /// Takes out the plan for these loops, if they have run before.
    #[inline]
    pub(crate) fn take(&mut self, last: Unit, loops: TypeId) -> Option<Box<SweepPlan>> {
        (self.plans.get_mut(last.0)?).take_if(|plan| plan.loops == loops)
    }

    #[inline]
    pub(crate) fn put_back(&mut self, last: Unit, plan: Box<SweepPlan>) {
        self.plans[last.0] = Some(plan);
    }

    /// Makes the addresses of one of the game's tables fresh. It must not be empty.
    #[inline(always)]
    pub(crate) fn refresh(&mut self, id: TableId, table: &Table, storage: &Storage) -> &Addresses {
        if self.addresses.len() <= id.as_usize() {
            std::hint::cold_path();
            self.addresses
                .resize_with(id.as_usize() + 1, Addresses::default);
        }
        let addresses = &mut self.addresses[id.as_usize()];
        addresses.refresh(table, storage);
        addresses
    }

    #[cold]
    pub(crate) fn plan(
        &mut self,
        loops: TypeId,
        passes: Vec<FusedPass>,
        units: &Units,
    ) -> Box<SweepPlan> {
        assert!(passes.len() <= PassSet::BITS as usize, "each has a bit");
        self.plans.resize_with(units.entries.len(), || None);
        let (mut written, mut drawing, mut reaching_game) = (BTreeMap::new(), 0, 0);
        for (position, pass) in passes.iter().enumerate() {
            drawing |= PassSet::from(units[pass.unit].draws) << position;
            reaching_game |= PassSet::from(pass.reaches_game) << position;
            for column in pass.written() {
                *written.entry(column).or_default() |= 1 << position;
            }
        }
        Box::new(SweepPlan {
            loops,
            passes,
            written: Vec::from_iter(written),
            drawing,
            reaching_game,
            tables: Vec::new(),
            tables_seen: 0,
        })
    }
}

impl FusedPass {
    #[inline]
    pub(crate) fn written(&self) -> impl Iterator<Item = usize> {
        self.loans.iter().filter_map(|loan| match loan {
            Loan::Column(column, Use::Write) => Some(*column),
            _ => None,
        })
    }
}

impl SweepPlan {
    #[inline]
    pub(crate) fn among(&self, mut chosen: PassSet) -> impl Iterator<Item = &FusedPass> {
        std::iter::from_fn(move || {
            let next = chosen.trailing_zeros() as usize;
            chosen &= chosen.wrapping_sub(1);
            self.passes.get(next)
        })
    }

    /// The columns that these passes write, each once.
    #[inline]
    pub(crate) fn written(&self, chosen: PassSet) -> impl Iterator<Item = usize> {
        (self.written.iter())
            .filter(move |(_, writers)| writers & chosen != 0)
            .map(|(column, _)| *column)
    }

    /// What these passes borrow, as if they were one.
    pub(crate) fn loans(&self, chosen: PassSet) -> Vec<Loan> {
        let written = Vec::from_iter(self.written(chosen));
        let read = (self.among(chosen).flat_map(|pass| &pass.loans))
            .filter(|loan| !matches!(loan, Loan::Column(it, _) if written.contains(it)));
        let written = written.iter().map(|it| Loan::Column(*it, Use::Write));
        written.chain(read.copied()).collect()
    }

    #[inline]
    pub(crate) fn see_tables(&mut self, world: &World, storage: &Storage) {
        if self.tables_seen < world.storages().tables.len() {
            self.see_new_tables(world, storage);
        }
    }

    #[cold]
    fn see_new_tables(&mut self, world: &World, storage: &Storage) {
        let tables = &world.storages().tables;
        let seen = std::mem::replace(&mut self.tables_seen, tables.len());
        let mut visitors = BTreeMap::<usize, PassSet>::new();
        for (position, pass) in self.passes.iter().enumerate() {
            let passed = storage.indexes.get(pass.filter).tables.iter();
            for &table in passed.rev().take_while(|it| it.as_usize() >= seen) {
                let is_there = |loan: &Loan| match *loan {
                    Loan::Column(it, _) => tables[table].has_column(storage.columns[it].id),
                    Loan::Resource(..) => true,
                };
                assert!(
                    pass.loans.iter().all(is_there),
                    "a turn borrows what its filter asks for"
                );
                *visitors.entry(table.as_usize()).or_default() |= 1 << position;
            }
        }
        let visitors = visitors.into_iter();
        (self.tables).extend(visitors.map(|(table, passes)| (TableId::from_usize(table), passes)));
    }
}
