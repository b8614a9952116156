//! Snapshots in memory: taking one, and turning one into an image and back.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::entity::Entity;
use bevy_ecs::storage::TableId;
use bevy_ecs::world::{World, WorldId};

use crate::data::{Codecs, ComponentImage, EntityImage, EventImage, Image};
use crate::input::InputState;
use crate::saving::Outline;
use crate::tick::{Context, Program, State};
use crate::world::{Copied, Pack, Store};
use crate::{EntityId, Text};

/// What a [`Snapshot`](crate::Snapshot) holds.
pub(crate) struct Capture {
    /// Where its entities lived. One made from a file has no such place.
    pub(crate) world: Option<WorldId>,
    pub(crate) seed: u64,
    pub(crate) tick: i32,
    pub(crate) spawned: u64,
    pub(crate) groups: Vec<Group>,
    pub(crate) resources: Vec<Option<Arc<dyn Copied>>>,
    pub(crate) inbox: Vec<EventImage>,
    pub(crate) input: InputState,
    pub(crate) runs: Vec<(Text, u32)>,
    /// Of the program that it was taken from.
    pub(crate) outline: Arc<Outline>,
    pub(crate) codecs: Arc<Codecs>,
}

/// Entities that have the same components, but for their packs.
pub(crate) struct Group {
    pub(crate) members: Arc<Members>,
    /// By column, in order.
    pub(crate) stores: Vec<(usize, Box<dyn Store>)>,
    /// The same for what only some have, in their packs.
    packed: Vec<Packed>,
    pub(crate) is_disabled: bool,
}

struct Packed {
    column: usize,
    /// The group's row for each of the store's, rising.
    rows: Vec<usize>,
    store: Box<dyn Store>,
}

/// Who was in a table, row by row. Snapshots share it for as long as that does not change.
pub(crate) struct Members {
    pub(crate) table: TableId,
    pub(crate) entities: Vec<Entity>,
    pub(crate) numbers: Vec<u64>,
}

impl Capture {
    pub(crate) fn checksum(&self) -> u64 {
        self.checksum_by(&self.codecs)
    }

    pub(crate) fn checksum_by(&self, codecs: &Codecs) -> u64 {
        let schema = &self.outline.schema;
        (self.image().checked(schema, codecs)).checksum(schema, codecs)
    }

    pub(crate) fn image(&self) -> Image {
        let rows = self
            .groups
            .iter()
            .flat_map(|group| (0..group.members.numbers.len()).map(move |row| group.image(row)));
        let mut entities: Vec<_> = rows.collect();
        entities.sort_by_key(|entity| entity.number);
        let mut runs = self.runs.clone();
        runs.sort();
        Image {
            seed: self.seed,
            tick: self.tick,
            spawned: self.spawned,
            entities,
            resources: self
                .resources
                .iter()
                .map(|copy| copy.as_ref().map(|copy| copy.value()))
                .collect(),
            inbox: self.inbox.clone(),
            input: self.input.clone(),
            runs,
        }
    }

    fn empty<P: Program>(state: &State<P>) -> Self {
        Self {
            world: None,
            seed: 0,
            tick: 0,
            spawned: 0,
            groups: Vec::new(),
            resources: Vec::new(),
            inbox: Vec::new(),
            input: InputState::default(),
            runs: Vec::new(),
            outline: state.outline.clone(),
            codecs: state.codecs.clone(),
        }
    }
}

