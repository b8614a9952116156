//! The game as one entity's code sees it, with a short way to its cells and to the resources.
//!
//! Finding a cell takes about 100 machine instructions, and recalling it 6. A turn in the benchmark
//! `vm-formation` asks nine times. The next entity's cells are most often in the next row.

#![expect(
    unsafe_code,
    reason = "finding a cell takes longer than most instructions"
)]

use std::mem::replace;
use std::ops::{Deref, DerefMut, Range};
use std::ptr::NonNull;

use gamelang_builtins::Cause;

use crate::data::Value;
use crate::tick::context::Context;
use crate::tick::fault::Outcome;
use crate::tick::program::Program;
use crate::tick::state::Unit;
use crate::world::{CellRow, Filter};
use crate::{EntityId, Spawned};

/// Each turn pays for all the columns that earlier ones have asked for, up to this many.
const MOST_COLUMNS: usize = 32;

/// One of the entity's columns or a resource, and whether it is wanted for a change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CellKey(u32);

impl CellKey {
    const WRITES: u32 = 1;
    const IS_RESOURCE: u32 = 2;

    #[inline]
    pub fn column(column: u32, writes: bool) -> Self {
        Self(column << 2 | u32::from(writes))
    }

    #[inline]
    pub fn resource(resource: u32, writes: bool) -> Self {
        Self(Self::column(resource, writes).0 | Self::IS_RESOURCE)
    }

    #[inline]
    fn number(self) -> usize {
        self.0 as usize >> 2
    }

    #[inline]
    fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }
}

/// What a [`RowCache`] remembers. It is kept between them only for its memory.
#[derive(Default)]
pub struct Addresses {
    /// By key. Only those in the two lists have one.
    cells: Vec<Option<NonNull<Value>>>,
    /// Each with the cell in the first row of the table, if a turn may use any of them unasked.
    columns: Vec<(CellKey, Option<NonNull<Value>>)>,
    resources: Vec<CellKey>,
    /// The entity's, which `columns` are up to date with.
    row: Option<CellRow>,
    /// Those of that row's table, as long as there is a row.
    marks: Option<NonNull<[Spawned]>>,
}

/// It remembers where cells are, and forgets that when it lends the game for a change.
pub struct RowCache<'a, 'g, P: Program> {
    game: &'a mut Context<'g, P>,
    entity: Option<EntityId>,
    known: &'a mut Addresses,
}

impl<'a, 'g, P: Program> RowCache<'a, 'g, P> {
    #[inline]
    pub fn new(
        game: &'a mut Context<'g, P>,
        entity: Option<EntityId>,
        known: &'a mut Addresses,
    ) -> Self {
        known.reset();
        Self {
            game,
            entity,
            known,
        }
    }

    /// [`Context::each`], for an owner of a cache that lasts from turn to turn.
    #[inline]
    pub fn each<T: AsMut<Self>>(
        owner: &mut T,
        unit: Unit,
        filter: Filter,
        mut turn: impl FnMut(&mut T) -> Outcome,
    ) {
        let game: &mut Context<'_, P> = owner.as_mut();
        game.begin_run(unit);
        let (entities, fuel) = (game.query(filter), game.state().declarations.settings.fuel);
        game.turn.meter.count_turns(entities.len());
        for &entity in &entities {
            let cache = owner.as_mut();
            if cache.step_to(entity) || cache.leap_to(entity) {
                cache.game.turn.begin(entity, fuel);
                if let Err(stop) = turn(owner) {
                    owner.as_mut().report(stop);
                }
                owner.as_mut().game.turn.meter.end_turn();
            }
        }
        owner.as_mut().end_run();
    }

    #[inline]
    pub fn entity(&self) -> Option<EntityId> {
        self.entity
    }

    /// Gives the entity that it had.
    pub fn swap_entity(&mut self, entity: Option<EntityId>) -> Option<EntityId> {
        self.known.forget();
        replace(&mut self.entity, entity)
    }

    /// The cell, if it has been learnt.
    #[inline(always)]
    pub fn recall(&self, key: CellKey) -> Option<&Value> {
        // SAFETY: Cells move or change only by way of `&mut self`, and that which can move them
        // forgets the addresses first.
        Some(unsafe { (*self.known.cells.get(key.0 as usize)?)?.as_ref() })
    }

    /// The same, to change. The key must be one that writes, or else indexes miss the change.
    #[inline(always)]
    pub fn recall_mut(&mut self, key: CellKey) -> Option<&mut Value> {
        // SAFETY: The address is valid as in `recall`. We have exclusive access to the world, or
        // else learning it has panicked.
        Some(unsafe { (*self.known.cells.get(key.0 as usize)?)?.as_mut() })
    }

    #[inline]
    pub fn own_cell(&self, column: u32) -> Option<&Value> {
        (self.recall(CellKey::column(column, false)))
            .or_else(|| self.game.cell(self.row()?, column as usize))
    }

    /// The cell to change, if it is there. The key must be one that writes.
    #[inline]
    pub fn find_mut(&mut self, key: CellKey) -> Option<&mut Value> {
        self.learn(key);
        self.recall_mut(key)
    }

    /// Any entity's cell. Writing one moves none.
    #[inline]
    pub fn other_cell_mut(&mut self, row: CellRow, column: usize) -> Option<&mut Value> {
        self.game.cell_mut(row, column)
    }

    /// Makes sure that the cell can be recalled if it is there, and tells whether that is new.
    #[inline]
    pub fn learn(&mut self, key: CellKey) -> bool {
        self.recall(key).is_none() && self.look_up(key)
    }

