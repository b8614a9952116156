//! States as places: to read their fields, and to ask whether they are active.

use gamelang_builtins::input;

use crate::check::{Checker, Owner, Symbol, meant, one_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Binary, Builtin, Expr, ExprKind, MachineId, MachineKind, OwnMachine, Pattern, Place, Root,
    StateId, Step, Sugar, Type, Unary,
};
use crate::source::Span;
use crate::syntax::tree;

/// Which states a path may pass through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Presence {
    Active,
    /// Active or suspended.
    Kept,
}

/// A state that a path leads to.
pub(in crate::check) struct Reached {
    pub state: StateId,
    /// The path went through a field, into a value of a machine type.
    pub is_in_value: bool,
    pub steps: Vec<input::Step>,
    pub place: Place,
}

/// A pattern's path, from the matched machine or state down to `state`.
pub(in crate::check) struct StatePattern {
    pub state: StateId,
    steps: Vec<Step>,
}

impl Checker<'_> {
    /// A machine's name as a value.
    pub(in crate::check) fn machine_place(&mut self, id: MachineId, span: Span) -> Option<Place> {
        let machine = &self.program.machines[id];
        let name = &machine.header.name;
        let (message, help) = match machine.kind {
            MachineKind::GameWide(resource, _) => {
                let ty = self.state_type(machine.root);
                return Some(Place::new(Root::Resource(resource), ty, span));
            }
            MachineKind::Component(..) => (
                format!("each entity has a `{name}` of its own"),
                format!("say whose, as in `e[{name}]`"),
            ),
            MachineKind::Value => (
                format!("`{name}` is a machine type, of which there may be many"),
                "go through the field that holds one".to_owned(),
            ),
        };
        self.report(Diagnostic::new(Code::WRONG_KIND, span, message).help(help));
        None
    }

    /// `place.name` of a machine or a state, and whether the member itself may be written.
    pub(in crate::check) fn state_member(
        &mut self,
        place: Place,
        name: &tree::Name,
    ) -> Option<(Place, bool)> {
        let state = self.state_of(&place.ty)?;
        let owner = Owner::Record(self.program.states[state].record);
        if let Some(index) = self.field_index(owner, &name.text) {
            let ty = self.slots(owner)[index].ty.clone();
            return Some((place.then(Step::Field(index), ty), true));
        }
        if let Some(child) = self.child_state(state, &name.text) {
            let presence = match self.kind_of(state) {
                MachineKind::GameWide(..) => Presence::Kept,
                _ => Presence::Active,
            };
            return Some((self.enter(place, child, presence), true));
        }
        if let Some(clock) = self.clock(place, state, &name.text) {
            return Some((clock, false));
        }
        if !self.is_unreadable(state, name) {
            let message = format!(
                "`{}` has no field or state `{}`",
                self.path_name(state),
                name.text
            );
            let error = Diagnostic::new(Code::UNKNOWN_NAME, name.span, message);
            let has_field = |child: &&StateId| {
                let owner = Owner::Record(self.program.states[**child].record);
                self.field_index(owner, &name.text).is_some()
            };
            if let Some(child) = self.program.states[state].children.iter().find(has_field) {
                let path = format!("{}.{}", self.program.states[*child].header.name, name.text);
                self.report(meant(error, &path));
                return None;
            }
            let slots = self.slots(owner);
            let fields = slots.iter().map(|slot| slot.name.as_str());
            let children = self.machines.written[state].children.iter();
            let children = children.map(|(child, _)| child.name.text.as_str());
            let progress = self.program.states[state]
                .layout
                .progress
                .map(|_| "progress");
            let clocks = ["age", "elapsed"].into_iter().chain(progress);
            let known = fields.chain(children).chain(clocks);
            self.report(one_of(error, &name.text, &Vec::from_iter(known)));
        }
        None
    }

    /// `subject is path`, of a machine or a state.
    pub(in crate::check) fn state_test(
        &mut self,
        subject: Expr,
        path: &tree::Path,
        span: Span,
    ) -> Expr {
        let can_fault = |step: &Step| matches!(step, Step::Index(_) | Step::Unwrap);
        let place = match subject.kind {
            ExprKind::Read(place) if !place.steps.iter().any(can_fault) => {
                self.while_active(*place)
            }
            _ => {
                let ty = subject.ty.clone();
                Place::new(Root::Value(Box::new(subject)), ty, span)
            }
        };
        match self.follow_pattern(place, path) {
            Some(reached) => exists(reached.place, span),
            None => Expr::new(ExprKind::Sugar(Sugar::Invalid), Type::Boolean, span),
        }
    }

    /// A pattern's path, on a value of the record of `state`.
    pub(in crate::check) fn state_pattern(
        &mut self,
        state: StateId,
        path: &tree::Path,
    ) -> Option<StatePattern> {
        let subject = Place::new(Root::Sugar(OwnMachine), self.state_type(state), path.span);
        let reached = self.follow_pattern(subject, path)?;
        Some(StatePattern {
            state: reached.state,
            steps: reached.place.steps,
        })
    }

    /// Whether one of the states after an `in` or a `context` is there.
    pub(in crate::check) fn state_condition(
        &mut self,
        set: &tree::StateSet,
        presence: Presence,
    ) -> Expr {
        let paths = set.paths();
        let reached = paths.iter().filter_map(|it| self.game_state(it, presence));
        any_exists(reached.map(|reached| reached.place), set.span)
    }

    /// A path that starts at a game-wide machine and ends in a state.
    pub(in crate::check) fn game_state(
        &mut self,
        path: &tree::Path,
        presence: Presence,
    ) -> Option<Reached> {
        let (first, rest) = path.segments.split_first()?;
        let machine = self.find(first, "game-wide machine", |checker, symbol| match symbol {
            Symbol::Machine(id) => {
                matches!(checker.program.machines[id].kind, MachineKind::GameWide(..)).then_some(id)
            }
            _ => None,
        })?;
        let place = self.machine_place(machine, path.span)?;
        self.follow(place, rest, presence, path.span)
    }

    /// From a machine's root to one of its states.
    pub(in crate::check) fn descend(
        &self,
        root: Place,
        state: StateId,
        presence: Presence,
    ) -> Place {
        let path = self.program.state_path(state).into_iter().skip(1);
        path.fold(root, |place, child| self.enter(place, child, presence))
    }

    /// A state's `age` or `elapsed`, or a root's `progress`.
    pub(super) fn clock(&self, place: Place, state: StateId, name: &str) -> Option<Place> {
        let (layout, span) = (self.program.states[state].layout, place.span);
        match name {
            "age" => Some(place.then(Step::Field(layout.age), Type::Int)),
            "progress" => Some(place.then(Step::Field(layout.progress?), Type::Float.optional())),
            "elapsed" => {
                let float = |kind| Box::new(Expr::new(kind, Type::Float, span));
                let age = place.then(Step::Field(layout.age), Type::Int).read();
                let age = float(ExprKind::Unary(Unary::IntToFloat, Box::new(age)));
                let dt = float(ExprKind::Builtin(Builtin::Dt, Vec::new()));
                let elapsed = float(ExprKind::Binary(Binary::Multiply, age, dt));
                Some(Place::new(Root::Value(elapsed), Type::Float, span))
            }
            _ => None,
        }
    }

    /// From a state to its child.
    fn enter(&self, place: Place, child: StateId, presence: Presence) -> Place {
        let parent = self.program.states[child].parent;
        let layout = parent.map(|parent| self.program.states[parent].layout);
        let (position, ty) = (
            self.machines.written[child].position,
            self.state_type(child),
        );
        match layout.and_then(|layout| Some((layout.children?, layout.covered))) {
            Some((_, Some(_))) if presence == Presence::Kept => {
                place.then(Step::Kept(position), ty)
            }
            Some(((field, children), _)) => place
                .then(Step::Field(field), Type::Enum(children))
                .then(Step::Variant(position), ty),
            None => place,
        }
    }

    /// The same place in a game-wide machine, but only while every state on the way is active.
    fn while_active(&self, place: Place) -> Place {
        let Root::Resource(resource) = place.root else {
            return place;
        };
        let ty = Type::Record(self.program.resources[resource].record);
        let mut active = Place::new(place.root, ty, place.span);
        for step in place.steps {
            let ty = match (&step, &active.ty, self.state_of(&active.ty)) {
                (Step::Kept(position), _, Some(state)) => {
                    let child = self.program.states[state].children[*position];
                    active = self.enter(active, child, Presence::Active);
                    continue;
                }
                (Step::Field(index), Type::Record(id), _) => {
                    self.program.records[*id].fields[*index].ty.clone()
                }
                (Step::Variant(index), Type::Enum(id), _) => {
                    self.program.enums[*id].variants[*index].fields[0]
                        .ty
                        .clone()
                }
                _ => Type::Invalid,
            };
            active = active.then(step, ty);
        }
        active
    }

    /// Follows a pattern's path, which may repeat the subject's own: `brain is Brain.Diving`.
    fn follow_pattern(&mut self, subject: Place, path: &tree::Path) -> Option<Reached> {
        let state = self.state_of(&subject.ty)?;
        let own = Vec::from_iter(self.path_name(state).split('.'));
        let written = path.segments.iter().map(|name| name.text.as_str());
        let repeats = path.segments.len() > own.len()
            && written.take(own.len()).eq(own.iter().copied())
            && self.child_state(state, own[0]).is_none();
        if repeats {
            for (name, outer) in path.segments.iter().zip(self.program.state_path(state)) {
                self.note(name, |search| search.state(outer));
            }
        }
        let names = &path.segments[if repeats { own.len() } else { 0 }..];
        self.follow(subject, names, Presence::Active, path.span)
    }

    /// Follows children, and fields that hold machines, from a machine or a state to a state.
    fn follow(
        &mut self,
        place: Place,
        names: &[tree::Name],
        presence: Presence,
        span: Span,
    ) -> Option<Reached> {
        let mut reached = Reached {
            state: self.state_of(&place.ty)?,
            is_in_value: false,
            steps: Vec::new(),
            place,
        };
        for name in names {
            let owner = Owner::Record(self.program.states[reached.state].record);
            self.note(name, |search| {
                search.children(reached.state);
                search.slots(owner);
            });
            if let Some(child) = self.child_state(reached.state, &name.text) {
                reached.place = self.enter(reached.place, child, presence);
                reached.state = child;
                reached.steps.push(input::Step::State(name.text.clone()));
                continue;
            }
            let Some(index) = self.field_index(owner, &name.text) else {
                self.report_unknown_child(reached.state, name);
                return None;
            };
            let ty = self.slots(owner)[index].ty.clone();
            reached.place = reached.place.then(Step::Field(index), ty.clone());
            if let Type::Optional(inner) = ty {
                reached.place = reached.place.then(Step::Unwrap, *inner);
            }
            let Some(root) = self.state_of(&reached.place.ty) else {
                if reached.place.ty != Type::Invalid {
                    let message = format!("`{}` is a field that holds no machine", name.text);
                    self.report(
                        Diagnostic::new(Code::UNKNOWN_STATE, name.span, message)
                            .help("end the path before it, and test the field with `if`"),
                    );
                }
                return None;
            };
            reached.state = root;
            reached.is_in_value = true;
            reached.steps.push(input::Step::Field(name.text.clone()));
        }
        if self.program.states[reached.state].parent.is_none() {
            self.report_not_a_state(reached.state, span);
            return None;
        }
        Some(reached)
    }

    pub(super) fn report_not_a_state(&mut self, root: StateId, span: Span) {
        let written = self.sources.slice(span);
        let message = format!("`{written}` is a whole machine, but a state is needed here");
        let mut error = Diagnostic::new(Code::UNKNOWN_STATE, span, message)
            .help("give it a state, and name that");
        if let Some(child) = self.program.states[root].default_child {
            let child = &self.program.states[child].header.name;
            error = error.help(format!("name one of its states, such as `{child}`"));
        }
        self.report(error);
    }
}

