//! A game's state, and the one value through which running code reaches it.
//!
//! The state holds code that waits to run, which takes a context, which holds the state. So these
//! types are declared together. Their methods are with the work that they do.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use bevy_ecs::storage::{Table, TableId};
use bevy_ecs::world::World;

use super::fault::Outcome;
use super::state::{
    Budget, Conditions, Death, Declarations, HistoryMarks, Job, Mailbox, Meter, Outbox, Queue,
    Reports, Scheduler, Turn, Unit, Units,
};
use crate::data::Value;
use crate::input::Controls;
use crate::inspection::ArchetypeTable;
use crate::world::{Filter, Storage, WorldEditor};
use crate::{EntityId, List, output};

/// The game, as a turn sees it.
pub struct Context<'a, P: HasEvents> {
    pub(crate) access: Access<'a, P>,
    pub(crate) turn: Turn,
}

// With a fixed layout all variants keep `world` and `state` in one place, so reading needs no branch.
#[repr(usize)]
pub(crate) enum Access<'a, P: HasEvents> {
    /// Turns run in order, and what they do happens at once.
    Whole {
        world: &'a mut World,
        state: &'a mut State<P>,
    },
    /// Turns run in order too, but hold references into storage, which must stay where it is.
    Lending {
        world: &'a mut World,
        state: &'a mut State<P>,
    },
    /// In a column loop or on another thread: the game stands still, and what turns do to it waits
    /// in the outbox.
    Frozen {
        world: &'a World,
        state: &'a State<P>,
        outbox: &'a mut Outbox<Effect<P>>,
    },
}

/// All that a running game keeps outside the bevy world.
pub struct State<P: HasEvents> {
    pub(crate) seed: u64,
    pub(crate) tick: i32,
    pub(crate) alpha: f32,
    pub(crate) declarations: Declarations,
    pub(crate) archetypes: ArchetypeTable<Spawner<P>>,
    pub(super) double_buffered: Vec<DoubleBuffered<P>>,
    /// An entity dies with the one that this relates it to.
    pub(super) ownership: Option<Arc<Relation<P>>>,
    pub(crate) storage: Storage,
    /// The last spawn number when the tick began, and when the latest event's delivery did.
    pub(super) spawned_before_tick: u64,
    pub(super) spawned_before_event: u64,
    pub(crate) controls: Controls,
    pub(crate) mailbox: Mailbox<P::Event>,
    pub(super) queue: Queue<P::Event, Call<P>>,
    /// The running unit's `add`s and `remove`s, each with how long the queue was when it was made.
    pub(crate) changes: Vec<(usize, Deferred<P>)>,
    /// An empty outbox, kept for its memory.
    pub(super) spare_outbox: Option<Box<Outbox<Effect<P>>>>,
    /// Those that the last pass with sleepers found awake, kept for its memory.
    pub(super) awake: List<EntityId>,
    pub(crate) units: Units,
    pub(crate) scheduler: Scheduler<Work<P>>,
    pub(crate) reports: Reports,
    pub(crate) test_conditions: Conditions,
    pub(crate) history: HistoryMarks,
}

/// All that the state knows of its program. Every `Program` has it.
pub trait HasEvents: 'static {
    type Event: Send + Sync + 'static;
}

