//! Rows for the declarations of data.

use super::Collector;
use crate::check::Symbol;
use crate::check::body::invalid;
use crate::check::declarations::{Groups, Role};
use crate::check::lazy::Lazy;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Archetype, Callee, Component, ComponentId, Constant, Enum, EnumKind, Event, Header, RecordId,
    Resource, ResourceKind, Trait, Type, Variant,
};
use crate::syntax::tree::{self, Contents, Declaration, ExternKind};

impl<'a> Collector<'_, 'a> {
    pub(super) fn constant(&mut self, declaration: &Declaration, written: &'a tree::Constant) {
        let header = self.header(declaration, &written.name);
        let value = invalid(header.span);
        let id = self
            .checker
            .program
            .constants
            .push(Constant { header, value });
        self.checker.constants.push(Lazy::Waiting(written));
        self.name(&written.name, Symbol::Constant(id));
    }

    pub(super) fn structure(&mut self, declaration: &Declaration, written: &'a tree::Record) {
        let header = self.header(declaration, &written.name);
        let record = self.record(header, &written.shape, Role::Other);
        self.name(&written.name, Symbol::Struct(record));
    }

    pub(super) fn event(&mut self, declaration: &Declaration, written: &'a tree::Record) {
        let header = self.header(declaration, &written.name);
        let record = self.record(header, &written.shape, Role::Other);
        let id = self.checker.program.events.push(Event { record });
        self.name(&written.name, Symbol::Event(id));
    }

    pub(super) fn resource(&mut self, declaration: &Declaration, written: &'a tree::Record) {
        let header = self.header(declaration, &written.name);
        let record = self.record(header, &written.shape, Role::Other);
        self.name_resource(&written.name, record, ResourceKind::Plain);
    }

    pub(super) fn component(&mut self, declaration: &Declaration, written: &'a tree::Record) {
        let (header, keeps_previous) = self.component_header(declaration, &written.name);
        let record = self.record(header.clone(), &written.shape, Role::Component);
        self.name_component(&written.name, header, Type::Record(record), keeps_previous);
    }

    pub(super) fn component_trait(&mut self, declaration: &Declaration, written: &'a tree::Record) {
        let header = self.header(declaration, &written.name);
        let id = self.checker.program.traits.push(Trait {
            header,
            implementations: Vec::new(),
        });
        self.found.traits.push((id, written));
        self.name(&written.name, Symbol::Trait(id));
    }

    pub(super) fn enumeration(
        &mut self,
        declaration: &Declaration,
        written: &'a tree::Enum,
        host_path: Option<String>,
    ) {
        let header = self.header(declaration, &written.name);
        self.require_variants(written);
        let id = self.checker.program.enums.push(Enum {
            header,
            variants: Vec::new(),
            kind: host_path.map_or(EnumKind::Plain, EnumKind::Host),
        });
        self.found.enums.push((id, written));
        self.name(&written.name, Symbol::Enum(id));
    }

    pub(super) fn switch(&mut self, declaration: &Declaration, written: &'a tree::Enum) {
        let (header, keeps_previous) = self.component_header(declaration, &written.name);
        self.require_variants(written);
        let switch = self.checker.program.enums.push(Enum {
            header: header.clone(),
            variants: Vec::new(),
            kind: EnumKind::Wrapping,
        });
        let id = self.name_component(&written.name, header, Type::Enum(switch), keeps_previous);
        for (index, variant) in written.variants.iter().enumerate() {
            let header = self
                .checker
                .header(&variant.header, &variant.name, variant.span);
            let record = self.record(header.clone(), &variant.shape, Role::Component);
            let wrapping = Variant::wrapping(header, record);
            self.checker.program.enums[switch].variants.push(wrapping);
            self.name(&variant.name, Symbol::Variant(id, index));
        }
    }

    pub(super) fn archetype(
        &mut self,
        header: Header,
        written: &'a tree::Archetype,
        groups: Groups<'a>,
    ) {
        let checker = &*self.checker;
        let namesake = checker.lookup(&written.name.text);
        let namesake = namesake.and_then(|symbol| checker.symbol_component(symbol));
        let tag = match namesake.filter(|tag| checker.archetype_of(*tag).is_none()) {
            Some(tag) => tag,
            None => {
                let record = self.record(header.clone(), &Contents::Unit, Role::Component);
                let ty = Type::Record(record);
                let tag = self.name_component(&written.name, header.clone(), ty, false);
                self.checker.bare_tags.insert(tag);
                tag
            }
        };
        let id = self.checker.program.archetypes.push(Archetype {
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
        self.checker.archetype_tags.insert(tag, id);
        self.found.archetypes.push((id, written, groups));
    }

    pub(super) fn host_item(&mut self, declaration: &Declaration, written: &'a tree::Extern) {
        let path = self.rust_path(&written.rust_path);
        if let ExternKind::Resource(record) | ExternKind::Component(record) = &written.kind {
            self.claim_storage(&record.name, &path, written.rust_path.span);
        }
        let (marks, extent) = (&declaration.header, declaration.span);
        match &written.kind {
            ExternKind::Enum(written) => self.enumeration(declaration, written, Some(path)),
            ExternKind::Type(written) => {
                let header = self.header(declaration, &written.name);
                let record = self.host_record(header, written, path, Role::Other);
                self.name(&written.name, Symbol::Struct(record));
            }
            ExternKind::Resource(written) => {
                let header = (self.checker).extern_resource_header(marks, &written.name, extent);
                let record = self.host_record(header, written, path, Role::Other);
                self.name_resource(&written.name, record, ResourceKind::Host);
            }
            ExternKind::Component(written) => {
                let (header, keeps_previous) =
                    (self.checker).extern_component_header(marks, &written.name, extent);
                let record = self.host_record(header.clone(), written, path, Role::Component);
                self.name_component(&written.name, header, Type::Record(record), keeps_previous);
            }
            ExternKind::Function { pure, signature } => {
                let header = self.header(declaration, &signature.name);
                let id = self.checker.new_extern(header, Callee::Path(path), *pure);
                self.found.externs.push((id, signature));
                self.name(&signature.name, Symbol::ExternFunction(id));
            }
        }
    }

    /// Bevy keeps one storage for each Rust type, so two names for it would be two views that the
    /// compiler takes for independent.
    fn claim_storage(&mut self, name: &'a tree::Name, path: &str, span: crate::source::Span) {
        let spelling = crate::externs::normalized(path);
        let first = *self.found.host_storage.entry(spelling).or_insert(name);
        if !std::ptr::eq(first, name) {
            let message = format!("`{}` and `{}` both name {path:?}", first.text, name.text);
            self.checker.report(
                Diagnostic::new(Code::SHARED_RUST_TYPE, span, message)
                    .note("a Rust type can be one extern component or resource")
                    .help("list all that the program uses in one declaration"),
            );
        }
    }

    fn rust_path(&mut self, written: &tree::Text) -> String {
        if !crate::check::rust_path::is_valid(&written.value) {
            let message = format!("{:?} is not the path of a Rust item", written.value);
            self.checker.report(
                Diagnostic::new(Code::INVALID_RUST_PATH, written.span, message)
                    .help("write it as in a `use`, such as \"crate::art::Texture\""),
            );
        }
        written.value.clone()
    }

    fn record(&mut self, header: Header, shape: &'a Contents, role: Role) -> RecordId {
        let record = self.checker.new_record(header);
        if let (Contents::Wrapper(ty), Role::Component) = (shape, role) {
            self.checker.program.records[record].is_wrapper = true;
            self.checker.wrappers.insert(record, Lazy::Waiting(ty));
        }
        self.found.records.push((record, shape, role));
        record
    }

    fn host_record(
        &mut self,
        header: Header,
        written: &'a tree::ExternRecord,
        path: String,
        role: Role,
    ) -> RecordId {
        let record = self.checker.new_record(header);
        self.checker.program.records[record].host_path = Some(path);
        self.found.extern_records.push((record, written, role));
        record
    }

    fn component_header(&mut self, declaration: &Declaration, name: &tree::Name) -> (Header, bool) {
        self.checker
            .component_header(&declaration.header, name, declaration.span)
    }

    fn name_component(
        &mut self,
        name: &'a tree::Name,
        header: Header,
        ty: Type,
        keeps_previous: bool,
    ) -> ComponentId {
        let id = self.checker.program.components.push(Component {
            header,
            ty,
            keeps_previous,
            machine: None,
            start: None,
        });
        self.name(name, Symbol::Component(id));
        id
    }

    fn name_resource(&mut self, name: &'a tree::Name, record: RecordId, kind: ResourceKind) {
        let header = self.checker.program.records[record].header.clone();
        let id = self.checker.program.resources.push(Resource {
            header,
            record,
            kind,
        });
        self.name(name, Symbol::Resource(id));
    }

    fn require_variants(&mut self, written: &tree::Enum) {
        if written.variants.is_empty() {
            let message = format!("`{}` needs at least one variant", written.name.text);
            let error = Diagnostic::new(Code::INVALID_DECLARATION, written.name.span, message)
                .help("list its variants between the braces, as in `{ First, Second }`");
            self.checker.report(error);
        }
    }
}
