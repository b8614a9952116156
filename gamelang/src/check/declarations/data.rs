//! The fields of records and the variants of enums.

use super::{Role, functions};
use crate::check::prelude::*;
use crate::syntax::tree::Contents;

pub(super) fn define_record<'a>(
    checker: &mut Checker<'a>,
    record: RecordId,
    contents: &'a Contents,
    role: Role,
) {
    let wrapped = |checker: &mut Checker, written: &tree::Type| {
        if role == Role::Component {
            return checker.value_type(record, written.span);
        }
        report_unnamed_field(checker, written);
        Type::Invalid
    };
    checker.program.records[record].fields =
        define_contents(checker, Owner::Record(record), contents, role, wrapped);
}

pub(super) fn define_extern_record<'a>(
    checker: &mut Checker<'a>,
    record: RecordId,
    written: &'a tree::ExternRecord,
    role: Role,
) {
    for default in written.fields.iter().filter_map(|it| it.default.as_ref()) {
        let message = "a field of an extern cannot have a default";
        (checker.emit(Code::INVALID_DECLARATION, default.span, message))
            .help("remove the `=` and the value")
            .note("only the host builds its values");
    }
    checker.program.records[record].fields =
        define_fields(checker, Owner::Record(record), &written.fields, role);
    let mut names = Namespace::default();
    for method in &written.methods {
        let (name, sink) = (&method.signature.name, &mut checker.diagnostics);
        let header = attributes::header(&method.header, name, method.span, sink);
        let id = (checker.program).new_extern(header, Callee::Method(record), !method.mutable);
        functions::define_extern(checker, id, &method.signature);
        if names.claim(name, Case::Snake, &mut checker.diagnostics) {
            checker.symbols.declare_method(record, &name.text, id);
        }
    }
}

pub(super) fn define_enum<'a>(checker: &mut Checker<'a>, id: EnumId, written: &'a tree::Enum) {
    let mut names = Namespace::default();
    for variant in &written.variants {
        let (name, sink) = (&variant.name, &mut checker.diagnostics);
        if names.claim(name, Case::UpperCamel, sink) {
            let header = attributes::header(&variant.header, name, variant.span, sink);
            let owner = Owner::Variant(id, checker.program.enums[id].variants.len());
            let (contents, wrapped) = (&variant.contents, Checker::resolve_type);
            let fields = define_contents(checker, owner, contents, Role::Other, wrapped);
            (checker.program.enums[id].variants).push(Variant { header, fields });
        }
    }
}

fn define_contents<'a>(
    checker: &mut Checker<'a>,
    owner: Owner,
    contents: &'a Contents,
    role: Role,
    wrapped: impl FnOnce(&mut Checker<'a>, &tree::Type) -> Type,
) -> Vec<Field> {
    match contents {
        Contents::Unit => Vec::new(),
        Contents::Fields(fields) => define_fields(checker, owner, fields, role),
        Contents::Wrapper(written) => {
            let ty = wrapped(checker, written);
            checker.slots.define_lone(owner, "value", ty, written.span)
        }
    }
}

/// Gives the owner these fields as its slots. Their defaults are left for later.
pub fn define_fields<'a>(
    checker: &mut Checker<'a>,
    owner: Owner,
    written: impl IntoIterator<Item = &'a tree::Field>,
    role: Role,
) -> Vec<Field> {
    let mut names = Namespace::default();
    let (mut fields, mut slots) = (Vec::new(), Vec::new());
    for field in written {
        let ty = checker.resolve_type(&field.ty);
        let (name, sink) = (&field.name, &mut checker.diagnostics);
        if !names.claim(name, Case::Snake, sink) {
            continue;
        }
        if role == Role::Component && name.text == "previous" {
            let message = "a component cannot have a field named `previous`";
            sink.emit(Code::RESERVED_NAME, name.span, message)
                .help("choose another name, such as `last`")
                .note("`.previous` is a component's value at the start of the tick");
        }
        let slot = Slot::new(&name.text, ty.clone(), name.span);
        slots.push((slot, field.default.as_ref()));
        let header = if let Owner::Record(record) = owner {
            checker.indexers.note(record, fields.len(), &field.header);
            attributes::field_header(field, sink)
        } else {
            attributes::header(&field.header, name, field.span, sink)
        };
        fields.push(Field::new(header, ty));
    }
    checker.slots.define(owner, slots);
    fields
}

pub(super) fn report_unnamed_field(checker: &mut Checker, ty: &tree::Type) {
    let help = format!("write `value: {}`", checker.sources.slice(ty.span));
    let message = "this field needs a name";
    (checker.emit(Code::INVALID_DECLARATION, ty.span, message))
        .note("only a component or a variant can wrap a value")
        .with(|it| it.help(help).fix_before(ty.span, "value: "));
}

/// A resource is there from the start, so each of its fields needs a constant default.
pub(super) fn check_resources(checker: &mut Checker) {
    let resources = checker.program.resources.values();
    let plain = resources.filter(|it| it.kind == ResourceKind::Plain);
    for record in Vec::from_iter(plain.map(|it| it.record)) {
        for (index, slot) in checker.slots.of(Owner::Record(record)).iter().enumerate() {
            let Some(default) = checker.program.records[record].fields[index].default.take() else {
                let ty = checker.program.type_name(&slot.ty);
                let error = (slot.needs_default(&checker.program))
                    .note("a resource exists before any code has run");
                checker.report(error.help(format!("make it `{ty}?`, which starts as null")));
                continue;
            };
            let folded = checker.fold_default(&default, slot).unwrap_or(default);
            checker.program.records[record].fields[index].default = Some(folded);
        }
    }
}
