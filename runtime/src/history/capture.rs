//! Snapshots in memory: taking one, and turning one into an image and back.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::storage::TableId;
use bevy_ecs::world::{World, WorldId};

use crate::data::{
    Codecs, ComponentImage, EntityDigest, EntityImage, EventImage, Image, Outline, name_hashes,
};
use crate::input::InputState;
use crate::tick::{Context, Declarations, Program, State};
use crate::world::{Copied, Pack, Storage, Store};
use crate::{Spawned, Text};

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
    /// The one that it was copied from, if any.
    pub(crate) table: Option<TableId>,
    /// Each row's spawn number.
    pub(crate) numbers: Vec<u64>,
    /// By column, in order.
    pub(crate) stores: Vec<(usize, Box<dyn Store>)>,
    /// The components that only some have, in their packs.
    packed: Vec<Packed>,
    pub(crate) is_disabled: bool,
}

struct Packed {
    column: usize,
    /// The group's row for each of the store's, rising.
    rows: Vec<usize>,
    store: Box<dyn Store>,
}

impl Capture {
    pub(crate) fn of<P: Program>(game: &mut Context<'_, P>) -> Self {
        Self::reusing(game, Vec::new())
    }

    /// Takes one, reusing the memory of an older capture's groups.
    pub(crate) fn reusing<P: Program>(game: &mut Context<'_, P>, spare: Vec<Group>) -> Self {
        let (world, state) = game.parts_mut();
        let groups = copy_tables(&state.storage, world, spare);
        let globals = &state.storage.globals;
        Self {
            world: Some(world.id()),
            seed: state.seed,
            tick: state.tick,
            spawned: state.storage.registry.spawned,
            groups,
            resources: (globals.entries.iter().zip(&globals.cells))
                .map(|(global, cell)| global.copier.as_ref()?.read(world, cell.as_ref()))
                .collect(),
            inbox: state.inbox_image().collect(),
            input: state.controls.state().clone(),
            runs: state.units.runs(),
            outline: state.declarations.outline.clone(),
            codecs: state.declarations.codecs.clone(),
        }
    }

    /// Returns `None` if a value does not fit the running program.
    pub(super) fn of_image<P: Program>(state: &State<P>, image: &Image) -> Option<Self> {
        let fits = |it: &EventImage| P::event_from_value(it.event, &it.value).is_some();
        let capture = Self::of_untyped_image(&state.storage, &state.declarations, image)?;
        image.inbox.iter().all(fits).then_some(capture)
    }

    fn of_untyped_image(
        storage: &Storage,
        declarations: &Declarations,
        image: &Image,
    ) -> Option<Self> {
        let mut groups = BTreeMap::<(Vec<usize>, bool), (Vec<u64>, Vec<Box<dyn Store>>)>::new();
        for entity in &image.entities {
            let values: Vec<_> = (entity.components.iter())
                .flat_map(|it| {
                    [
                        (2 * it.component, Some(&it.value)),
                        (2 * it.component + 1, it.previous.as_ref()),
                    ]
                })
                .filter_map(|(column, value)| Some((column, storage.store(column)?, value?)))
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
                table: None,
                numbers,
                stores: columns.into_iter().zip(stores).collect(),
                packed: Vec::new(),
                is_disabled,
            });
        let resources =
            storage
                .globals
                .entries
                .iter()
                .zip(&image.resources)
                .map(|(global, value)| match (&global.copier, value) {
                    (Some(copier), Some(value)) => copier.of(value).map(Some),
                    _ => Some(None),
                });

