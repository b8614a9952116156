//! Changes to which entities there are and what they have: `spawn`, `despawn`, `add` and `remove`.

use gamelang_builtins::{Cause, MAX_QUEUED};

use super::context::{Access, Context, Effect};
use super::fault::Outcome;
use super::program::{Program, Stored};
use super::state::{Death, Job, Unit};
use crate::world::{Components, Part, Storage, parts};
use crate::{EntityId, Spawned};

/// How many rounds of `add`s may each cause another.
const MAX_CHAIN: u32 = 1000;

/// Queues the start of one of an entity's new machine components.
pub type Start<P> = fn(EntityId, &mut Context<'_, P>);

impl<P: Program> Context<'_, P> {
    #[inline]
    pub fn is_alive(&self, entity: EntityId) -> bool {
        let (world, storage) = self.storage();
        storage.registry.locate_living(world, entity).is_some()
    }

    /// The opposite of [`Self::is_alive`], for an entity that was alive earlier in a turn that has
    /// spawned nothing since.
    #[inline]
    pub fn has_died(&self, entity: EntityId) -> bool {
        !self.state().queue.dead.is_empty() && !self.is_alive(entity)
    }

    #[inline]
    pub fn is_new_in_tick(&self, entity: EntityId) -> bool {
        entity.number > self.state().spawned_before_tick
    }

    /// Whether it has been spawned while the event at hand is being delivered.
    #[inline]
    pub fn is_new_in_event(&self, entity: EntityId) -> bool {
        entity.number > self.state().spawned_before_event
    }

    /// An optional that holds a gone entity counts as null.
    #[inline]
    pub fn unless_gone(&self, entity: Option<EntityId>) -> Option<EntityId> {
        let (world, storage) = self.storage();
        entity.filter(|entity| storage.registry.locate(world, *entity).is_some())
    }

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
        if !is_frozen && !self.state().units[self.turn.unit].spawns_in_bulk {
            return self.spawn_now(components, starts);
        }
        match is_frozen {
            true => self.in_order(move |game| game.spawn_soon(components, starts)),
            false => self.spawn_soon(components, starts),
        }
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
            let added = parts_of(&self.state().storage, component);
            self.editor()
                .reshape(entity, |entity| parts::insert(entity, added))
        } else {
            self.editor()
                .reshape(entity, |entity| _ = entity.insert(component))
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
        self.after_unit(move |game| {
            game.deferred_turn(unit, entity.unwrap_or(EntityId::NONE), turn)
        });
    }

    pub(crate) fn apply_changes(&mut self) {
        // A machine's first fields may themselves add and remove. Such a chain is cut like an
        // endless one of events.
        for _ in 0..MAX_CHAIN {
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
                let state = self.state_mut();
                state
                    .queue
                    .start_in_time(overtaken, &state.units, |it| P::event_to_value(it).0);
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

    /// By the end of the run.
    #[inline(always)]
    fn spawn_soon<B: Components<P>>(&mut self, components: B, starts: &[Start<P>]) {
        if starts.is_empty() && !B::HAS_PACKED && self.state().storage.registry.guest.is_none() {
            if let Ok(mark) = self.number_spawn() {
                self.state_mut().storage.spawn_buffer.push(mark, components);
            }
        } else {
            self.flush_spawns();
            self.spawn_now(components, starts);
        }
    }

    fn spawn_now<B: Components<P>>(&mut self, components: B, starts: &[Start<P>]) -> EntityId {
        let spawned = if B::HAS_PACKED || self.state().storage.registry.guest.is_some() {
            let added = parts_of(&self.state().storage, components);
            (self.number_spawn()).map(|mark| self.editor().spawn_parts(mark, added))
        } else {
            self.number_spawn().map(|mark| {
                let number = mark.0;
                let mut editor = self.editor();
                editor.storage.spawn_buffer.learn::<P, B>();
                let entity = editor.restructure(|world| world.spawn((mark, components)).id());
                editor.register(number, entity)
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

    #[inline]
    pub(super) fn flush_spawns(&mut self) {
        if self.state().storage.spawn_buffer.count > 0 {
            self.editor().spawn_buffered();
        }
    }

    /// Past the limit, it fails with a handle to nothing.
    #[inline]
    pub(super) fn number_spawn(&mut self) -> Result<Spawned, EntityId> {
        let state = self.state_mut();
        let number = state.storage.registry.take_number();
        if state.storage.registry.population + state.storage.spawn_buffer.count
            >= state.declarations.settings.max_entities as usize
        {
            self.report_limit(Cause::TooManyEntities);
            return Err(EntityId::unplaced(number));
        }
        Ok(Spawned(number))
    }

    #[inline]
    pub(crate) fn kill(&mut self, entity: EntityId, death: Death) {
        if let Access::Frozen { outbox, .. } = &mut self.access {
            return outbox.post(self.turn.entity, || Effect::Kill(entity, death));
        }
        let (world, state) = self.writable();
        if let Some(dead) = state.storage.kill(world, entity) {
            state.queue.dead.push(dead);
            if state.ownership.is_some() {
                self.end_owned(entity);
            }
            self.state_mut().queue.push(|| Job::Death(entity, death));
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

    pub(super) fn remove_now<B: Components<P>>(&mut self, entity: EntityId) {
        if B::HAS_PACKED {
            let mut ids = Vec::new();
            B::columns(&mut |column| ids.push(self.state().storage.columns[column].id));
            self.editor()
                .reshape(entity, |entity| parts::remove(entity, ids));
        } else {
            self.editor()
                .reshape(entity, |entity| _ = entity.remove::<B>());
        }
    }
}

fn parts_of<P: Program>(storage: &Storage, components: impl Components<P>) -> Vec<Part> {
    let mut parts = Vec::new();
    components.erase(&mut |column, value| parts.push(Part::of(&storage.columns[column], value)));
    parts
}

/// [`Context::unless_gone`] after its handle, whose code may need the game too.
pub trait UnlessGone: Sized {
    fn unless_gone<P: Program>(self, game: &Context<'_, P>) -> Self;
}

impl UnlessGone for Option<EntityId> {
    #[inline]
    fn unless_gone<P: Program>(self, game: &Context<'_, P>) -> Self {
        game.unless_gone(self)
    }
}
