//! The host's side of a running game.

use crate::tick::Direct;
use std::fmt;
use std::time::Duration;

use bevy_ecs::entity::Entity;
use bevy_ecs::query::{QueryData, QueryFilter, QueryState};
use bevy_ecs::world::World;

use super::clock::Clock;
use crate::history::{ChangeWatch, Recorder};
use crate::input::Controls;
use crate::tick::{
    Archetype, Backend, Code, Context, Engine, Global, KeepsPrevious, Previous, Program, Raised,
    Simulation, State, Stored,
};
use crate::{EntityId, Fault};

/// How many ticks pass between two rounds of the upkeep that a bevy `App` would do in each frame.
const TICKS_BETWEEN_UPKEEP: i32 = 64;
/// Bevy lists each removed component until then, and long lists crowd the cache.
const DEATHS_BETWEEN_UPKEEP: usize = 64;

/// A running program, with the bevy [`World`] that holds its entities and resources.
///
/// In each frame the host feeds [`controls`](Self::controls), calls [`advance`](Self::advance), and
/// draws what it finds in the [`world`](Self::world).
pub struct Game<P: Program> {
    pub(crate) sim: Simulation<P>,
    pub(crate) clock: Clock,
    pub(crate) events: Vec<Raised<P::Event>>,
    /// A load or a restore has brought back the keys of another moment.
    pub(super) is_input_stale: bool,
    pub(super) has_warned_of_left_out: bool,
    /// Set until the next tick, if a replay or a rewind has asked for it.
    pub(crate) watch: Option<ChangeWatch>,
    pub(crate) recorder: Option<Box<Recorder>>,
}

impl<P: Program> Game<P> {
    /// Starts a game. The seed decides all of its random numbers.
    pub fn new(seed: u64) -> Self {
        Self::with_world(World::new(), seed)
    }

    /// Starts a game in a world that already holds the host's own things, such as the extern
    /// resources that start-up systems use.
    pub fn with_world(mut world: World, seed: u64) -> Self {
        let (backend, code) = P::Backend::new(&mut world);
        Self::start(world, seed, backend, code)
    }

    pub(crate) fn start(mut world: World, seed: u64, backend: P::Backend, code: Code) -> Self {
        let state = State::new(&mut world, seed, code, None);
        let mut game = Self::unstarted(world, state, backend);
        game.sim.change(Engine::<P>::start);
        game
    }

    pub(super) fn unstarted(world: World, state: State<Engine<P>>, backend: P::Backend) -> Self {
        Self {
            clock: Clock::new(state.declarations.settings.tick_rate),
            sim: Simulation::new(world, state, backend),
            events: Vec::new(),
            is_input_stale: false,
            has_warned_of_left_out: false,
            watch: None,
            recorder: None,
        }
    }

