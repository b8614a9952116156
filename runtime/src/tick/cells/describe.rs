//! How an interpreted program declares its data and filters: by number, and not by type.

use std::any::TypeId;
use std::sync::Arc;

use gamelang_builtins::schema::Schema;

use crate::data::Value;
use crate::tick::program::{Description, Program};
use crate::tick::state::Code;
use crate::world::{Cell, CellCopier, CellPool, CellRows, Column, GlobalEntry, Index};

/// The type of the entries for resources that are kept outside the world.
#[derive(bevy_ecs::resource::Resource)]
struct Outside;

impl<P: Program> Description<'_, P> {
    pub fn code(&self) -> &Code {
        &self.state.declarations.code
    }

    pub fn schema(&mut self, schema: Arc<Schema>) {
        self.state.declarations.schema = schema;
    }

    pub fn cell_component(&mut self, component: usize, is_packed: bool) {
        self.cell_column(2 * component, is_packed);
    }

    /// It comes after all of the filters.
    pub fn cell_previous(&mut self, component: usize) {
        let is_packed = self.state.storage.columns[2 * component].is_packed;
        self.cell_column(2 * component + 1, is_packed);
        self.pair(
            2 * component,
            |game, column, paired| game.editor().copy_previous_cells(column, paired),
            |game, column, lacking, orphaned| {
                game.editor()
                    .repair_previous_cells(column, lacking, orphaned)
            },
        );
    }

    /// As [`Self::ownership`].
    pub fn cell_ownership(&mut self, component: usize) {
        self.own_by(2 * component, move |game, entity| {
            match game.cell(game.cell_row(entity)?, 2 * component)? {
                Value::Record(wrapper) if let [Value::Entity(owner)] = wrapper[..] => Some(owner),
                _ => None,
            }
        });
    }

    /// A game-wide machine has no first value.
    pub fn cell_resource(&mut self, first: Option<Value>) {
        let id = self.world.register_component::<Outside>();
        let entry = GlobalEntry::new::<Outside>(id, None, Some(Arc::new(CellCopier)));
        self.state.storage.globals.add(entry, first);
    }

    pub fn numbered_filter(&mut self, all: &[usize], none: &[usize], any: &[Vec<usize>]) {
        let id = |component: &usize| self.state.storage.columns[2 * component].id;
        let mut index = Index::of_program(self.state.storage.registry.column);
        index.all.extend(all.iter().map(id));
        index.none.extend(none.iter().map(id));
        (index.any).extend(any.iter().map(|group| group.iter().map(id).collect()));
        self.state.storage.indexes.add(index);
    }

    fn cell_column(&mut self, position: usize, is_packed: bool) {
        let column = Column {
            id: CellPool::id(position, self.world),
            type_id: TypeId::of::<Cell>(),
            is_packed,
            store: Some(Box::new(CellRows::default())),
            ..Column::unused()
        };
        self.set_column(position, column);
    }
}
