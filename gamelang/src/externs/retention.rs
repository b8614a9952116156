//! Which extern components and resources are part of the game's state.

use std::collections::HashSet;

use gamelang_builtins::Retention;

use crate::program::visit::{Usage, Visit, read};
use crate::program::{
    Audience, Call, ComponentId, Expr, ExprKind, FilterId, FunctionId, Phase, Place, Program,
    ResourceKind, Root, Statement, StatementKind, Type, UnitKind,
};

/// What the ticks and the render systems do with each component and resource, by its type.
pub(crate) struct Retentions<'p> {
    program: &'p Program,
    ticks: Uses<'p>,
    frames: Uses<'p>,
}

impl<'p> Retentions<'p> {
    pub(crate) fn of(program: &'p Program) -> Self {
        let (mut ticks, mut frames) = (Uses::new(program), Uses::new(program));
        for pass in program.passes.values() {
            let uses = match program.units[pass.unit].kind {
                UnitKind::System(Phase::Render, _) => &mut frames,
                UnitKind::Test(_) => continue,
                _ => &mut ticks,
            };
            uses.reach(pass.function);
            pass.gate.iter().for_each(|gate| uses.expr(gate));
            if let Audience::Entities(filter) = pass.audience {
                uses.filter(filter);
            }
        }
        // The host can spawn any archetype, and give any entity a machine.
        let spawns = program.archetypes.values().filter_map(|it| it.spawn);
        let starts = program.components.values().filter_map(|it| it.start);
        spawns.chain(starts).for_each(|it| ticks.reach(it));
        Self {
            program,
            ticks: ticks.through_calls(),
            frames: frames.through_calls(),
        }
    }

    pub(crate) fn get(&self, ty: &Type) -> Retention {
        let &Type::Record(id) = ty else {
            return Retention::Untouched;
        };
        let is_component = || self.program.components.values().any(|it| it.ty == *ty);
        match (
            self.ticks.touched.contains(ty),
            self.frames.written.contains(ty),
        ) {
            _ if self.program.records[id].header.is_transient => Retention::Transient,
            (true, false) => Retention::Kept,
            // No tick may read its value, but one can tell which entities have it.
            (true, true) if is_component() => Retention::Rendered,
            _ => Retention::Untouched,
        }
    }
}

/// The extern resources of a program that has been cut loose from its host.
pub(crate) fn unplugged(program: &Program) -> impl Iterator<Item = usize> {
    let resources = program.resources.values().enumerate();
    resources
        .filter(|(_, it)| {
            it.kind == ResourceKind::Host && program.records[it.record].host_path.is_none()
        })
        .map(|(position, _)| position)
}

/// Unlike the effects in `facts`, it counts a `has` and a filter as uses.
struct Uses<'p> {
    program: &'p Program,
    reached: HashSet<FunctionId>,
    pending: Vec<FunctionId>,
    touched: HashSet<Type>,
    written: HashSet<Type>,
}

impl<'p> Uses<'p> {
    fn new(program: &'p Program) -> Self {
        Self {
            program,
            reached: HashSet::new(),
            pending: Vec::new(),
            touched: HashSet::new(),
            written: HashSet::new(),
        }
    }

    fn through_calls(mut self) -> Self {
        while let Some(function) = self.pending.pop() {
            self.block(&self.program.functions[function].body);
        }
        self
    }

    fn reach(&mut self, function: FunctionId) {
        if self.reached.insert(function) {
            self.pending.push(function);
        }
    }

    fn component(&mut self, id: ComponentId) {
        self.touched.insert(self.program.components[id].ty.clone());
    }

    fn filter(&mut self, id: FilterId) {
        let filter = &self.program.filters[id];
        let all = filter.all.iter().chain(&filter.none);
        (all.chain(filter.any.iter().flatten())).for_each(|it| self.component(*it));
    }
}

impl Visit for Uses<'_> {
    fn statement(&mut self, statement: &Statement) {
        if let StatementKind::Add { component, .. } | StatementKind::Remove { component, .. } =
            statement.kind
        {
            self.component(component);
        }
        read::walk_statement(self, statement);
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Spawn(components) => components.iter().for_each(|it| self.component(it.0)),
            ExprKind::Query(filter, near) => {
                self.filter(*filter);
                near.iter().for_each(|near| self.component(near.component));
            }
            _ => {}
        }
        read::walk_expr(self, expr);
    }

    fn place(&mut self, place: &Place, usage: Usage) {
        let stored = match place.root {
            Root::Resource(id) => Some(Type::Record(self.program.resources[id].record)),
            Root::Component { component, .. } => {
                Some(self.program.components[component].ty.clone())
            }
            _ => None,
        };
        if usage == Usage::Write {
            self.written.extend(stored.clone());
        }
        self.touched.extend(stored);
        read::walk_place(self, place, usage);
    }

    fn call(&mut self, call: &Call) {
        self.reach(call.function);
        read::walk_call(self, call);
    }
}
