//! Component traits and their implementations.

use std::collections::HashMap;
use std::rc::Rc;

use crate::check::body::{Body, CodeKind, Context, Located, ReadOnly};
use crate::check::names::{Case, Namespace};
use crate::check::{Checker, Mapping, Owner, Symbol, TraitField, did_you_mean};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Block, Buffer, Expr, ExprKind, FunctionId, Header, Part, RecordId, Step, TraitId, Type,
};
use crate::syntax::tree::{self, Contents, ExpressionKind};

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
    value: &'a tree::Expression,
}

impl<'a> Checker<'a> {
    pub(in crate::check) fn trait_fields(&self, id: TraitId) -> Rc<[TraitField]> {
        self.trait_fields.get(&id).cloned().unwrap_or_default()
    }

    /// Fills in each trait's list of implementations.
    pub(super) fn list_implementations(
        &mut self,
        all: &[&'a tree::Implementation],
    ) -> Vec<Implementation<'a>> {
        let mut seen = HashMap::new();
        let mut found = Vec::new();
        for written in all {
            let id = self.find(
                &written.trait_name,
                "component trait",
                |_, symbol| match symbol {
                    Symbol::Trait(id) => Some(id),
                    _ => None,
                },
            );
            let (Some(id), Some(part)) = (id, self.resolve_part(&written.component.segments))
            else {
                continue;
            };
            let (name, span) = (self.program.part_name(part), written.component.span);
            let record = self.part_record(part);
            let Some(record) = record.filter(|it| self.state_of(&Type::Record(*it)).is_none())
            else {
                let message = format!("`{name}` cannot implement a trait");
                self.report(
                    Diagnostic::new(Code::INVALID_IMPLEMENTATION, span, message).help(
                        "implement it for a plain component, or for each variant of a switch",
                    ),
                );
                continue;
            };
            if let Some(first) = seen.insert((id, part), span) {
                let message = format!("`{name}` implements `{}` twice", written.trait_name.text);
                self.report(
                    Diagnostic::new(Code::INVALID_IMPLEMENTATION, span, message)
                        .help("remove one of them")
                        .related(first, "the other implementation"),
                );
                continue;
            }
            self.program.traits[id].implementations.push(part);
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
    pub(super) fn define_traits(
        &mut self,
        traits: &[(TraitId, &'a tree::Record)],
        implementations: &[Implementation<'a>],
    ) -> Vec<Computed<'a>> {
        let mut written_fields = HashMap::new();
        for &(id, written) in traits {
            let fields = self.define_trait(id, written);
            written_fields.insert(id, fields);
        }
        let mut computed = Vec::new();
        for implementation in implementations {
            let fields = &written_fields[&implementation.id];
            self.implement(implementation, fields, &mut computed);
        }
        computed
    }

    pub(super) fn check_mapping(&mut self, computed: Computed) {
        let span = computed.value.span;
        let handle = self.handle_type(&[computed.part]);
        let owner = Expr::new(ExprKind::SelfEntity, handle.clone(), span);
        let place = self.part_place(owner, computed.part, Buffer::Current, span);
        let reason = ReadOnly::Because("an implementation only reads its component");
        let component = Located::writable(place).forbid(reason);
        let result = self.program.functions[computed.function].result.clone();
        let is_wrapper = self.program.records[computed.record].is_wrapper;
        let slots = self.slots(Owner::Record(computed.record));
        let name = self.bound_name(computed.part);
        let referent = self.part_referent(computed.part);

        let context = Context {
            self_type: Some(handle),
            ..Context::new(CodeKind::Value)
        };
        let mut body = Body::new(self, context);
        body.alias(&name, component.clone(), referent);
        for (index, slot) in slots.iter().enumerate() {
            let field = match is_wrapper {
                true => component.clone(),
                false => component.clone().then(Step::Field(index), slot.ty.clone()),
            };
            let referent = body.checker.field_referent(&slot.name, slot.span);
            body.alias(&slot.name, field, referent);
        }
        let block = Block {
            statements: Vec::new(),
            value: Some(Box::new(body.check(computed.value, &result))),
        };
        self.program.functions[computed.function] =
            body.finish_function(computed.function, Vec::new(), block);
    }

    fn define_trait(&mut self, id: TraitId, written: &'a tree::Record) -> Vec<&'a tree::Field> {
        let mut fields = match &written.shape {
            Contents::Fields(fields) => fields.iter().collect(),
            Contents::Unit => Vec::new(),
            Contents::Wrapper(ty) => {
                self.report_unnamed_field(ty);
                Vec::new()
            }
        };
        let mut names = Namespace::new(Case::Snake);
        fields.retain(|field| names.claim(self, &field.name));
        let define = |field: &&tree::Field| TraitField {
            name: self.header(&field.header, &field.name, field.span).name,
            ty: self.resolve_type(&field.ty),
            span: field.name.span,
            mappings: Vec::new(),
        };
        let defined = fields.iter().map(define).collect();
        self.trait_fields.insert(id, defined);
        fields
    }

    fn implement(
        &mut self,
        implementation: &Implementation<'a>,
        written_fields: &[&'a tree::Field],
        computed: &mut Vec<Computed<'a>>,
    ) {
        let &Implementation {
            id,
            part,
            record,
            written,
        } = implementation;
        for binding in &written.bindings {
            self.note(&binding.name, |search| search.trait_fields(id));
        }
        let values = self.mapped_values(written, written_fields);
        let has_unknown_field = values.len() < written.bindings.len();
        let mut fields = self.trait_fields.remove(&id).unwrap_or_default();
        for (field, declared) in Rc::make_mut(&mut fields).iter_mut().zip(written_fields) {
            let value = values.get(field.name.as_str()).copied();
            let Some(value) = value.or(declared.default.as_ref()) else {
                if !has_unknown_field {
                    let message = format!("this implementation does not give `{}`", field.name);
                    self.report(
                        Diagnostic::new(
                            Code::INVALID_IMPLEMENTATION,
                            written.component.span,
                            message,
                        )
                        .related(declared.name.span, "the trait declares it here")
                        .help(format!("add `{} = ` and a field or a value", field.name)),
                    );
                }
                field.mappings.push(Mapping::Invalid);
                continue;
            };
            field
                .mappings
                .push(match self.own_field(implementation, value) {
                    Some((steps, ty)) if ty == field.ty => Mapping::Field(steps),
                    Some((_, Type::Invalid)) => Mapping::Invalid,
                    _ => {
                        let name = format!("{} of {}", field.name, self.program.part_name(part));
                        let function = self.new_function(Header::synthetic(name, value.span));
                        self.program.functions[function].result = field.ty.clone();
                        computed.push(Computed {
                            function,
                            part,
                            record,
                            value,
                        });
                        Mapping::Function(function)
                    }
                });
        }
        self.trait_fields.insert(id, fields);
    }

    /// What the implementation writes for each field that the trait has.
    fn mapped_values(
        &mut self,
        written: &'a tree::Implementation,
        fields: &[&'a tree::Field],
    ) -> HashMap<&'a str, &'a tree::Expression> {
        let known = || fields.iter().map(|field| field.name.text.as_str());
        let mut values = HashMap::new();
        for tree::Binding { name, value, .. } in &written.bindings {
            let text = name.text.as_str();
            if !known().any(|field| field == text) {
                let message = format!("`{}` has no field `{text}`", written.trait_name.text);
                let error = Diagnostic::new(Code::INVALID_IMPLEMENTATION, name.span, message)
                    .help("remove it, or add the field to the trait");
                self.report(did_you_mean(error, text, known()));
            } else if let Some(first) = values.insert(text, value) {
                let message = format!("`{text}` is given twice");
                self.report(
                    Diagnostic::new(Code::INVALID_IMPLEMENTATION, name.span, message)
                        .help("remove one of them")
                        .related(first.span, "first given here"),
                );
            }
        }
        values
    }

    /// The steps from the component to the value, if that is stored in it, and the value's type.
    fn own_field(
        &self,
        implementation: &Implementation,
        value: &tree::Expression,
    ) -> Option<(Vec<Step>, Type)> {
        let record = &self.program.records[implementation.record];
        let whole = match record.is_wrapper {
            true => record.fields[0].ty.clone(),
            false => Type::Record(implementation.record),
        };
        let ((mut steps, base), name) = match &value.kind {
            ExpressionKind::Name(name) => {
                let owner = Owner::Record(implementation.record);
                self.note(name, |search| {
                    search.slots(owner);
                    search.bound(implementation.part);
                });
                let is_field = self.field_index(owner, &name.text).is_some();
                if !is_field || record.is_wrapper {
                    let is_whole = is_field || name.text == self.bound_name(implementation.part);
                    return is_whole.then_some((Vec::new(), whole));
                }
                ((Vec::new(), whole), name)
            }
            ExpressionKind::Field {
                base,
                name,
                optional: false,
            } => (self.own_field(implementation, base)?, name),
            _ => return None,
        };
        let (index, ty) = match (base, name.text.as_str()) {
            (Type::Record(record), _) => {
                let index = self.field_index(Owner::Record(record), &name.text)?;
                self.note(name, |search| search.slots(Owner::Record(record)));
                (index, self.program.records[record].fields[index].ty.clone())
            }
            (Type::Vec2 | Type::Vec3, "x") => (0, Type::Float),
            (Type::Vec2 | Type::Vec3, "y") => (1, Type::Float),
            (Type::Vec3, "z") => (2, Type::Float),
            _ => return None,
        };
        steps.push(Step::Field(index));
        Some((steps, ty))
    }
}
