//! Transitions, `goto`s and new machines: all that names a state to enter.

use super::paths::report_not_a_state;
use super::states::descendant;
use super::transitions::over_with_stack;
use crate::check::prelude::*;

/// A name in a path, with the values in its brackets if it has any.
type Segment<'t> = (&'t Name, Option<&'t [tree::Argument]>);

/// Where a piece of code stands, as far as transitions go.
#[derive(Clone, Copy, Debug)]
pub(in crate::check) enum MachineContext {
    Outside,
    /// In a machine, where no transition may stand.
    Member,
    /// In this state's `update`, or in the action of one of its members.
    Reaction(StateId, Back),
}

/// What `-> back` leaves.
#[derive(Clone, Copy, Debug)]
pub(in crate::check) enum Back {
    Nearest,
    Chosen(StateId),
    /// The choice was wrong, which has been reported.
    Invalid,
}

/// `-> Target`
pub fn transition(body: &mut Body, written: &tree::Transition) -> Option<StatementKind> {
    let MachineContext::Reaction(source, back) = body.context.machine else {
        let message = match body.context.machine {
            MachineContext::Outside => "a transition can stand only in a machine",
            _ => "a transition can stand only in `update` or in a member's action",
        };
        body.emit(Code::MISPLACED_TRANSITION, written.span, message)
            .help("`goto Machine.State` queues one from anywhere");
        return None;
    };
    let path = match &written.target {
        tree::Target::State(path) => segments(path),
        tree::Target::Back(span) => {
            let stack = match back {
                Back::Chosen(stack) => stack,
                Back::Nearest => nearest_stack_state(body.checker, source, *span)?,
                Back::Invalid => return None,
            };
            if let Some(over) = &written.over {
                let stack = &body.checker.program.states[stack];
                body.report(over_with_stack(stack, over.span));
            }
            return Some(SugarStatement::Transition(Transition::Back(stack)).into());
        }
    };
    let first = nearest_state(body.checker, source, path[0].0);
    let target = follow(body, first, &path, written.span);
    let over = written.over.as_ref().map(|it| Box::new(body.duration(it)));
    let target = complete(body.checker, source, target?)?;
    let (checker, timed) = (&mut *body.checker, written.over.as_ref().map(|it| it.span));
    if let Some(error) = (checker.transitions).add(source, &target, timed, &checker.program) {
        checker.report(error);
    }
    Some(SugarStatement::Transition(Transition::To { target, over }).into())
}

pub fn goto(
    body: &mut Body,
    path: &tree::StatePath,
    entity: Option<&Expression>,
    span: Span,
) -> Option<StatementKind> {
    let name = &path.segments[0].name;
    let wanted = "game-wide machine or machine component";
    let root = (body.checker).resolve_machine(name, wanted, |kind| kind != MachineKind::Value);
    let target = follow(body, root, &segments(path), path.span);
    let entity = match (body.checker.program.machine_kind(root?), entity) {
        (MachineKind::Component(..), Some(entity)) => Some(body.entity(entity)),
        (MachineKind::Component(..), None) => Some(body.self_entity(span)),
        (_, Some(entity)) => {
            let message = format!("`{name}` is game-wide, so `goto` takes no `for`");
            body.emit(Code::INVALID_TARGET, entity.span, message)
                .help("remove `for` and the entity");
            None
        }
        (_, None) => None,
    };
    let target = complete(body.checker, root?, target?)?;
    (body.checker.transitions.entrances).push((None, target.state));
    Some(SugarStatement::Goto { target, entity }.into())
}

/// The first states of a machine that is built. The path starts with the machine's name.
pub fn new_machine(
    body: &mut Body,
    machine: MachineId,
    path: &[Segment],
    span: Span,
) -> Option<Target> {
    let root = body.checker.program.machines[machine].root;
    let target = follow(body, Some(root), path, span)?;
    require_values(body.checker, root, &target);
    (body.checker.transitions.entrances).push((None, target.state));
    Some(target)
}

