//! The declarations other than machines and input, and the order in which all are checked.

mod archetypes;
mod clauses;
mod collect;
mod containment;
mod data;
mod functions;
mod settings;
mod traits;
mod units;

use super::{Checker, Owner};
use crate::program::{
    ArchetypeId, EnumId, ExternId, FunctionId, MachineId, RecordId, TraitId, UnitId,
};
use crate::source::Span;
use crate::syntax::tree;
pub(super) use units::Parameters;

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
    /// The extern component or resource that first named each Rust type.
    host_storage: std::collections::HashMap<String, &'a tree::Name>,
    externs: Vec<(ExternId, &'a tree::Signature)>,
    traits: Vec<(TraitId, &'a tree::Record)>,
    implementations: Vec<&'a tree::Implementation>,
    archetypes: Vec<(ArchetypeId, &'a tree::Archetype, Groups<'a>)>,
    systems: Vec<(UnitId, &'a tree::System, Groups<'a>)>,
    handlers: Vec<(UnitId, &'a tree::Handler, Groups<'a>)>,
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

impl<'a> Checker<'a> {
    /// Each stage needs all of the one before it, for the whole program.
    pub(super) fn check_declarations(&mut self, tree: &'a tree::Tree) {
        let declarations = self.collect(tree);
        self.extend_machines(&declarations.extensions);
        let mappings = self.define_types(&declarations);
        self.check_values(&declarations);
        for mapping in mappings {
            self.check_mapping(mapping);
        }
        self.check_code(&declarations);
        self.check_keys();
        self.review_machines();
        self.warn_of_raises();
        self.warn_of_dropped_values();
    }

    /// Resolves every type that is written outside code. No expression is checked yet.
    fn define_types(&mut self, declarations: &Declarations<'a>) -> Vec<traits::Computed<'a>> {
        let implementations = self.list_implementations(&declarations.implementations);
        for &(record, shape, role) in &declarations.records {
            self.define_record(record, shape, role);
        }
        for &(record, written, role) in &declarations.extern_records {
            self.define_extern_record(record, written, role);
        }
        for &(id, written) in &declarations.enums {
            self.define_enum(id, written);
        }
        self.define_states();
        self.check_containment();
        for &(id, written) in &declarations.functions {
            let result = self.define_signature(Owner::Function(id), &written.signature);
            self.program.functions[id].result = result;
        }
        for &(id, written) in &declarations.externs {
            self.define_extern_function(id, written);
        }
        self.define_archetypes(&declarations.archetypes);
        self.define_traits(&declarations.traits, &implementations)
    }

    /// Checks the settings, constants and defaults.
    fn check_values(&mut self, declarations: &Declarations<'a>) {
        let constants = self.program.constants.ids();
        self.check_settings(&declarations.settings);
        for id in constants {
            self.constant(id, self.program.constants[id].header.span);
        }
        for record in self.program.records.ids() {
            let ty = crate::program::Type::Record(record);
            if self.state_of(&ty).is_none() && self.program.records[record].host_path.is_none() {
                self.settle_defaults(Owner::Record(record));
            }
        }
        for &(id, _) in &declarations.enums {
            for variant in 0..self.program.enums[id].variants.len() {
                self.settle_defaults(Owner::Variant(id, variant));
            }
        }
        for id in self.program.externs.ids() {
            self.settle_defaults(Owner::Extern(id));
        }
        self.check_resources();
    }

    fn check_code(&mut self, declarations: &Declarations<'a>) {
        for states in &declarations.groups {
            self.state_condition(states, super::machines::Presence::Active);
        }
        self.check_input(&declarations.actions, &declarations.contexts);
        for &(id, written) in &declarations.functions {
            self.check_function(id, written);
        }
        for (id, written, groups) in &declarations.archetypes {
            self.check_archetype(*id, written, groups);
        }
        for (id, written, groups) in &declarations.systems {
            self.check_system(*id, written, groups);
        }
        self.check_handlers(&declarations.handlers);
        for (id, written, groups) in &declarations.machines {
            self.check_machine(*id, written, groups);
        }
        for &(id, written) in &declarations.tests {
            self.check_test(id, written);
        }
    }
}
