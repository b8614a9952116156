//! What a traced program says of a machine: its transitions, the events and `goto`s that it does not
//! take, and an `in` that does not hold. Unless the program is traced, these write nothing.
//!
//! A transition is told once it can no longer be cancelled, before any `exit` runs.

use gamelang_builtins::Note;

use super::emitter::{Emitter, Purpose, Site};
use super::path_below_root;
use crate::lower::Lowering;
use crate::lower::trace::{note, say, text};
use crate::program::build::{Draft, giving};
use crate::program::checked::*;
use crate::source::Span;

impl Emitter<'_> {
    pub fn trace_plainly(&self, note: Note, text: &str, span: Span) -> Vec<Statement> {
        Vec::from_iter(self.program.is_traced.then(|| say(note, text, span)))
    }

    pub fn trace_move(
        &mut self,
        target: StateId,
        over: Option<&Expr>,
        span: Span,
    ) -> Option<Statement> {
        let innermost = self.program.path_through(target).pop();
        let mut to = self.path(innermost.filter(|_| self.program.is_traced)?, span);
        if let Some(ticks) = over {
            let [over, unit] = [" over ", " ticks"].map(|text| build::string(text, span));
            to.extend([over, ticks.clone(), unit]);
        }
        Some(self.trace_transition(to, span))
    }

    /// A transition to the child of `parent` that `next` gives, which must have no effect.
    pub fn trace_stored(&mut self, parent: StateId, next: Expr) -> Vec<Statement> {
        if !self.program.is_traced {
            return Vec::new();
        }
        let span = next.span;
        let (local, entered) = self.declare("entered", next.ty.clone(), span);
        let (program, mut to) = (&*self.program, self.site.name.clone());
        to.push(innermost_below(program, parent, span, &|child| {
            let record = program.state_type(child);
            (entered.clone()).then(Step::Variant(program.variant_of(child)), record)
        }));
        vec![build::bind(local, next), self.trace_transition(to, span)]
    }

    pub fn trace_false_guard(&self, state: StateId, span: Span) -> Vec<Statement> {
        let [before, after] = ["the guard in `", "` is false"].map(|it| build::string(it, span));
        let reason = [vec![before], self.path(state, span), vec![after]].concat();
        let is_traced = self.program.is_traced;
        Vec::from_iter(is_traced.then(|| note(Note::Refusal, reason, span)))
    }

    /// For the end of a machine's turn, which an event that is taken never reaches.
    pub fn trace_unheard(&mut self, event: EventId) -> Option<Statement> {
        let hearers = self.machines.hearing.hearers(self.site.root, event);
        let hearers = hearers.filter(|_| self.program.is_traced)?;
        let (machine, span) = (self.program.path_name(self.site.root), hearers.named[0].1);
        let named = hearers.named.iter();
        let mut names = Vec::from_iter(named.map(|it| format!("`{machine}{}`", it.0))).join(", ");
        if let more @ 1.. = hearers.count - hearers.named.len() {
            names += &format!(" and {more} more");
        }
        let reason = vec![
            build::string(&format!("it is heard in {names}, but the state is `"), span),
            self.active_path(span),
            build::string("`", span),
        ];
        Some(note(Note::LastRefusal, reason, span))
    }

    /// The pieces of the path by which a program would name a state.
    pub fn path(&self, state: StateId, span: Span) -> Vec<Expr> {
        let below = build::string(path_below_root(self.program, state), span);
        [self.site.name.clone(), vec![below]].concat()
    }

    fn trace_transition(&mut self, to: Vec<Expr>, span: Span) -> Statement {
        let from = vec![self.active_path(span), build::string(" -> ", span)];
        note(Note::Transition, [from, to].concat(), span)
    }

    /// The path of the machine's innermost active state.
    fn active_path(&mut self, span: Span) -> Expr {
        let (root, machine) = (self.site.root, self.state(self.site.root, span));
        let function = self.once(Purpose::Name, root, |it| {
            let span = it.program.states[root].header.span;
            let mut draft = Draft::new(it.name("state of", root), span);
            let parameter = draft.parameter("machine", machine.ty.clone());
            let place = build::local(&draft.locals, parameter, span);
            let program = &*it.program;
            let child = |child| program.child_place(place.clone(), child, Presence::Active);
            let name = innermost_below(program, root, span, &child);
            draft.define_giving(it.program, Type::String, giving(name))
        });
        let call = ExprKind::Call(build::call(function, vec![machine.read()], None));
        let below = Expr::new(call, Type::String, span);
        text([self.site.name.clone(), vec![below]].concat(), span)
    }

    /// The machine and the values that the place of a state leads through, and the state's path.
    fn machines_along(&mut self, place: &Place) -> (Vec<Site>, Vec<Expr>) {
        let (mut sites, mut state, mut field) = (vec![self.site.clone()], self.site.root, 0);
        let mut reached = self.site.place.clone();
        for step in &place.steps {
            let ty = self.program.step_type(&reached.ty, step);
            reached = reached.then(step.clone(), ty);
            if let Step::Field(index) = step {
                field = *index;
            }
            let Some(inner) = self.program.state_of(&reached.ty) else {
                continue;
            };
            if self.program.states[inner].parent.is_none() {
                let machine = self.program.states[inner].machine;
                self.site = self.value(state, field, machine, place.span);
                self.site.place = reached.clone();
                sites.push(self.site.clone());
            }
            state = inner;
        }
        (sites, self.path(state, place.span))
    }
}

