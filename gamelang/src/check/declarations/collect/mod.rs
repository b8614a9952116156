//! Gives each declaration a row in the program and a name, with nothing in it resolved yet.

mod code;
mod data;

use std::collections::HashMap;

use super::{Declarations, Groups};
use crate::check::names::{Case, Namespace, duplicate};
use crate::check::types::BUILT_IN_TYPES;
use crate::check::{Checker, Symbol};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::Header;
use crate::source::Span;
use crate::syntax::tree::{self, DeclarationKind};

struct Collector<'c, 'a> {
    checker: &'c mut Checker<'a>,
    found: Declarations<'a>,
    /// Archetypes wait until every component that could be a tag is known.
    archetypes: Vec<(Header, &'a tree::Archetype, Groups<'a>)>,
    unreadable: Vec<&'a tree::Name>,
    tests: HashMap<&'a str, Span>,
    types: Namespace<'a>,
    events: Namespace<'a>,
    functions: Namespace<'a>,
    constants: Namespace<'a>,
    actions: Namespace<'a>,
    systems: Namespace<'a>,
}

impl<'a> Checker<'a> {
    pub(super) fn collect(&mut self, tree: &'a tree::Tree) -> Declarations<'a> {
        let mut collector = Collector {
            checker: self,
            found: Declarations::default(),
            archetypes: Vec::new(),
            unreadable: Vec::new(),
            tests: HashMap::new(),
            types: Namespace::new(Case::UpperCamel),
            events: Namespace::new(Case::UpperCamel),
            functions: Namespace::new(Case::Snake),
            constants: Namespace::new(Case::Shouty),
            actions: Namespace::new(Case::Snake),
            systems: Namespace::new(Case::Snake),
        };
        for declaration in &tree.declarations {
            collector.declaration(declaration, &Vec::new());
        }
        for (header, written, groups) in std::mem::take(&mut collector.archetypes) {
            collector.archetype(header, written, groups);
        }
        for name in &collector.unreadable {
            let (checker, name) = (&mut *collector.checker, name.text.as_str());
            checker
                .symbols
                .entry(name)
                .or_insert((Symbol::Invalid, None));
            checker.systems.entry(name).or_insert(None);
        }
        let found = collector.found;
        self.declare_direction();
        found
    }
}

impl<'a> Collector<'_, 'a> {
    fn declaration(&mut self, declaration: &'a tree::Declaration, groups: &Groups<'a>) {
        if let Some(states) = groups.last() {
            self.check_grouping(declaration, states);
        }
        match &declaration.kind {
            DeclarationKind::Constant(written) => self.constant(declaration, written),
            DeclarationKind::Struct(written) => self.structure(declaration, written),
            DeclarationKind::Enum(written) => self.enumeration(declaration, written, None),
            DeclarationKind::Resource(written) => self.resource(declaration, written),
            DeclarationKind::Component(written) => self.component(declaration, written),
            DeclarationKind::Switch(written) => self.switch(declaration, written),
            DeclarationKind::Trait(written) => self.component_trait(declaration, written),
            DeclarationKind::Event(written) => self.event(declaration, written),
            DeclarationKind::Extern(written) => self.host_item(declaration, written),
            DeclarationKind::Function(written) => self.function(declaration, written),
            DeclarationKind::System(written) => self.system(declaration, written, groups),
            DeclarationKind::Handler(written) => self.handler(declaration, written, groups),
            DeclarationKind::Machine(written) => self.machine(declaration, written, groups),
            DeclarationKind::Action(written) => self.action(declaration, written),
            DeclarationKind::Test(written) => self.test(declaration, written),
            DeclarationKind::Archetype(written) => {
                let header = self.header(declaration, &written.name);
                self.archetypes.push((header, written, groups.clone()));
            }
            DeclarationKind::Settings(bindings) => {
                self.nameless(declaration);
                self.found.settings.push((bindings, declaration.span));
            }
            DeclarationKind::Implementation(written) => {
                self.nameless(declaration);
                self.found.implementations.push(written);
            }
            DeclarationKind::Extension(written) => {
                self.nameless(declaration);
                self.found.extensions.push(written);
            }
            DeclarationKind::Context(written) => {
                self.nameless(declaration);
                self.found.contexts.push(written);
            }
            DeclarationKind::Group(group) => {
                self.nameless(declaration);
                self.found.groups.push(&group.states);
                let groups = [&groups[..], &[&group.states]].concat();
                for inner in &group.declarations {
                    self.declaration(inner, &groups);
                }
            }
            DeclarationKind::Invalid { names } => {
                self.checker.has_unreadable_declarations = true;
                self.unreadable.extend(names);
            }
        }
    }

    /// Data and functions may stand beside the systems that use them. What an `in` block would
    /// only seem to switch off may not.
    fn check_grouping(&mut self, declaration: &tree::Declaration, states: &tree::StateSet) {
        let (what, help) = match &declaration.kind {
            DeclarationKind::Action(_) => ("an action", "move it out, and list it in a `context`"),
            DeclarationKind::Context(_) => ("a context", "nest it in another `context` instead"),
            DeclarationKind::Test(_) => ("a test", "move it out of the block"),
            DeclarationKind::Settings(_) => ("`settings`", "move it out of the block"),
            DeclarationKind::Extension(_) => ("`extend`", "move it out of the block"),
            DeclarationKind::Machine(tree::Machine {
                kind: tree::MachineKind::Type,
                ..
            }) => (
                "a machine type",
                "move it out: it runs while its holder does",
            ),
            _ => return,
        };
        let message = format!("{what} cannot stand in an `in` block");
        self.checker.report(
            Diagnostic::new(Code::INVALID_CLAUSE, declaration.span, message)
                .related(states.span, "the block")
                .help(help),
        );
    }

    fn header(&mut self, declaration: &tree::Declaration, name: &tree::Name) -> Header {
        self.checker
            .header(&declaration.header, name, declaration.span)
    }

    fn nameless(&mut self, declaration: &tree::Declaration) -> Header {
        let name = tree::Name {
            text: String::new(),
            span: declaration.span,
        };
        self.header(declaration, &name)
    }

    /// Makes `name` stand for the symbol, unless it is taken.
    fn name(&mut self, name: &'a tree::Name, symbol: Symbol) {
        let text = name.text.as_str();
        if BUILT_IN_TYPES.contains(&text) {
            let message = format!("`{text}` is a built-in type");
            let error = Diagnostic::new(Code::RESERVED_NAME, name.span, message);
            return self.checker.report(error.help("choose another name"));
        }
        if let Some((taken, Some(first))) = self.checker.symbols.get_mut(text) {
            // A use could mean either of the two.
            *taken = Symbol::Invalid;
            let error = duplicate(name, *first);
            return self.checker.report(error);
        }
        self.checker.symbols.insert(text, (symbol, Some(name.span)));
        let namespace = match symbol {
            Symbol::Constant(_) => &mut self.constants,
            Symbol::Function(_) | Symbol::ExternFunction(_) => &mut self.functions,
            Symbol::Event(_) => &mut self.events,
            Symbol::Action(_) => &mut self.actions,
            _ => &mut self.types,
        };
        namespace.claim(self.checker, name);
    }
}