        Some(Self {
            world: None,
            seed: image.seed,
            tick: image.tick,
            spawned: image.spawned,
            groups: groups.collect(),
            resources: resources.collect::<Option<_>>()?,
            inbox: image.inbox.clone(),
            input: image.input.clone(),
            runs: image.runs.clone(),
            outline: declarations.outline.clone(),
            codecs: declarations.codecs.clone(),
        })
    }

    pub(crate) fn checksum(&self) -> u64 {
        self.checksum_by(&self.codecs)
    }

    pub(crate) fn checksum_by(&self, codecs: &Codecs) -> u64 {
        let schema = &self.outline.schema;
        let names = name_hashes(schema, &schema.components);
        // Previous values are in the odd columns, and do not count.
        let name = |column: usize| {
            let counts =
                column.is_multiple_of(2) && codecs.is_checked(schema.components[column / 2]);
            counts.then(|| names[column / 2])
        };
        let mut entities = Vec::with_capacity(self.groups.iter().map(|it| it.numbers.len()).sum());
        (self.groups.iter()).for_each(|group| group.digest(&name, codecs, &mut entities));
        entities.sort_unstable_by_key(|entity| entity.number);
        let rest = self.image_with(Vec::new()).checked(schema, codecs);
        rest.checksum_with(&entities, schema, codecs)
    }

    pub(crate) fn image(&self) -> Image {
        let rows = self
            .groups
            .iter()
            .flat_map(|group| (0..group.numbers.len()).map(move |row| group.image(row)));
        let mut entities: Vec<_> = rows.collect();
        entities.sort_by_key(|entity| entity.number);
        self.image_with(entities)
    }

    fn image_with(&self, entities: Vec<EntityImage>) -> Image {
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
}

fn copy_tables(storage: &Storage, world: &mut World, spare: Vec<Group>) -> Vec<Group> {
    let (mut spare, mut groups) = (spare.into_iter(), Vec::new());
    for &table in &storage.indexes.get(storage.everyone).tables {
        if !world.storages().tables[table].is_empty() {
            groups.push(copy_table(storage, world, table, spare.next()));
        }
    }
    groups
}

/// `spare` is of an older snapshot, whose memory can be used again.
fn copy_table(storage: &Storage, world: &mut World, table: TableId, spare: Option<Group>) -> Group {
    let (mut numbers, mut spare) = spare.map(|it| (it.numbers, it.stores)).unwrap_or_default();
    let marks = storage.registry.marks(&world.storages().tables[table]);
    numbers.clear();
    numbers.extend(marks.iter().map(Spawned::number));
    let mut stores = Vec::new();
    for (position, column) in storage.columns.iter().enumerate() {
        let Some(empty) = storage
            .store(position)
            .filter(|_| world.storages().tables[table].has_column(column.id))
        else {
            continue;
        };
        let reused = spare.iter().position(|(spare, _)| *spare == position);
        let mut store = reused.map_or_else(|| empty.fresh(), |reused| spare.swap_remove(reused).1);
        store.read(world, table, column.id);
        stores.push((position, store));
    }
    let (id, table) = (table, &world.storages().tables[table]);
    Group {
        table: Some(id),
        numbers,
        stores,
        packed: copy_packs(storage, storage.packs().of(table)),
        is_disabled: table.has_column(storage.indexes.disabled),
    }
}

fn copy_packs(storage: &Storage, packs: &[Pack]) -> Vec<Packed> {
    if packs.is_empty() {
        return Vec::new();
    }
    let columns = (storage.columns.iter().enumerate()).filter(|(_, it)| it.is_packed);
    let copies = columns.filter_map(|(column, it)| {
        let mut store = storage.store(column)?.fresh();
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

    /// Appends one for each row. `name` gives the hash of a column's name, if it counts.
    fn digest(
        &self,
        name: &impl Fn(usize) -> Option<u64>,
        codecs: &Codecs,
        entities: &mut Vec<EntityDigest>,
    ) {
        let first = entities.len();
        entities.extend(self.numbers.iter().map(|&number| EntityDigest {
            number,
            is_disabled: self.is_disabled,
            sum: 0,
        }));
        let shared = (self.stores.iter()).map(|(column, store)| (*column, store, None));
        let packed = (self.packed.iter()).map(|it| (it.column, &it.store, Some(&it.rows)));
        for (column, store, rows) in shared.chain(packed) {
            let Some(name) = name(column) else {
                continue;
            };
            for stored in 0..rows.map_or(self.numbers.len(), Vec::len) {
                let sum = &mut entities[first + rows.map_or(stored, |it| it[stored])].sum;
                *sum = sum.wrapping_add(store.digest(stored, name, codecs));
            }
        }
    }

    /// Whether its entities have their components in bevy's tables alone, and are enabled.
    pub(crate) fn is_plain(&self) -> bool {
        self.packed.is_empty() && !self.is_disabled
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
            number: self.numbers[row],
            is_disabled: self.is_disabled,
            components,
        }
    }
}

impl Clone for Capture {
    fn clone(&self) -> Self {
        let groups = self.groups.iter().map(|group| Group {
            table: group.table,
            numbers: group.numbers.clone(),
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
