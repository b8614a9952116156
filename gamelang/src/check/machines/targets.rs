//! Transitions, `goto`s and new machines: all that names a state to enter.

use super::Back;
use crate::check::body::{Body, invalid};
use crate::check::{Checker, Owner, Symbol, did_you_mean, meant};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Attachment, Expr, ExprKind, MachineId, MachineKind, Part, StateId, StatementKind, Sugar,
    SugarStatement, Target, Transition,
};
use crate::source::Span;
use crate::syntax::tree;

/// A name in a path, with the values in its brackets if it has any.
type Segment<'t> = (&'t tree::Name, Option<&'t [tree::Argument]>);

impl Body<'_, '_> {
    /// `-> Target`
    pub(in crate::check) fn transition(
        &mut self,
        written: &tree::Transition,
    ) -> Option<StatementKind> {
        let Some(source) = self.context.state.filter(|_| self.context.may_transition) else {
            let message = match self.context.state {
                Some(_) => "a transition can stand only in `update` or in a member's action",
                None => "a transition can stand only in a machine",
            };
            self.report(
                Diagnostic::new(Code::MISPLACED_TRANSITION, written.span, message)
                    .help("`goto Machine.State` queues one from anywhere"),
            );
            return None;
        };
        let path = match &written.target {
            tree::Target::State(path) => segments(path),
            tree::Target::Back(span) => {
                let stack = self.checker.left_by_back(source, *span)?;
                if let Some(over) = &written.over {
                    self.checker.report_over_with_stack(stack, over.span);
                }
                return Some(StatementKind::Sugar(SugarStatement::Transition(
                    Transition::Back(stack),
                )));
            }
        };
        let first = self.checker.nearest_state(source, path[0].0);
        let target = self.target(first, &path, written.span);
        let over = written.over.as_ref().map(|it| Box::new(self.duration(it)));
        let target = self.checker.complete(source, target?)?;
        self.checker
            .note_transition(source, &target, written.over.as_ref().map(|it| it.span));
        Some(StatementKind::Sugar(SugarStatement::Transition(
            Transition::To { target, over },
        )))
    }

    pub(in crate::check) fn goto(
        &mut self,
        path: &tree::StatePath,
        entity: Option<&tree::Expression>,
        span: Span,
    ) -> Option<StatementKind> {
        let name = &path.segments[0].name;
        let wanted = "game-wide machine or machine component";
        let root = self
            .checker
            .find(name, wanted, |checker, symbol| match symbol {
                Symbol::Machine(id) => {
                    let machine = &checker.program.machines[id];
                    (machine.kind != MachineKind::Value).then_some(machine.root)
                }
                _ => None,
            });
        let target = self.target(root, &segments(path), path.span);
        let entity = match (self.checker.kind_of(root?), entity) {
            (MachineKind::Component(..), Some(entity)) => Some(self.entity(entity)),
            (MachineKind::Component(..), None) => Some(self.self_entity(span)),
            (_, Some(entity)) => {
                let message = format!("`{}` is game-wide, so `goto` takes no `for`", name.text);
                self.report(
                    Diagnostic::new(Code::INVALID_TARGET, entity.span, message)
                        .help("remove `for` and the entity"),
                );
                None
            }
            (_, None) => None,
        };
        let target = self.checker.complete(root?, target?)?;
        self.checker.machines.entrances.push((None, target.state));
        Some(StatementKind::Sugar(SugarStatement::Goto {
            target,
            entity,
        }))
    }

    /// A value of a machine type. The path starts with the machine's name.
    pub(in crate::check) fn new_machine(
        &mut self,
        machine: MachineId,
        path: &[Segment],
        span: Span,
    ) -> Expr {
        let ty = self
            .checker
            .state_type(self.checker.program.machines[machine].root);
        match self.first_target(machine, path, span) {
            Some(target) => Expr::new(ExprKind::Sugar(Sugar::NewMachine(target)), ty, span),
            None => invalid(span),
        }
    }

    /// A machine in a component list. The path starts with the machine's name.
    pub(in crate::check) fn machine_attachment(
        &mut self,
        machine: MachineId,
        path: &tree::Construction,
    ) -> Option<Attachment> {
        let Part::Component(component) = self
            .checker
            .resolve_part(&[path.segments[0].name.clone()])?
        else {
            return None;
        };
        let target = self.first_target(machine, &segments(path), path.span)?;
        Some(Attachment::Machine(component, target))
    }

