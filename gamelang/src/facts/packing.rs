//! Chooses the components that are stored outside bevy's tables.
//!
//! Each component that is added or removed may double the number of tables, and bevy frees none.

use std::collections::BTreeSet;

use super::{Effect, Effects};
use crate::program::*;

/// So one kind of entity has at most 256 tables.
const MOST_IN_TABLES: usize = 8;

pub(super) fn packed(program: &Program, units: &Arena<UnitId, Effects>) -> BTreeSet<ComponentId> {
    let effects = (units.iter())
        .filter(|(unit, _)| !matches!(program.units[*unit].kind, UnitKind::Test(_)))
        .flat_map(|(_, effects)| effects.iter());
    let toggled = effects.filter_map(|(effect, _)| match effect {
        Effect::Add(it) | Effect::AddNow(it) | Effect::Remove(it) => Some(*it),
        _ => None,
    });
    let is_own = |it: &ComponentId| !program.is_extern(&program.components[*it].ty);
    let mut toggled: BTreeSet<_> = toggled.filter(is_own).collect();
    if toggled.len() <= MOST_IN_TABLES {
        return BTreeSet::new();
    }
    // Loops gain most from tables where there are values to read.
    if toggled.iter().filter(|it| !is_tag(program, **it)).count() <= MOST_IN_TABLES {
        toggled.retain(|it| is_tag(program, *it));
    }
    toggled
}

fn is_tag(program: &Program, component: ComponentId) -> bool {
    let ty = &program.components[component].ty;
    matches!(ty, Type::Record(record) if program.records[*record].fields.is_empty())
}