    #[inline(never)]
    fn look_up(&mut self, key: CellKey) -> bool {
        if self.known.cells.len() <= key.0 as usize {
            self.known.cells.resize(key.0 as usize + 1, None);
        }
        let address = if key.has(CellKey::IS_RESOURCE) {
            self.look_up_resource(key)
        } else {
            self.look_up_column(key)
        };
        self.known.cells[key.0 as usize] = address;
        address.is_some()
    }

    fn look_up_resource(&mut self, key: CellKey) -> Option<NonNull<Value>> {
        let cells = &mut self.game.storage_mut().1.globals.cells;
        let address = std::ptr::from_ref(cells[key.number()].as_ref()?).addr();
        self.known.resources.push(key);
        // A pointer made of a reference would not outlast the next one.
        NonNull::new(cells.as_mut_ptr().with_addr(address).cast())
    }

    fn look_up_column(&mut self, key: CellKey) -> Option<NonNull<Value>> {
        if self.known.columns.len() > MOST_COLUMNS {
            self.known.reset();
        }
        let row = self.row()?;
        if self.known.row.is_none() {
            self.move_to(row);
        }
        let (world, storage) = self.game.storage_mut();
        if key.has(CellKey::WRITES) {
            storage.note_write(key.number(), self.entity);
        }
        if !self.known.columns.iter().any(|(known, _)| *known == key) {
            let first = storage.first_cell(world, row, key.number(), key.has(CellKey::WRITES));
            self.known.columns.push((key, first));
        }
        storage.cell_address(world, row, key.number())
    }

    #[inline]
    fn row(&self) -> Option<CellRow> {
        (self.known.row).or_else(|| self.game.cell_row(self.entity?))
    }

    /// Goes on to the entity, if it is alive and in the next row.
    #[inline(always)]
    fn step_to(&mut self, entity: EntityId) -> bool {
        let (Some(row), Some(marks)) = (&mut self.known.row, self.known.marks) else {
            return false;
        };
        let index = row.index + 1;
        // SAFETY: They are valid for as long as the row is known. That of a dead one has a flag.
        if unsafe { marks.as_ref() }
            .get(index)
            .is_none_or(|mark| mark.0 != entity.number)
        {
            return false;
        }
        (row.entity, row.index, self.entity) = (entity, index, Some(entity));
        self.known.point_to(index);
        true
    }

    /// Goes on to the entity, if it is alive.
    #[inline(never)]
    fn leap_to(&mut self, entity: EntityId) -> bool {
        let (world, storage) = self.game.storage();
        let Some(at) = storage.registry.locate_living(world, entity) else {
            return false;
        };
        self.entity = Some(entity);
        self.move_to(CellRow::at(entity, at));
        true
    }

    #[inline]
    fn move_to(&mut self, row: CellRow) {
        let known = &mut *self.known;
        if (known.row.replace(row)).is_none_or(|last| last.table != row.table) {
            let (world, storage) = self.game.storage_mut();
            let table = &world.storages().tables[row.table];
            known.marks = Some(storage.registry.marks(table).into());
            for (key, first) in &mut known.columns {
                *first = storage.first_cell(world, row, key.number(), key.has(CellKey::WRITES));
            }
        }
        known.point_to(row.index);
    }
}

impl Addresses {
    /// Points to the cells in that row of the table.
    #[inline(always)]
    fn point_to(&mut self, index: usize) {
        for &(key, first) in &self.columns {
            // SAFETY: `look_up` has made room for each listed key, and the row is one of this table's.
            unsafe {
                *self.cells.get_unchecked_mut(key.0 as usize) = first.map(|it| it.add(index))
            };
        }
    }

    #[inline]
    fn reset(&mut self) {
        self.forget();
        self.columns.clear();
    }

    #[inline]
    fn forget(&mut self) {
        if self.row.take().is_some() {
            (self.columns.iter()).for_each(|(key, _)| self.cells[key.0 as usize] = None);
        }
        while let Some(key) = self.resources.pop() {
            self.cells[key.0 as usize] = None;
        }
    }
}

/// These change only the turn, so nothing need be forgotten.
macro_rules! forward {
    ($(fn $name:ident($($parameter:ident: $ty:ty),*) $(-> $result:ty)?;)*) => {
        impl<P: Program> RowCache<'_, '_, P> {$(
            #[inline(always)]
            pub fn $name(&mut self, $($parameter: $ty),*) $(-> $result)? {
                self.game.$name($($parameter),*)
            }
        )*}
    };
}

forward! {
    fn draw() -> u64;
    fn random() -> f32;
    fn chance(probability: f32) -> bool;
    fn random_between(low: f32, high: f32) -> Result<f32, Cause>;
    fn random_int(low: i32, high: i32) -> Result<i32, Cause>;
    fn random_double(low: f64, high: f64) -> Result<f64, Cause>;
    fn random_long(low: i64, high: i64) -> Result<i64, Cause>;
    fn descend() -> Result<(), Cause>;
    fn ascend();
    fn round(steps: i32) -> Result<(), Cause>;
    fn spend_each(rounds: Range<i32>, steps: i32) -> Result<(), Cause>;
    fn copy_each(elements: Range<i32>, bytes: i32) -> Result<(), Cause>;
    fn keep_each(elements: Range<i32>, bytes: i32) -> Result<(), Cause>;
    fn accumulate_each(elements: Range<i32>, bytes: i32) -> Result<(), Cause>;
}

impl<'g, P: Program> Deref for RowCache<'_, 'g, P> {
    type Target = Context<'g, P>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self.game
    }
}

impl<P: Program> DerefMut for RowCache<'_, '_, P> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.known.forget();
        self.game
    }
}