impl StatePattern {
    /// The whole pattern, given those for some of the state's fields.
    pub fn pattern(&self, fields: Vec<(usize, Pattern)>) -> Pattern {
        let wrap = |inner, step: &Step| match step {
            Step::Field(index) => Pattern::Record(vec![(*index, inner)]),
            Step::Variant(index) => Pattern::Variant(*index, vec![(0, inner)]),
            _ => Pattern::Present(Box::new(inner)),
        };
        self.steps.iter().rev().fold(Pattern::Record(fields), wrap)
    }
}

/// Whether any of the places is there. There are none only after an error.
pub(in crate::check) fn any_exists(places: impl Iterator<Item = Place>, span: Span) -> Expr {
    let tests = places.map(|place| exists(place, span));
    joined(Binary::Or, tests.collect()).unwrap_or(Expr::new(
        ExprKind::Sugar(Sugar::Invalid),
        Type::Boolean,
        span,
    ))
}

/// The conditions with `&&` or `||` between them, as a tree that stays shallow.
pub(in crate::check) fn joined(operator: Binary, mut conditions: Vec<Expr>) -> Option<Expr> {
    if conditions.len() <= 1 {
        return conditions.pop();
    }
    let right = joined(operator, conditions.split_off(conditions.len().div_ceil(2)))?;
    let left = joined(operator, conditions)?;
    let span = left.span;
    let kind = ExprKind::Binary(operator, Box::new(left), Box::new(right));
    Some(Expr::new(kind, Type::Boolean, span))
}

fn exists(place: Place, span: Span) -> Expr {
    Expr::new(ExprKind::Exists(Box::new(place)), Type::Boolean, span)
}
