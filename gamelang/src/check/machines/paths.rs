//! States as places: to read their fields, and to ask whether they are active.

use gamelang_builtins::input;

use crate::check::prelude::*;

/// A state that a path leads to.
pub(in crate::check) struct Reached {
    pub state: StateId,
    /// The path went through a field, into a value of a machine type.
    pub is_in_value: bool,
    pub steps: Vec<input::Step>,
    pub place: Place,
}

/// `place.name` of a machine or a state, and whether the member itself may be written.
pub fn state_member(checker: &mut Checker, place: Place, name: &Name) -> Option<(Place, bool)> {
    let (program, text) = (&checker.program, name.text.as_str());
    let id = program.state_of(&place.ty)?;
    let state = &program.states[id];
    if let Some((step, ty)) = checker.slots.field(state.record, text) {
        return Some((place.then(step, ty), true));
    }
    if let Some(child) = checker.states.child(id, text) {
        let presence = match program.machine_kind(id) {
            MachineKind::GameWide(..) => Presence::Kept,
            _ => Presence::Active,
        };
        return Some((program.child_place(place, child, presence), true));
    }
    if text == "finished"
        && let Some(finished) = checker.states.finished(id, || place.clone())
    {
        return Some((finished, false));
    }
    if let Some(clock) = program.clock_place(place, id, text) {
        return Some((clock, false));
    }
    if checker.states.is_unreadable(id, name) {
        return None;
    }
    let message = format!("`{}` has no field or state `{name}`", program.path_name(id));
    let error = Diagnostic::new(Code::UNKNOWN_NAME, name.span, message);
    let children = || state.children.iter().map(|it| &program.states[*it]);
    let holder = children().find(|it| checker.slots.has_field(it.record, text));
    let slots = checker.slots.of(Owner::Record(state.record));
    let known = (slots.iter().map(|slot| slot.name.as_str()))
        .chain(children().map(|it| it.header.name.as_str()))
        .chain(["age", "elapsed"])
        .chain(checker.states.has_script(id).then_some("finished"))
        .chain(state.layout.progress.map(|_| "progress"));
    let known = Vec::from_iter(known);
    let error = match holder {
        Some(child) => error.meant(&format!("{}.{name}", child.header.name)),
        None => error.one_of(text, &known),
    };
    checker.report(error);
    None
}

/// `subject is path`, of a machine or a state.
pub fn state_test(checker: &mut Checker, subject: Expr, path: &tree::Path, span: Span) -> Expr {
    let can_fault = |step: &Step| matches!(step, Step::Index(_) | Step::Unwrap);
    let place = match subject.kind {
        ExprKind::Read(place) if !place.steps.iter().any(can_fault) => {
            checker.program.while_active(*place)
        }
        _ => PlaceExpr::value(subject).at(span).place,
    };
    match follow_pattern(checker, place, path) {
        Some(reached) => exists(reached.place, span),
        None => build::sugar(Sugar::Invalid, Type::Boolean, span),
    }
}

/// A pattern's path, on a value of the record of `state`.
pub fn state_pattern(checker: &mut Checker, state: StateId, path: &tree::Path) -> Option<Reached> {
    let ty = checker.program.state_type(state);
    let subject = Place::new(Root::Sugar(OwnMachine), ty, path.span);
    follow_pattern(checker, subject, path)
}

/// Whether one of the states after an `in` or a `context` is there.
pub fn state_condition(checker: &mut Checker, set: &tree::StateSet, presence: Presence) -> Expr {
    let reached = game_states(checker, set, presence).into_iter();
    any_exists(reached.map(|(_, place)| place).collect(), set.span)
}

/// Those of the set's states that have no error, as input knows them and as places.
pub fn game_states(
    checker: &mut Checker,
    set: &tree::StateSet,
    presence: Presence,
) -> Vec<(input::StatePath, Place)> {
    let reach = |path: &tree::Path| {
        let Reached { steps, place, .. } = game_state(checker, path, presence)?;
        let Root::Resource(machine) = place.root else {
            return None;
        };
        let machine = checker.program.resources[machine]
            .header
            .identity
            .key
            .clone();
        Some((input::StatePath { machine, steps }, place))
    };
    set.paths().iter().filter_map(reach).collect()
}

/// A path that starts at a game-wide machine and ends in a state.
pub fn game_state(checker: &mut Checker, path: &tree::Path, presence: Presence) -> Option<Reached> {
    let (first, rest) = path.segments.split_first()?;
    let is_game_wide = |kind| matches!(kind, MachineKind::GameWide(..));
    let root = checker.resolve_machine(first, "game-wide machine", is_game_wide)?;
    let MachineKind::GameWide(resource, _) = checker.program.machine_kind(root) else {
        return None;
    };
    let ty = checker.program.state_type(root);
    let place = Place::new(Root::Resource(resource), ty, path.span);
    follow(checker, place, rest, presence, path.span)
}

