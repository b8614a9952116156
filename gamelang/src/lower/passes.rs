//! Turns units into passes, and lists them in the schedule.

use std::collections::HashMap;

use super::order::Order;
use super::{Lowering, build, selection};
use crate::program::{Audience, FunctionId, Pass, PassId, Signal, UnitId, UnitKind};

impl Lowering<'_> {
    pub(super) fn schedule(&mut self, order: &Order) {
        self.program.schedule.listeners = self.program.events.ids().map(|_| Vec::new()).collect();

        let mut steps = HashMap::new();
        let mut machines = Vec::new();
        for unit in self.program.units.ids() {
            match self.program.units[unit].kind {
                UnitKind::System(_, function) => {
                    steps.insert(unit, self.plain_pass(unit, function));
                }
                UnitKind::Handler(signal, function) => {
                    if let (true, Signal::Event(event)) = (self.program.is_traced, signal) {
                        self.trace_handler(event, function);
                    }
                    let pass = self.plain_pass(unit, function);
                    let schedule = &mut self.program.schedule;
                    match signal {
                        Signal::Event(event) => schedule.listeners[event].push(pass),
                        Signal::Despawn => schedule.despawn.push(pass),
                        Signal::Cleanup => schedule.cleanup.push(pass),
                    }
                }
                UnitKind::Machine(machine) => machines.push((unit, machine)),
                UnitKind::Test(_) => {}
            }
        }

        let mut entries = Vec::new();
        for (unit, machine) in machines {
            let passes = self.machine_passes(unit, machine);
            let schedule = &mut self.program.schedule;
            schedule.boot.extend(passes.install);
            entries.extend(passes.enter);
            steps.insert(unit, passes.step);
            for (event, pass) in passes.listeners {
                schedule.listeners[event].push(pass);
            }
        }

        let passes = |units: &[UnitId]| units.iter().map(|unit| steps[unit]).collect();
        let schedule = &mut self.program.schedule;
        schedule.boot.extend(entries);
        schedule.startup = passes(&order.startup);
        schedule.tick = passes(&order.tick);
        schedule.render = passes(&order.render);
    }

    /// The pass of a system or a handler.
    fn plain_pass(&mut self, unit: UnitId, function: FunctionId) -> PassId {
        let declared = self.program.units[unit].clone();
        let audience = declared.selection.map_or(Audience::Once, |selection| {
            let (filter, rest) = selection::split(self.program, &selection);
            if let Some(test) = selection::test(&rest, &build::self_entity(declared.header.span)) {
                self.program.functions[function]
                    .body
                    .statements
                    .insert(0, build::require(test));
            }
            Audience::Entities(filter)
        });
        self.program.passes.push(Pass {
            unit,
            gate: declared.gate,
            audience,
            function,
        })
    }
}
