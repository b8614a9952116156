//! What a game knows of each component that it stores.

use std::any::TypeId;

use bevy_ecs::component::ComponentId;
use bevy_ecs::world::World;

use super::filter::Filter;
use super::loans::Borrowers;
use super::stores::Store;

/// The current or the previous values of one component.
pub(crate) struct Column {
    pub(crate) id: ComponentId,
    pub(crate) type_id: TypeId,
    /// Its values are in their entities' packs, and its id is in no table.
    pub(crate) is_packed: bool,
    /// Gives bevy's own id for a packed column that has a Rust type.
    pub(crate) register: Option<fn(&mut World) -> ComponentId>,
    /// The filters whose indexes hold copies of its values, and must hear of writes.
    pub(crate) copied_for: Vec<Filter>,
    pub(crate) borrowers: Borrowers,
    /// An empty store, if snapshots hold the column.
    pub(crate) store: Option<Box<dyn Store>>,
}

struct Unused;

impl Column {
    pub(super) fn is_used(&self) -> bool {
        self.type_id != TypeId::of::<Unused>()
    }

    /// Stands for the previous values of a component that keeps none. No type matches it.
    pub(crate) fn unused() -> Self {
        Self {
            id: ComponentId::new(0),
            type_id: TypeId::of::<Unused>(),
            is_packed: false,
            register: None,
            copied_for: Vec::new(),
            borrowers: Borrowers::default(),
            store: None,
        }
    }

    fn is_wanted(&self, world: &World) -> bool {
        self.register.is_some() && world.components().get_id(self.type_id).is_some()
    }
}

/// Gives bevy's own ids to the packed columns that the host has asked for, and lists each old id
/// with the new. A component and its previous value go together.
pub(crate) fn assign_tables(columns: &mut [Column], world: &mut World) -> Vec<[ComponentId; 2]> {
    let mut moves = Vec::new();
    for pair in columns.chunks_mut(2) {
        if pair.iter().any(|column| column.is_wanted(world)) {
            for column in pair {
                if let Some(register) = column.register.take() {
                    let id = register(world);
                    moves.push([std::mem::replace(&mut column.id, id), id]);
                    column.is_packed = false;
                }
            }
        }
    }
    moves
}
