//! Turns: running a unit in order, and what one turn may spend.

use gamelang_builtins::{Cause, MAX_DEPTH, random};

use super::context::Context;
use super::description::{Filter, Unit};
use super::fault::{At, Fault, Outcome, Stop};
use super::program::Program;
use super::stack;
use super::state::Meter;
use crate::EntityId;
use crate::data::Value;

#[derive(Clone, Copy)]
pub(crate) struct Turn {
    pub(crate) unit: Unit,
    pub(crate) entity: EntityId,
    /// What all of this run's random numbers have in common.
    key: u64,
    draws: u32,
    fuel: u32,
    depth: u32,
    pub(crate) meter: Meter,
}

impl Turn {
    pub(crate) fn new(unit: Unit) -> Self {
        Self {
            unit,
            entity: EntityId::NONE,
            key: 0,
            draws: 0,
            fuel: 0,
            depth: 0,
            meter: Meter::default(),
        }
    }

    #[inline]
    pub(crate) fn begin(&mut self, entity: EntityId, fuel: u32) {
        (self.entity, self.draws, self.fuel) = (entity, 0, fuel);
    }
}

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
        let (world, state) = self.parts();
        if state.registry.locate(world, entity).is_some_and(|at| {
            state
                .indexes
                .reaches(filter, (world, &state.registry), (entity, at))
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

    #[inline]
    pub(crate) fn burn_fuel(&mut self) -> Result<(), Cause> {
        let Some(rest) = self.turn.fuel.checked_sub(1) else {
            return Err(Cause::OutOfFuel);
        };
        self.turn.fuel = rest;
        Ok(())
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
        if self.turn.depth == MAX_DEPTH {
            return Err(Cause::TooDeep);
        }
        self.burn_fuel()?;
        self.turn.depth += 1;
        Ok(())
    }

    #[inline]
    pub fn ascend(&mut self) {
        self.turn.depth -= 1;
    }

    /// The bits of this turn's next random number.
    #[inline]
    pub fn draw(&mut self) -> u64 {
        let bits = random::draw(self.turn.key, self.turn.entity.number, self.turn.draws);
        self.turn.draws = self.turn.draws.wrapping_add(1);
        bits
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

    #[inline(always)]
    pub(crate) fn begin_run(&mut self, unit: Unit) {
        if !self.state().queue.is_held {
            self.open_budget();
        }
        self.count_run(unit);
    }

    /// Begins a run that spends from the budget at hand.
    #[inline(always)]
    pub(crate) fn count_run(&mut self, unit: Unit) {
        self.turn.unit = unit;
        let state = self.state_mut();
        state.profile_switch(Some(unit));
        let entry = &mut state.units[unit.0];
        if entry.draws {
            if entry.runs == 0 {
                state.counted_units.push(unit);
            }
            let key = random::run_key(state.seed, state.tick, entry.name_hash, entry.runs);
            entry.runs = entry.runs.saturating_add(1);
            self.turn.key = key;
        }
    }

    /// Applies the unit's spawns, `add`s and `remove`s, and works the queue off unless it is part of that.
    #[inline]
    pub(crate) fn end_run(&mut self) {
        self.flush_spawns();
        if !self.state().changes.is_empty() {
            if !self.state().queue.is_held {
                self.open_queue_budget();
            }
            self.apply_changes();
        }
        if self.state().is_disturbed {
            self.catch_up_with_observers();
        }
        if self.state().queue.is_due() {
            self.work_off_queue();
        }
    }

    #[inline(always)]
    pub(crate) fn take_turn(&mut self, entity: EntityId, turn: impl FnOnce(&mut Self) -> Outcome) {
        self.turn.begin(entity, self.state().settings.fuel);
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
        self.open_outside_budget();
        self.turn.begin(EntityId::NONE, self.state().settings.fuel);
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
        let (turn, unit) = (self.turn, self.state().host_unit);
        let value = self.outside_turn(unit, |game| P::field_default(game, [ty, variant, field]));
        self.turn = turn;
        value
    }

    /// Applies the `add`s and `remove`s so far, and works the queue off.
    pub fn settle(&mut self) {
        self.interrupt(Self::end_run);
    }

    /// Lets other turns run in the middle of this one.
    pub(crate) fn interrupt(&mut self, work: impl FnOnce(&mut Self)) {
        let turn = self.turn;
        work(self);
        self.turn = turn;
    }

    #[cold]
    pub fn report(&mut self, stop: Stop) {
        let fault = self.describe(stop);
        self.in_order(|game| game.state_mut().faults.record(fault));
    }

    /// Logs a limit that ends no turn, at the declaration of the running unit.
    #[cold]
    pub(crate) fn report_limit(&mut self, cause: Cause) {
        let unit = &self.state().units[self.turn.unit.0];
        self.report(Stop::new(cause, unit.file.clone(), unit.line));
    }

    fn describe(&self, stop: Stop) -> Fault {
        let (cause, file, line) = *stop.0;
        Fault {
            cause,
            file,
            line,
            unit: self.state().units[self.turn.unit.0].name.clone(),
            entity: Some(self.turn.entity).filter(|entity| *entity != EntityId::NONE),
            tick: self.tick(),
            count: 1,
        }
    }
}
