//! Instances of generic structs and enums.

use std::rc::Rc;

use super::{Generics, Substitution};
use crate::check::prelude::*;
use crate::check::types::contains_itself;

#[derive(Default)]
pub(super) struct Instances {
    known: HashMap<(Type, Vec<Type>), Type>,
    origins: HashMap<Type, Origin>,
    /// Whether the declared types have their fields. Until then instances and bounds wait.
    is_open: bool,
    unfilled: Vec<(Type, Span)>,
    unchecked: Vec<(String, Substitution)>,
    /// The templates whose instances are being given their fields.
    filling: Vec<Type>,
    /// Those whose defaults nobody may have asked for.
    pub unsettled: Vec<Owner>,
}

struct Origin {
    template: Type,
    arguments: Vec<Type>,
    /// The instance that differs only in knowing no parts of handles. It alone reaches a back end.
    erased: Type,
}

impl Generics {
    /// The template of an instance. Any other type stands for itself.
    pub fn template<'t>(&'t self, ty: &'t Type) -> &'t Type {
        self.origin(ty).map_or(ty, |origin| &origin.template)
    }

    /// The types directly in a type's name.
    pub fn arguments<'t>(&'t self, ty: &'t Type) -> impl Iterator<Item = &'t Type> {
        let given = self.origin(ty).into_iter().flat_map(|it| &it.arguments);
        ty.inner().chain(given)
    }

    /// The type without what is known of its handles' parts.
    pub fn erased(&self, ty: &Type) -> Type {
        match (ty, self.origin(ty)) {
            (Type::Entity(_), _) => Type::ENTITY,
            (_, Some(origin)) => origin.erased.clone(),
            _ => ty.map(|it| self.erased(it)),
        }
    }

    fn origin(&self, ty: &Type) -> Option<&Origin> {
        let is_declared = matches!(ty, Type::Record(_) | Type::Enum(_));
        is_declared.then(|| self.types.origins.get(ty))?
    }
}

