//! The one queue of events, `goto`s, starts of machines and notices of death.

use std::collections::{HashMap, VecDeque};

use gamelang_builtins::{Cause, MAX_QUEUED};

use super::context::{Access, Context};
use super::description::Unit;
use super::fault::Outcome;
use super::program::Program;
use super::state::Effect;
use super::tracing::{Inquiry, Origin};
use crate::EntityId;

/// An event that the game has delivered.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Raised<E> {
    /// One of the program's events, with its fields.
    pub event: E,
    /// The entity that it was addressed to, if not to all.
    pub target: Option<EntityId>,
    /// The tick in which it was delivered.
    pub tick: i32,
    /// Whether the host raised it, and not the program or its input.
    pub is_from_host: bool,
}

impl<E> Raised<E> {
    /// The same delivery, with the event in another form.
    #[doc(hidden)]
    pub fn convert<T>(self, convert: impl FnOnce(E) -> Option<T>) -> Option<Raised<T>> {
        Some(Raised {
            event: convert(self.event)?,
            target: self.target,
            tick: self.tick,
            is_from_host: self.is_from_host,
        })
    }
}

/// How an entity died.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Death {
    /// By a `despawn` statement.
    Despawned,
    /// With the state that its archetype is `in`.
    Ended,
}

pub(crate) struct Queue<P: Program> {
    pub(crate) jobs: VecDeque<Job<P>>,
    /// Those that will be gone when the queue is empty.
    pub(crate) dead: Vec<EntityId>,
    /// How many starts are queued, by unit and spawn number, of the machines that hear events.
    starts: HashMap<(usize, u64), usize>,
    /// It is being worked off, or must wait.
    pub(crate) is_held: bool,
    joined: usize,
    /// What a traced program has said of the job at hand.
    pub(crate) inquiry: Inquiry,
}

pub(crate) enum Job<P: Program> {
    Event(P::Event, Option<EntityId>),
    HostEvent(P::Event, Option<EntityId>),
    Death(EntityId, Death),
    Call(Unit, EntityId, Call<P>),
    /// Only in a traced program.
    Traced(Box<(Origin, Job<P>)>),
}

type Call<P> = Box<dyn FnOnce(&mut Context<'_, P>) -> Outcome + Send + Sync>;

impl<P: Program> Context<'_, P> {
    #[inline]
    pub fn raise(&mut self, event: P::Event) {
        self.enqueue(Job::Event(event, None));
    }

    #[inline]
    pub fn raise_to(&mut self, event: P::Event, target: EntityId) {
        self.enqueue(Job::Event(event, Some(target)));
    }

    /// Queues a turn of a machine. It is dropped if its entity is dead by then.
    pub fn queue_turn(
        &mut self,
        unit: Unit,
        entity: Option<EntityId>,
        turn: impl FnOnce(&mut Context<'_, P>) -> Outcome + Send + Sync + 'static,
    ) {
        self.enqueue(Job::Call(
            unit,
            entity.unwrap_or(EntityId::NONE),
            Box::new(turn),
        ));
    }

    /// Queues the start of a machine that an entity has just got.
    pub fn queue_start(
        &mut self,
        unit: Unit,
        entity: EntityId,
        start: impl FnOnce(&mut Context<'_, P>) -> Outcome + Send + Sync + 'static,
    ) {
        let (state, key) = (self.state_mut(), (unit.0, entity.number()));
        if state.units[unit.0].hears.is_empty() {
            return self.queue_turn(unit, Some(entity), start);
        }
        *state.queue.starts.entry(key).or_default() += 1;
        self.queue_turn(unit, Some(entity), move |game| {
            let starts = &mut game.state_mut().queue.starts;
            if let Some(count @ 2..) = starts.remove(&key) {
                starts.insert(key, count - 1);
            }
            start(game)
        });
    }

    /// Whether a start of the running machine is still queued for the entity. If so, the event at
    /// hand was raised before its latest `add`.
    #[inline]
    pub fn is_start_queued(&self, entity: EntityId) -> bool {
        let starts = &self.state().queue.starts;
        !starts.is_empty() && starts.contains_key(&(self.turn.unit.0, entity.number()))
    }

    /// Runs several units before any of what they queue.
    pub fn hold_queue(&mut self, units: impl FnOnce(&mut Self)) {
        self.state_mut().queue.is_held = true;
        self.open_queue_budget();
        units(self);
        self.state_mut().queue.is_held = false;
        self.end_run();
    }

    #[inline]
    pub(crate) fn enqueue(&mut self, job: Job<P>) {
        if let Access::Frozen { outbox, .. } = &mut self.access {
            return outbox.post(self.turn.entity, Effect::Queue(job));
        }
        let queue = &mut self.state_mut().queue;
        if queue.joined < MAX_QUEUED {
            queue.joined += usize::from(queue.is_held);
            queue.jobs.push_back(job);
        }
    }

    pub(crate) fn work_off_queue(&mut self) {
        self.state_mut().queue.is_held = true;
        self.open_queue_budget();
        loop {
            self.work_off_jobs();
            if !self.state().queue.dead.is_empty() {
                self.despawn_dead();
            }
            if self.state().is_disturbed {
                self.catch_up_with_observers();
            }
            // Others may have gone with the dead.
            if self.state().queue.dead.is_empty() {
                break;
            }
        }
        let queue = &mut self.state_mut().queue;
        queue.is_held = false;
        queue.joined = 0;
    }

    fn work_off_jobs(&mut self) {
        while let Some(job) = self.state_mut().queue.jobs.pop_front() {
            self.work(job);
            if self.state().queue.joined >= MAX_QUEUED {
                self.state_mut().queue.jobs.clear();
                self.report_limit(Cause::QueueOverflow);
            } else if self.is_queue_over_budget() && !self.state().queue.jobs.is_empty() {
                self.state_mut().queue.jobs.clear();
                self.report_limit(Cause::OverBudget);
            }
        }
        // Those that are left have been dropped.
        self.state_mut().queue.starts.clear();
        self.state_mut().profile_switch(None);
    }

    /// A turn that was put off, unless its entity has died.
    pub(crate) fn late_turn(
        &mut self,
        unit: Unit,
        entity: EntityId,
        turn: impl FnOnce(&mut Self) -> Outcome,
    ) {
        if entity == EntityId::NONE || self.is_alive(entity) {
            self.count_run(unit);
            self.take_turn(entity, turn);
        }
    }

    pub(crate) fn work(&mut self, job: Job<P>) {
        let is_from_host = matches!(job, Job::HostEvent(..));
        match job {
            Job::Event(event, target) | Job::HostEvent(event, target) => {
                P::deliver(self, &event, target);
                let state = self.state_mut();
                state.delivered.push(Raised {
                    event,
                    target,
                    tick: state.tick,
                    is_from_host,
                });
            }
            Job::Death(entity, death) => P::deliver_death(self, entity, death),
            Job::Call(unit, entity, call) => {
                self.late_turn(unit, entity, call);
                self.end_run();
            }
            Job::Traced(traced) => self.work_traced(*traced),
        }
    }
}

impl<P: Program> Queue<P> {
    #[inline]
    pub(crate) fn is_due(&self) -> bool {
        !self.jobs.is_empty() && !self.is_held
    }
}

impl<P: Program> Default for Queue<P> {
    fn default() -> Self {
        Self {
            jobs: VecDeque::new(),
            dead: Vec::new(),
            starts: HashMap::new(),
            is_held: false,
            joined: 0,
            inquiry: Inquiry::default(),
        }
    }
}
