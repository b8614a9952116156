//! Rust's spelling of each type, and which standard traits it has.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::Generator;
use super::names::identifier;
use crate::program::{
    Buffer, Column, ComponentId, Program, ResourceId, Type, checker_only, numeric,
};

/// What each record and enum can derive.
pub(super) struct Traits(HashMap<Type, Derivable>);

#[derive(Clone, Copy)]
struct Derivable {
    copy: bool,
    /// It can derive `Ord`.
    order: bool,
}

impl Traits {
    pub(super) fn new(program: &Program) -> Self {
        let mut traits = Self(HashMap::new());
        for ty in program.declared_types() {
            traits.learn(program, &ty);
        }
        // A frame's stops derive what it does.
        for frame in program.declared_types().filter(|it| program.is_frame(it)) {
            for stop in program.fields_of(&frame) {
                traits.0.insert(stop.ty.clone(), traits.of(&frame));
            }
        }
        traits
    }

    pub(super) fn is_copy(&self, ty: &Type) -> bool {
        self.of(ty).copy
    }

    pub(super) fn is_ordered(&self, ty: &Type) -> bool {
        self.of(ty).order
    }

    fn of(&self, ty: &Type) -> Derivable {
        let (copy, order) = match ty {
            numeric!() => (true, ty.is_whole()),
            Type::Boolean | Type::Entity(_) => (true, true),
            Type::Nothing | Type::Never | checker_only!() => (true, false),
            Type::String => (false, true),
            Type::List(_) | Type::Map(..) => (false, false),
            Type::Optional(inner) => (self.is_copy(inner), false),
            Type::Record(_) | Type::Enum(_) => return self.0[ty],
        };
        Derivable { copy, order }
    }

    fn learn(&mut self, program: &Program, ty: &Type) {
        match ty {
            Type::Optional(inner) => return self.learn(program, inner),
            Type::Record(_) | Type::Enum(_) if !self.0.contains_key(ty) => {}
            _ => return,
        }
        let is_host = program.host_path(ty).is_some();
        // Nothing is assumed of a host's type, but that an enum is `Copy`.
        let mut derivable = Derivable {
            copy: !is_host || matches!(ty, Type::Enum(_)),
            order: !is_host,
        };
        for field in program.fields_of(ty).into_iter().filter(|_| !is_host) {
            self.learn(program, &field.ty);
            derivable.copy &= self.is_copy(&field.ty);
            derivable.order &= self.is_ordered(&field.ty);
        }
        self.0.insert(ty.clone(), derivable);
    }
}

impl Generator<'_> {
    pub(super) fn ty(&self, ty: &Type) -> TokenStream {
        self.type_under(&TokenStream::new(), ty)
    }

    /// With `path` before each of the program's own types.
    pub(super) fn type_under(&self, path: &TokenStream, ty: &Type) -> TokenStream {
        let library = |name| {
            let name = self.names.library(name);
            quote!(#path #name)
        };
        let generic = |name, arguments: &[&Type]| {
            let name = if name == "Option" && !path.is_empty() {
                quote!(#path gl::Option)
            } else {
                library(name)
            };
            let arguments = arguments
                .iter()
                .map(|argument| self.type_under(path, argument));
            quote!(#name<#(#arguments),*>)
        };
        match ty {
            Type::Nothing | Type::Never | checker_only!() => quote!(()),
            numeric!() => {
                let name = ty.numeric().map_or("", |it| it.entry().rust);
                if ty.is_vector() {
                    library(name)
                } else {
                    identifier(name).into_token_stream()
                }
            }
            Type::Boolean => quote!(bool),
            Type::String => library("Text"),
            Type::Entity(_) => library("EntityId"),
            Type::Optional(inner) => generic("Option", &[inner]),
            Type::List(element) => generic("List", &[element]),
            Type::Map(key, _) if ty.is_set() => generic("Set", &[key]),
            Type::Map(key, value) => generic("Map", &[key, value]),
            Type::Enum(_) if self.is_direction(ty) => library("Direction"),
            _ if let Some(parts) = self.program.tuple_parts(ty) => {
                let parts = parts.map(|it| self.type_under(path, it));
                quote!((#(#parts),*))
            }
            Type::Enum(_) | Type::Record(_) => {
                let name = self.names.of_type(ty);
                quote!(#path #name)
            }
        }
    }

    /// Whether Rust's own `<` takes a type that the language orders.
    pub(super) fn has_partial_order(&self, ty: &Type) -> bool {
        match self.program.tuple_parts(ty) {
            Some(mut parts) => parts.all(|it| self.has_partial_order(it)),
            None => ty.is_number() || self.traits.is_ordered(ty),
        }
    }

    pub(super) fn component_type(&self, component: ComponentId) -> TokenStream {
        self.ty(&self.program.components[component].ty)
    }

    pub(super) fn resource_type(&self, resource: ResourceId) -> TokenStream {
        self.ty(&Type::Record(self.program.resources[resource].record))
    }

    pub(super) fn column_type(&self, (component, buffer): Column) -> TokenStream {
        let (component, previous) = (self.component_type(component), &self.names.previous);
        match buffer {
            Buffer::Current => component,
            Buffer::Previous => quote!(#previous<#component>),
        }
    }

    /// The reference that a pass lends, to write or only to read.
    pub(super) fn borrowed_column(&self, (column, is_written): (Column, bool)) -> TokenStream {
        let ty = self.column_type(column);
        let mutable = is_written.then(|| quote!(mut));
        quote!(&#mutable #ty)
    }

    /// What names the components that a loop takes along.
    pub(super) fn gathered_types(&self, columns: &[Column]) -> TokenStream {
        let types = columns.iter().map(|it| self.borrowed_column((*it, false)));
        tuple(types.collect())
    }

    /// What to call a local that holds it.
    pub(super) fn column_name(&self, (component, buffer): Column) -> String {
        let name = &self.program.components[component].header.name;
        match buffer {
            Buffer::Current => name.clone(),
            Buffer::Previous => format!("previous {name}"),
        }
    }

    /// What a parameter that is not `mut` takes: a copy where that is free, else a reference.
    pub(super) fn parameter_type(&self, ty: &Type) -> TokenStream {
        let name = self.ty(ty);
        if self.traits.is_copy(ty) {
            name
        } else {
            quote!(&#name)
        }
    }
}

/// A tuple, nested where it would be longer than the runtime's and bevy's traits reach.
pub(super) fn tuple(items: Vec<TokenStream>) -> TokenStream {
    const LONGEST: usize = 8;
    match items.len() {
        1 => quote!(#(#items)*),
        0..=LONGEST => quote!((#(#items),*)),
        _ => tuple(items.chunks(LONGEST).map(Vec::from).map(tuple).collect()),
    }
}

pub(super) const LONGEST_FLAT_ROW: usize = 7;

/// A pass's loans, nested as `run!` nests them: those so far become the first of a new tuple.
pub(super) fn row_tuple(items: Vec<TokenStream>) -> TokenStream {
    let groups = items.chunks(LONGEST_FLAT_ROW);
    let nested = groups.fold(None, |so_far: Option<TokenStream>, group| {
        Some(tuple(so_far.into_iter().chain(group.to_vec()).collect()))
    });
    nested.unwrap_or(quote!(()))
}
