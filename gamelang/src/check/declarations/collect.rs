//! Gives each declaration a row in the program and a name, with nothing in it resolved yet.

use super::{Declarations, Groups, Role};
use crate::check::generics::Generics;
use crate::check::input::Actions;
use crate::check::lazy::OnDemand;
use crate::check::libraries::Libraries;
use crate::check::prelude::*;
use crate::check::scripts::Scripts;
use crate::check::slots::Slots;
use crate::check::symbols::SymbolTable;
use crate::check::{rust_path, visibility};
use crate::source::Origin;
use crate::syntax::tree::{Contents, DeclarationKind, ExternKind};

struct Collector<'c, 'a> {
    sources: &'a Sources,
    program: &'c mut Program,
    sink: &'c mut Diagnostics,
    symbols: &'c mut SymbolTable<'a>,
    slots: &'c mut Slots<'a>,
    on_demand: &'c mut OnDemand<'a>,
    actions: &'c mut Actions,
    states: &'c mut machines::StateTree<'a>,
    generics: &'c mut Generics,
    scripts: &'c mut Scripts,
    /// An editor must find the names in a library's tests too.
    is_recording: bool,
    found: Declarations<'a>,
    seen: Seen<'a>,
}

/// What the declarations so far leave for the later ones.
#[derive(Default)]
struct Seen<'a> {
    /// Archetypes wait until every component that could be a tag is known.
    archetypes: Vec<(Header, &'a tree::Archetype, Groups<'a>)>,
    unreadable: Vec<&'a Name>,
    tests: HashMap<&'a str, Span>,
    /// The extern component or resource that first named each Rust type.
    host_storage: HashMap<String, &'a Name>,
    /// For each library and kind of name, since Rust keeps those apart.
    namespaces: HashMap<(LibraryId, &'static str), Namespace<'a>>,
}

pub(super) fn collect<'a>(checker: &mut Checker<'a>, tree: &'a tree::Tree) -> Declarations<'a> {
    checker.symbols.libraries = Libraries::link(checker.sources, tree, &mut checker.diagnostics);
    let mut collector = Collector {
        sources: checker.sources,
        program: &mut checker.program,
        sink: &mut checker.diagnostics,
        symbols: &mut checker.symbols,
        slots: &mut checker.slots,
        on_demand: &mut checker.on_demand,
        actions: &mut checker.actions,
        states: &mut checker.states,
        is_recording: checker.recording.is_some(),
        generics: &mut checker.generics,
        scripts: &mut checker.scripts,
        found: Declarations::default(),
        seen: Seen::default(),
    };
    for library in collector.symbols.libraries.order.clone() {
        collector.library(library);
    }
    for (header, written, groups) in std::mem::take(&mut collector.seen.archetypes) {
        let namesake = collector.symbols.own(&written.name).map(|it| it.0);
        let tag = namesake.and_then(|it| collector.program.symbol_component(it));
        let tag = (tag.filter(|tag| checker.archetypes.of(*tag).is_none())).unwrap_or_else(|| {
            let record = collector.record(&header, &Contents::Unit, Role::Component);
            let tag = collector.component(&header, Type::Record(record), false);
            collector.name(&written.name, Symbol::Component(tag), false);
            checker.archetypes.bare_tags.insert(tag);
            tag
        });
        if header.is_public {
            collector.symbols.publish(&written.name);
        }
        let id = collector.program.archetypes.push(Archetype {
            header,
            locals: Default::default(),
            parameters: Vec::new(),
            defaults: Vec::new(),
            base: None,
            attachments: Vec::new(),
            tag,
            ends_with: Vec::new(),
            kit: Default::default(),
            spawn: None,
        });
        checker.archetypes.declare(id, tag);
        collector.found.archetypes.push((id, written, groups));
    }
    let Collector { found, seen, .. } = collector;
    for name in seen.unreadable {
        checker.symbols.declare_unreadable(name);
    }
    let direction = checker.actions.declare_direction(&mut checker.program);
    checker.symbols.declare_fallback("Direction", direction);
    for declaration in &tree.declarations {
        visibility::check_signature(declaration, &checker.symbols, &mut checker.diagnostics);
    }
    checker.trait_fields = found.traits.iter().map(|_| Default::default()).collect();
    found
}