    fn first_target(&mut self, machine: MachineId, path: &[Segment], span: Span) -> Option<Target> {
        let root = self.checker.program.machines[machine].root;
        let target = self.target(Some(root), path, span)?;
        self.checker.require_values(root, &target);
        self.checker.machines.entrances.push((None, target.state));
        Some(target)
    }

    /// Follows a path whose first name stands for `first`, and checks its values.
    fn target(&mut self, first: Option<StateId>, path: &[Segment], span: Span) -> Option<Target> {
        let (mut fresh, mut values) = (Vec::new(), Vec::new());
        let mut reached = first;
        let mut is_sound = true;
        for (position, &(name, arguments)) in path.iter().enumerate() {
            if position > 0 {
                let names = std::slice::from_ref(name);
                reached = reached.and_then(|state| self.checker.descendant(state, names));
            }
            match (reached, arguments) {
                (Some(state), Some(arguments)) => {
                    let owner = Owner::Record(self.checker.program.states[state].record);
                    let given = self.written_arguments(owner, &name.text, arguments);
                    is_sound &= given.len() == arguments.len();
                    values.extend(
                        given
                            .into_iter()
                            .map(|(field, value)| (state, field, value)),
                    );
                    fresh.push(state);
                }
                (None, Some(arguments)) => self.skip_arguments(arguments),
                (_, None) => {}
            }
        }
        let state = reached.filter(|_| is_sound)?;
        Some(Target {
            state,
            fresh,
            values,
            span,
        })
    }
}

