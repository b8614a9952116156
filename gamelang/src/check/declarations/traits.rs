//! Component traits and their implementations.

use std::rc::Rc;

use super::data::report_unnamed_field;
use super::functions::finish_function;
use crate::check::prelude::*;
use crate::syntax::tree::Contents;

#[derive(Clone, Debug)]
pub(in crate::check) struct TraitField {
    pub name: String,
    pub ty: Type,
    pub span: Span,
    /// One for each of the trait's implementations, in their order.
    pub mappings: Vec<Mapping>,
}

/// How one implementation gives one of a trait's fields.
#[derive(Clone, Debug)]
pub(in crate::check) enum Mapping {
    /// These steps lead to it from [`Program::part_place`].
    Field(Vec<Step>),
    /// A function without parameters, whose `self` is the component's owner.
    Function(FunctionId),
    /// Its error has been reported.
    Invalid,
}

/// An implementation whose trait and component are known.
pub(super) struct Implementation<'a> {
    id: TraitId,
    part: Part,
    record: RecordId,
    written: &'a tree::Implementation,
}

/// A mapping that is a function, and the expression that is to be its body.
pub(super) struct Computed<'a> {
    function: FunctionId,
    part: Part,
    record: RecordId,
    value: &'a Expression,
}

/// Fills in each trait's list of implementations.
pub(super) fn list_implementations<'a>(
    checker: &mut Checker<'a>,
    all: &[&'a tree::Implementation],
) -> Vec<Implementation<'a>> {
    let mut seen = HashMap::new();
    let mut found = Vec::new();
    for written in all {
        let pick = |_: &Checker, symbol| match symbol {
            Symbol::Trait(id) => Some(id),
            _ => None,
        };
        let id = checker.find(&written.trait_name, "component trait", pick);
        let (Some(id), Some(part)) = (id, checker.resolve_part(&written.component.segments)) else {
            continue;
        };
        let (name, span) = (checker.program.part_name(part), written.component.span);
        let record = checker.program.part_record(part);
        let Some(record) =
            record.filter(|it| checker.program.state_of(&Type::Record(*it)).is_none())
        else {
            let message = format!("`{name}` cannot implement a trait");
            (checker.emit(Code::INVALID_IMPLEMENTATION, span, message))
                .help("implement it for a plain component, or for each variant of a switch");
            continue;
        };
        if let Some(first) = seen.insert((id, part), span) {
            let message = format!("`{name}` implements `{}` twice", written.trait_name);
            (checker.emit(Code::INVALID_IMPLEMENTATION, span, message))
                .help("remove one of them")
                .related(first, "the other implementation");
            continue;
        }
        checker.program.traits[id].implementations.push(part);
        found.push(Implementation {
            id,
            part,
            record,
            written,
        });
    }
    found
}

/// Settles the traits' fields and mappings, and gives those whose code is still to be checked.
pub(super) fn define<'a>(
    checker: &mut Checker<'a>,
    traits: &[(TraitId, &'a tree::Record)],
    implementations: &[Implementation<'a>],
) -> Vec<Computed<'a>> {
    let define = |&(id, written): &(TraitId, _)| define_trait(checker, id, written);
    let written_fields: Arena<TraitId, _> = traits.iter().map(define).collect();
    let mut computed = Vec::new();
    for implementation in implementations {
        let fields = &written_fields[implementation.id];
        implement(checker, implementation, fields, &mut computed);
    }
    computed
}

fn define_trait<'a>(
    checker: &mut Checker<'a>,
    id: TraitId,
    written: &'a tree::Record,
) -> Vec<&'a tree::Field> {
    let mut fields = match &written.contents {
        Contents::Fields(fields) => fields.iter().collect(),
        Contents::Unit => Vec::new(),
        Contents::Wrapper(ty) => {
            report_unnamed_field(checker, ty);
            Vec::new()
        }
    };
    let mut names = Namespace::default();
    fields.retain(|field| names.claim(&field.name, Case::Snake, &mut checker.diagnostics));
    let define = |field: &&tree::Field| {
        let sink = &mut checker.diagnostics;
        let Header { name, span, .. } =
            attributes::header(&field.header, &field.name, field.span, sink);
        TraitField {
            name,
            ty: checker.resolve_type(&field.ty),
            span,
            mappings: Vec::new(),
        }
    };
    let defined = fields.iter().map(define).collect();
    checker.trait_fields[id] = defined;
    fields
}