impl<'a> Collector<'_, 'a> {
    fn library(&mut self, library: LibraryId) {
        let libraries = &self.symbols.libraries;
        let gated = libraries.uses_of(library).find(|it| !it.states.is_empty());
        let groups = Vec::from_iter(gated.into_iter().flat_map(|it| &it.states));
        self.found.groups.extend(&groups);
        for declaration in libraries.declarations(library).to_vec() {
            let is_test = matches!(declaration.kind, DeclarationKind::Test(_));
            if !is_test
                || library == LibraryId::PROGRAM
                || self.is_recording && library.built_in_file().is_none()
            {
                self.declaration(declaration, &groups);
            }
        }
    }

    /// Puts the name of its library before the key of a declaration. A former name without one
    /// was in the same library, or else in the program, unless the program still has a claim to it.
    fn qualify(&self, mut header: Header) -> Header {
        let library = self.symbols.library(header.span);
        if library != LibraryId::PROGRAM {
            let prefix = format!("{}::", self.symbols.libraries.name(library));
            header.identity.key.insert_str(0, &prefix);
            let written = std::mem::take(&mut header.identity.former);
            let in_library = written.iter().filter(|it| !it.contains(':'));
            header
                .identity
                .former
                .extend(in_library.map(|it| format!("{prefix}{it}")));
            let is_free = |name: &String| !self.symbols.libraries.program_claims(name);
            header
                .identity
                .former
                .extend(written.into_iter().filter(is_free));
        }
        header
    }

    fn declaration(&mut self, declaration: &'a tree::Declaration, groups: &Groups<'a>) {
        let (name, span) = (declaration.kind.name(), declaration.span);
        let is_library = self.symbols.library(span) != LibraryId::PROGRAM;
        visibility::check_placement(declaration, is_library, self.sink);
        let (text, span) = match (&declaration.kind, name) {
            (DeclarationKind::Invalid { names }, _) => {
                self.sink.has_unreadable_declarations = true;
                return self.seen.unreadable.extend(names);
            }
            (DeclarationKind::Test(test), _) => {
                (format!("test {}", test.name.value), test.name.span)
            }
            (_, Some(name)) => (name.text.clone(), name.span),
            (_, None) => (String::new(), span),
        };
        let header = attributes::declaration_header(declaration, &Name { text, span }, self.sink);
        let header = self.qualify(header);
        let is_public = header.is_public;
        let Some(name) = name else {
            return self.nameless(declaration, header, groups);
        };
        self.type_parameters(declaration);
        let keeps_previous = attributes::has_flag(&declaration.header, "previous");
        let symbol = match &declaration.kind {
            DeclarationKind::Constant(written) => {
                self.on_demand.constants.push(Lazy::Waiting(written));
                let value = invalid(span);
                Symbol::Constant(self.program.constants.push(Constant { header, value }))
            }
            DeclarationKind::Struct(written) => {
                Symbol::Struct(self.record(&header, &written.contents, Role::Other))
            }
            DeclarationKind::Event(written) => {
                let record = self.record(&header, &written.contents, Role::Other);
                Symbol::Event(self.program.events.push(Event { record }))
            }
            DeclarationKind::Resource(written) => {
                let record = self.record(&header, &written.contents, Role::Other);
                Symbol::Resource(self.resource(record, ResourceKind::Plain))
            }
            DeclarationKind::Component(written) => {
                let record = self.record(&header, &written.contents, Role::Component);
                Symbol::Component(self.component(&header, Type::Record(record), keeps_previous))
            }
            DeclarationKind::Enum(written) => self.plain_enum(header, written, EnumKind::Plain),
            DeclarationKind::Switch(written) => {
                return self.switch(header, written, keeps_previous);
            }
            DeclarationKind::Trait(written) => {
                let id = self.program.traits.push(Trait {
                    header,
                    implementations: Vec::new(),
                });
                self.found.traits.push((id, written));
                Symbol::Trait(id)
            }
            DeclarationKind::Extern(written) => self.host_item(header, written, keeps_previous),
            DeclarationKind::Function(written) => {
                let id = self.program.new_function(header);
                self.found.functions.push((id, written));
                match &written.kind {
                    tree::FunctionKind::Plain => {}
                    tree::FunctionKind::Test => self.program.functions[id].is_test = true,
                    tree::FunctionKind::Script(clauses) => {
                        let unit = self.scripts.declare(id, clauses, self.program);
                        self.found.scripts.push((unit, clauses, groups.clone()));
                    }
                }
                if (self.symbols).declare_function(name, id, is_public, self.sink) {
                    self.claim(name, "functions", Case::Snake);
                }
                return;
            }
            DeclarationKind::Machine(written) => self.machine(header, written, groups),
            DeclarationKind::Action(written) => {
                self.found.actions.push(written);
                (self.actions).declare(header, &written.kind, self.program, self.slots)
            }
            DeclarationKind::System(written) => {
                let phase = match written.phase {
                    tree::Phase::Startup => Phase::Startup,
                    tree::Phase::Tick => Phase::Tick,
                    tree::Phase::Render => Phase::Render,
                };
                let unit = self.unit(header, |code| UnitKind::System(phase, code));
                self.claim(name, "systems", Case::Snake);
                self.symbols.declare_system(name, Some(unit), is_public);
                // The `in` of a `use` would keep the library from ever being set up.
                let library = |span| self.symbols.library(span);
                let mut groups = groups.clone();
                groups.retain(|it| phase != Phase::Startup || library(it.span) == library(span));
                return self.found.systems.push((unit, written, groups));
            }
            DeclarationKind::Archetype(written) => {
                return self.seen.archetypes.push((header, written, groups.clone()));
            }
            _ => return,
        };
        self.name(name, symbol, is_public);
    }

    /// Notes a declaration that is generic or takes a rule.
    fn type_parameters(&mut self, declaration: &tree::Declaration) {
        let (written, span) = (declaration.kind.type_parameters(), declaration.span);
        let is_rule = |it: &tree::Parameter| matches!(it.ty.kind, tree::TypeKind::Rule { .. });
        match &declaration.kind {
            DeclarationKind::Function(it) if it.signature.parameters.iter().any(is_rule) => {}
            _ if written.is_empty() => return,
            DeclarationKind::Function(_)
            | DeclarationKind::Struct(_)
            | DeclarationKind::Enum(_) => {}
            _ => return super::functions::refuse_type_parameters(written, self.sink),
        }
        self.generics.declare(span, written, self.sink);
    }

    fn nameless(
        &mut self,
        declaration: &'a tree::Declaration,
        header: Header,
        groups: &Groups<'a>,
    ) {
        let found = &mut self.found;
        match &declaration.kind {
            DeclarationKind::Settings(_) if header.library().is_some() => {}
            DeclarationKind::Settings(bindings) => found.settings.push((bindings, header.span)),
            DeclarationKind::Implementation(written) => found.implementations.push(written),
            DeclarationKind::Extension(written) => found.extensions.push(written),
            DeclarationKind::Context(written) => found.contexts.push(written),
            DeclarationKind::Group(group) => {
                found.groups.push(&group.states);
                let groups = [&groups[..], &[&group.states]].concat();
                for inner in &group.declarations {
                    check_grouping(inner, &group.states, self.sink);
                    self.declaration(inner, &groups);
                }
            }
            // Its name and its signal are settled when it is checked.
            DeclarationKind::Handler(written) => {
                let unit = self.unit(header, |code| UnitKind::Handler(Signal::Cleanup, code));
                self.found.handlers.push((unit, written, groups.clone()));
            }
            DeclarationKind::Test(written) => {
                let tree::Text { value, span } = &written.name;
                let first = *self.seen.tests.entry(value).or_insert(*span);
                if first != *span {
                    let message = format!("two tests are named {value:?}");
                    (self.sink.emit(Code::DUPLICATE_NAME, *span, message))
                        .help("rename one of them")
                        .related(first, "the other one");
                }
                let unit = self.unit(header, UnitKind::Test);
                self.found.tests.push((unit, written));
            }
            _ => {}
        }
    }

    /// Makes `name` stand for the symbol, unless it is taken.
    fn name(&mut self, name: &'a Name, symbol: Symbol, is_public: bool) {
        let (kind, case) = match symbol {
            Symbol::Constant(_) => ("constants", Case::Shouty),
            Symbol::Function(_) | Symbol::ExternFunction(_) => ("functions", Case::Snake),
            Symbol::Event(_) => ("events", Case::UpperCamel),
            Symbol::Action(_) => ("actions", Case::Snake),
            _ => ("types", Case::UpperCamel),
        };
        if self.symbols.declare(name, symbol, is_public, self.sink) {
            self.claim(name, kind, case);
        }
    }

    fn claim(&mut self, name: &'a Name, kind: &'static str, case: Case) {
        let key = (self.symbols.library(name.span), kind);
        (self.seen.namespaces.entry(key).or_default()).claim(name, case, self.sink);
    }

    fn record(&mut self, header: &Header, contents: &'a Contents, role: Role) -> RecordId {
        let record = self.program.new_record(header.clone());
        if let (Contents::Wrapper(ty), Role::Component) = (contents, role) {
            self.program.records[record].is_wrapper = true;
            self.on_demand.wrappers.insert(record, Lazy::Waiting(ty));
        }
        self.found.records.push((record, contents, role));
        record
    }

    fn component(&mut self, header: &Header, ty: Type, keeps_previous: bool) -> ComponentId {
        self.program.components.push(Component {
            header: header.clone(),
            ty,
            keeps_previous,
            machine: None,
            start: None,
        })
    }

    fn resource(&mut self, record: RecordId, kind: ResourceKind) -> ResourceId {
        let header = self.program.records[record].header.clone();
        self.program.resources.push(Resource {
            header,
            record,
            kind,
        })
    }

    /// A unit with a new function for its code.
    fn unit(&mut self, header: Header, kind: impl FnOnce(FunctionId) -> UnitKind) -> UnitId {
        let function = self.program.new_function(header.clone());
        self.program.units.push(Unit::new(header, kind(function)))
    }

    fn enumeration(&mut self, header: Header, written: &tree::Enum, kind: EnumKind) -> EnumId {
        if written.variants.is_empty() {
            let message = format!("`{}` needs at least one variant", header.name);
            let error = Diagnostic::new(Code::INVALID_DECLARATION, header.span, message);
            let help = "list its variants between the braces, as in `{ First, Second }`";
            self.sink.report(error.help(help));
        }
        self.program.enums.push(Enum {
            header,
            variants: Vec::new(),
            kind,
        })
    }

    fn plain_enum(&mut self, header: Header, written: &'a tree::Enum, kind: EnumKind) -> Symbol {
        let id = self.enumeration(header, written, kind);
        self.found.enums.push((id, written));
        Symbol::Enum(id)
    }

    fn switch(&mut self, header: Header, written: &'a tree::Enum, keeps_previous: bool) {
        let switch = self.enumeration(header.clone(), written, EnumKind::Wrapping);
        let id = self.component(&header, Type::Enum(switch), keeps_previous);
        let is_public = header.is_public;
        self.name(&written.name, Symbol::Component(id), is_public);
        for (index, variant) in written.variants.iter().enumerate() {
            let header =
                attributes::header(&variant.header, &variant.name, variant.span, self.sink);
            let of_record = self.qualify(Header {
                is_public,
                ..header.clone()
            });
            let record = self.record(&of_record, &variant.contents, Role::Component);
            (self.program.enums[switch].variants).push(Variant::wrapping(header, record));
            self.name(&variant.name, Symbol::Variant(id, index), is_public);
        }
    }

    fn machine(
        &mut self,
        header: Header,
        written: &'a tree::Machine,
        groups: &Groups<'a>,
    ) -> Symbol {
        let id = MachineId::new(self.program.machines.len());
        let root = (self.states).declare(id, header.clone(), written, self.program, self.sink);
        let record = self.program.states[root].record;
        let of_unit = (header.clone()).named_after(&header, |it| format!("machine {it}"));
        let unit = Unit::new(of_unit, UnitKind::Machine(id));
        let kind = match written.kind {
            tree::MachineKind::Type => MachineKind::Value,
            tree::MachineKind::Global => {
                let resource = self.resource(record, ResourceKind::Machine(id));
                MachineKind::GameWide(resource, self.program.units.push(unit))
            }
            tree::MachineKind::Component(_) => {
                let component = self.component(&header, Type::Record(record), false);
                self.program.components[component].machine = Some(id);
                MachineKind::Component(component, self.program.units.push(unit))
            }
        };
        self.program.machines.push(Machine { header, kind, root });
        self.found.machines.push((id, written, groups.clone()));
        Symbol::Machine(id)
    }

    fn host_item(
        &mut self,
        header: Header,
        written: &'a tree::Extern,
        keeps_previous: bool,
    ) -> Symbol {
        let (mut path, span) = (written.rust_path.value.clone(), written.rust_path.span);
        if !rust_path::is_valid(&path) {
            let message = format!("{path:?} is not the path of a Rust item");
            (self.sink.emit(Code::INVALID_RUST_PATH, span, message))
                .help("write it as in a `use`, such as \"crate::art::Texture\"");
        }
        if let Origin::Crate(name) = self.sources.origin(self.symbols.library(span)) {
            path = rust_path::in_crate(&path, name);
        }
        let (fields, role) = match &written.kind {
            ExternKind::Enum(written) => {
                return self.plain_enum(header, written, EnumKind::Host(path));
            }
            ExternKind::Function { pure, signature } => {
                let id = self.program.new_extern(header, Callee::Path(path), *pure);
                self.found.externs.push((id, signature));
                return Symbol::ExternFunction(id);
            }
            ExternKind::Type(fields) | ExternKind::Resource(fields) => (fields, Role::Other),
            ExternKind::Component(fields) => (fields, Role::Component),
        };
        let record = self.program.new_record(header.clone());
        self.program.records[record].host_path = Some(path.clone());
        self.found.extern_records.push((record, fields, role));
        if let ExternKind::Type(_) = written.kind {
            return Symbol::Struct(record);
        }
        // Bevy keeps one storage for each Rust type, so two names for it would be two views that
        // the compiler takes for independent.
        let (name, spelling) = (&fields.name, crate::externs::normalized(&path));
        let first = *self.seen.host_storage.entry(spelling).or_insert(name);
        if !std::ptr::eq(first, name) {
            let message = format!("`{first}` and `{name}` both name {path:?}");
            (self.sink.emit(Code::SHARED_RUST_TYPE, span, message))
                .note("a Rust type can be one extern component or resource")
                .help("list all that the program uses in one declaration");
        }
        match role {
            Role::Other => Symbol::Resource(self.resource(record, ResourceKind::Host)),
            Role::Component => {
                Symbol::Component(self.component(&header, Type::Record(record), keeps_previous))
            }
        }
    }
}

/// Data and functions may stand beside the systems that use them. What an `in` block would
/// only seem to switch off may not.
fn check_grouping(
    declaration: &tree::Declaration,
    states: &tree::StateSet,
    sink: &mut Diagnostics,
) {
    let (what, help) = match &declaration.kind {
        DeclarationKind::Action(_) => ("an action", "move it out, and list it in a `context`"),
        DeclarationKind::Context(_) => ("a context", "nest it in another `context` instead"),
        DeclarationKind::Use(_) => ("a `use`", "move it out, and write the `in` at its end"),
        DeclarationKind::Test(_) => ("a test", "move it out of the block"),
        DeclarationKind::Settings(_) => ("`settings`", "move it out of the block"),
        DeclarationKind::Extension(_) => ("`extend`", "move it out of the block"),
        DeclarationKind::Machine(it) if matches!(it.kind, tree::MachineKind::Type) => (
            "a machine type",
            "move it out: it runs while its holder does",
        ),
        _ => return,
    };
    let message = format!("{what} cannot stand in an `in` block");
    sink.emit(Code::INVALID_CLAUSE, declaration.span, message)
        .related(states.span, "the block")
        .help(help);
}
