//! All that a running game keeps outside the bevy world.

mod meter;
mod outbox;
mod profile;
mod profiler;
mod thread_policy;
pub(crate) mod threads;
mod trace;

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicPtr};
use std::time::Duration;

use bevy_ecs::component::{Component, ComponentId, Mutable};
use bevy_ecs::resource::Resource;
use bevy_ecs::world::{World, WorldId};
use gamelang_builtins::input::Table;
use gamelang_builtins::schema::Schema;

pub(crate) use self::meter::Meter;
pub(crate) use self::outbox::{Effect, Outbox};
pub use self::profile::{Profile, UnitTime};
use self::profiler::Profiler;
use self::thread_policy::ThreadPolicy;
use self::trace::Log;
pub use self::trace::{NotTraced, TraceEntry, TraceKind};
use super::catch_up::Hooks;
use super::context::Context;
use super::description::{Description, Filter, Settings, Unit};
use super::entities::Change;
use super::events::{Queue, Raised};
use super::fault::Faults;
use super::passes::Batch;
use super::program::{Code, Program};
use super::reading::VariantNamer;
use crate::data::{Codecs, Value};
use crate::history::{Members, Recorder, Shelf, carry};
use crate::host::Conditions;
use crate::input::Controls;
use crate::inspection::Catalogue;
use crate::saving::Outline;
use crate::world::{
    Borrowers, Conversion, Copier, Guest, Index, Indexes, Notices, Registry, SpawnBuffer, Store,
};
use crate::{EntityId, Text};

pub struct State<P: Program> {
    pub(crate) settings: Settings,
    pub(crate) code: Code,
    pub(crate) seed: u64,
    pub(crate) tick: i32,
    pub(crate) alpha: f32,
    pub(crate) controls: Controls,
    pub(crate) faults: Faults,
    pub(crate) registry: Registry,
    /// What the host has raised for the next tick.
    pub(crate) inbox: Vec<(P::Event, Option<EntityId>)>,
    /// The events delivered since the host last took them.
    pub(crate) delivered: Vec<Raised<P::Event>>,
    /// The host has seen the world. Until then all in it counts as changed, and passes mark nothing.
    pub(crate) is_watched: bool,
    pub(crate) thread_policy: ThreadPolicy,
    /// This tick times its passes, for the thread policy or for the profiler.
    pub(crate) is_timed: bool,
    pub(crate) profiler: Option<Box<Profiler>>,
    /// The host has had the world to itself, so nothing remembered about it can be trusted.
    pub(crate) host_had_world: bool,
    /// The host's observers or hooks have run in this tick, and may have changed anything.
    pub(crate) is_disturbed: bool,
    /// The same, since a live game last copied its values out.
    pub(crate) was_disturbed: bool,
    pub(crate) hooks: Hooks,
    /// The world is an app's, which does its upkeep and takes the events.
    pub(crate) is_embedded: bool,
    /// The tick has run before, so it prints nothing.
    pub(crate) is_repeating: bool,
    pub(crate) trace: Log,
    pub(crate) recorder: Option<Box<Recorder>>,
    /// The unit in whose name the host spawns.
    pub(crate) host_unit: Unit,
    /// What happens around each tick of a test.
    pub(crate) test_conditions: Conditions,
    pub(crate) schema: Arc<Schema>,
    /// The schema again, with the actions. Each version of a live program has its own.
    pub(crate) outline: Arc<Outline>,
    /// What live edits have dropped, latest first.
    pub(crate) shelves: Vec<Shelf>,
    pub(crate) codecs: Arc<Codecs>,
    pub(crate) archetypes: Catalogue<P>,
    /// By the position of each extern enum in the schema.
    pub(crate) variant_namers: HashMap<usize, VariantNamer>,
    /// The filter that all of the game's entities pass.
    pub(crate) everyone: Filter,
    /// Who was in each table at the last snapshot.
    pub(crate) members: BTreeMap<u32, Arc<Members>>,
    /// The world that the ids in here belong to.
    pub(crate) world: WorldId,
    pub(crate) active_contexts: Vec<bool>,
    pub(crate) columns: Vec<Column>,
    pub(crate) buffered: Vec<Buffered<P>>,
    pub(crate) globals: Vec<GlobalEntry>,
    /// The values of an interpreted program's resources, by the positions of `globals`.
    pub(crate) global_cells: Vec<Option<Value>>,
    pub(crate) has_cached_globals: AtomicBool,
    pub(crate) units: Vec<UnitEntry>,
    /// The units whose `runs` is not zero.
    pub(crate) counted_units: Vec<Unit>,
    pub(crate) indexes: Indexes,
    pub(crate) queue: Queue<P>,
    /// The running unit's `add`s and `remove`s, each with how long the queue was when it was made.
    pub(crate) changes: Vec<(usize, Change<P>)>,
    pub(crate) spawn_buffer: SpawnBuffer,
    /// An empty outbox, kept for its memory.
    pub(crate) spare_outbox: Option<Box<Outbox<P>>>,
    pub(crate) batch: Batch<P>,
}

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