impl Checker<'_> {
    /// The type parameters of a struct or an enum that is a template.
    pub(in crate::check) fn type_parameters(&self, ty: &Type) -> Option<Rc<[Type]>> {
        if !matches!(ty, Type::Record(_) | Type::Enum(_)) || self.generics.origin(ty).is_some() {
            return None;
        }
        (self.generics).parameters_at(self.program.type_header(ty).span)
    }

    /// `Heap[Int]`, as a program writes it.
    pub(in crate::check) fn written_instance(
        &mut self,
        template: &Type,
        with: Substitution,
    ) -> Type {
        let name = self.program.type_name(template);
        if !self.generics.types.is_open {
            self.generics.types.unchecked.push((name, with.clone()));
        } else if !self.check_bounds(&name, &with) {
            return Type::Invalid;
        }
        self.instance(template, with.arguments, with.at)
    }

    pub(in crate::check) fn substitute(&mut self, ty: &Type, with: &Substitution) -> Type {
        if let Some(position) = with.parameters.iter().position(|it| it == ty) {
            return with.arguments[position].clone();
        }
        let Some(origin) = self.generics.origin(ty) else {
            return ty.map(|it| self.substitute(it, with));
        };
        let (template, arguments) = (origin.template.clone(), origin.arguments.clone());
        let arguments = arguments.iter().map(|it| self.substitute(it, with));
        let arguments = arguments.collect();
        self.instance(&template, arguments, with.at)
    }

    pub(in crate::check) fn instance(
        &mut self,
        template: &Type,
        arguments: Vec<Type>,
        at: Span,
    ) -> Type {
        let key = (template.clone(), arguments);
        if let Some(known) = self.generics.types.known.get(&key) {
            return known.clone();
        }
        let (declared, arguments) = (self.program.type_header(template).clone(), key.1.clone());
        // Each instance would hold a new one.
        if self.generics.types.filling.contains(template) {
            self.report(contains_itself(&declared.name, declared.span));
            return Type::Invalid;
        }
        if is_invalid(&self.bounded(Type::Tuple(arguments.clone()), at)) || !self.may_copy(0, at) {
            return Type::Invalid;
        }
        let plain = Vec::from_iter(arguments.iter().map(|it| self.generics.erased(it)));
        let erased = (plain != arguments).then(|| self.instance(template, plain, at));
        let header = self.instance_header(&declared, &arguments);
        let ty = match template {
            Type::Record(_) => Type::Record(self.program.new_record(header)),
            _ => Type::Enum(self.program.enums.push(Enum {
                header,
                variants: Vec::new(),
                kind: EnumKind::Plain,
            })),
        };
        let origin = Origin {
            template: template.clone(),
            arguments,
            erased: erased.unwrap_or_else(|| ty.clone()),
        };
        let types = &mut self.generics.types;
        types.known.insert(key, ty.clone());
        types.origins.insert(ty.clone(), origin);
        types.unfilled.push((ty.clone(), at));
        if types.is_open && types.filling.is_empty() {
            self.fill_types();
            self.check_containment(&ty, at);
        }
        ty
    }

    /// Called once all declared types have their fields.
    pub(in crate::check) fn open_instances(&mut self) {
        self.fill_types();
        self.check_all_containment();
        self.generics.types.is_open = true;
        for (name, with) in std::mem::take(&mut self.generics.types.unchecked) {
            self.check_bounds(&name, &with);
        }
    }

    /// The same struct or variant of the template, and what turns that into this.
    pub(in crate::check) fn template_owner(
        &self,
        owner: Owner,
        at: Span,
    ) -> Option<(Owner, Substitution)> {
        let (ty, variant) = match owner {
            Owner::Record(id) => (Type::Record(id), 0),
            Owner::Variant(id, variant) => (Type::Enum(id), variant),
            _ => return None,
        };
        let origin = self.generics.origin(&ty)?;
        let with = Substitution {
            parameters: self.type_parameters(&origin.template)?,
            arguments: origin.arguments.clone(),
            at,
        };
        Some((Owner::of(&origin.template, variant)?, with))
    }

    fn fill_types(&mut self) {
        while let Some((ty, at)) = self.generics.types.unfilled.pop() {
            self.fill_type(&ty, at);
        }
    }

    fn fill_type(&mut self, ty: &Type, at: Span) {
        let template = self.generics.template(ty).clone();
        self.generics.types.filling.push(template.clone());
        let earlier = self.generics.types.unfilled.len();
        match (ty, &template) {
            (Type::Record(id), Type::Record(template)) => {
                let mut fields = self.program.records[*template].fields.clone();
                self.fill_fields(Owner::Record(*id), &mut fields, at);
                self.program.records[*id].fields = fields;
            }
            (Type::Enum(id), Type::Enum(template)) => {
                let mut variants = self.program.enums[*template].variants.clone();
                for (index, variant) in variants.iter_mut().enumerate() {
                    self.fill_fields(Owner::Variant(*id, index), &mut variant.fields, at);
                }
                self.program.enums[*id].variants = variants;
            }
            _ => unreachable!("an instance is of its template's kind"),
        }
        // What it holds is filled meanwhile, so that a template which leads to itself shows.
        for (held, at) in self.generics.types.unfilled.split_off(earlier) {
            self.fill_type(&held, at);
        }
        self.generics.types.filling.pop();
    }

    fn fill_fields(&mut self, owner: Owner, fields: &mut [Field], at: Span) {
        let (template, with) = (self.template_owner(owner, at)).expect("it is an instance");
        let mut slots = self.slots.of(template).to_vec();
        for (field, slot) in fields.iter_mut().zip(&mut slots) {
            slot.ty = self.substitute(&slot.ty, &with);
            (field.ty, field.default) = (slot.ty.clone(), None);
        }
        let slots = slots.into_iter().map(|slot| (slot, None));
        self.slots.define(owner, slots.collect());
        self.generics.types.unsettled.push(owner);
    }
}
