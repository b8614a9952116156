//! Which places some code can reach.

use std::collections::{HashMap, HashSet};

use crate::program::*;

/// What some code reaches by itself, and whom it calls.
#[derive(Default)]
struct Footprint {
    reads: Paths,
    writes: Paths,
    /// Those of which it only asks whether they exist.
    tests: Paths,
    callees: Vec<FunctionId>,
    /// It is a test's, and lets the rest of the game run.
    drives_game: bool,
    spawns: bool,
}

impl Footprint {
    /// Adds what the node does, apart from the nodes in it.
    fn add(&mut self, program: &Program, locals: &Locals, node: Node) {
        match node {
            Node::Statement(statement) => match &statement.kind {
                StatementKind::Add {
                    component,
                    timing: Timing::Now,
                    ..
                } => self.writes.add_component(*component),
                StatementKind::Contain(call, _) => self.callees.push(call.function),
                StatementKind::Settle => self.drives_game = true,
                _ => {}
            },
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Call(call) => self.callees.push(call.function),
                ExprKind::Query(_, Some(near)) => self.reads.add_component(near.component),
                ExprKind::Spawn(_) => self.spawns = true,
                ExprKind::Test(..) => self.drives_game = true,
                _ => {}
            },
            Node::Place(place, Usage::Write) if is_new_frame(program, place) => {}
            Node::Place(place, Usage::Write) => self.writes.add(program, locals, place),
            // `has` does not look at the value.
            Node::Place(place, Usage::Test) if place.steps.is_empty() => {}
            Node::Place(place, Usage::Test) => self.tests.add(program, locals, place),
            Node::Place(place, _) => self.reads.add(program, locals, place),
            Node::Block(_) | Node::Call(_) | Node::Local(_) => {}
        }
    }

    fn add_all(&mut self, program: &Program, locals: &Locals, code: &impl Tree<Core>) {
        // The places that a `OneOf` picks from are only the beginnings of what it reaches.
        let picks = |node: Node| matches!(node, Node::Place(it, _) if matches!(it.root, Root::OneOf { .. }));
        for node in code.nodes_outside(picks) {
            self.add(program, locals, node);
            if let (true, Node::Place(place, _)) = (picks(node), node) {
                self.add_all(program, locals, &place.steps);
            }
        }
    }
}

/// Only a `start` reaches another entity's frame, and it has just spawned that entity.
fn is_new_frame(program: &Program, place: &Place) -> bool {
    matches!(&place.root, Root::Component { entity, component, .. }
        if !entity.is_self() && program.schedule.started.iter().any(|it| it.1 == *component))
}

/// That of each function that has been asked about.
#[derive(Default)]
pub struct Footprints(HashMap<FunctionId, Footprint>);

impl Footprints {
    /// Whether the code may write to the place, itself or through calls.
    pub fn writes(
        &mut self,
        program: &Program,
        locals: &Locals,
        code: &[&Expr],
        place: &Paths,
    ) -> bool {
        let mut own = Footprint::default();
        code.iter().for_each(|it| own.add_all(program, locals, *it));
        let writes =
            |it: &Footprint| it.writes.overlap(place) || it.drives_game && place.are_shared();
        writes(&own) || place.are_shared() && self.any(program, own.callees, writes)
    }

    /// Whether a call of the function may read or write the place, other than by a parameter.
    pub fn touches(&mut self, program: &Program, function: FunctionId, place: &Paths) -> bool {
        let touches = |it: &Footprint| {
            it.drives_game
                || it.reads.overlap(place)
                || it.writes.overlap(place)
                || it.tests.reach_into(place)
        };
        place.are_shared() && self.any(program, vec![function], touches)
    }

    pub fn spawns(&mut self, program: &Program, function: FunctionId) -> bool {
        self.any(program, vec![function], |it| it.spawns)
    }

    /// Whether the test holds for one of the functions, or for any that they come to call.
    fn any(
        &mut self,
        program: &Program,
        mut waiting: Vec<FunctionId>,
        test: impl Fn(&Footprint) -> bool,
    ) -> bool {
        let mut seen = HashSet::new();
        while let Some(id) = waiting.pop() {
            if !seen.insert(id) {
                continue;
            }
            let footprint = self.0.entry(id).or_insert_with(|| {
                let (function, mut footprint) = (&program.functions[id], Footprint::default());
                footprint.add_all(program, &function.locals, &function.body);
                footprint
            });
            if test(footprint) {
                return true;
            }
            waiting.extend(&footprint.callees);
        }
        false
    }
}