/// Follows a pattern's path, which may repeat the subject's own: `brain is Brain.Diving`.
fn follow_pattern(checker: &mut Checker, subject: Place, path: &tree::Path) -> Option<Reached> {
    let state = checker.program.state_of(&subject.ty)?;
    let own = Vec::from_iter(checker.program.path_name(state).split('.'));
    let written = path.segments.iter().map(|name| name.text.as_str());
    let machine = &checker.program.machines[checker.program.states[state].machine].header;
    let repeats = path.segments.len() > own.len()
        && checker.symbols.is_name_of(&path.segments[0], machine)
        && written.take(own.len()).skip(1).eq(own[1..].iter().copied())
        && checker
            .states
            .child(state, &path.segments[0].text)
            .is_none();
    if repeats {
        for (name, outer) in path.segments.iter().zip(checker.program.state_path(state)) {
            checker.note(name, |search| search.state(outer));
        }
    }
    let names = &path.segments[if repeats { own.len() } else { 0 }..];
    follow(checker, subject, names, Presence::Active, path.span)
}

/// Follows children, and fields that hold machines, from a machine or a state to a state.
fn follow(
    checker: &mut Checker,
    place: Place,
    names: &[Name],
    presence: Presence,
    span: Span,
) -> Option<Reached> {
    let mut reached = Reached {
        state: checker.program.state_of(&place.ty)?,
        is_in_value: false,
        steps: Vec::new(),
        place,
    };
    for name in names {
        let record = checker.program.states[reached.state].record;
        checker.note(name, |search| {
            search.children(reached.state);
            search.slots(Owner::Record(record));
        });
        if let Some(child) = checker.states.child(reached.state, &name.text) {
            reached.place = checker.program.child_place(reached.place, child, presence);
            reached.state = child;
            reached.steps.push(input::Step::State(name.text.clone()));
            continue;
        }
        let Some((step, ty)) = checker.slots.field(record, &name.text) else {
            let (program, sink) = (&checker.program, &mut checker.diagnostics);
            (checker.states).report_unknown_child(reached.state, name, program, sink);
            return None;
        };
        reached.place = reached.place.then(step, ty.clone());
        if let Type::Optional(inner) = ty {
            reached.place = reached.place.then(Step::Unwrap, *inner);
        }
        let Some(root) = checker.program.state_of(&reached.place.ty) else {
            if reached.place.ty != Type::Invalid {
                let message = format!("`{name}` is a field that holds no machine");
                (checker.emit(Code::UNKNOWN_STATE, name.span, message))
                    .help("end the path before it, and test the field with `if`");
            }
            return None;
        };
        reached.state = root;
        reached.is_in_value = true;
        reached.steps.push(input::Step::Field(name.text.clone()));
    }
    if checker.program.states[reached.state].parent.is_none() {
        report_not_a_state(checker, reached.state, span);
        return None;
    }
    Some(reached)
}

pub(super) fn report_not_a_state(checker: &mut Checker, root: StateId, span: Span) {
    let (written, states) = (checker.sources.slice(span), &checker.program.states);
    let message = format!("`{written}` is a whole machine, but a state is needed here");
    let help = match states[root].default_child.map(|it| &states[it].header.name) {
        Some(child) => format!("name one of its states, such as `{child}`"),
        None => "give it a state, and name that".to_owned(),
    };
    checker.emit(Code::UNKNOWN_STATE, span, message).help(help);
}

impl Reached {
    /// The whole pattern for the path, given those for some of the state's fields.
    pub fn pattern(&self, fields: Vec<(usize, Pattern)>) -> Pattern {
        let wrap = |inner, step: &Step| match step {
            Step::Field(index) => Pattern::Record(vec![(*index, inner)]),
            Step::Variant(index) => Pattern::Variant(*index, vec![(0, inner)]),
            _ => Pattern::Present(Box::new(inner)),
        };
        (self.place.steps.iter().rev()).fold(Pattern::Record(fields), wrap)
    }
}

fn exists(place: Place, span: Span) -> Expr {
    Expr::new(ExprKind::Exists(Box::new(place)), Type::Boolean, span)
}

/// Whether any of the places is there. There are none only after an error.
pub fn any_exists(places: Vec<Place>, span: Span) -> Expr {
    let tests = places.into_iter().map(|place| exists(place, span));
    let unknown = build::sugar(Sugar::Invalid, Type::Boolean, span);
    build::joined(Binary::Or, tests.collect()).unwrap_or(unknown)
}