fn implement<'a>(
    checker: &mut Checker<'a>,
    implementation: &Implementation<'a>,
    written_fields: &[&'a tree::Field],
    computed: &mut Vec<Computed<'a>>,
) {
    let (id, written) = (implementation.id, implementation.written);
    for binding in &written.bindings {
        checker.note(&binding.name, |search| search.trait_fields(id));
    }
    let values = mapped_values(checker, written, written_fields);
    let mut fields = std::mem::take(&mut checker.trait_fields[id]);
    for (field, declared) in Rc::make_mut(&mut fields).iter_mut().zip(written_fields) {
        let name = field.name.as_str();
        let Some(value) = values.get(name).copied().or(declared.default.as_ref()) else {
            // An unknown field may be this one, misspelled.
            if values.len() == written.bindings.len() {
                let message = format!("this implementation does not give `{name}`");
                let span = written.component.span;
                (checker.emit(Code::INVALID_IMPLEMENTATION, span, message))
                    .related(declared.name.span, "the trait declares it here")
                    .help(format!("add `{name} = ` and a field or a value"));
            }
            field.mappings.push(Mapping::Invalid);
            continue;
        };
        let mapping = match own_field(checker, implementation, value) {
            Some((steps, ty)) if ty == field.ty => Mapping::Field(steps),
            Some((_, Type::Invalid)) => Mapping::Invalid,
            _ => {
                let Implementation { part, record, .. } = *implementation;
                let name = format!("{name} of {}", checker.program.part_name(part));
                let function = (checker.program).new_function(Header::synthetic(name, value.span));
                checker.program.functions[function].result = field.ty.clone();
                computed.push(Computed {
                    function,
                    part,
                    record,
                    value,
                });
                Mapping::Function(function)
            }
        };
        field.mappings.push(mapping);
    }
    checker.trait_fields[id] = fields;
}

/// What the implementation writes for each field that the trait has.
fn mapped_values<'a>(
    checker: &mut Checker<'a>,
    written: &'a tree::Implementation,
    fields: &[&'a tree::Field],
) -> HashMap<&'a str, &'a Expression> {
    let known = || fields.iter().map(|field| field.name.text.as_str());
    let mut values = HashMap::new();
    for tree::Binding { name, value, .. } in &written.bindings {
        let text = name.text.as_str();
        if !known().any(|field| field == text) {
            let message = format!("`{}` has no field `{text}`", written.trait_name);
            let error = Diagnostic::new(Code::INVALID_IMPLEMENTATION, name.span, message)
                .help("remove it, or add the field to the trait");
            checker.report(error.did_you_mean(text, known()));
        } else if let Some(first) = values.insert(text, value) {
            let message = format!("`{text}` is given twice");
            (checker.emit(Code::INVALID_IMPLEMENTATION, name.span, message))
                .help("remove one of them")
                .related(first.span, "first given here");
        }
    }
    values
}

/// The steps from the component to the value, if that is stored in it, and the value's type.
fn own_field(
    checker: &Checker,
    implementation: &Implementation,
    value: &Expression,
) -> Option<(Vec<Step>, Type)> {
    let record = &checker.program.records[implementation.record];
    let whole = match record.is_wrapper {
        true => record.fields[0].ty.clone(),
        false => Type::Record(implementation.record),
    };
    let ((mut steps, base), name) = match &value.kind {
        ExpressionKind::Name(name) => {
            let owner = Owner::Record(implementation.record);
            checker.note(name, |search| {
                search.slots(owner);
                search.bound(implementation.part);
            });
            let is_field = checker.slots.index(owner, &name.text).is_some();
            if !is_field || record.is_wrapper {
                let is_whole =
                    is_field || name.text == checker.program.bound_name(implementation.part);
                return is_whole.then_some((Vec::new(), whole));
            }
            ((Vec::new(), whole), name)
        }
        ExpressionKind::Field {
            base,
            name,
            optional: false,
        } => (own_field(checker, implementation, base)?, name),
        _ => return None,
    };
    let (step, ty) = if let Type::Record(record) = base {
        let field = checker.slots.field(record, &name.text)?;
        checker.note(name, |search| search.slots(Owner::Record(record)));
        field
    } else {
        let axis = base.axes().iter().position(|it| *it == name.text)?;
        (Step::Field(axis), base.number())
    };
    steps.push(step);
    Some((steps, ty))
}

impl Computed<'_> {
    pub fn check(&self, checker: &mut Checker) {
        let (program, span) = (&checker.program, self.value.span);
        let handle = handle_type(&[self.part]);
        let owner = Expr::new(ExprKind::SelfEntity, handle.clone(), span);
        let place = program.part_place(owner, self.part, span);
        let component = PlaceExpr::fixed(place, "an implementation only reads its component");
        let result = program.functions[self.function].result.clone();
        let is_wrapper = program.records[self.record].is_wrapper;
        let name = program.bound_name(self.part);
        let referent = program.part_referent(self.part);
        let slots = checker.slots.of(Owner::Record(self.record));

        let mut body = Body::new(checker, CodeKind::Value);
        body.context.self_type = Some(handle);
        body.alias(&name, component.clone(), referent);
        for (index, slot) in slots.iter().enumerate() {
            let field = match is_wrapper {
                true => component.clone(),
                false => component.clone().then(Step::Field(index), slot.ty.clone()),
            };
            body.alias(&slot.name, field, slot.referent(body.checker.sources));
        }
        let code = build::giving(body.check(self.value, &result));
        finish_function(body, self.function, Vec::new(), code);
    }
}
