//! The declarations other than machines and input, and the order in which all are checked.

mod archetypes;
mod clauses;
mod collect;
mod containment;
mod data;
mod functions;
mod indexers;
mod prelude;
mod settings;
mod traits;
mod units;

use super::prelude::*;

pub(super) use clauses::check_clauses;
pub(super) use containment::Containment;
pub(super) use data::define_fields;
pub(super) use indexers::{Indexer, Indexers};
pub(super) use traits::{Mapping, TraitField};
pub(super) use units::{Parameters, bind_event, conditions};

/// The states of the `in` blocks around a declaration, outermost first.
pub(super) type Groups<'a> = Vec<&'a tree::StateSet>;

/// The program's declarations by kind, each with the row that stands for it.
#[derive(Default)]
struct Declarations<'a> {
    settings: Vec<(&'a [tree::Binding], Span)>,
    records: Vec<(RecordId, &'a tree::Contents, Role)>,
    extern_records: Vec<(RecordId, &'a tree::ExternRecord, Role)>,
    enums: Vec<(EnumId, &'a tree::Enum)>,
    functions: Vec<(FunctionId, &'a tree::Function)>,

    externs: Vec<(ExternId, &'a tree::Signature)>,
    traits: Vec<(TraitId, &'a tree::Record)>,
    implementations: Vec<&'a tree::Implementation>,
    archetypes: Vec<(ArchetypeId, &'a tree::Archetype, Groups<'a>)>,
    systems: Vec<(UnitId, &'a tree::System, Groups<'a>)>,
    handlers: Vec<(UnitId, &'a tree::Handler, Groups<'a>)>,
    scripts: Vec<(UnitId, &'a [tree::Clause], Groups<'a>)>,
    tests: Vec<(UnitId, &'a tree::Test)>,
    machines: Vec<(MachineId, &'a tree::Machine, Groups<'a>)>,
    extensions: Vec<&'a tree::Extension>,
    actions: Vec<&'a tree::Action>,
    contexts: Vec<&'a tree::Context>,
    groups: Groups<'a>,
}

/// What a record is declared as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A component, or a variant of a switch.
    Component,
    Other,
}

/// Each stage needs all of the one before it, for the whole program.
pub(super) fn check<'a>(checker: &mut Checker<'a>, tree: &'a tree::Tree) {
    let found = collect::collect(checker, tree);
    machines::extend(checker, &found.extensions);
    let mappings = define_types(checker, &found);
    if checker.recording.is_some() {
        checker.load_prelude();
    }
    check_values(checker, &found);
    for mapping in mappings {
        mapping.check(checker);
    }
    check_code(checker, &found);
    checker.complete_instances();
    checker.review_scripts();
    let (program, sink) = (&checker.program, &mut checker.diagnostics);
    checker.keys.check(program, sink);
    checker.transitions.review(program, &checker.states, sink);
    checker.lints.warn_of_raises(program, sink);
    checker.lints.warn_of_dropped_values(program, sink);
}

/// Resolves every type that is written outside code. No expression is checked yet.
fn define_types<'a>(
    checker: &mut Checker<'a>,
    found: &Declarations<'a>,
) -> Vec<traits::Computed<'a>> {
    let implementations = traits::list_implementations(checker, &found.implementations);
    for &(record, contents, role) in &found.records {
        data::define_record(checker, record, contents, role);
    }
    for &(record, written, role) in &found.extern_records {
        data::define_extern_record(checker, record, written, role);
    }
    for &(id, written) in &found.enums {
        data::define_enum(checker, id, written);
    }
    machines::define_states(checker);
    checker.open_instances();
    for &(id, written) in &found.functions {
        functions::define(checker, id, written);
    }
    functions::keep_namesakes_apart(checker, &found.functions);
    for &(id, written) in &found.externs {
        functions::define_extern(checker, id, written);
    }
    indexers::define(checker);
    archetypes::define(checker, &found.archetypes);
    traits::define(checker, &found.traits, &implementations)
}

/// Checks the settings, constants and defaults.
fn check_values(checker: &mut Checker, found: &Declarations) {
    let constants = checker.program.constants.ids();
    settings::check(checker, &found.settings);
    for id in constants {
        checker.constant(id, checker.program.constants[id].header.span);
    }
    for id in checker.program.records.ids() {
        let is_state = checker.program.state_of(&Type::Record(id)).is_some();
        if !is_state && checker.program.records[id].host_path.is_none() {
            checker.settle_defaults(Owner::Record(id));
        }
    }
    for &(id, _) in &found.enums {
        for variant in 0..checker.program.enums[id].variants.len() {
            checker.settle_defaults(Owner::Variant(id, variant));
        }
    }
    for id in checker.program.externs.ids() {
        checker.settle_defaults(Owner::Extern(id));
    }
    data::check_resources(checker);
}

fn check_code(checker: &mut Checker, found: &Declarations) {
    for states in &found.groups {
        machines::state_condition(checker, states, Presence::Active);
    }
    super::libraries::check_gates(checker);
    super::input::check(checker, &found.actions, &found.contexts);
    for &(id, written) in &found.functions {
        checker.require_function(id, written.signature.name.span);
    }
    for (id, written, groups) in &found.archetypes {
        archetypes::check(checker, *id, written, groups);
    }
    for (id, written, groups) in &found.systems {
        units::check_system(checker, *id, written, groups);
    }
    for (id, clauses, groups) in &found.scripts {
        units::check_script(checker, *id, clauses, groups);
    }
    units::check_handlers(checker, &found.handlers);
    for (id, written, groups) in &found.machines {
        machines::check(checker, *id, written, groups);
    }
    for &(id, written) in &found.tests {
        units::check_test(checker, id, written);
    }
}
