//! Putting cells on entities, and copying them for snapshots.

#![expect(
    unsafe_code,
    reason = "bevy has no safe way to insert a component by its id"
)]

use std::mem::ManuallyDrop;
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Arc;

use bevy_ecs::component::ComponentId;
use bevy_ecs::ptr::OwningPtr;
use bevy_ecs::storage::TableId;
use bevy_ecs::world::{EntityWorldMut, World};

use super::Cell;
use crate::data::Value;
use crate::engine::stores::{Copied, Copier, Store, column};

/// No id may be there twice.
pub(super) fn insert(entity: &mut EntityWorldMut<'_>, cells: Vec<(ComponentId, Value)>) {
    let (ids, mut cells): (Vec<_>, Vec<_>) = (cells.into_iter())
        .map(|(id, value)| (id, ManuallyDrop::new(Cell(value))))
        .unzip();
    let components = entity.world().components();
    let holds_cells = |id: &ComponentId| {
        components.get_info(*id).and_then(|info| info.type_id())
            == Some(std::any::TypeId::of::<Cell>())
    };
    assert!(
        ids.iter().all(holds_cells),
        "a cell goes in a cell's column"
    );
    // SAFETY: Each id is of a `Cell` in this world. Each pointer is to a `Cell` that outlives the
    // call, which moves it out, and that nothing else drops.
    unsafe {
        let pointers = (cells.iter_mut()).map(|cell| OwningPtr::new(NonNull::from(cell).cast()));
        entity.insert_by_ids(&ids, pointers);
    }
}

#[derive(Clone, Default)]
pub(super) struct CellRows {
    values: Vec<Value>,
}

impl Store for CellRows {
    fn fresh(&self) -> Box<dyn Store> {
        Box::new(Self::default())
    }

    fn duplicate(&self) -> Box<dyn Store> {
        Box::new(self.clone())
    }

    fn read(&mut self, world: &mut World, table: TableId, id: ComponentId) {
        self.values.clear();
        let cells = column::<Cell>(world, table, id).iter();
        self.values.extend(cells.map(|cell| cell.0.clone()));
    }

    fn write(&self, rows: Range<usize>, world: &mut World, table: TableId, id: ComponentId) {
        let cells = column::<Cell>(world, table, id)[rows.clone()].iter_mut();
        (cells.zip(&self.values[rows])).for_each(|(cell, value)| cell.0 = value.clone());
    }

    fn give(&self, row: usize, entity: &mut EntityWorldMut<'_>, id: ComponentId) {
        insert(entity, vec![(id, self.values[row].clone())]);
    }

    fn value(&self, row: usize) -> Value {
        self.values[row].clone()
    }

    fn push(&mut self, value: &Value) -> Option<()> {
        self.values.push(value.clone());
        Some(())
    }
}

pub(super) struct CellCopier;

impl Copier for CellCopier {
    fn read(&self, _: &World, cell: Option<&Value>) -> Option<Arc<dyn Copied>> {
        self.of(cell?)
    }

    fn of(&self, value: &Value) -> Option<Arc<dyn Copied>> {
        Some(Arc::new(Cell(value.clone())))
    }
}

impl Copied for Cell {
    fn write(&self, _: &mut World, cell: &mut Option<Value>) {
        *cell = Some(self.0.clone());
    }

    fn value(&self) -> Value {
        self.0.clone()
    }
}
