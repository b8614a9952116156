//! Which extern components and resources are part of the game's state.

use std::collections::HashSet;

use gamelang_builtins::Retention;

use crate::program::*;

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
            uses.pending.push(pass.function);
            pass.gate.nodes().for_each(|node| uses.note(node));
            if let Some(filter) = pass.audience.filter() {
                uses.filter(filter);
            }
        }
        // The host can spawn any archetype, and give any entity a machine.
        let spawns = program.archetypes.values().filter_map(|it| it.spawn);
        let starts = program.components.values().filter_map(|it| it.start);
        ticks.pending.extend(spawns.chain(starts));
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
        let is_touched = self.ticks.touched.contains(ty);
        match (is_touched, self.frames.written.contains(ty)) {
            _ if self.program.records[id].header.is_transient => Retention::Transient,
            (true, false) => Retention::Kept,
            // No tick may read its value, but one can tell which entities have it.
            (true, true) if super::kind_of(self.program, ty) == "component" => Retention::Rendered,
            _ => Retention::Untouched,
        }
    }
}

/// The extern resources of a program that has been cut loose from its host.
pub(crate) fn unplugged(program: &Program) -> impl Iterator<Item = usize> {
    let is_unplugged = |it: &Resource| {
        it.kind == ResourceKind::Host && program.records[it.record].host_path.is_none()
    };
    (program.resources.iter()).filter_map(move |(id, it)| is_unplugged(it).then_some(id.index()))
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
            if self.reached.insert(function) {
                let body = &self.program.functions[function].body;
                body.nodes().for_each(|it| self.note(it));
            }
        }
        self
    }

    fn note(&mut self, node: Node<'_>) {
        match node {
            Node::Call(call) => self.pending.push(call.function),
            Node::Statement(statement) => match statement.kind {
                StatementKind::Add { component, .. } | StatementKind::Remove { component, .. } => {
                    self.component(component);
                }
                _ => {}
            },
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Spawn(all) => all.iter().for_each(|it| self.component(it.0)),
                ExprKind::Query(filter, near) => {
                    self.filter(*filter);
                    near.iter().for_each(|near| self.component(near.component));
                }
                _ => {}
            },
            Node::Place(place, usage)
                if let Root::Resource(_) | Root::Component { .. } = place.root =>
            {
                let stored = self.program.shared_root_type(place);
                if usage == Usage::Write {
                    self.written.insert(stored.clone());
                }
                self.touched.insert(stored);
            }
            _ => {}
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