/// Follows a path whose first name stands for `first`, and checks its values.
fn follow(body: &mut Body, first: Option<StateId>, path: &[Segment], span: Span) -> Option<Target> {
    let (mut fresh, mut values) = (Vec::new(), Vec::new());
    let mut reached = first;
    let mut is_valid = true;
    for (position, &(name, arguments)) in path.iter().enumerate() {
        if position > 0 {
            reached = reached.and_then(|state| body.checker.resolve_child(state, name));
        }
        match (reached, arguments) {
            (Some(state), Some(arguments)) => {
                let owner = body.checker.program.state_owner(state);
                let given =
                    body.written_arguments(owner, CallSite::new(name, arguments, name.span));
                is_valid &= given.len() == arguments.len();
                values.extend(given.into_iter().map(|(field, it)| (state, field, it)));
                fresh.push(state);
            }
            (None, Some(arguments)) => body.skip_arguments(arguments),
            (_, None) => {}
        }
    }
    let state = reached.filter(|_| is_valid)?;
    Some(Target {
        state,
        fresh,
        values,
        span,
    })
}

/// A new machine in its default states, unless one of them needs a value.
pub fn default_target(checker: &mut Checker, root: StateId, span: Span) -> Option<Target> {
    let target = Target::plain(root, span);
    let missing = missing_values(checker, root, &target);
    missing.is_empty().then_some(target)
}

/// A game-wide machine enters its default states by itself.
pub(super) fn check_first_states(checker: &mut Checker, root: StateId) {
    let target = Target::plain(root, checker.program.states[root].header.span);
    for (state, slot) in missing_values(checker, root, &target) {
        let ty = checker.program.type_name(&slot.ty);
        let path = checker.program.path_name(state);
        let error =
            (slot.needs_default(&checker.program)).note(format!("the game starts in `{path}`"));
        checker.report(error.help(format!("give it one, or make it `{ty}?`")));
    }
}

/// The stack state that `event e (scope) -> back` leaves.
pub(super) fn chosen_stack_state(
    checker: &mut Checker,
    source: StateId,
    scope: &tree::Path,
) -> Option<StateId> {
    let path = checker.program.state_path(source);
    let (first, rest) = scope.segments.split_first()?;
    let states = &checker.program.states;
    checker.note(first, |search| {
        path.iter().rev().for_each(|it| search.state(*it))
    });
    let is_named = |it: &&StateId| states[**it].header.name == first.text;
    let Some(&outer) = path.iter().rfind(is_named) else {
        let message = format!("no machine or state named `{first}` encloses this");
        let error = Diagnostic::new(Code::UNKNOWN_STATE, first.span, message)
            .help("name the machine, or a state around this one");
        let known = path.iter().map(|it| states[*it].header.name.as_str());
        checker.report(error.did_you_mean(&first.text, known));
        return None;
    };
    let parent = descendant(checker, outer, rest)?;
    let states = &checker.program.states;
    let is_chosen = |it: &StateId| states[*it].parent == Some(parent) && states[*it].is_stack;
    let chosen = path.into_iter().find(is_chosen);
    if chosen.is_none() {
        let parent = checker.program.path_name(parent);
        let message = format!("this is not inside a stack state that is a child of `{parent}`");
        (checker.emit(Code::BACK_WITHOUT_STACK, scope.span, message))
            .help("name the parent of the stack state to leave, or drop the parentheses");
    }
    chosen
}

fn nearest_stack_state(checker: &mut Checker, source: StateId, span: Span) -> Option<StateId> {
    let path = checker.program.state_path(source);
    let is_stack = |it: &StateId| checker.program.states[*it].is_stack;
    let nearest = path.into_iter().rfind(is_stack);
    if nearest.is_none() {
        let message = "`-> back` leaves a stack state, but none encloses it";
        (checker.emit(Code::BACK_WITHOUT_STACK, span, message))
            .help("declare the state as `stack state`, or name the state to go to");
    }
    nearest
}

