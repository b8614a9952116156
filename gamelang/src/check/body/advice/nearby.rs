//! Advice for a name that is spelled right, and is declared where plain use does not reach it.

use crate::check::prelude::*;

/// The way to a field of this name, or to the handler's event.
pub fn path_to(body: &Body, name: &str) -> Option<String> {
    let (program, slots) = (&body.checker.program, &body.checker.slots);
    let is_event = |record| program.events.values().any(|it| it.record == record);
    for (bound, place) in body.scopes.bound_places() {
        match place.ty {
            Type::Record(id) if slots.has_field(id, name) => {
                return Some(format!("{bound}.{name}"));
            }
            Type::Record(id) if name == "event" && is_event(id) => return Some(bound.to_owned()),
            _ => {}
        }
    }
    let resource = (program.resources.values()).find(|it| slots.has_field(it.record, name))?;
    Some(format!("{}.{name}", resource.header.name))
}

pub fn component_or_state(checker: &Checker, name: &str) -> Option<String> {
    let program = &checker.program;
    if let Some(part) = program.part_bound_as(name).map(|it| program.part_name(it)) {
        return Some(format!(
            "this code runs for no entity: write `entity[{part}]`, or list `{part}` in an `entity system`"
        ));
    }
    let state = checker.state_named(name)?;
    let path = program.path_name(state);
    let (machine, rest) = path.split_once('.')?;
    Some(match program.machine_kind(state) {
        MachineKind::GameWide(..) => format!(
            "it is a state: test for it with `{machine} is {rest}`, or go there with `goto {path}`"
        ),
        _ => format!("it is a state of `{machine}`: test for it with `is {rest}`"),
    })
}