impl Checker<'_> {
    /// A new machine in its default states, unless one of them needs a value.
    pub(in crate::check) fn default_target(&mut self, root: StateId, span: Span) -> Option<Target> {
        let target = bare_target(root, span);
        self.missing_values(root, &target)
            .is_empty()
            .then_some(target)
    }

    /// A game-wide machine enters its default states by itself.
    pub(super) fn check_first_states(&mut self, root: StateId) {
        let target = bare_target(root, self.program.states[root].header.span);
        for (state, index) in self.missing_values(root, &target) {
            let slot = &self.slots(Owner::Record(self.program.states[state].record))[index];
            let (name, ty) = (&slot.name, self.program.type_name(&slot.ty));
            let message = format!("`{name}` needs a default, as `{ty}` has no zero value");
            self.report(
                Diagnostic::new(Code::NEEDS_A_DEFAULT, slot.span, message)
                    .note(format!("the game starts in `{}`", self.path_name(state)))
                    .help(format!("give it one, or make it `{ty}?`")),
            );
        }
    }

    /// The stack state that `event e (scope) -> back` leaves.
    pub(super) fn chosen_stack_state(
        &mut self,
        source: StateId,
        scope: &tree::Path,
    ) -> Option<StateId> {
        let path = self.program.state_path(source);
        let (first, rest) = scope.segments.split_first()?;
        let states = &self.program.states;
        self.note(first, |search| {
            path.iter().rev().for_each(|it| search.state(*it))
        });
        let outer = path
            .iter()
            .rfind(|it| states[**it].header.name == first.text);
        let Some(&outer) = outer else {
            let message = format!("no machine or state named `{}` encloses this", first.text);
            let error = Diagnostic::new(Code::UNKNOWN_STATE, first.span, message)
                .help("name the machine, or a state around this one");
            let known = path.iter().map(|it| states[*it].header.name.as_str());
            self.report(did_you_mean(error, &first.text, known));
            return None;
        };
        let parent = self.descendant(outer, rest)?;
        let states = &self.program.states;
        let is_chosen = |it: &StateId| states[*it].parent == Some(parent) && states[*it].is_stack;
        let chosen = path.into_iter().find(is_chosen);
        if chosen.is_none() {
            let parent = self.path_name(parent);
            let message = format!("this is not inside a stack state that is a child of `{parent}`");
            self.report(
                Diagnostic::new(Code::BACK_WITHOUT_STACK, scope.span, message)
                    .help("name the parent of the stack state to leave, or drop the parentheses"),
            );
        }
        chosen
    }

    fn left_by_back(&mut self, source: StateId, span: Span) -> Option<StateId> {
        match self.machines.back {
            Back::Chosen(stack) => return Some(stack),
            Back::Invalid => return None,
            Back::Nearest => {}
        }
        let path = self.program.state_path(source);
        let nearest = path
            .into_iter()
            .rfind(|it| self.program.states[*it].is_stack);
        if nearest.is_none() {
            let message = "`-> back` leaves a stack state, but none encloses it";
            self.report(
                Diagnostic::new(Code::BACK_WITHOUT_STACK, span, message)
                    .help("declare the state as `stack state`, or name the state to go to"),
            );
        }
        nearest
    }

    /// Looks among the children of `source`, then outward, and last at the machine's own name.
    fn nearest_state(&mut self, source: StateId, name: &tree::Name) -> Option<StateId> {
        let path = self.program.state_path(source);
        self.note(name, |search| {
            path.iter().rev().for_each(|it| search.children(*it));
            search.state(path[0]);
        });
        let child = path
            .iter()
            .rev()
            .find_map(|it| self.child_state(*it, &name.text));
        let found = child.or((self.path_name(path[0]) == name.text).then_some(path[0]));
        if found.is_some() || path.iter().any(|state| self.is_unreadable(*state, name)) {
            return found;
        }
        let message = format!(
            "no state named `{}` is in reach of `{}`",
            name.text,
            self.path_name(source)
        );
        let error = Diagnostic::new(Code::UNKNOWN_STATE, name.span, message)
            .help(format!("declare it in this machine: `state {}`", name.text));
        let mut waiting = vec![path[0]];
        while let Some(state) = waiting.pop() {
            if let Some(elsewhere) = self.child_state(state, &name.text) {
                self.report(meant(error, self.path_name(elsewhere)));
                return None;
            }
            waiting.extend(&self.program.states[state].children);
        }
        let known = path
            .iter()
            .flat_map(|it| self.machines.written[*it].positions.keys());
        self.report(did_you_mean(error, &name.text, known.copied()));
        None
    }

    /// Checks the target of a transition that starts in `source`.
    fn complete(&mut self, source: StateId, target: Target) -> Option<Target> {
        let root = self.program.machines[self.program.states[source].machine].root;
        if target.state == root {
            self.report_not_a_state(root, target.span);
            return None;
        }
        if target.fresh.contains(&root) {
            let message =
                "a transition keeps the machine's own fields, so it cannot give them values";
            self.report(
                Diagnostic::new(Code::INVALID_TARGET, target.span, message)
                    .help("remove these values, and assign the fields in a block before the `->`"),
            );
            return None;
        }
        // The states further out may be active already, and then keep their values.
        let surely_entered = *self.program.outermost_entered(source, &target).last()?;
        self.require_values(surely_entered, &target);
        Some(target)
    }

    fn require_values(&mut self, outermost: StateId, target: &Target) {
        for (state, index) in self.missing_values(outermost, target) {
            let slot = &self.slots(Owner::Record(self.program.states[state].record))[index];
            let (name, ty) = (&slot.name, self.program.type_name(&slot.ty));
            let message = format!(
                "this enters `{}` without a value for `{name}`",
                self.path_name(state)
            );
            let state = &self.program.states[state].header.name;
            self.report(
                Diagnostic::new(Code::STATE_NEEDS_VALUES, target.span, message)
                    .related(
                        slot.span,
                        format!("it has no default, and `{ty}` has no zero value"),
                    )
                    .help(format!("give one in the path, as in `{state}({name} = …)`")),
            );
        }
    }

    /// The fields that get no value, from `outermost` down through the target's default children.
    fn missing_values(&mut self, outermost: StateId, target: &Target) -> Vec<(StateId, usize)> {
        let mut entered = self.program.state_path(target.state);
        let default_child = |state: &StateId| self.program.states[*state].default_child;
        entered.extend(std::iter::successors(
            default_child(&target.state),
            default_child,
        ));
        let mut missing = Vec::new();
        for state in entered.into_iter().skip_while(|state| *state != outermost) {
            let fields = self.program.states[state].defaults.len();
            if fields > 0 && !self.may_copy(fields, target.span) {
                break;
            }
            for index in 0..fields {
                let is_given = target
                    .values
                    .iter()
                    .any(|it| (it.0, it.1) == (state, index));
                if !is_given && !self.has_state_default(state, index, target.span) {
                    missing.push((state, index));
                }
            }
        }
        missing
    }
}

fn segments(path: &tree::StatePath) -> Vec<Segment<'_>> {
    let segments = path.segments.iter();
    segments
        .map(|it| (&it.name, it.arguments.as_deref()))
        .collect()
}

fn bare_target(state: StateId, span: Span) -> Target {
    Target {
        state,
        fresh: Vec::new(),
        values: Vec::new(),
        span,
    }
}