impl<P: Program> Context<'_, P> {
    pub(crate) fn snapshot(&mut self) -> Capture {
        let mut snapshot = Capture::empty(self.state());
        self.snapshot_into(&mut snapshot);
        snapshot
    }

    pub(crate) fn snapshot_into(&mut self, snapshot: &mut Capture) {
        let (world, state) = self.parts_mut();
        let mut spare = std::mem::take(&mut snapshot.groups).into_iter();
        let mut groups = Vec::new();
        for table in state.indexes.get(state.everyone).tables.clone() {
            if !world.storages().tables[table].is_empty() {
                let stores = spare.next().map(|group| group.stores).unwrap_or_default();
                groups.push(state.copy_table(world, table, stores));
            }
        }
        let counted = state.counted_units.iter().map(|unit| &state.units[unit.0]);
        *snapshot = Capture {
            world: Some(world.id()),
            seed: state.seed,
            tick: state.tick,
            spawned: state.registry.spawned,
            groups,
            resources: (state.globals.iter().zip(&state.global_cells))
                .map(|(global, cell)| global.copier.as_ref()?.read(world, cell.as_ref()))
                .collect(),
            inbox: state.inbox_image().collect(),
            input: state.controls.state().clone(),
            runs: counted.map(|unit| (unit.name.clone(), unit.runs)).collect(),
            ..Capture::empty(state)
        };
    }

    /// Makes the game what an image of this program says. The entities that both have keep their
    /// bevy ids, as in a restore.
    pub(crate) fn take_on(&mut self, image: &Image) {
        let Some(mut snapshot) = self.snapshot_of(image) else {
            return;
        };
        let (world, state) = self.parts();
        let find = |number: &u64| {
            let (number, slot) = (*number, EntityId::ANYWHERE);
            let found = state.registry.entity(world, EntityId { number, slot });
            found.unwrap_or(Entity::PLACEHOLDER)
        };
        for members in (snapshot.groups.iter_mut()).filter_map(|it| Arc::get_mut(&mut it.members)) {
            members.entities = members.numbers.iter().map(find).collect();
        }
        snapshot.world = Some(world.id());
        self.restore(&snapshot);
        // What is new has no previous values yet.
        self.catch_up_with_host();
    }

    /// Gives nothing if a value does not fit the running program.
    pub(crate) fn snapshot_of(&self, image: &Image) -> Option<Capture> {
        let state = self.state();
        let mut groups = BTreeMap::<(Vec<usize>, bool), (Vec<u64>, Vec<Box<dyn Store>>)>::new();
        for entity in &image.entities {
            let values: Vec<_> = (entity.components.iter())
                .flat_map(|it| {
                    [
                        (2 * it.component, Some(&it.value)),
                        (2 * it.component + 1, it.previous.as_ref()),
                    ]
                })
                .filter_map(|(column, value)| Some((column, state.store(column)?, value?)))
                .collect();
            let columns = values.iter().map(|(column, ..)| *column).collect();
            let (numbers, stores) =
                groups
                    .entry((columns, entity.is_disabled))
                    .or_insert_with(|| {
                        (
                            Vec::new(),
                            values.iter().map(|(_, store, _)| store.fresh()).collect(),
                        )
                    });
            numbers.push(entity.number);
            for (store, (.., value)) in stores.iter_mut().zip(values) {
                store.push(value)?;
            }
        }
        let groups = groups
            .into_iter()
            .map(|((columns, is_disabled), (numbers, stores))| Group {
                members: Arc::new(Members {
                    table: TableId::empty(),
                    entities: Vec::new(),
                    numbers,
                }),
                stores: columns.into_iter().zip(stores).collect(),
                packed: Vec::new(),
                is_disabled,
            });
        let resources = state
            .globals
            .iter()
            .zip(&image.resources)
            .map(|(global, value)| match (&global.copier, value) {
                (Some(copier), Some(value)) => copier.of(value).map(Some),
                _ => Some(None),
            });
        let fits = |it: &EventImage| P::event_from_value(it.event, &it.value).is_some();
        if !image.inbox.iter().all(fits) {
            return None;
        }
        Some(Capture {
            seed: image.seed,
            tick: image.tick,
            spawned: image.spawned,
            groups: groups.collect(),
            resources: resources.collect::<Option<_>>()?,
            inbox: image.inbox.clone(),
            input: image.input.clone(),
            runs: image.runs.clone(),
            ..Capture::empty(state)
        })
    }
}

impl<P: Program> State<P> {
    pub(crate) fn inbox_image(&self) -> impl Iterator<Item = EventImage> {
        self.inbox.iter().map(|&(ref event, target)| {
            let (event, value) = P::event_to_value(event);
            EventImage {
                event,
                value,
                target,
            }
        })
    }

