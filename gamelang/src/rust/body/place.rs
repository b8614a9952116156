//! Reading a place: its root, and each step from there.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote};

use super::Body;
use super::value::{Form, Needs, Value, group};
use crate::program::*;
use crate::rust::names::identifier;
use crate::source::Span;

/// Whether a place is walked to read it or to change it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Read,
    Write,
}

impl Purpose {
    /// A method that gives a reference, or its `_mut` twin.
    pub(super) fn method(self, name: &str) -> Ident {
        identifier(&format!("{name}{}", self.pick("", "_mut")))
    }

    pub(super) fn pick<T>(self, to_read: T, to_write: T) -> T {
        match self {
            Self::Read => to_read,
            Self::Write => to_write,
        }
    }

    pub(super) fn of(is_written: bool) -> Self {
        if is_written { Self::Write } else { Self::Read }
    }
}

pub(super) fn index_of(step: &Step) -> Option<&Expr> {
    match step {
        Step::Index(index) => Some(index),
        _ => None,
    }
}

impl Body<'_> {
    pub(super) fn read(&mut self, place: &Place) -> Value {
        let (mut value, mut ty, taken) = self.read_start(place);
        let mut prelude = std::mem::take(&mut value.prelude);
        for step in &place.steps[taken..] {
            let index = index_of(step).map(|index| self.expr(index));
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
        value.after(prelude)
    }

    /// The reference that the pass has lent for this place's root.
    pub(super) fn lent(&self, place: &Place) -> Option<&Ident> {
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

    /// Whether a reference into it borrows `game`.
    pub(super) fn is_in_game(&self, place: &Place) -> bool {
        !matches!(place.root, Root::Local(_)) && self.lent(place).is_none()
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
        let access = purpose.pick(Needs::SHARED, Needs::EXCLUSIVE);
        let touch = purpose.pick(Needs::NONE, Needs::WRITES);
        let found = |method: &str, ty: TokenStream, handle: Option<&Value>| {
            let (method, entity) = (purpose.method(method), handle.map(Value::owned));
            let found = self.or_fault(&quote!(game.#method::<#ty>(#entity)), place.span);
            (found, Needs::of(handle) | access | Needs::FAULTS)
        };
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
                    let method = purpose.method("resource");
                    (quote!(game.#method::<#global>()), Form::Reference, access)
                } else {
                    let (tokens, needs) = found("try_resource", global, None);
                    (tokens, Form::Reference, needs)
                }
            }
            Root::Component {
                component, buffer, ..
            } => {
                let column = self.generator.column_type((*component, *buffer));
                let (tokens, needs) = match self.lent(place) {
                    Some(name) => (quote!(#name), touch),
                    None => found("get", column, handle),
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
                let is_owned = from.form == Form::Owned;
                let form = if is_owned { Form::Owned } else { Form::Place };
                (quote!(#from.#field), form)
            }
            (Step::Index(_), Some(index)) => {
                let method = purpose.method("item");
                let key = if matches!(ty, Type::Map(..)) {
                    index.coerced()
                } else {
                    index.owned()
                };
                needs |= index.needs | Needs::FAULTS;
                let found = self.or_fault(&quote!(#from.#method(#key)), span);
                (found, Form::Reference)
            }
            (Step::Unwrap, _)
                if purpose == Purpose::Read && (from.is_copy || from.form == Form::Owned) =>
            {
                needs |= Needs::FAULTS;
                (self.or_fault(&quote!(#from.or_null()), span), Form::Owned)
            }
            _ => {
                let optional = self.optional_step(&from.tokens, ty, step, purpose);
                let or_null = matches!(step, Step::Unwrap).then(|| quote!(.or_null()));
                let result = quote!(#optional #or_null);
                needs |= Needs::FAULTS;
                (self.or_fault(&result, span), Form::Reference)
            }
        };
        (self.value(tokens, &next, needs).in_form(form), next)
    }

    pub(super) fn field_name(&self, ty: &Type, field: usize) -> TokenStream {
        match ty {
            Type::Record(id) => {
                let record = &self.generator.program.records[*id];
                match record.is_wrapper || record.is_tuple {
                    true => syn::Index::from(field).to_token_stream(),
                    false => self.generator.names.records[*id].fields[field].to_token_stream(),
                }
            }
            _ => identifier(ty.axes()[field]).into_token_stream(),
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

    fn one_of(
        &mut self,
        selector: LocalId,
        places: &[Place],
        ty: &Type,
        purpose: Purpose,
    ) -> Value {
        let (mut needs, mut arms) = (Needs::NONE, Vec::new());
        let borrow = purpose.pick(quote!(&), quote!(&mut));
        for (position, place) in places.iter().enumerate() {
            let value = match purpose {
                Purpose::Read => self.read(place),
                Purpose::Write => self.write_at_once(place),
            };
            needs |= value.needs;
            let pattern = match position + 1 == places.len() {
                true => quote!(_),
                false => Literal::usize_unsuffixed(position).into_token_stream(),
            };
            let (prelude, place) = (&value.prelude, value.place());
            arms.push(match prelude.is_empty() {
                true => quote!(#pattern => #borrow #place,),
                false => quote!(#pattern => { #prelude #borrow #place }),
            });
        }
        let (selector, name) = (&self.locals[&selector].0, self.generator.ty(ty));
        let tokens = match arms.is_empty() {
            true => quote!(typed::<#borrow #name>(unreachable!())),
            false => group(quote!(match #selector { #(#arms)* })),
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
            (Step::Variant(_), _) if self.generator.program.is_frame(ty) => {
                let stop = self.generator.ty(&self.step_type(ty, step));
                let method = purpose.method("stop");
                quote!(#from.#method::<#stop>())
            }
            (Step::Variant(variant), Type::Enum(id)) => {
                let names = &self.generator.names.enums[*id].variants[*variant];
                let getter = purpose.pick(&names.getter, &names.mutable_getter);
                quote!(#from.#getter())
            }
            (Step::Kept(_), _) => {
                let child = self.generator.ty(&self.step_type(ty, step));
                let method = purpose.method("kept");
                quote!(#from.#method::<#child>())
            }
            _ => purpose.pick(quote!(#from.as_ref()), quote!(#from.as_mut())),
        }
    }

    pub(super) fn step_type(&self, ty: &Type, step: &Step) -> Type {
        self.generator.program.step_type(ty, step)
    }
}
