//! What one turn has of its own: its random numbers, and its fuel, depth and budget.

use gamelang_builtins::{Cause, MAX_DEPTH, random};

use super::meter::Meter;
use super::units::Unit;
use crate::EntityId;

#[derive(Clone, Copy)]
pub(crate) struct Turn {
    pub(crate) unit: Unit,
    pub(crate) entity: EntityId,
    /// What all of this run's random numbers have in common.
    pub(crate) key: u64,
    draws: u32,
    fuel: u32,
    depth: u32,
    /// The position of its pass in a sweep, unless that is the last.
    pub(crate) fused_ahead: Option<u8>,
    pub(crate) meter: Meter,
}

impl Turn {
    #[inline]
    pub(crate) fn new(unit: Unit) -> Self {
        Self {
            unit,
            entity: EntityId::NONE,
            key: 0,
            draws: 0,
            fuel: 0,
            depth: 0,
            fused_ahead: None,
            meter: Meter::default(),
        }
    }

    #[inline]
    pub(crate) fn begin(&mut self, entity: EntityId, fuel: u32) {
        (self.entity, self.draws, self.fuel) = (entity, 0, fuel);
    }

    #[inline]
    pub(crate) fn burn_fuel(&mut self) -> Result<(), Cause> {
        let Some(rest) = self.fuel.checked_sub(1) else {
            return Err(Cause::OutOfFuel);
        };
        self.fuel = rest;
        Ok(())
    }

    #[inline]
    pub(crate) fn descend(&mut self) -> Result<(), Cause> {
        if self.depth == MAX_DEPTH {
            return Err(Cause::TooDeep);
        }
        self.burn_fuel()?;
        self.depth += 1;
        Ok(())
    }

    #[inline]
    pub(crate) fn ascend(&mut self) {
        self.depth -= 1;
    }

    /// Other turns are to run inside this one, which may be deep in a test's recursion.
    pub(crate) fn forget_depth(&mut self) {
        self.depth = 0;
    }

    #[inline]
    pub(crate) fn draw(&mut self) -> u64 {
        let bits = random::draw(self.key, self.entity.number, self.draws);
        self.draws = self.draws.wrapping_add(1);
        bits
    }
}