/// A component that keeps previous values.
pub(crate) struct Buffered<P: Program> {
    pub(crate) column: usize,
    pub(crate) paired: Filter,
    pub(crate) lacking: Filter,
    pub(crate) orphaned: Filter,
    /// Takes `column` and `paired`.
    pub(crate) copy: fn(&mut Context<'_, P>, usize, Filter),
    /// Takes `column`, `lacking` and `orphaned`.
    pub(crate) mend: fn(&mut Context<'_, P>, usize, Filter, Filter),
}

/// A resource or a game-wide machine.
pub(crate) struct GlobalEntry {
    pub(crate) id: ComponentId,
    pub(crate) type_id: TypeId,
    /// Puts the default back if the host has removed it.
    pub(crate) restore: Option<fn(&mut World)>,
    pub(crate) is_extern: bool,
    /// Moves it to another world.
    pub(crate) carry: fn(&mut World, &mut World),
    /// There if snapshots hold it.
    pub(crate) copier: Option<Arc<dyn Copier>>,
    /// Where the value is, or null if it has not been looked up. See `storage`.
    pub(crate) readable: AtomicPtr<u8>,
    /// The same, once it has been marked as changed.
    pub(crate) writable: AtomicPtr<u8>,
    pub(crate) borrowers: Borrowers,
}

pub(crate) struct UnitEntry {
    pub(crate) name: Text,
    pub(crate) file: Text,
    pub(crate) line: u32,
    pub(crate) name_hash: u64,
    pub(crate) draws: bool,
    pub(crate) spawns_in_bulk: bool,
    pub(crate) hears: Vec<usize>,
    /// How often it has run in this tick, if it draws.
    pub(crate) runs: u32,
    /// The processor time of its pass, when that was last timed.
    pub(crate) cost: Duration,
}

impl<P: Program> State<P> {
    /// Registers the program with the world. Nothing runs yet.
    pub(crate) fn new(world: &mut World, seed: u64, code: Code) -> Self {
        Self::beside(world, seed, code, None)
    }

    /// The same, in a world that may hold other games.
    pub(crate) fn beside(world: &mut World, seed: u64, code: Code, guest: Option<Guest>) -> Self {
        let mut state = Self {
            settings: Settings::default(),
            code,
            seed,
            tick: 0,
            alpha: 0.0,
            controls: Controls::new(Table::default()),
            faults: Faults::default(),
            registry: Registry::new(world, guest, P::MAY_CLEAN_UP),
            inbox: Vec::new(),
            delivered: Vec::new(),
            is_watched: false,
            thread_policy: ThreadPolicy::default(),
            is_timed: false,
            profiler: None,
            host_had_world: true,
            is_disturbed: false,
            was_disturbed: false,
            hooks: Hooks::default(),
            is_embedded: false,
            is_repeating: false,
            trace: Log::default(),
            recorder: None,
            host_unit: Unit(0),
            test_conditions: Conditions::default(),
            schema: Arc::default(),
            outline: Arc::default(),
            shelves: Vec::new(),
            codecs: Arc::default(),
            archetypes: Catalogue::default(),
            variant_namers: HashMap::new(),
            everyone: Filter(0),
            members: BTreeMap::new(),
            world: world.id(),
            active_contexts: Vec::new(),
            columns: Vec::new(),
            buffered: Vec::new(),
            globals: Vec::new(),
            global_cells: Vec::new(),
            has_cached_globals: AtomicBool::new(false),
            units: Vec::new(),
            counted_units: Vec::new(),
            indexes: Indexes::new(world),
            queue: Queue::default(),
            changes: Vec::new(),
            spawn_buffer: SpawnBuffer::default(),
            spare_outbox: None,
            batch: Batch::default(),
        };
        P::describe(&mut Description {
            world,
            state: &mut state,
        });
        state.everyone = state.indexes.add(Index::new(state.registry.column)).0;
        state.indexes.follow(&state.columns, &[]);
        Notices::cover(world, &state.columns);
        state.host_unit = state.add_unit(Text::literal("the host"), "", 0);
        let actions = state.controls.actions(0).iter();
        state.outline = Arc::new(Outline {
            schema: state.schema.clone(),
            actions: actions.map(|action| action.name.clone()).collect(),
            tick_rate: Some(state.settings.tick_rate),
            kits: std::mem::take(&mut state.archetypes.kits),
        });
        state
    }

    #[inline]
    pub(crate) fn assert_own(&self, world: &World) {
        assert!(
            world.id() == self.world,
            "a game's world cannot be replaced by another"
        );
    }

    pub(crate) fn keep_component<T: Component<Mutability = Mutable> + Clone>(&mut self) {
        Arc::make_mut(&mut self.codecs).choose_state(TypeId::of::<T>());
        for column in (self.columns.iter_mut()).filter(|it| it.type_id == TypeId::of::<T>()) {
            (column.store).get_or_insert_with(|| Conversion::<T>::host().store());
        }
    }

    pub(crate) fn keep_resource<R: Resource<Mutability = Mutable> + Clone>(&mut self) {
        Arc::make_mut(&mut self.codecs).choose_state(TypeId::of::<R>());
        for global in (self.globals.iter_mut()).filter(|it| it.type_id == TypeId::of::<R>()) {
            (global.copier).get_or_insert_with(|| Arc::new(Conversion::<R>::host()));
        }
    }

    /// Makes it as if no unit had run in this tick.
    #[inline]
    pub(crate) fn forget_runs(&mut self) {
        for unit in self.counted_units.drain(..) {
            self.units[unit.0].runs = 0;
        }
    }

    /// Adds a unit that the program did not describe. It may draw random numbers.
    pub(crate) fn add_unit(&mut self, name: Text, file: &str, line: u32) -> Unit {
        self.units.push(UnitEntry {
            draws: true,
            ..UnitEntry::new(name, file, line)
        });
        Unit(self.units.len() - 1)
    }
}

impl UnitEntry {
    pub(crate) fn new(name: Text, file: &str, line: u32) -> Self {
        Self {
            name_hash: gamelang_builtins::random::name_hash(&name),
            name,
            file: file.into(),
            line,
            draws: false,
            spawns_in_bulk: false,
            hears: Vec::new(),
            runs: 0,
            cost: Duration::ZERO,
        }
    }
}

struct Unused;

impl Column {
    pub(crate) fn is_used(&self) -> bool {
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
}

impl GlobalEntry {
    pub(crate) fn new<R: Resource>(
        id: ComponentId,
        restore: Option<fn(&mut World)>,
        copier: Option<Arc<dyn Copier>>,
    ) -> Self {
        Self {
            id,
            type_id: TypeId::of::<R>(),
            carry: carry::<R>,
            restore,
            is_extern: copier.is_none(),
            copier,
            readable: AtomicPtr::default(),
            writable: AtomicPtr::default(),
            borrowers: Borrowers::default(),
        }
    }
}