    /// The events are this program's.
    pub(crate) fn set_inbox<'a>(&mut self, events: impl IntoIterator<Item = &'a EventImage>) {
        let raised = |it: &EventImage| Some((P::event_from_value(it.event, &it.value)?, it.target));
        self.inbox.clear();
        self.inbox.extend(events.into_iter().filter_map(raised));
    }

    /// Whether snapshots hold it: any but an extern one that is not state, or lacks `Clone`.
    pub(crate) fn keeps_component(&self, component: usize) -> bool {
        self.columns
            .get(2 * component)
            .is_some_and(|column| column.store.is_some())
    }

    pub(crate) fn keeps_resource(&self, resource: usize) -> bool {
        self.globals
            .get(resource)
            .is_some_and(|global| global.copier.is_some())
    }

    /// An empty store for a column that snapshots hold.
    pub(crate) fn store(&self, column: usize) -> Option<&dyn Store> {
        self.columns
            .get(column)
            .filter(|_| self.keeps_component(column / 2))?
            .store
            .as_deref()
    }

    /// `spare` are the stores of an older snapshot, whose memory can be used again.
    fn copy_table(
        &mut self,
        world: &mut World,
        table: TableId,
        mut spare: Vec<(usize, Box<dyn Store>)>,
    ) -> Group {
        let members = self.members_of(world, table);
        let mut stores = Vec::new();
        for (position, column) in self.columns.iter().enumerate() {
            let Some(empty) = self
                .store(position)
                .filter(|_| world.storages().tables[table].has_column(column.id))
            else {
                continue;
            };
            let reused = spare.iter().position(|(spare, _)| *spare == position);
            let mut store =
                reused.map_or_else(|| empty.fresh(), |reused| spare.swap_remove(reused).1);
            store.read(world, table, column.id);
            stores.push((position, store));
        }
        let table = &world.storages().tables[table];
        Group {
            members,
            stores,
            packed: self.copy_packs(self.packs().of(table)),
            is_disabled: table.has_column(self.indexes.disabled),
        }
    }

    fn copy_packs(&self, packs: &[Pack]) -> Vec<Packed> {
        if packs.is_empty() {
            return Vec::new();
        }
        let columns = (self.columns.iter().enumerate()).filter(|(_, it)| it.is_packed);
        let copies = columns.filter_map(|(column, it)| {
            let mut store = self.store(column)?.fresh();
            let mut copy = |row: &usize| packs[*row].get(it.id).and_then(|it| store.push_copy(it));
            let rows = (0..packs.len()).filter(|row| copy(row).is_some()).collect();
            Some(Packed {
                column,
                rows,
                store,
            })
        });
        copies.collect()
    }

    fn members_of(&mut self, world: &World, table: TableId) -> Arc<Members> {
        let entities = world.storages().tables[table].entities();
        match self.members.get(&table.as_u32()) {
            Some(known) if is_same(&known.entities, entities) => known.clone(),
            _ => {
                let handles = self.registry.handles(&world.storages().tables[table]);
                let numbers = handles.map(|entity| entity.number);
                let members = Arc::new(Members {
                    table,
                    entities: entities.to_vec(),
                    numbers: numbers.collect(),
                });
                self.members.insert(table.as_u32(), members.clone());
                members
            }
        }
    }
}

/// Looks at every pair, since a loop without an early exit compiles to SIMD.
pub(crate) fn is_same(one: &[Entity], other: &[Entity]) -> bool {
    let differences = one
        .iter()
        .zip(other)
        .map(|(one, other)| one.to_bits() ^ other.to_bits());
    one.len() == other.len() && differences.fold(0, |all, difference| all | difference) == 0
}

impl Group {
    /// Each column that a row has, in order, with the store and the row of its value.
    pub(crate) fn values(&self, row: usize) -> impl Iterator<Item = (usize, &dyn Store, usize)> {
        let mut shared = (self
            .stores
            .iter()
            .map(move |(it, store)| (*it, &**store, row)))
        .peekable();
        let packed = (self.packed.iter())
            .filter_map(move |it| Some((it.column, &*it.store, it.rows.binary_search(&row).ok()?)));
        let mut packed = packed.peekable();
        std::iter::from_fn(move || {
            let earlier = packed.next_if(|it| shared.peek().is_none_or(|other| it.0 < other.0));
            earlier.or_else(|| shared.next())
        })
    }

    fn image(&self, row: usize) -> EntityImage {
        let mut components = Vec::<ComponentImage>::with_capacity(self.stores.len());
        for (column, store, row) in self.values(row) {
            let (component, value) = (column / 2, store.value(row));
            match components.last_mut() {
                Some(current) if current.component == component => current.previous = Some(value),
                _ => components.push(ComponentImage {
                    component,
                    value,
                    previous: None,
                }),
            }
        }
        EntityImage {
            number: self.members.numbers[row],
            is_disabled: self.is_disabled,
            components,
        }
    }
}

impl Clone for Capture {
    fn clone(&self) -> Self {
        let groups = self.groups.iter().map(|group| Group {
            members: group.members.clone(),
            stores: group
                .stores
                .iter()
                .map(|(column, store)| (*column, store.duplicate()))
                .collect(),
            packed: Vec::from_iter(group.packed.iter().map(|it| Packed {
                column: it.column,
                rows: it.rows.clone(),
                store: it.store.duplicate(),
            })),
            is_disabled: group.is_disabled,
        });
        Self {
            groups: groups.collect(),
            resources: self.resources.clone(),
            inbox: self.inbox.clone(),
            input: self.input.clone(),
            runs: self.runs.clone(),
            outline: self.outline.clone(),
            codecs: self.codecs.clone(),
            ..*self
        }
    }
}
