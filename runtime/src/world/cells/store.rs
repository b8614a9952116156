//! Copying cells for snapshots.

#![expect(
    unsafe_code,
    reason = "bevy has no safe way to read a component by its id"
)]

use std::sync::Arc;

use bevy_ecs::component::ComponentId;
use bevy_ecs::storage::TableId;
use bevy_ecs::world::{EntityRef, World};

use super::Cell;
use crate::data::{Codecs, Value, digest};
use crate::world::erased::Erased;
use crate::world::stores::{Copied, Copier, Store, Stretch, table_column};

#[derive(Clone, Default)]
pub(crate) struct CellRows {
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
        let cells = table_column::<Cell>(world, table, id).iter();
        self.values.extend(cells.map(|cell| cell.0.clone()));
    }

    fn write(&self, stretches: &[Stretch], world: &mut World, table: TableId, id: ComponentId) {
        let column = table_column::<Cell>(world, table, id);
        for it in stretches {
            let values = &self.values[it.stored..][..it.length];
            let pairs = column[it.row..].iter_mut().zip(values);
            pairs.for_each(|(cell, value)| cell.0 = value.clone());
        }
    }

    fn copy_row(&self, row: usize) -> Erased {
        Erased::new(Cell(self.values[row].clone()))
    }

    fn copy_of(&self, entity: EntityRef<'_>, id: ComponentId) -> Option<Erased> {
        // SAFETY: `Notices` keeps each store under the id of its own column, in that id's world.
        let cell = unsafe { entity.get_by_id(id).ok()?.deref::<Cell>() };
        Some(Erased::new(cell.clone()))
    }

    fn push_copy(&mut self, value: &Erased) -> Option<()> {
        self.push(&value.get::<Cell>()?.0)
    }

    fn value(&self, row: usize) -> Value {
        self.values[row].clone()
    }

    fn digest(&self, row: usize, hash: u64, codecs: &Codecs) -> u64 {
        digest(hash, &self.values[row], codecs)
    }

    fn push(&mut self, value: &Value) -> Option<()> {
        self.values.push(value.clone());
        Some(())
    }
}

pub(crate) struct CellCopier;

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
