//! Turns units into passes, and lists them in the schedule.

use std::collections::HashMap;

use super::order::Order;
use super::{Lowering, add_field, selection};
use crate::program::build::Draft;
use crate::program::checked::*;

/// Those of a machine, or of a script that is started.
pub struct Passes {
    /// Gives a game-wide machine its first states.
    pub install: Option<PassId>,
    /// Runs their `enter` blocks, if they have any.
    pub enter: Option<PassId>,
    pub step: PassId,
    pub listeners: Vec<(EventId, PassId)>,
    /// Runs the `defer`s of a started script that has died.
    pub cancel: Option<PassId>,
}

impl Lowering<'_> {
    pub(super) fn schedule(&mut self, order: &Order) {
        self.program.schedule.listeners = self.program.events.beside();

        let mut tick = Vec::new();
        for &unit in &order.tick {
            tick.extend(self.add_periods_to_gate(unit));
            tick.push(unit);
        }
        for &unit in &order.render {
            self.add_periods_to_gate(unit);
        }

        let mut steps = HashMap::new();
        let mut actors = Vec::new();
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
                        Signal::Cancel => {
                            schedule.despawn.insert(0, pass);
                            schedule.cleanup.insert(0, pass);
                        }
                        Signal::Despawn => schedule.despawn.push(pass),
                        Signal::Cleanup => schedule.cleanup.push(pass),
                    }
                }
                UnitKind::Machine(_) | UnitKind::Script(_) => actors.push(unit),
                UnitKind::Test(_) => {}
            }
        }

        let mut entries = Vec::new();
        for unit in actors {
            let passes = match self.program.units[unit].kind {
                UnitKind::Machine(machine) => self.machine_passes(unit, machine),
                _ => self.started.passes(unit),
            };
            let schedule = &mut self.program.schedule;
            schedule.despawn.splice(..0, passes.cancel);
            schedule.cleanup.splice(..0, passes.cancel);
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
        schedule.tick = passes(&tick);
        schedule.render = passes(&order.render);
    }

    /// An `every` counts the ticks in which the system's `in` holds. This gives the system that
    /// counts the others, if there can be any, which must run just before it.
    fn add_periods_to_gate(&mut self, id: UnitId) -> Option<UnitId> {
        let unit = &self.program.units[id];
        if unit.periods.is_empty() {
            return None;
        }
        let (unit, mut counter) = (unit.clone(), None);
        let (name, span) = (&unit.header.name, unit.header.span);
        let mut count = build::builtin(Builtin::Tick, Vec::new(), Type::Int, span);
        if let (Some(holds), UnitKind::System(Phase::Tick, _)) = (&unit.gate, unit.kind) {
            let field = Header::synthetic("", span).named_after(&unit.header, str::to_owned);
            let idle = self.idle_ticks(field);
            count = build::binary(count, Binary::WrappingSubtract, idle.clone().read());
            let draft = Draft::new(format!("idle {name}"), span);
            let header =
                (draft.header.clone()).named_after(&unit.header, |it| format!("idle {it}"));
            let function = draft.define(self.program, vec![build::count(idle, Binary::Add)]);
            counter = Some(self.program.units.push(Unit {
                gate: Some(build::not(holds.clone())),
                ..Unit::new(header, UnitKind::System(Phase::Tick, function))
            }));
        }
        let due = (unit.periods.iter()).map(|it| is_due(build::int(it.0, span), count.clone()));
        self.program.units[id].gate =
            build::join(Binary::And, unit.gate.clone().into_iter().chain(due));
        counter
    }

    /// A new field of the resource that counts idle ticks.
    fn idle_ticks(&mut self, header: Header) -> Place {
        let (program, span) = (&mut *self.program, header.span);
        let resource = program.schedule.idle_ticks.unwrap_or_else(|| {
            let header = Header::synthetic("Idle ticks", span);
            let record = program.new_record(header.clone());
            let kind = ResourceKind::Plain;
            program.resources.push(Resource {
                header,
                record,
                kind,
            })
        });
        program.schedule.idle_ticks = Some(resource);
        let record = program.resources[resource].record;
        let field = add_field(&mut program.records[record], header, build::int(0, span));
        Place::new(Root::Resource(resource), Type::Record(record), span)
            .then(Step::Field(field), Type::Int)
    }

    /// The pass of a system or a handler.
    fn plain_pass(&mut self, unit: UnitId, function: FunctionId) -> PassId {
        let declared = self.program.units[unit].clone();
        let audience = declared.selection.map_or(Audience::Once, |selection| {
            let (filter, rest) = selection::split(self.program, &selection);
            if let Some(test) = selection::test(&rest, &build::self_entity(declared.header.span)) {
                let body = &mut self.program.functions[function].body;
                body.statements.insert(0, build::require(test));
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

/// Whether a `Period` ends in the tick with this number.
pub(super) fn is_due(period: Expr, count: Expr) -> Expr {
    let span = period.span;
    if matches!(period.kind, ExprKind::Int(1..)) {
        let rest = build::binary(count, Binary::Remainder, period);
        return build::compare(rest, Binary::Equal, build::int(0, span));
    }
    build::builtin(Builtin::IsDue, vec![period, count], Type::Boolean, span)
}
