//! Rows for functions, units and actions.

use super::Collector;
use crate::check::Symbol;
use crate::check::declarations::Groups;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Component, Header, Id, Machine, MachineId, MachineKind, Phase, Resource, ResourceKind, Signal,
    Type, Unit, UnitId, UnitKind,
};
use crate::syntax::tree::{self, Declaration};

impl<'a> Collector<'_, 'a> {
    pub(super) fn function(&mut self, declaration: &Declaration, written: &'a tree::Function) {
        let header = self.header(declaration, &written.signature.name);
        let id = self.checker.new_function(header);
        self.found.functions.push((id, written));
        self.name(&written.signature.name, Symbol::Function(id));
    }

    pub(super) fn system(
        &mut self,
        declaration: &Declaration,
        written: &'a tree::System,
        groups: &Groups<'a>,
    ) {
        let header = self.header(declaration, &written.name);
        let phase = match written.phase {
            tree::Phase::Startup => Phase::Startup,
            tree::Phase::Tick => Phase::Tick,
            tree::Phase::Render => Phase::Render,
        };
        let function = self.checker.new_function(header.clone());
        let unit = self.unit(header, UnitKind::System(phase, function));
        if self.systems.claim(self.checker, &written.name) {
            self.checker.systems.insert(&written.name.text, Some(unit));
        }
        self.found.systems.push((unit, written, groups.clone()));
    }

    /// Its name and its signal are settled when it is checked.
    pub(super) fn handler(
        &mut self,
        declaration: &Declaration,
        written: &'a tree::Handler,
        groups: &Groups<'a>,
    ) {
        let header = self.nameless(declaration);
        let function = self.checker.new_function(header.clone());
        let unit = self.unit(header, UnitKind::Handler(Signal::Cleanup, function));
        self.found.handlers.push((unit, written, groups.clone()));
    }

    pub(super) fn test(&mut self, declaration: &Declaration, written: &'a tree::Test) {
        let tree::Text { value, span } = &written.name;
        let first = *self.tests.entry(value).or_insert(*span);
        if first != *span {
            let message = format!("two tests are named {value:?}");
            self.checker.report(
                Diagnostic::new(Code::DUPLICATE_NAME, *span, message)
                    .help("rename one of them")
                    .related(first, "the other one"),
            );
        }
        let name = tree::Name {
            text: format!("test {value}"),
            span: *span,
        };
        let header = self.header(declaration, &name);
        let function = self.checker.new_function(header.clone());
        let unit = self.unit(header, UnitKind::Test(function));
        self.found.tests.push((unit, written));
    }

    pub(super) fn machine(
        &mut self,
        declaration: &Declaration,
        written: &'a tree::Machine,
        groups: &Groups<'a>,
    ) {
        let header = self.header(declaration, &written.name);
        let id = MachineId::new(self.checker.program.machines.len());
        let root = self.checker.declare_root(id, header.clone(), written);
        let record = self.checker.program.states[root].record;
        let unit_header = Header {
            name: format!("machine {}", header.name),
            ..header.clone()
        };
        let kind = match written.kind {
            tree::MachineKind::Type => MachineKind::Value,
            tree::MachineKind::Global => {
                let resource = self.checker.program.resources.push(Resource {
                    header: header.clone(),
                    record,
                    kind: ResourceKind::Machine(id),
                });
                MachineKind::GameWide(resource, self.unit(unit_header, UnitKind::Machine(id)))
            }
            tree::MachineKind::Component(_) => {
                let component = self.checker.program.components.push(Component {
                    header: header.clone(),
                    ty: Type::Record(record),
                    keeps_previous: false,
                    machine: Some(id),
                    start: None,
                });
                MachineKind::Component(component, self.unit(unit_header, UnitKind::Machine(id)))
            }
        };
        self.checker
            .program
            .machines
            .push(Machine { header, kind, root });
        self.found.machines.push((id, written, groups.clone()));
        self.name(&written.name, Symbol::Machine(id));
    }

    pub(super) fn action(&mut self, declaration: &Declaration, written: &'a tree::Action) {
        let header = self.header(declaration, &written.name);
        let symbol = self.checker.declare_action(header, &written.kind);
        self.found.actions.push(written);
        self.name(&written.name, symbol);
    }

    fn unit(&mut self, header: Header, kind: UnitKind) -> UnitId {
        self.checker.program.units.push(Unit::new(header, kind))
    }
}
