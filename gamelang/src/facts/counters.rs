//! Passes that run in order only because they count: `Score.shots += 1`.
//!
//! The order decides which turn overflows, and nothing else. So while no counter is near its limit,
//! such a pass may run over columns.

use std::collections::BTreeSet;

use super::{Effect, Effects, Facts, Plan};
use crate::program::visit::{Usage, Visit, read};
use crate::program::{
    Binary, Call, Expr, ExprKind, PassId, Place, Program, ResourceId, Root, Statement,
    StatementKind, Step, Type,
};

#[derive(Default)]
pub struct Counters {
    /// Each is an `Int` field of a resource.
    pub fields: BTreeSet<(ResourceId, usize)>,
    /// The most by which one turn moves any of them.
    pub step: u32,
}

impl Facts {
    pub fn counters(&self, program: &Program, id: PassId) -> Option<Counters> {
        let function = program.passes[id].function;
        let effects = &self.functions[function];
        let schedule = &program.schedule;
        let is_candidate = matches!(self.plans[id], Plan::Ordered(_))
            && !effects.resource_writes.is_empty()
            && !effects.has(&Effect::Spend)
            && schedule.tick.contains(&id)
            && self.can_freeze(program, id);
        let mut search = Search {
            program,
            facts: self,
            effects,
            counters: is_candidate.then(Counters::default),
            is_looped: false,
        };
        if is_candidate {
            search.block(&program.functions[function].body);
        }
        search.counters
    }
}

struct Search<'a> {
    program: &'a Program,
    facts: &'a Facts,
    effects: &'a Effects,
    /// Gone once a written resource is used in any other way.
    counters: Option<Counters>,
    is_looped: bool,
}

impl Search<'_> {
    fn note_use(&mut self, resource: ResourceId) {
        if self.effects.resource_writes.contains_key(&resource) {
            self.counters = None;
        }
    }

    fn looped(&mut self, is_loop: bool, walk: impl FnOnce(&mut Self)) {
        let outer = self.is_looped;
        self.is_looped |= is_loop;
        walk(self);
        self.is_looped = outer;
    }
}

impl Visit for Search<'_> {
    fn statement(&mut self, statement: &Statement) {
        if let StatementKind::Assign {
            place,
            operator: Some(Binary::Add | Binary::Subtract),
            value,
        } = &statement.kind
            && let (&Root::Resource(resource), &[Step::Field(field)], &ExprKind::Int(step)) =
                (&place.root, &place.steps[..], &value.kind)
            && !self.program.records[self.program.resources[resource].record].is_wrapper
            && place.ty == Type::Int
            && !self.is_looped
            && let Some(counters) = &mut self.counters
        {
            counters.fields.insert((resource, field));
            counters.step = counters.step.saturating_add(step.unsigned_abs());
            return;
        }
        let is_loop = matches!(
            statement.kind,
            StatementKind::While { .. } | StatementKind::For { .. }
        );
        self.looped(is_loop, |it| read::walk_statement(it, statement));
    }

    fn expr(&mut self, expr: &Expr) {
        let is_loop = matches!(expr.kind, ExprKind::Rule(_));
        self.looped(is_loop, |it| read::walk_expr(it, expr));
    }

    fn place(&mut self, place: &Place, usage: Usage) {
        if let Root::Resource(resource) = place.root {
            self.note_use(resource);
        }
        read::walk_place(self, place, usage);
    }

    fn call(&mut self, call: &Call) {
        for resource in self.facts.functions[call.function].resources() {
            self.note_use(resource);
        }
        read::walk_call(self, call);
    }
}
