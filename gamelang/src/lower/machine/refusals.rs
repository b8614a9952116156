//! What a traced program says of a machine that does not take an event or a `goto`, and of an `in`
//! that does not hold.

use gamelang_builtins::Note;

use super::{Instance, subtree};
use crate::lower::trace::{note, say};
use crate::lower::{Lowering, build};
use crate::program::checked::{
    EventId, Expr, ExprKind, Place, Root, Selection, StateId, Statement, Step, Type,
};
use crate::source::Span;

/// Of the states that hear an event, only so many are named.
const MOST_NAMED: usize = 4;

impl Lowering<'_> {
    /// Gives nothing unless the program is traced.
    pub(super) fn trace_plainly(&self, note: Note, text: &str, span: Span) -> Vec<Statement> {
        Vec::from_iter(self.program.is_traced.then(|| say(note, text, span)))
    }

    /// For the end of a machine's turn, which an event that is taken never reaches.
    pub(super) fn trace_unheard(
        &mut self,
        machine: &Instance,
        event: EventId,
    ) -> Option<Statement> {
        if !self.program.is_traced {
            return None;
        }
        let hearers = self.hearers(machine, event);
        let span = hearers.first()?.1;
        let named = hearers.iter().take(MOST_NAMED);
        let mut names = Vec::from_iter(named.map(|(name, _)| format!("`{name}`"))).join(", ");
        if hearers.len() > MOST_NAMED {
            names += &format!(" and {} more", hearers.len() - MOST_NAMED);
        }
        let reason = vec![
            build::string(&format!("it is heard in {names}, but the state is `"), span),
            self.state_name(machine, span),
            build::string("`", span),
        ];
        Some(note(Note::LastRefusal, reason, span))
    }

    /// Says what `self` lacks of a machine's parameters, before a `goto` is dropped for it.
    pub(super) fn trace_dropped(&self, machine: &Instance, wanted: &Selection) -> Vec<Statement> {
        if !self.program.is_traced {
            return Vec::new();
        }
        let span = machine.place.span;
        let listener = format!("`machine {}`", machine.name);
        let misfits = self.misfits(wanted, &build::self_entity(span), &listener);
        let branches = (misfits.into_iter())
            .map(|(test, reason)| (test, vec![say(Note::Dropped, &reason, span)]));
        build::choose(branches.collect(), Vec::new())
    }

    /// The pieces of a text that sets the states of an `in`, given as the tests for them, against
    /// those that their machines are in.
    pub(in crate::lower) fn unmet_in(&mut self, listener: &str, tests: &[&Expr]) -> Vec<Expr> {
        let (mut wanted, mut paths) = (Vec::new(), Vec::<Vec<Instance>>::new());
        for test in tests {
            let ExprKind::Exists(place) = &test.kind else {
                unreachable!("an `in` only asks whether states exist");
            };
            let (machines, name) = self.machines_along(place);
            wanted.push(name);
            let last = |path: &[Instance]| path.last().map(|it| it.name.clone());
            if !paths.iter().any(|path| last(path) == last(&machines)) {
                paths.push(machines);
            }
        }
        let (span, wanted) = (tests[0].span, wanted.join(" | "));
        let mut joint = format!("{listener} is `in {wanted}`, but the state is `");
        let mut pieces = Vec::new();
        for path in paths {
            // That of the innermost machine on the path which is there.
            let names = path.iter().map(|it| (it, self.state_name(it, span)));
            let names = Vec::from_iter(names);
            let name = names.into_iter().reduce(|(_, outer), (inner, name)| {
                let giving = |name| build::block_giving(Vec::new(), name);
                let branch = (build::exists(inner.place.clone()), giving(name));
                let choice = ExprKind::If(vec![branch], Some(giving(outer)));
                (inner, Expr::new(choice, Type::String, span))
            });
            pieces.push(build::string(&joint, span));
            pieces.extend(name.map(|(_, name)| name));
            joint = "` and `".to_owned();
        }
        pieces.push(build::string("`", span));
        pieces
    }

    /// The states with a member for the event, in running values too, each with its first.
    fn hearers(&self, machine: &Instance, event: EventId) -> Vec<(String, Span)> {
        let mut found = Vec::new();
        for state in subtree(self.program, machine.root) {
            if let Some(&first) = self.machines.hearing.members(state, event).first() {
                let span = self.program.states[state].members[first].span;
                found.push((machine.name_of(self.program, state), span));
            }
            for (value, _) in machine.values(self.program, state) {
                found.extend(self.hearers(&value, event));
            }
        }
        found
    }

    /// The game-wide machine and the values that the place of a state leads through, and its path.
    fn machines_along(&self, place: &Place) -> (Vec<Instance>, String) {
        let program = &*self.program;
        let state_of = |ty: &Type| -> Option<StateId> {
            let mut states = program.states.iter();
            let found = states.find(|(_, it)| *ty == Type::Record(it.record));
            found.map(|(id, _)| id)
        };
        debug_assert!(matches!(place.root, Root::Resource(_)));
        let mut ty = program.shared_root_type(place);
        let mut state = state_of(&ty).expect("a state's path starts at a machine");
        let mut machine = Instance::of(program, program.states[state].machine);
        let (mut machines, mut field) = (Vec::new(), 0);
        for (position, step) in place.steps.iter().enumerate() {
            ty = program.step_type(&ty, step);
            if let Step::Field(index) = step {
                field = *index;
            }
            let Some(reached) = state_of(&ty) else {
                continue;
            };
            if program.states[reached].parent.is_none() {
                let mut value =
                    machine.value(program, state, field, program.states[reached].machine);
                value.place.steps = place.steps[..=position].to_vec();
                value.place.ty = ty.clone();
                machines.push(std::mem::replace(&mut machine, value));
            }
            state = reached;
        }
        let name = machine.name_of(program, state);
        machines.push(machine);
        (machines, name)
    }
}
