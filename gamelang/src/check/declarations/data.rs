//! The fields of records and the variants of enums.

use super::Role;
use crate::check::names::{Case, Namespace};
use crate::check::{Checker, Owner, Slot, Symbol};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Callee, Enum, EnumId, EnumKind, Field, Header, Record, RecordId, ResourceKind, Type, Variant,
};
use crate::source::Span;
use crate::syntax::tree::{self, Contents};

const DIRECTIONS: [&str; 9] = [
    "None",
    "Up",
    "UpRight",
    "Right",
    "DownRight",
    "Down",
    "DownLeft",
    "Left",
    "UpLeft",
];

impl<'a> Checker<'a> {
    /// A record without fields.
    pub(in crate::check) fn new_record(&mut self, header: Header) -> RecordId {
        self.program.records.push(Record {
            header,
            fields: Vec::new(),
            is_wrapper: false,
            host_path: None,
        })
    }

    /// Adds the built-in enum. A declaration may take its name.
    pub(super) fn declare_direction(&mut self) {
        let header = |name| Header::synthetic(name, Span::default());
        let variants = DIRECTIONS.map(|name| Variant {
            header: header(name),
            fields: Vec::new(),
        });
        self.direction = self.program.enums.push(Enum {
            header: header("Direction"),
            variants: variants.into(),
            kind: EnumKind::Direction,
        });
        let symbol = (Symbol::Enum(self.direction), None);
        self.symbols.entry("Direction").or_insert(symbol);
    }

    pub(super) fn define_record(&mut self, record: RecordId, shape: &'a Contents, role: Role) {
        let owner = Owner::Record(record);
        self.program.records[record].fields = match shape {
            Contents::Unit => Vec::new(),
            Contents::Fields(fields) => self.define_fields(owner, fields, role),
            Contents::Wrapper(written) if role == Role::Component => {
                let ty = self.value_type(record, written.span);
                self.define_lone_field(owner, "value", ty, written.span)
            }
            Contents::Wrapper(written) => {
                self.report_unnamed_field(written);
                self.define_lone_field(owner, "value", Type::Invalid, written.span)
            }
        };
    }

    pub(super) fn define_extern_record(
        &mut self,
        record: RecordId,
        written: &'a tree::ExternRecord,
        role: Role,
    ) {
        for default in written.fields.iter().filter_map(|it| it.default.as_ref()) {
            let message = "a field of an extern cannot have a default";
            self.report(
                Diagnostic::new(Code::INVALID_DECLARATION, default.span, message)
                    .help("remove the `=` and the value")
                    .note("only the host builds its values"),
            );
        }
        self.program.records[record].fields =
            self.define_fields(Owner::Record(record), &written.fields, role);
        let mut names = Namespace::new(Case::Snake);
        for method in &written.methods {
            let name = &method.signature.name;
            let header = self.header(&method.header, name, method.span);
            let id = self.new_extern(header, Callee::Method(record), !method.mutable);
            self.define_extern_function(id, &method.signature);
            if names.claim(self, name) {
                let methods = self.methods.entry(record).or_default();
                methods.insert(&name.text, id);
            }
        }
    }

    pub(super) fn define_enum(&mut self, id: EnumId, written: &'a tree::Enum) {
        let mut names = Namespace::new(Case::UpperCamel);
        for variant in &written.variants {
            if !names.claim(self, &variant.name) {
                continue;
            }
            let owner = Owner::Variant(id, self.program.enums[id].variants.len());
            let header = self.header(&variant.header, &variant.name, variant.span);
            let fields = match &variant.shape {
                Contents::Unit => Vec::new(),
                Contents::Fields(fields) => self.define_fields(owner, fields, Role::Other),
                Contents::Wrapper(written) => {
                    let ty = self.resolve_type(written);
                    self.define_lone_field(owner, "value", ty, written.span)
                }
            };
            self.program.enums[id]
                .variants
                .push(Variant { header, fields });
        }
    }

    /// Gives the owner these fields as its slots. Their defaults are left for later.
    pub(in crate::check) fn define_fields(
        &mut self,
        owner: Owner,
        written: impl IntoIterator<Item = &'a tree::Field>,
        role: Role,
    ) -> Vec<Field> {
        let mut names = Namespace::new(Case::Snake);
        let (mut fields, mut slots) = (Vec::new(), Vec::new());
        for field in written {
            let ty = self.resolve_type(&field.ty);
            if !names.claim(self, &field.name) {
                continue;
            }
            if role == Role::Component && field.name.text == "previous" {
                let message = "a component cannot have a field named `previous`";
                self.report(
                    Diagnostic::new(Code::RESERVED_NAME, field.name.span, message)
                        .help("choose another name, such as `last`")
                        .note("`.previous` is a component's value at the start of the tick"),
                );
            }
            let slot = Slot::field(&field.name.text, ty.clone(), field.name.span);
            slots.push((slot, field.default.as_ref()));
            let header = self.header(&field.header, &field.name, field.span);
            fields.push(Field::new(header, ty));
        }
        self.define_slots(owner, slots);
        fields
    }

    /// Gives the owner one field, whose name the program does not write.
    pub(in crate::check) fn define_lone_field(
        &mut self,
        owner: Owner,
        name: &str,
        ty: Type,
        span: Span,
    ) -> Vec<Field> {
        self.define_slots(owner, vec![(Slot::field(name, ty.clone(), span), None)]);
        let header = Header {
            name: name.to_owned(),
            span,
            ..Header::default()
        };
        vec![Field::new(header, ty)]
    }

    pub(super) fn report_unnamed_field(&mut self, ty: &tree::Type) {
        let message = "this field needs a name";
        self.report(
            Diagnostic::new(Code::INVALID_DECLARATION, ty.span, message)
                .note("only a component or a variant can wrap a value")
                .help(format!("write `value: {}`", self.sources.slice(ty.span)))
                .fix_before(ty.span, "value: "),
        );
    }

    /// A resource is there from the start, so each of its fields needs a constant default.
    pub(super) fn check_resources(&mut self) {
        for id in self.program.resources.ids() {
            let resource = &self.program.resources[id];
            if resource.kind != ResourceKind::Plain {
                continue;
            }
            let record = resource.record;
            for (index, slot) in self.slots(Owner::Record(record)).iter().enumerate() {
                let Some(default) = self.program.records[record].fields[index].default.take()
                else {
                    let (name, ty) = (&slot.name, self.program.type_name(&slot.ty));
                    let message = format!("`{name}` needs a default, as `{ty}` has no zero value");
                    self.report(
                        Diagnostic::new(Code::NEEDS_A_DEFAULT, slot.span, message)
                            .note("a resource exists before any code has run")
                            .help(format!("make it `{ty}?`, which starts as null")),
                    );
                    continue;
                };
                let folded = self.fold(&default).unwrap_or(default);
                self.program.records[record].fields[index].default = Some(folded);
            }
        }
    }
}

impl Slot {
    fn field(name: &str, ty: Type, span: Span) -> Self {
        Self {
            name: name.to_owned(),
            ty,
            mutable: false,
            span,
        }
    }
}

impl Field {
    pub(in crate::check) fn new(header: Header, ty: Type) -> Self {
        Self {
            header,
            ty,
            default: None,
        }
    }
}

impl Variant {
    /// A variant of an [`EnumKind::Wrapping`] enum.
    pub(in crate::check) fn wrapping(header: Header, record: RecordId) -> Self {
        let value = Field::new(
            Header::synthetic("value", header.span),
            Type::Record(record),
        );
        Self {
            header,
            fields: vec![value],
        }
    }
}