    /// Lets real time pass, runs the whole ticks that fit, and gives their number.
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        let ticks = self.clock.advance(elapsed);
        self.sim.state.alpha = self.clock.alpha();
        self.run(ticks);
        ticks
    }

    /// Runs one tick, whatever the time.
    pub fn step(&mut self) {
        self.run(1);
    }

    /// Runs the `render` systems.
    pub fn render(&mut self) {
        self.context().run_render();
    }

    /// How far time has gone into the next tick, from 0 to 1.
    pub fn alpha(&self) -> f32 {
        self.sim.state.alpha
    }

    /// The number of the last tick: 0 after start-up.
    pub fn tick(&self) -> i32 {
        self.sim.state.tick
    }

    /// The ticks in a second, from the program's `settings`.
    pub fn tick_rate(&self) -> u32 {
        self.sim.state.declarations.settings.tick_rate
    }

    /// Sets the most ticks that one [`advance`](Self::advance) runs; time beyond them is dropped.
    /// At first it is an eighth of a second's worth.
    pub fn set_catch_up_limit(&mut self, ticks: u32) {
        self.clock.catch_up_limit = Some(ticks.max(1));
    }

    /// Does nothing: every write is visible to bevy's `Changed<T>`.
    #[doc(hidden)]
    pub fn track_changes(&mut self) {}

    /// Where the host reports keys, buttons, sticks and text, and changes the bindings.
    pub fn controls(&mut self) -> &mut Controls {
        &mut self.sim.state.controls
    }

    /// The events delivered up to the end of the last [`advance`](Self::advance) or
    /// [`step`](Self::step), and since the one before it, in order.
    pub fn events(&self) -> &[Raised<P::Event>] {
        &self.events
    }

    /// Raises an event to all, at the start of the next tick.
    pub fn raise(&mut self, event: impl Into<P::Event>) {
        self.post(event.into(), None);
    }

    /// Raises an event to one entity, at the start of the next tick.
    pub fn raise_to(&mut self, event: impl Into<P::Event>, target: EntityId) {
        self.post(event.into(), Some(target));
    }

    /// Spawns an archetype now, and starts its machines.
    ///
    /// # Errors
    ///
    /// Gives the fault if one of the archetype's values has one.
    pub fn spawn(&mut self, archetype: impl Archetype<P>) -> Result<EntityId, Fault> {
        self.before_host_change();
        let unit = self.sim.state.units.host();
        let (backend, mut game) = self.sim.parts();
        let spawned = game.outside_turn(unit, |game| backend.spawn(game, archetype));
        backend.publish(&mut game);
        spawned
    }

    /// Despawns an entity now, as the `despawn` statement does.
    pub fn despawn(&mut self, entity: EntityId) {
        self.before_host_change();
        self.sim.change(|game| {
            game.despawn(entity);
            game.settle();
        });
    }

    /// Whether the entity is still there.
    pub fn is_alive(&self, entity: EntityId) -> bool {
        self.entity(entity).is_some()
    }

    /// One of the program's components, if the entity is there and has it.
    pub fn get<T: Stored<P>>(&self, entity: EntityId) -> Option<&T> {
        self.sim.state.storage.assert_own(&self.sim.world);
        P::Backend::find(&self.sim.state.storage, &self.sim.world, entity)
    }

    /// One of the program's components, to change, if the entity is there and has it.
    pub fn get_mut<T: Stored<P>>(&mut self, entity: EntityId) -> Option<&mut T> {
        self.sim.state.storage.assert_own(&self.sim.world);
        self.before_host_change();
        self.sim.end_look();
        P::Backend::find_mut(&mut self.sim.state.storage, &mut self.sim.world, entity)
    }

    /// The value that a component had at the start of the last tick.
    pub fn previous<T: KeepsPrevious<P>>(&self, entity: EntityId) -> Option<&T> {
        self.get::<Previous<T, P>>(entity)
            .map(|previous| &previous.0)
    }

    /// A resource or a game-wide machine.
    ///
    /// # Panics
    ///
    /// If it is not in the world: the host has removed it or never put it there, or a machine
    /// faulted in its first fields.
    #[track_caller]
    pub fn resource<R: Global<P>>(&self) -> &R {
        match self.sim.world.get_resource() {
            Some(resource) => resource,
            None => missing::<R>(),
        }
    }

    /// A resource or a game-wide machine, to change.
    ///
    /// # Panics
    ///
    /// As [`resource`](Self::resource) does.
    #[track_caller]
    pub fn resource_mut<R: Global<P>>(&mut self) -> &mut R {
        self.before_host_change();
        self.sim.end_look();
        self.sim.state.storage.host.had_world |= P::Backend::IS_LIVE;
        match self.sim.world.get_resource_mut::<R>() {
            Some(resource) => resource.into_inner(),
            None => missing::<R>(),
        }
    }

    /// Prepares a bevy query, to run over [`world`](Self::world) in each frame.
    pub fn query<D: QueryData>(&mut self) -> QueryState<D> {
        self.query_filtered()
    }

    /// Prepares a bevy query with a filter.
    pub fn query_filtered<D: QueryData, F: QueryFilter>(&mut self) -> QueryState<D, F> {
        let known = self.sim.world.components().len();
        let mut query = self.sim.world.query_filtered();
        // It may ask for a component that is not in bevy's tables yet.
        if P::Backend::IS_LIVE || self.sim.state.storage.has_packed() {
            self.sim.state.storage.host.had_world |= self.sim.world.components().len() > known;
            self.context();
            query.update_archetypes(&self.sim.world);
        }
        query
    }

    /// The world, to read and to run queries over.
    ///
    /// `Changed` and `Added` find what has happened since the host's last look before the latest
    /// [`advance`](Self::advance) or [`step`](Self::step).
    pub fn world(&self) -> &World {
        self.sim.tracking.note_look();
        &self.sim.world
    }

    /// The world, to do anything with. `on cleanup` hears of an entity that the host despawns here.
    ///
    /// The game then checks what it remembers about the world, which takes a look at each entity.
    ///
    /// # Panics
    ///
    /// The game panics later if the world was replaced by another.
    pub fn world_mut(&mut self) -> &mut World {
        self.before_host_change();
        self.sim.tracking.note_look();
        self.sim.end_look();
        self.sim.state.storage.host.had_world = true;
        &mut self.sim.world
    }

    /// The handle of one of the game's entities, from bevy's id.
    pub fn handle(&self, entity: Entity) -> Option<EntityId> {
        self.sim.state.storage.assert_own(&self.sim.world);
        self.sim
            .state
            .storage
            .registry
            .handle(&self.sim.world, entity)
    }

    /// Bevy's id of an entity, unless it is gone.
    pub fn entity(&self, handle: EntityId) -> Option<Entity> {
        self.sim.state.storage.assert_own(&self.sim.world);
        self.sim
            .state
            .storage
            .registry
            .entity(&self.sim.world, handle)
    }

    /// The first fault at each place, with its count.
    pub fn faults(&self) -> &[Fault] {
        &self.sim.state.reports.faults.list
    }

    /// The number of faults so far, repeats included.
    pub fn fault_count(&self) -> u64 {
        self.sim.state.reports.faults.total()
    }

    fn run(&mut self, ticks: u32) {
        self.begin_frame();
        if ticks > 0 {
            self.release_stale_input();
        }
        self.run_ticks(ticks);
    }

    /// Takes any edit, and forgets the events that the host has had its chance to see.
    pub(super) fn begin_frame(&mut self) {
        self.sim.forget_seen_changes();
        self.take_edit();
        if !self.sim.is_embedded {
            self.events.clear();
        }
    }

    /// Adds their events to those of the frame. No edit comes between them.
    pub(crate) fn run_ticks(&mut self, ticks: u32) {
        for _ in 0..ticks {
            match &mut self.recorder {
                Some(recorder) => recorder.run_tick(&mut self.sim),
                None => self.sim.context().run_tick(),
            }
            let is_due = self.sim.state.tick % TICKS_BETWEEN_UPKEEP == 0
                || self.sim.state.storage.registry.released >= DEATHS_BETWEEN_UPKEEP;
            if is_due && !self.sim.is_embedded {
                self.context().editor().maintain_world();
            }
        }
        match ticks {
            0 => self.watch_deliveries(),
            _ if self.watch.is_some() => self.watch = None,
            _ => {}
        }
        (self.sim.backend).events_out(&mut self.sim.state.mailbox.delivered, &mut self.events);
        if P::Backend::IS_LIVE && ticks > 0 {
            self.sim.change(|_| ());
        }
    }

    pub(crate) fn post(&mut self, event: P::Event, target: Option<EntityId>) {
        let (backend, mut game) = self.sim.parts();
        let event = backend.event_in(&mut game, event);
        self.sim
            .state
            .mailbox
            .inbox
            .extend(event.map(|event| (event, target)));
    }

    /// For work that changes no entity and no resource, or that [`Self::change`] follows.
    #[doc(hidden)]
    #[inline]
    pub fn context(&mut self) -> Context<'_, Engine<P>> {
        self.sim.context()
    }
}