/// Something to do to the game later.
pub(crate) type Deferred<P> = Box<dyn FnOnce(&mut Context<'_, P>) + Send + Sync>;

/// A turn that waits in the queue.
pub(crate) type Call<P> = Box<dyn FnOnce(&mut Context<'_, P>) -> Outcome + Send + Sync>;

/// Spawns the archetype with this number, from a fitting value for each parameter.
pub type Spawner<P> = fn(&mut Context<'_, P>, usize, &[Value]) -> Outcome<EntityId>;

/// What a turn of a frozen pass does to the game. The common ones need no allocation.
pub(crate) enum Effect<P: HasEvents> {
    Queue(Job<P::Event, Call<P>>),
    Kill(EntityId, Death),
    Other(Deferred<P>),
}

/// A component that keeps previous values.
pub(crate) struct DoubleBuffered<P: HasEvents> {
    pub(crate) column: usize,
    pub(crate) paired: Filter,
    pub(crate) lacking: Filter,
    pub(crate) orphaned: Filter,
    /// Takes `column` and `paired`.
    pub(crate) copy: fn(&mut Context<'_, P>, usize, Filter),
    /// Takes `column`, `lacking` and `orphaned`.
    pub(super) repair: fn(&mut Context<'_, P>, usize, Filter, Filter),
}

/// A component that wraps a handle. Nothing writes it in place.
pub(crate) struct Relation<P: HasEvents> {
    /// Passes all that have it, `Disabled` or not.
    pub(super) filter: Filter,
    pub(super) target: Box<ReadTarget<P>>,
}

type ReadTarget<P> = dyn Fn(&Context<'_, P>, EntityId) -> Option<EntityId> + Send + Sync;

/// A pass's turns. They may run only under its loans, and only once for each row.
pub(crate) enum Work<P: HasEvents> {
    Columns(Vec<TableId>, Box<SliceTurns<P>>),
    InOrder(Box<AllTurns<P>>),
}

type SliceTurns<P> = dyn Fn(&Slice<'_, P>, &mut Outbox<Effect<P>>) + Send + Sync;

type AllTurns<P> = dyn Fn(&mut Context<'_, P>) + Send + Sync;

/// Rows of one table, for which a frozen pass takes its turns.
pub(crate) struct Slice<'a, P: HasEvents> {
    pub(crate) world: &'a World,
    pub(crate) state: &'a State<P>,
    pub(crate) run: &'a Turn,
    pub(crate) table: &'a Table,
    pub(crate) rows: Range<usize>,
    /// Set for a turn that is retried, in spawn order.
    pub(super) budget: Option<&'a Cell<Meter>>,
}

impl<P: HasEvents> State<P> {
    #[inline]
    pub(super) fn budget(&self) -> Budget {
        Budget::new(self.declarations.settings.budget, self.tick)
    }

    #[inline]
    pub(super) fn wants_in_batch(&self, unit: Unit) -> bool {
        self.scheduler.wants_in_batch(&self.units, unit)
    }
}

impl<'a, P: HasEvents> Context<'a, P> {
    #[inline]
    pub(super) fn frozen(
        world: &'a World,
        state: &'a State<P>,
        outbox: &'a mut Outbox<Effect<P>>,
        turn: Turn,
    ) -> Self {
        let access = Access::Frozen {
            world,
            state,
            outbox,
        };
        Self { access, turn }
    }

    #[inline]
    pub fn tick(&self) -> i32 {
        self.state().tick
    }

    #[inline]
    pub fn alpha(&self) -> f32 {
        self.state().alpha
    }

    #[inline]
    pub fn input(&self) -> &Controls {
        &self.state().controls
    }

    pub fn print(&mut self, line: String) {
        if !self.state().reports.is_repeating {
            let witness = self.state().test_conditions.witness;
            self.in_order(move |_| witness.unwrap_or(output::print)(&line));
        }
    }

    #[inline]
    pub(crate) fn parts(&self) -> (&World, &State<P>) {
        match &self.access {
            Access::Whole { world, state } | Access::Lending { world, state } => (world, state),
            Access::Frozen { world, state, .. } => (world, state),
        }
    }

    #[inline]
    pub(crate) fn state(&self) -> &State<P> {
        self.parts().1
    }

    /// The game to write to, unless it is frozen. Storage must stay where it is.
    #[inline]
    pub(super) fn unfrozen(&mut self) -> Option<(&mut World, &mut State<P>)> {
        match &mut self.access {
            Access::Whole { world, state } | Access::Lending { world, state } => {
                Some((world, state))
            }
            Access::Frozen { .. } => None,
        }
    }

    /// The game to write to. The compiler plans no frozen pass around code that needs this.
    #[inline]
    pub(crate) fn writable(&mut self) -> (&mut World, &mut State<P>) {
        self.unfrozen()
            .expect("a frozen pass changes the game only through its outbox")
    }

    /// The game to change in any way. The compiler lends nothing to code that needs this.
    #[inline]
    pub(crate) fn parts_mut(&mut self) -> (&mut World, &mut State<P>) {
        match &mut self.access {
            Access::Whole { world, state } => (world, state),
            _ => panic!("a pass that borrows from storage cannot rearrange it"),
        }
    }

    #[inline]
    pub(crate) fn state_mut(&mut self) -> &mut State<P> {
        self.writable().1
    }

    #[inline]
    pub(crate) fn storage(&self) -> (&World, &Storage) {
        let (world, state) = self.parts();
        (world, &state.storage)
    }

    /// It panics as [`Self::parts_mut`] does.
    #[inline]
    pub(super) fn storage_mut(&mut self) -> (&mut World, &mut Storage) {
        let (world, state) = self.parts_mut();
        (world, &mut state.storage)
    }

    /// For structural changes. It panics in a pass that borrows from storage.
    #[inline]
    pub fn editor(&mut self) -> WorldEditor<'_> {
        let (world, storage) = self.storage_mut();
        WorldEditor { world, storage }
    }

    /// Does something whose order can be seen: now, or after a frozen pass by spawn number.
    #[inline]
    pub(super) fn in_order(
        &mut self,
        effect: impl FnOnce(&mut Context<'_, P>) + Send + Sync + 'static,
    ) {
        match &mut self.access {
            Access::Frozen { outbox, .. } => {
                let (entity, effect) = (self.turn.entity, Effect::Other(Box::new(effect)));
                match self.turn.fused_ahead {
                    Some(position) => outbox.ahead.push((position, entity, effect)),
                    None => outbox.post(entity, || effect),
                }
            }
            _ => effect(self),
        }
    }
}
