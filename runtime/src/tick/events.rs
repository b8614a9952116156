//! Raising events, and draining the queue.

use std::ops::Range;

use gamelang_builtins::{Cause, MAX_QUEUED};

use super::context::{Access, Call, Context, Effect, State};
use super::fault::Outcome;
use super::program::Program;
use super::state::{Budget, Death, Job, Raised, Unit};
use crate::EntityId;
use crate::data::EventImage;
use crate::world::WorldEditor;

const LOOK_AHEAD: usize = 32;

impl<P: Program> Context<'_, P> {
    #[inline]
    pub fn raise(&mut self, event: P::Event) {
        self.enqueue_with(|| Job::Event(event, None));
    }

    #[inline]
    pub fn raise_to(&mut self, event: P::Event, target: EntityId) {
        self.enqueue_with(|| Job::Event(event, Some(target)));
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
        if state.units[unit].hears.is_empty() {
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
        self.turn.meter = self.state().budget().for_queue();
        units(self);
        self.state_mut().queue.is_held = false;
        self.end_run();
    }

    #[inline]
    pub(super) fn enqueue(&mut self, job: Job<P::Event, Call<P>>) {
        self.enqueue_with(|| job);
    }

    #[inline]
    fn enqueue_with(&mut self, job: impl FnOnce() -> Job<P::Event, Call<P>>) {
        if let Access::Frozen { outbox, .. } = &mut self.access {
            return outbox.post(self.turn.entity, || Effect::Queue(job()));
        }
        self.state_mut().queue.push(job);
    }

    pub(super) fn drain_queue(&mut self) {
        self.state_mut().queue.is_held = true;
        self.turn.meter = self.state().budget().for_queue();
        loop {
            self.run_jobs();
            if !self.state().queue.dead.is_empty() {
                let (world, state) = self.parts_mut();
                let storage = &mut state.storage;
                WorldEditor { world, storage }.despawn_dead(&mut state.queue.dead);
            }
            if self.state().storage.host.observers_ran {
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

    fn run_jobs(&mut self) {
        let (mut count, budget) = (0_usize, self.state().budget());
        while let Some(job) = self.state_mut().queue.jobs.pop_front() {
            if count.is_multiple_of(LOOK_AHEAD) && self.state().queue.jobs.len() >= LOOK_AHEAD {
                self.look_ahead();
            }
            count += 1;
            self.run_job(job);
            match self.exceeded_limit(budget) {
                Some(Cause::OverBudget) if self.state().queue.jobs.is_empty() => {}
                Some(cause) => {
                    self.state_mut().queue.jobs.clear();
                    self.report_limit(cause);
                }
                None => {}
            }
        }
        // Those that are left have been dropped.
        self.state_mut().queue.starts.clear();
        self.state_mut().scheduler.profiler.switch(None);
    }

    #[inline(always)]
    fn exceeded_limit(&self, budget: Budget) -> Option<Cause> {
        if self.state().queue.joined >= MAX_QUEUED {
            return Some(Cause::QueueOverflow);
        }
        (self.turn.meter.exceeds(budget)).then_some(Cause::OverBudget)
    }

    /// Brings the next events' targets into the cache. Here the misses overlap, where each handler
    /// would wait for its own.
    #[inline(never)]
    fn look_ahead(&self) {
        let (world, state) = self.parts();
        let next = state.queue.jobs.iter().take(LOOK_AHEAD);
        let is_there = |job: &&Job<_, _>| matches!(job, Job::Event(_, Some(target)) if state.storage.registry.locate(world, *target).is_some());
        std::hint::black_box(next.filter(is_there).count());
    }

    fn deliver_despawns(&mut self, mut positions: Range<usize>) {
        let budget = self.state().budget();
        for position in &mut positions {
            let entity = self.state().queue.dead[position].handle();
            P::deliver_death(self, entity, Death::Despawned);
            if self.exceeded_limit(budget).is_some() {
                break;
            }
        }
        if !positions.is_empty() {
            self.state_mut()
                .queue
                .jobs
                .push_front(Job::Despawns(positions));
        }
    }

    /// A turn that was put off, unless its entity has died.
    pub(super) fn deferred_turn(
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

    #[inline(always)]
    pub(super) fn run_job(&mut self, job: Job<P::Event, Call<P>>) {
        let is_from_host = matches!(job, Job::HostEvent(..));
        match job {
            Job::Event(event, target) | Job::HostEvent(event, target) => {
                let state = self.state_mut();
                state.spawned_before_event = state.storage.registry.spawned;
                P::deliver(self, &event, target);
                let state = self.state_mut();
                state.mailbox.delivered.push(Raised {
                    event,
                    target,
                    tick: state.tick,
                    is_from_host,
                });
            }
            Job::Death(entity, death) => P::deliver_death(self, entity, death),
            Job::Despawns(positions) => self.deliver_despawns(positions),
            Job::Call(unit, entity, call) => {
                self.deferred_turn(unit, entity, call);
                self.end_run();
            }
            Job::Traced(traced) => self.run_traced_job(*traced),
        }
    }
}

impl<P: Program> State<P> {
    pub(crate) fn inbox_image(&self) -> impl Iterator<Item = EventImage> {
        self.mailbox.inbox.iter().map(|&(ref event, target)| {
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
        self.mailbox.inbox.clear();
        self.mailbox
            .inbox
            .extend(events.into_iter().filter_map(raised));
    }
}