impl Lowering<'_> {
    /// Says what `self` lacks of a machine's parameters, before a `goto` is dropped for it.
    pub(super) fn trace_dropped(&self, machine: MachineId, wanted: &Selection) -> Vec<Statement> {
        if !self.program.is_traced {
            return Vec::new();
        }
        let header = &self.program.machines[machine].header;
        let (listener, span) = (format!("`machine {}`", header.name), header.span);
        let misfits = self.misfits(wanted, &build::self_entity(span), &listener);
        let branches = (misfits.into_iter())
            .map(|(test, reason)| (test, vec![say(Note::Dropped, &reason, span)]));
        build::choose(branches.collect(), Vec::new())
    }

    /// The pieces of a text that sets the states of an `in`, given as the tests for them, against
    /// those that their machines are in.
    pub(in crate::lower) fn unmet_in(&mut self, listener: &str, tests: &[&Expr]) -> Vec<Expr> {
        let span = tests[0].span;
        let (mut wanted, mut machines, mut found) = (Vec::new(), Vec::new(), Vec::new());
        for test in tests {
            let ExprKind::Exists(place) = &test.kind else {
                unreachable!("an `in` only asks whether states exist");
            };
            let root = self.program.state_of(&self.program.shared_root_type(place));
            let root = root.expect("a state's path starts at a machine");
            let mut emitter = self.emitter(self.program.states[root].machine);
            let (sites, path) = emitter.machines_along(place);
            wanted.push(literal(&path));
            let machine = literal(&emitter.site.name);
            if machines.contains(&machine) {
                continue;
            }
            machines.push(machine);
            // That of the innermost machine on the path which is there.
            let outermost = text(sites[0].name.clone(), span);
            found.push(sites.into_iter().fold(outermost, |outer, site| {
                let is_there = build::exists(site.place.clone());
                build::either(is_there, emitter.at(site, |it| it.active_path(span)), outer)
            }));
        }
        let wanted = wanted.join(" | ");
        let mut joint = format!("{listener} is `in {wanted}`, but the state is `");
        let mut pieces = Vec::new();
        for name in found {
            pieces.extend([build::string(&joint, span), name]);
            joint = "` and `".to_owned();
        }
        pieces.push(build::string("`", span));
        pieces
    }
}

/// The path below the root of the innermost state in `state`, given the place that each child has
/// if it is there.
fn innermost_below(
    program: &Program,
    state: StateId,
    span: Span,
    place_of: &dyn Fn(StateId) -> Place,
) -> Expr {
    let branches = Vec::from_iter(program.states[state].children.iter().map(|child| {
        let place = place_of(*child);
        let inner = |inner| program.child_place(place.clone(), inner, Presence::Active);
        let name = innermost_below(program, *child, span, &inner);
        (build::exists(place), giving(name))
    }));
    let own = build::string(path_below_root(program, state), span);
    if branches.is_empty() {
        return own;
    }
    let choice = ExprKind::If(branches, Some(giving(own)));
    Expr::new(choice, Type::String, span)
}

/// The text of pieces that are all known.
fn literal(pieces: &[Expr]) -> String {
    String::from_iter(pieces.iter().map(|piece| match &piece.kind {
        ExprKind::String(text) => text.as_str(),
        _ => unreachable!("only a value's own functions do not know its path"),
    }))
}
