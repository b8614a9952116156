//! Advice for a name that is spelled right, and is declared where plain use does not reach it.

use super::Body;
use super::scope::Meaning;
use crate::check::meant;
use crate::check::symbols::Owner;
use crate::diagnostic::Diagnostic;
use crate::program::checked::{MachineKind, Place, Type};

impl Body<'_, '_> {
    /// The error with the way to reach the name, if it is a field, a component or a state.
    pub(super) fn reach_nearby(&self, error: &Diagnostic, name: &str) -> Option<Diagnostic> {
        let program = &self.checker.program;
        let has_field = |record| {
            self.checker
                .field_index(Owner::Record(record), name)
                .is_some()
        };
        for (bound, place) in self.bound_places() {
            let Type::Record(record) = place.ty else {
                continue;
            };
            if has_field(record) {
                return Some(meant(error.clone(), &format!("{bound}.{name}")));
            }
            if name == "event" && program.events.values().any(|it| it.record == record) {
                return Some(meant(error.clone(), bound));
            }
        }
        if let Some(resource) = program.resources.values().find(|it| has_field(it.record)) {
            return Some(meant(
                error.clone(),
                &format!("{}.{name}", resource.header.name),
            ));
        }
        let help = if let Some(part) = self.part_bound_as(name) {
            let part = program.part_name(part);
            format!(
                "this code runs for no entity: write `entity[{part}]`, or list `{part}` in an `entity system`"
            )
        } else {
            let state = self.checker.state_named(name)?;
            let path = self.checker.path_name(state);
            let (machine, rest) = path.split_once('.')?;
            match program.machines[program.states[state].machine].kind {
                MachineKind::GameWide(..) => format!(
                    "it is a state: test for it with `{machine} is {rest}`, or go there with `goto {path}`"
                ),
                _ => format!("it is a state of `{machine}`: test for it with `is {rest}`"),
            }
        };
        Some(error.clone().help(help))
    }

    /// The names in scope that stand for places, the latest first.
    fn bound_places(&self) -> impl Iterator<Item = (&str, &Place)> {
        let names = Vec::from_iter(self.scopes.names());
        names
            .into_iter()
            .rev()
            .filter_map(|name| match self.scopes.get(name)? {
                Meaning::Place(located) => Some((name, &located.place)),
                _ => None,
            })
    }
}
