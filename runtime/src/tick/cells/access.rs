//! The cells of an interpreted program's components and resources.

use crate::EntityId;
use crate::data::Value;
use crate::tick::context::Context;
use crate::tick::program::Program;
use crate::tick::state::Code;
use crate::world::CellRow;

impl<P: Program> Context<'_, P> {
    #[inline]
    pub fn code(&self) -> &Code {
        &self.state().declarations.code
    }

    /// `None` if the entity is gone.
    #[inline]
    pub fn cell_row(&self, entity: EntityId) -> Option<CellRow> {
        let (world, storage) = self.storage();
        storage.cell_row(world, entity)
    }

    #[inline]
    pub fn cell(&self, row: CellRow, column: usize) -> Option<&Value> {
        let (world, storage) = self.storage();
        storage.cell(world, row, column)
    }

    /// It panics inside a column loop.
    #[inline]
    pub fn cell_mut(&mut self, row: CellRow, column: usize) -> Option<&mut Value> {
        let (world, storage) = self.storage_mut();
        storage.cell_mut(world, row, column)
    }

    #[inline]
    pub fn global_cell(&self, resource: usize) -> Option<&Value> {
        self.state().storage.globals.cells[resource].as_ref()
    }

    #[inline]
    pub fn global_cell_mut(&mut self, resource: usize) -> &mut Option<Value> {
        &mut self.state_mut().storage.globals.cells[resource]
    }

    /// Takes each component's number and value.
    ///
    /// # Errors
    ///
    /// Gives a handle to nothing, if the game has all the entities that it may.
    pub fn spawn_cells(
        &mut self,
        components: impl Iterator<Item = (usize, Value)>,
    ) -> Result<EntityId, EntityId> {
        let cells = self.state().storage.bundle(components);
        let mark = self.number_spawn()?;
        Ok(self.editor().spawn_parts(mark, cells))
    }
}
