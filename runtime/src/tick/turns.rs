//! Running a unit: its turns in spawn order, and what begins and ends each run.

use gamelang_builtins::{Cause, random};

use super::context::Context;
use super::fault::{At, Fault, Outcome, Stop};
use super::program::Program;
use super::stack;
use super::state::Unit;
use crate::EntityId;
use crate::data::Value;
use crate::world::Filter;

impl<P: Program> Context<'_, P> {
    /// Runs a unit without entities.
    #[inline]
    pub fn once(&mut self, unit: Unit, turn: impl FnOnce(&mut Self) -> Outcome) {
        self.begin_run(unit);
        self.take_turn(EntityId::NONE, turn);
        self.end_run();
    }

    /// Runs a unit for each of the filter's entities, in spawn order.
    #[inline]
    pub fn each(
        &mut self,
        unit: Unit,
        filter: Filter,
        turn: impl Fn(EntityId, &mut Self) -> Outcome,
    ) {
        self.begin_run(unit);
        let entities = self.query(filter);
        self.turn.meter.count_turns(entities.len());
        for entity in entities.iter() {
            if self.is_alive(*entity) {
                self.take_turn(*entity, |game| turn(*entity, game));
            }
        }
        self.end_run();
    }

    /// Runs a unit for the entities that an event reaches.
    #[inline]
    pub fn reach(
        &mut self,
        target: Option<EntityId>,
        unit: Unit,
        filter: Filter,
        turn: impl Fn(EntityId, &mut Self) -> Outcome,
    ) {
        match target {
            None => self.each(unit, filter, turn),
            Some(entity) if self.is_alive(entity) => self.single(entity, unit, filter, turn),
            Some(_) => self.begin_run(unit),
        }
    }

    /// Runs a unit for one entity, dead or alive, if it passes the filter.
    #[inline]
    pub fn single(
        &mut self,
        entity: EntityId,
        unit: Unit,
        filter: Filter,
        turn: impl FnOnce(EntityId, &mut Self) -> Outcome,
    ) {
        self.begin_run(unit);
        let (world, storage) = self.storage();
        if storage.registry.locate(world, entity).is_some_and(|at| {
            storage
                .indexes
                .reaches(filter, (world, &storage.registry), (entity, at))
        }) {
            self.take_turn(entity, |game| turn(entity, game));
            self.end_run();
        }
    }

    /// Runs a block whose fault ends only that block.
    #[inline]
    pub fn contain(&mut self, block: impl FnOnce(&mut Self) -> Outcome) {
        if let Err(stop) = block(self) {
            self.report(stop);
        }
    }

    /// Pays for a recursive call, and makes it.
    #[inline]
    pub fn recurse<T>(
        &mut self,
        file: &'static str,
        line: u32,
        call: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        self.descend().at(file, line)?;
        let result = stack::with_room((&raw const *self).addr(), || call(self));
        self.ascend();
        result
    }

    /// Pays for a recursive call. Unless that fails, [`Self::ascend`] must follow the call.
    #[inline]
    pub fn descend(&mut self) -> Result<(), Cause> {
        self.turn.descend()
    }

    #[inline]
    pub fn ascend(&mut self) {
        self.turn.ascend();
    }

    /// The bits of this turn's next random number.
    #[inline]
    pub fn draw(&mut self) -> u64 {
        self.turn.draw()
    }

    #[inline]
    pub fn random(&mut self) -> f32 {
        random::unit(self.draw())
    }

    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        random::chance(self.draw(), probability)
    }

    #[inline]
    pub fn random_between(&mut self, low: f32, high: f32) -> Result<f32, Cause> {
        random::between(self.draw(), low, high)
    }

    #[inline]
    pub fn random_int(&mut self, low: i32, high: i32) -> Result<i32, Cause> {
        random::integer(self.draw(), low, high)
    }

    #[inline]
    pub fn random_double(&mut self, low: f64, high: f64) -> Result<f64, Cause> {
        random::double(self.draw(), low, high)
    }

    #[inline]
    pub fn random_long(&mut self, low: i64, high: i64) -> Result<i64, Cause> {
        random::long(self.draw(), low, high)
    }

    #[inline(always)]
    pub(super) fn begin_run(&mut self, unit: Unit) {
        let state = self.state_mut();
        if !state.queue.is_held {
            let (budget, turns) = (
                state.declarations.settings.budget,
                state.storage.registry.population,
            );
            self.turn.meter = *state.scheduler.run_meter.get(budget, state.tick, turns);
        }
        self.count_run(unit);
    }

    /// Begins a run that spends from the budget at hand.
    #[inline(always)]
    pub(super) fn count_run(&mut self, unit: Unit) {
        self.turn.unit = unit;
        let state = self.state_mut();
        state.scheduler.profiler.switch(Some(unit));
        if let Some(key) = state.units.count_run(unit, state.seed, state.tick) {
            self.turn.key = key;
        }
    }

    /// Applies the unit's spawns, `add`s and `remove`s, and drains the queue unless it is part of
    /// that.
    #[inline(always)]
    pub(super) fn end_run(&mut self) {
        let state = self.state();
        let waiting =
            state.storage.spawn_buffer.count | state.changes.len() | state.queue.jobs.len();
        if waiting != 0 || state.storage.host.observers_ran {
            self.finish_waiting_work();
        }
    }

    #[inline(never)]
    fn finish_waiting_work(&mut self) {
        self.flush_spawns();
        if !self.state().changes.is_empty() {
            if !self.state().queue.is_held {
                self.turn.meter = self.state().budget().for_queue();
            }
            self.apply_changes();
        }
        if self.state().storage.host.observers_ran {
            self.catch_up_with_observers();
        }
        if self.state().queue.is_due() {
            self.drain_queue();
        }
    }

    #[inline(always)]
    pub(super) fn take_turn(&mut self, entity: EntityId, turn: impl FnOnce(&mut Self) -> Outcome) {
        self.turn
            .begin(entity, self.state().declarations.settings.fuel);
        if let Err(stop) = turn(self) {
            self.report(stop);
        }
        self.turn.meter.end_turn();
    }

    /// Runs the host's or a test's own code, whose fault is theirs to handle.
    pub(crate) fn outside_turn<T>(
        &mut self,
        unit: Unit,
        code: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Result<T, Fault> {
        self.begin_run(unit);
        self.turn.meter = self.state().budget().for_outside();
        self.turn
            .begin(EntityId::NONE, self.state().declarations.settings.fuel);
        let result = code(self).map_err(|stop| self.describe(stop));
        self.end_run();
        result
    }

    /// The value of a field whose default is computed. That runs the program's code.
    pub fn field_default(
        &mut self,
        ty: usize,
        variant: usize,
        field: usize,
    ) -> Result<Value, Fault> {
        let (turn, unit) = (self.turn, self.state().units.host());
        let value = self.outside_turn(unit, |game| P::field_default(game, [ty, variant, field]));
        self.turn = turn;
        value
    }

    /// Applies the `add`s and `remove`s so far, and drains the queue.
    pub fn settle(&mut self) {
        self.interrupt(Self::end_run);
    }

    /// Lets other turns run in the middle of this one.
    pub(crate) fn interrupt(&mut self, work: impl FnOnce(&mut Self)) {
        let turn = self.turn;
        self.turn.forget_depth();
        work(self);
        self.turn = turn;
    }

    #[cold]
    pub fn report(&mut self, stop: Stop) {
        let fault = self.describe(stop);
        self.in_order(|game| game.state_mut().reports.faults.record(fault));
    }

    /// Logs a limit that ends no turn, at the declaration of the running unit.
    #[cold]
    pub(crate) fn report_limit(&mut self, cause: Cause) {
        let unit = &self.state().units[self.turn.unit];
        self.report(Stop::new(cause, unit.file.clone(), unit.line));
    }

    fn describe(&self, stop: Stop) -> Fault {
        let (cause, file, line) = *stop.0;
        Fault {
            cause,
            file,
            line,
            unit: self.state().units[self.turn.unit].name.clone(),
            entity: Some(self.turn.entity).filter(|entity| *entity != EntityId::NONE),
            tick: self.tick(),
            count: 1,
        }
    }
}