impl<P: Program<Backend = Direct>> Game<P> {
    /// Starts a game whose program is an interpreter.
    #[doc(hidden)]
    pub fn with_code(world: World, seed: u64, code: Code) -> Self {
        Self::start(world, seed, Direct, code)
    }
}

impl<P: Program> fmt::Debug for Game<P> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Game")
            .field("seed", &self.seed())
            .field("tick", &self.tick())
            .field("fault_count", &self.fault_count())
            .finish_non_exhaustive()
    }
}

/// Bevy's own message names the type only with its `debug` feature.
#[cold]
#[track_caller]
fn missing<R>() -> ! {
    let name = std::any::type_name::<R>();
    panic!("the resource `{name}` is not in the game's world")
}

#[cfg(test)]
mod tests {
    use crate::data::Value;
    use crate::tick::{Description, Direct};
    use crate::{Game, Program};

    struct Empty;

    impl Program for Empty {
        type Event = ();
        type Backend = Direct;

        fn describe(_: &mut Description<'_, Self>) {}

        fn event_to_value((): &()) -> (usize, Value) {
            (0, Value::Null)
        }

        fn event_from_value(_: usize, _: &Value) -> Option<()> {
            None
        }
    }

    /// A game whose observers have run looks at each of its entities.
    #[test]
    fn upkeep_is_not_taken_for_the_work_of_an_observer() {
        let mut game = Game::<Empty>::new(0);
        let first = game.world().read_change_tick();
        for _ in 0..200 {
            game.step();
            assert!(!game.sim.state.storage.host.observers_ran);
        }
        assert_ne!(game.world().read_change_tick(), first);
    }
}
