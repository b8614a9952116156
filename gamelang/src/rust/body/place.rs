//! Reading a place: its root, and each step from there.

use proc_macro2::TokenStream;
use quote::quote;

use super::Body;
use super::value::{Access, Form, Needs, Value, group};
use crate::program::{Buffer, Expr, LocalId, Place, ResourceKind, Root, Step, Type};
use crate::rust::names::identifier;
use crate::source::Span;

/// Whether a place is walked to read it or to change it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Read,
    Write,
}

impl Body<'_> {
    pub(super) fn read(&mut self, place: &Place) -> Value {
        self.read_with_type(place).0
    }

    pub(super) fn read_with_type(&mut self, place: &Place) -> (Value, Type) {
        let (mut value, mut ty, taken) = self.read_start(place);
        let mut prelude = std::mem::take(&mut value.prelude);
        for step in &place.steps[taken..] {
            let index = if let Step::Index(index) = step {
                Some(self.expr(index))
            } else {
                None
            };
            if let Some(index) = &index
                && index.needs.disturbs(value.needs)
                && value.form != Form::Owned
            {
                value = self
                    .hoist(&value, "collection", &mut prelude)
                    .in_form(Form::Place);
            }
            (value, ty) = self.step(&value, &ty, step, index.as_ref(), Purpose::Read, place.span);
        }
        (value.after(prelude), ty)
    }

    /// The reference that the pass has lent for this place's root.
    pub(super) fn lent(&self, place: &Place) -> Option<&proc_macro2::Ident> {
        match &place.root {
            Root::Component {
                entity,
                component,
                buffer,
            } if entity.is_self() => self.row.get(&(*component, *buffer)),
            Root::Resource(resource) => self.resources.get(resource),
            _ => None,
        }
    }

    pub(super) fn root_type(&self, place: &Place) -> Type {
        match &place.root {
            Root::Local(local) => self.local(*local).ty.clone(),
            _ => self.generator.program.shared_root_type(place),
        }
    }

    /// A stored root. `handle` is its entity, already evaluated, if it is a component.
    pub(super) fn stored_root(
        &mut self,
        place: &Place,
        handle: Option<&Value>,
        purpose: Purpose,
    ) -> Value {
        let ty = self.root_type(place);
        let (access, suffix, touch) = match purpose {
            Purpose::Read => (Needs::SHARED, "", Needs::default()),
            Purpose::Write => (Needs::EXCLUSIVE, "_mut", Needs::WRITES),
        };
        let method = |name: &str| identifier(&format!("{name}{suffix}"));
        let (tokens, form, needs) = match &place.root {
            Root::Local(local) => {
                let (name, form) = &self.locals[local];
                (quote!(#name), *form, touch)
            }
            Root::Constant(constant) => {
                let name = &self.generator.names.constants[*constant];
                if self.generator.is_inline_constant(*constant) {
                    (quote!(#name), Form::Owned, Needs::default())
                } else if let Some(Step::Field(_)) = place.steps.first() {
                    // Rust dereferences it by itself on the way to a field.
                    (quote!(#name), Form::Place, Needs::default())
                } else {
                    let contents = self.value(group(quote!(*#name)), &ty, Needs::default());
                    return Value {
                        lazy: Some(name.clone()),
                        ..contents.in_form(Form::Place)
                    };
                }
            }
            Root::Resource(resource) if self.resources.contains_key(resource) => {
                let name = &self.resources[resource];
                (quote!(#name), Form::Reference, touch)
            }
            Root::Resource(resource) => {
                let global = self.generator.ty(&ty);
                if self.generator.program.resources[*resource].kind == ResourceKind::Plain {
                    let method = method("resource");
                    (quote!(game.#method::<#global>()), Form::Reference, access)
                } else {
                    let method = method("try_resource");
                    (
                        self.or_fault(&quote!(game.#method::<#global>()), place.span),
                        Form::Reference,
                        access | Needs::FAULTS,
                    )
                }
            }
            Root::Component {
                component, buffer, ..
            } => {
                let (tokens, needs) = match (self.lent(place), handle) {
                    (Some(name), _) => (quote!(#name), touch),
                    (None, handle) => {
                        let handle = handle.expect("a component that is not lent has a handle");
                        let (column, method) = (
                            self.generator.column_type((*component, *buffer)),
                            method("get"),
                        );
                        let entity = handle.owned();
                        let found =
                            self.or_fault(&quote!(game.#method::<#column>(#entity)), place.span);
                        (found, handle.needs | access | Needs::FAULTS)
                    }
                };
                match buffer {
                    Buffer::Current => (tokens, Form::Reference, needs),
                    Buffer::Previous => (quote!(#tokens.0), Form::Place, needs),
                }
            }
            Root::OneOf { selector, places } => {
                return if places.iter().any(|place| self.is_converted(place)) {
                    self.one_of_converted(*selector, places, &ty, purpose)
                } else {
                    self.one_of(*selector, places, &ty, purpose)
                };
            }
            Root::Value(_) => unreachable!("it is not stored"),
            Root::Sugar(never) => match *never {},
        };
        self.value(tokens, &ty, needs).in_form(form)
    }

    /// One step from `from`, whose type is `ty`. `index` is the step's own, already evaluated.
    pub(super) fn step(
        &self,
        from: &Value,
        ty: &Type,
        step: &Step,
        index: Option<&Value>,
        purpose: Purpose,
        span: Span,
    ) -> (Value, Type) {
        let next = self.step_type(ty, step);
        let mut needs = from.needs;
        let (tokens, form) = match (step, index) {
            (Step::Field(field), _) if self.generator.is_converted_field(ty, *field) => {
                let (shape, field) = (self.generator.shape(&next), self.field_name(ty, *field));
                if purpose == Purpose::Read {
                    (quote!(gl::take::<#shape, _>(&#from.#field)), Form::Owned)
                } else {
                    needs |= Needs::ACTS;
                    let edited = quote!(*gl::edit_field::<#shape, _>(&mut #from.#field));
                    (group(edited), Form::Place)
                }
            }
            (Step::Field(field), _) => {
                let field = self.field_name(ty, *field);
                (
                    quote!(#from.#field),
                    if from.form == Form::Owned {
                        Form::Owned
                    } else {
                        Form::Place
                    },
                )
            }
            (Step::Index(_), Some(index)) => {
                let method = if purpose == Purpose::Read {
                    quote!(item)
                } else {
                    quote!(item_mut)
                };
                let key = if matches!(ty, Type::Map(..)) {
                    index.coerced()
                } else {
                    index.owned()
                };
                needs |= index.needs | Needs::FAULTS;
                (
                    self.or_fault(&quote!(#from.#method(#key)), span),
                    Form::Reference,
                )
            }
            (Step::Unwrap, _)
                if purpose == Purpose::Read && (from.is_copy || from.form == Form::Owned) =>
            {
                needs |= Needs::FAULTS;
                (self.or_fault(&quote!(#from.or_null()), span), Form::Owned)
            }
            _ => {
                let optional = self.optional_step(&from.tokens, ty, step, purpose);
                let result = if matches!(step, Step::Unwrap) {
                    quote!(#optional.or_null())
                } else {
                    optional
                };
                needs |= Needs::FAULTS;
                (self.or_fault(&result, span), Form::Reference)
            }
        };
        (self.value(tokens, &next, needs).in_form(form), next)
    }

    pub(super) fn field_name(&self, ty: &Type, field: usize) -> TokenStream {
        match ty {
            Type::Record(id) if self.generator.program.records[*id].is_wrapper => quote!(0),
            Type::Record(id) => {
                let name = &self.generator.names.records[*id].fields[field];
                quote!(#name)
            }
            _ => {
                let name = identifier(ty.axes()[field]);
                quote!(#name)
            }
        }
    }

    /// Where a read begins, and how many of the place's steps lie behind that.
    pub(super) fn read_start(&mut self, place: &Place) -> (Value, Type, usize) {
        if let Root::Value(value) = &place.root {
            return (self.anchored(value), self.root_type(place), 0);
        }
        self.named_start(place, Purpose::Read).unwrap_or_else(|| {
            let mut prelude = TokenStream::new();
            let handle = self.handle_of(place, &mut prelude);
            let (value, ty, taken) = self.stored_start(place, handle.as_ref(), Purpose::Read);
            (value.after(prelude), ty, taken)
        })
    }

    /// The same, if a beginning of the place has a name of its own.
    pub(super) fn named_start(
        &self,
        place: &Place,
        purpose: Purpose,
    ) -> Option<(Value, Type, usize)> {
        (self.borrowed_start(place, purpose)).or_else(|| self.gathered_start(place))
    }

    /// A handle to give to a method of `game`.
    pub(super) fn handle(&mut self, entity: &Expr, prelude: &mut TokenStream) -> Value {
        let handle = self.expr(entity);
        if handle.needs.game == Access::Exclusive {
            self.hoist(&handle, "handle", prelude)
        } else {
            handle
        }
    }

    fn one_of(
        &mut self,
        selector: LocalId,
        places: &[Place],
        ty: &Type,
        purpose: Purpose,
    ) -> Value {
        let mut needs = Needs::default();
        let arms: Vec<_> = (places.iter().enumerate())
            .map(|(position, place)| {
                let value = if purpose == Purpose::Read {
                    self.read(place)
                } else {
                    self.write_at_once(place)
                };
                needs |= value.needs;
                let position = proc_macro2::Literal::usize_unsuffixed(position);
                let pattern = if std::ptr::eq(place, &places[places.len() - 1]) {
                    quote!(_)
                } else {
                    quote!(#position)
                };
                let (prelude, place) = (&value.prelude, value.place());
                let reference = if purpose == Purpose::Read {
                    quote!(&#place)
                } else {
                    quote!(&mut #place)
                };
                if prelude.is_empty() {
                    quote!(#pattern => #reference,)
                } else {
                    quote!(#pattern => { #prelude #reference })
                }
            })
            .collect();
        let (selector, name) = (&self.locals[&selector].0, self.generator.ty(ty));
        let tokens = match purpose {
            _ if !arms.is_empty() => group(quote!(match #selector { #(#arms)* })),
            Purpose::Read => quote!(typed::<&#name>(unreachable!())),
            Purpose::Write => quote!(typed::<&mut #name>(unreachable!())),
        };
        self.value(tokens, ty, needs).in_form(Form::Reference)
    }

    /// A step that may lead nowhere, as an optional reference.
    pub(super) fn optional_step(
        &self,
        from: &TokenStream,
        ty: &Type,
        step: &Step,
        purpose: Purpose,
    ) -> TokenStream {
        match (step, ty) {
            (Step::Variant(variant), Type::Enum(id)) => {
                let names = &self.generator.names.enums[*id].variants[*variant];
                let getter = match purpose {
                    Purpose::Read => &names.getter,
                    Purpose::Write => &names.mutable_getter,
                };
                quote!(#from.#getter())
            }
            (Step::Kept(_), _) => {
                let child = self.generator.ty(&self.step_type(ty, step));
                match purpose {
                    Purpose::Read => quote!(#from.kept::<#child>()),
                    Purpose::Write => quote!(#from.kept_mut::<#child>()),
                }
            }
            _ if purpose == Purpose::Read => quote!(#from.as_ref()),
            _ => quote!(#from.as_mut()),
        }
    }

    pub(super) fn step_type(&self, ty: &Type, step: &Step) -> Type {
        self.generator.program.step_type(ty, step)
    }
}