/// Looks among the children of `source`, then outward, and last at the machine's own name.
fn nearest_state(checker: &mut Checker, source: StateId, name: &Name) -> Option<StateId> {
    let path = checker.program.state_path(source);
    checker.note(name, |search| {
        path.iter().rev().for_each(|it| search.children(*it));
        search.state(path[0]);
    });
    let states = &checker.states;
    let child = (path.iter().rev()).find_map(|it| states.child(*it, &name.text));
    let found = child.or((checker.program.path_name(path[0]) == name.text).then_some(path[0]));
    if found.is_some() || path.iter().any(|it| states.is_unreadable(*it, name)) {
        return found;
    }
    let source = checker.program.path_name(source);
    let message = format!("no state named `{name}` is in reach of `{source}`");
    let error = Diagnostic::new(Code::UNKNOWN_STATE, name.span, message)
        .help(format!("declare it in this machine: `state {name}`"));
    let mut waiting = vec![path[0]];
    while let Some(state) = waiting.pop() {
        if let Some(elsewhere) = checker.states.child(state, &name.text) {
            checker.report(error.meant(checker.program.path_name(elsewhere)));
            return None;
        }
        waiting.extend(&checker.program.states[state].children);
    }
    let known = (path.iter()).flat_map(|it| states.written[*it].by_name.keys());
    checker.report(error.did_you_mean(&name.text, known.copied()));
    None
}

/// Checks the target of a transition that starts in `source`.
fn complete(checker: &mut Checker, source: StateId, target: Target) -> Option<Target> {
    let root = checker.program.machines[checker.program.states[source].machine].root;
    if target.state == root {
        report_not_a_state(checker, root, target.span);
        return None;
    }
    if target.fresh.contains(&root) {
        let message = "a transition keeps the machine's own fields, so it cannot give them values";
        (checker.emit(Code::INVALID_TARGET, target.span, message))
            .help("remove these values, and assign the fields in a block before the `->`");
        return None;
    }
    // The states further out may be active already, and then keep their values.
    let surely_entered = *checker.program.outermost_entered(source, &target).last()?;
    require_values(checker, surely_entered, &target);
    Some(target)
}

fn require_values(checker: &mut Checker, outermost: StateId, target: &Target) {
    for (state, Slot { name, ty, span, .. }) in missing_values(checker, outermost, target) {
        let ty = checker.program.type_name(&ty);
        let path = checker.program.path_name(state);
        let label = format!("it has no default, and `{ty}` has no zero value");
        let message = format!("this enters `{path}` without a value for `{name}`");
        let state = &checker.program.states[state].header.name;
        let help = format!("give one in the path, as in `{state}({name} = …)`");
        (checker.emit(Code::STATE_NEEDS_VALUES, target.span, message))
            .related(span, label)
            .help(help);
    }
}

/// The fields that get no value, from `outermost` down through the target's default children.
fn missing_values(
    checker: &mut Checker,
    outermost: StateId,
    target: &Target,
) -> Vec<(StateId, Slot)> {
    let entered = checker.program.path_through(target.state);
    let mut missing = Vec::new();
    for state in entered.into_iter().skip_while(|state| *state != outermost) {
        let fields = checker.program.states[state].defaults.len();
        if fields > 0 && !(checker.copies).spend(fields, target.span, &mut checker.diagnostics) {
            break;
        }
        for index in 0..fields {
            if !target.gives(state, index)
                && !machines::has_state_default(checker, state, index, target.span)
            {
                let slots = checker.slots.of(checker.program.state_owner(state));
                missing.push((state, slots[index].clone()));
            }
        }
    }
    missing
}

pub fn segments(path: &tree::StatePath) -> Vec<Segment<'_>> {
    (path.segments.iter())
        .map(|it| (&it.name, it.arguments.as_deref()))
        .collect()
}
