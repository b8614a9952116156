//! Changes to which entities there are and what they have: `spawn`, `despawn`, `add` and `remove`.

use std::collections::HashMap;

use bevy_ecs::entity::Entity;
use bevy_ecs::world::EntityWorldMut;
use gamelang_builtins::{Cause, MAX_QUEUED};

use super::components::Components;
use super::context::{Access, Context};
use super::description::{Filter, Unit};
use super::events::{Death, Job};
use super::fault::Outcome;
use super::previous::{KeepsPrevious, Previous};
use super::program::{Program, Stored};
use super::state::{Effect, State};
use crate::world::{Part, parts};
use crate::{EntityId, Spawned};

/// How many rounds of `add`s may each cause another.
const LONGEST_CHAIN: u32 = 1000;

/// Something to do to the game later.
pub(crate) type Change<P> = Box<dyn FnOnce(&mut Context<'_, P>) + Send + Sync>;

/// Queues the start of one of an entity's new machine components.
pub type Start<P> = fn(EntityId, &mut Context<'_, P>);

impl<P: Program> Context<'_, P> {
    #[inline]
    pub fn spawn(&mut self, components: impl Components<P>) -> EntityId {
        self.spawn_and_start(components, &[])
    }

    /// In a column loop, or a unit that spawns in bulk, the handle names nothing. The compiler plans
    /// neither where it is kept.
    #[inline]
    pub fn spawn_and_start<B: Components<P>>(
        &mut self,
        components: B,
        starts: &'static [Start<P>],
    ) -> EntityId {
        let is_frozen = matches!(self.access, Access::Frozen { .. });
        if !is_frozen && !self.state().units[self.turn.unit.0].spawns_in_bulk {
            return self.spawn_now(components, starts);
        }
        self.in_order(move |game| {
            if starts.is_empty() && !B::HAS_PACKED && game.state().registry.guest.is_none() {
                game.spawn_later(components);
            } else {
                game.flush_spawns();
                game.spawn_now(components, starts);
            }
        });
        EntityId::NONE
    }

    #[inline]
    pub fn despawn(&mut self, entity: EntityId) {
        self.kill(entity, Death::Despawned);
    }

    /// Ends an entity with the state that its archetype is `in`.
    pub fn end(&mut self, entity: EntityId) {
        self.kill(entity, Death::Ended);
    }

    pub fn add<B: Components<P>>(
        &mut self,
        component: B,
        entity: EntityId,
        start: Option<Start<P>>,
    ) {
        self.after_unit(move |game| game.add_now(component, entity, start));
    }

    pub fn add_now<B: Components<P>>(
        &mut self,
        component: B,
        entity: EntityId,
        start: Option<Start<P>>,
    ) {
        let was_added = if B::HAS_PACKED {
            let added = self.state().parts_of(component);
            self.reshape(entity, |entity| parts::insert(entity, added))
        } else {
            self.reshape(entity, |entity| _ = entity.insert(component))
        };
        if let Some(start) = start.filter(|_| was_added) {
            start(entity, self);
        }
    }

    pub fn remove<B: Components<P>>(&mut self, entity: EntityId) {
        self.after_unit(move |game| game.remove_now::<B>(entity));
    }

    /// Removes a switch, with the rest of `B`, if it then holds a certain variant.
    pub fn remove_if<T: Stored<P>, B: Components<P>>(
        &mut self,
        entity: EntityId,
        holds: fn(&T) -> bool,
    ) {
        self.after_unit(move |game| {
            if game.find(entity).is_some_and(holds) {
                game.remove_now::<B>(entity);
            }
        });
    }

    /// Puts a turn of a machine among the running unit's `add`s and `remove`s.
    pub fn turn_after_unit(
        &mut self,
        unit: Unit,
        entity: Option<EntityId>,
        turn: impl FnOnce(&mut Context<'_, P>) -> Outcome + Send + Sync + 'static,
    ) {
        self.after_unit(move |game| game.late_turn(unit, entity.unwrap_or(EntityId::NONE), turn));
    }

    pub(crate) fn apply_changes(&mut self) {
        // A machine's first fields may themselves add and remove. Such a chain is cut like a storm.
        for _ in 0..LONGEST_CHAIN {
            let mut changes = std::mem::take(&mut self.state_mut().changes);
            let mut overtaken = Vec::new();
            for (position, change) in changes.drain(..) {
                let queued = self.state().queue.jobs.len();
                change(self);
                self.flush_spawns();
                if position < queued {
                    let jobs = queued..self.state().queue.jobs.len();
                    overtaken.extend(jobs.map(|job| (job, position)));
                }
            }
            if !overtaken.is_empty() {
                self.start_in_time(overtaken);
            }
            if self.state().changes.is_empty() {
                self.state_mut().changes = changes;
                return;
            }
            if self.state().changes.len() > MAX_QUEUED {
                break;
            }
        }
        self.state_mut().changes.clear();
        self.report_limit(Cause::QueueOverflow);
    }

    /// A machine must start before an event that it hears, if that was raised after its `add`. Each
    /// of `overtaken` is where a job is in the queue, and where it would be had its `add` not waited.
    fn start_in_time(&mut self, overtaken: Vec<(usize, usize)>) {
        let state = self.state_mut();
        let jobs = &mut state.queue.jobs;
        let mut last_raised = HashMap::new();
        for (index, job) in jobs.iter().enumerate().skip(overtaken[0].1) {
            if let Job::Event(event, target) = untraced(job) {
                let key = (P::event_to_value(event).0, target.map(EntityId::number));
                last_raised.insert(key, index);
            }
        }
        let is_late = |&(job, position): &(usize, usize)| {
            let Job::Call(unit, entity, _) = untraced(&jobs[job]) else {
                return false;
            };
            let heard = state.units[unit.0].hears.iter();
            (heard.flat_map(|event| [(*event, None), (*event, Some(entity.number()))]))
                .any(|key| last_raised.get(&key).is_some_and(|last| *last >= position))
        };
        let late: HashMap<_, _> = overtaken.into_iter().filter(is_late).collect();
        if !late.is_empty() {
            let mut all = Vec::from_iter(jobs.drain(..).enumerate());
            all.sort_by_key(|(index, _)| late.get(index).map_or((*index, 1), |it| (*it, 0)));
            jobs.extend(all.into_iter().map(|(_, job)| job));
        }
    }

    pub(crate) fn despawn_dead(&mut self) {
        let mut dead = std::mem::take(&mut self.state_mut().queue.dead);
        self.restructure_with(|world, state| {
            let mut freed = Vec::with_capacity(dead.len());
            for id in dead.drain(..) {
                // One of the host's observers may have been first.
                let entity = state.registry.let_go(world, id);
                freed.extend(entity.and_then(|entity| world.try_despawn_no_free(entity).ok()));
                state.assert_own(world);
                state.registry.release(id);
            }
            world.entity_allocator_mut().free_many(&freed);
        });
        self.state_mut().queue.dead = dead;
    }

    /// Gives a previous value to each `T` that the host added, and takes it from each it removed.
    pub(crate) fn mend_previous<T: KeepsPrevious<P>>(&mut self, lacking: Filter, orphaned: Filter) {
        for filter in [lacking, orphaned] {
            let (world, state) = self.parts();
            for entity in state.indexes.ordered(filter, world, &state.registry).iter() {
                match self.find::<T>(*entity).cloned() {
                    Some(value) => self.add_now(Previous::<T, P>::new(value), *entity, None),
                    None => self.remove_now::<Previous<T, P>>(*entity),
                }
            }
        }
    }

    fn spawn_now<B: Components<P>>(&mut self, components: B, starts: &[Start<P>]) -> EntityId {
        let spawned = if B::HAS_PACKED || self.state().registry.guest.is_some() {
            self.spawn_parts(self.state().parts_of(components))
        } else {
            self.number_spawn().map(|mark| {
                let number = mark.0;
                let entity = self.restructure(|world| world.spawn((mark, components)).id());
                self.register(number, entity)
            })
        };
        match spawned {
            Ok(handle) => {
                starts.iter().for_each(|start| start(handle, self));
                handle
            }
            Err(refused) => refused,
        }
    }

    /// Past the limit, it fails with a handle to nothing.
    pub(crate) fn spawn_parts(&mut self, mut added: Vec<Part>) -> Result<EntityId, EntityId> {
        let mark = self.number_spawn()?;
        let number = mark.0;
        added.push(self.state().registry.marker(mark));
        let entity = self.restructure(|world| {
            let mut entity = world.spawn_empty();
            parts::insert(&mut entity, added);
            entity.id()
        });
        Ok(self.register(number, entity))
    }

    #[inline]
    pub(crate) fn number_spawn(&mut self) -> Result<Spawned, EntityId> {
        let state = self.state_mut();
        let number = state.registry.take_number();
        if state.registry.population + state.spawn_buffer.count
            >= state.settings.max_entities as usize
        {
            self.report_limit(Cause::TooManyEntities);
            return Err(EntityId::unplaced(number));
        }
        Ok(Spawned(number))
    }

    #[inline]
    pub(crate) fn register(&mut self, number: u64, entity: Entity) -> EntityId {
        let (world, state) = self.parts_mut();
        let handle = state.registry.admit(number, entity);
        if let Some(at) = state.registry.locate(world, handle) {
            state.indexes.note(at.table_id, handle);
        }
        handle
    }

    #[inline]
    pub(crate) fn kill(&mut self, entity: EntityId, death: Death) {
        if let Access::Frozen { outbox, .. } = &mut self.access {
            return outbox.post(self.turn.entity, Effect::Kill(entity, death));
        }
        let (world, state) = self.writable();
        if let Some(at) = state.registry.locate_living(world, entity) {
            state.registry.kill(world, at);
            state.indexes.note(at.table_id, entity);
            state.queue.dead.push(entity);
            self.enqueue(Job::Death(entity, death));
        }
    }

    pub fn after_unit(&mut self, change: impl FnOnce(&mut Context<'_, P>) + Send + Sync + 'static) {
        self.in_order(|game| {
            let state = game.state_mut();
            state
                .changes
                .push((state.queue.jobs.len(), Box::new(change)));
        });
    }

    fn remove_now<B: Components<P>>(&mut self, entity: EntityId) {
        if B::HAS_PACKED {
            let mut ids = Vec::new();
            B::columns(&mut |column| ids.push(self.state().columns[column].id));
            self.reshape(entity, |entity| parts::remove(entity, ids));
        } else {
            self.reshape(entity, |entity| _ = entity.remove::<B>());
        }
    }

    /// Changes what a living entity has, and tells whether it was alive.
    pub(crate) fn reshape(
        &mut self,
        id: EntityId,
        change: impl FnOnce(&mut EntityWorldMut<'_>),
    ) -> bool {
        let (world, state) = self.parts();
        let (Some(from), Some(entity)) = (
            state.registry.locate_living(world, id),
            state.registry.entity(world, id),
        ) else {
            return false;
        };
        self.restructure(|world| change(&mut world.entity_mut(entity)));
        let (world, state) = self.parts_mut();
        match state.registry.locate(world, id) {
            Some(to) => state.indexes.note_move(from.table_id, to.table_id, id),
            None => state.indexes.note(from.table_id, id),
        }
        true
    }
}

impl<P: Program> State<P> {
    fn parts_of(&self, components: impl Components<P>) -> Vec<Part> {
        let mut parts = Vec::new();
        components.erase(&mut |column, value| parts.push(Part::of(&self.columns[column], value)));
        parts
    }
}

fn untraced<P: Program>(job: &Job<P>) -> &Job<P> {
    match job {
        Job::Traced(traced) => &traced.1,
        _ => job,
    }
}
