//! The program's constants, structs and enums.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::Member;

use super::Generator;
use super::body::Body;
use super::print::docs;
use crate::program::*;
use crate::schema::is_zero;
use crate::source::Span;

impl Generator<'_> {
    pub(super) fn data(&self) -> impl Iterator<Item = (&Header, TokenStream)> {
        let program = self.program;
        let constants = program.constants.iter();
        let (records, enums) = (program.records.iter(), program.enums.iter());
        (constants.map(|(id, it)| (&it.header, self.constant(id))))
            .chain(records.map(|(id, it)| (&it.header, self.record(id))))
            .chain(enums.map(|(id, it)| (&it.header, self.enumeration(id))))
            .filter(|(_, item)| !item.is_empty())
    }

    /// These stand outside the libraries' modules, as all code does.
    pub(super) fn libraries_defaults(&self) -> impl Iterator<Item = (Span, TokenStream)> {
        let records = self.program.records.iter();
        records
            .filter(|(id, it)| {
                it.header.library().is_some()
                    && it.host_path.is_none()
                    && !self.derives_default(*id)
            })
            .filter_map(|(id, it)| Some((it.header.span, self.default_impl(id)?)))
    }

    /// Whether the constant is a Rust `const`, and not a `static` built on first use.
    pub(super) fn is_inline_constant(&self, constant: ConstantId) -> bool {
        is_literal(&self.program.constants[constant].value)
    }

    pub(super) fn is_host_type(&self, ty: &Type) -> bool {
        self.program.host_path(ty).is_some()
    }

    fn constant(&self, id: ConstantId) -> TokenStream {
        let constant = &self.program.constants[id];
        let name = self.names.own(&constant.header, &self.names.constants[id]);
        let docs = docs(&constant.header.docs);
        let ty = self.ty(&constant.value.ty);
        if self.is_inline_constant(id) {
            let value = Body::literal_constant(self, &constant.value);
            return quote! { #docs pub const #name: #ty = #value; };
        }
        let lazy = self.names.library("LazyLock");
        let value = Body::constant(self, &constant.value);
        quote! { #docs pub static #name: #lazy<#ty> = #lazy::new(|| #value); }
    }

    fn record(&self, id: RecordId) -> TokenStream {
        let (record, names) = (&self.program.records[id], &self.names.records[id]);
        let (docs, name) = (
            docs(&record.header.docs),
            self.names.own(&record.header, &names.name),
        );
        if record.host_path.is_some() || record.is_tuple || self.frames.is_stop(&Type::Record(id)) {
            return TokenStream::new();
        }
        let shape = if record.is_wrapper {
            let ty = self.field_type(&record.header, &record.fields[0].ty);
            quote!((pub #ty);)
        } else if record.fields.is_empty() {
            quote!(;)
        } else {
            self.fields(&record.header, &record.fields, &names.fields, &quote!(pub))
        };
        let derives_default = self.derives_default(id);
        let derives = self.derives(&Type::Record(id), derives_default);
        let has_impl = !derives_default && record.header.library().is_none();
        let default = has_impl.then(|| self.default_impl(id)).flatten();
        quote! { #docs #derives pub struct #name #shape #default }
    }

    fn derives_default(&self, id: RecordId) -> bool {
        let is_default = |field: &Field| match &field.default {
            Some(Expr {
                kind: ExprKind::Record(fields),
                ty: Type::Record(id),
                ..
            }) => self.has_literal_default(*id) && fields.iter().all(|it| self.is_default(*id, it)),
            default => default.as_ref().is_some_and(is_zero),
        };
        !self.is_state(id) && self.program.records[id].fields.iter().all(is_default)
    }

    /// What an entity stores for a component: its value, and perhaps the previous one.
    pub(super) fn bundle_type(&self, component: ComponentId) -> TokenStream {
        let (ty, previous) = (self.component_type(component), &self.names.previous);
        if self.program.components[component].keeps_previous {
            quote!((#ty, #previous<#ty>))
        } else {
            ty
        }
    }

    pub(super) fn is_direction(&self, ty: &Type) -> bool {
        matches!(ty, Type::Enum(id) if self.program.enums[*id].kind == EnumKind::Direction)
    }

    /// The names of a record's fields, or of those of an enum's variant. What is only wrapped is `0`.
    pub(super) fn members(&self, ty: &Type, variant: usize) -> Vec<Member> {
        let (names, is_positional) = match *ty {
            Type::Record(id) => (
                &self.names.records[id].fields,
                self.program.records[id].is_wrapper || self.program.records[id].is_tuple,
            ),
            Type::Enum(id) => (
                &self.names.enums[id].variants[variant].fields,
                self.program.enums[id].kind == EnumKind::Wrapping,
            ),
            _ => unreachable!("a {ty:?} is not declared"),
        };
        let member = |(position, name): (usize, &Ident)| match is_positional {
            true => Member::from(position),
            false => Member::from(name.clone()),
        };
        names.iter().enumerate().map(member).collect()
    }

    pub(super) fn is_state(&self, record: RecordId) -> bool {
        self.program.state_of(&Type::Record(record)).is_some()
    }

    /// Whether the record implements `Default`, with values that cost nothing to make.
    pub(super) fn has_literal_default(&self, id: RecordId) -> bool {
        let record = &self.program.records[id];
        record.host_path.is_none()
            && !record.is_tuple
            && (record.fields.iter()).all(|field| field.default.as_ref().is_some_and(is_literal))
            && !self.is_state(id)
            && !self.frames.is_stop(&Type::Record(id))
    }

    /// Whether a field of such a record is given the value that `Default` gives it.
    pub(super) fn is_default(&self, id: RecordId, (field, value): &(usize, Expr)) -> bool {
        let text = |expr| Body::literal_constant(self, expr).to_string();
        let default = self.program.records[id].fields[*field].default.as_ref();
        is_literal(value) && default.is_some_and(|default| text(default) == text(value))
    }

    /// Every plain resource has one. Another record has one if its defaults need no game.
    fn default_impl(&self, id: RecordId) -> Option<TokenStream> {
        let (record, names) = (&self.program.records[id], &self.names.records[id]);
        let is_resource = self.program.resources.values().any(|it| it.record == id);
        if !(is_resource && !self.is_state(id) || self.has_literal_default(id)) {
            return None;
        }
        let values =
            (record.fields.iter()).map(|it| Some(Body::constant(self, it.default.as_ref()?)));
        let (values, fields) = (values.collect::<Option<Vec<_>>>()?, &names.fields);
        let value = match record.is_wrapper {
            true => quote!(Self(#(#values),*)),
            false => quote!(Self { #(#fields: #values),* }),
        };
        let (default, name) = (self.names.library("Default"), &names.name);
        Some(quote! { impl #default for #name { fn default() -> Self { #value } } })
    }

    fn enumeration(&self, id: EnumId) -> TokenStream {
        let (it, names) = (&self.program.enums[id], &self.names.enums[id]);
        let name = self.names.own(&it.header, &names.name);
        if let EnumKind::Direction | EnumKind::Host(_) = it.kind {
            return TokenStream::new();
        }
        if self.program.is_frame(&Type::Enum(id)) {
            return self.frame(id);
        }
        let variants = it.variants.iter().zip(&names.variants);
        let variants = variants.map(|(variant, names)| {
            let (docs, name) = (docs(&variant.header.docs), &names.name);
            let shape = match variant.fields.as_slice() {
                [] => TokenStream::new(),
                [held] if it.kind == EnumKind::Wrapping => {
                    let ty = self.field_type(&it.header, &held.ty);
                    quote!((#ty))
                }
                fields => self.fields(&it.header, fields, &names.fields, &TokenStream::new()),
            };
            quote!(#docs #name #shape)
        });
        let (docs, derives) = (docs(&it.header.docs), self.derives(&Type::Enum(id), false));
        quote! { #docs #derives pub enum #name { #(#variants),* } }
    }

    fn fields(
        &self,
        owner: &Header,
        fields: &[Field],
        names: &[Ident],
        visibility: &TokenStream,
    ) -> TokenStream {
        let fields = fields.iter().zip(names).map(|(field, name)| {
            let (docs, ty) = (docs(&field.header.docs), self.field_type(owner, &field.ty));
            quote!(#docs #visibility #name: #ty)
        });
        quote!({ #(#fields),* })
    }

    fn derives(&self, ty: &Type, derives_default: bool) -> TokenStream {
        let copy = self.traits.is_copy(ty).then(|| quote!(Copy,));
        let default = derives_default.then(|| quote!(Default,));
        let order = match self.is_key(ty) {
            true => Some(quote!(, Eq, PartialOrd, Ord, Hash)),
            false => self.found.keys.contains(ty).then(|| quote!(, Eq, Hash)),
        };
        quote!(#[derive(Clone, #copy Debug, #default PartialEq #order)])
    }

    /// Deriving an order for the many tags and states would only slow the build.
    fn is_key(&self, ty: &Type) -> bool {
        // An enum that holds a declared type has an order only if that has one.
        let is_flat = |declared: &Enum| {
            let mut fields = declared.variants.iter().flat_map(|it| &it.fields);
            declared.kind == EnumKind::Plain
                && !fields.any(|field| matches!(field.ty, Type::Record(_) | Type::Enum(_)))
        };
        let is_flat_enum = matches!(ty, Type::Enum(id) if is_flat(&self.program.enums[*id]));
        self.traits.is_ordered(ty) && (is_flat_enum || self.found.keys.contains(ty))
    }
}

/// Whether it is written out in full, so that Rust can hold it in a `const`.
fn is_literal(expr: &Expr) -> bool {
    use ExprKind::{Null, String};
    match &expr.kind {
        _ if expr.plain().is_some() => true,
        String(_) | Null => true,
        ExprKind::Unary(Unary::ToOptional, value) => is_literal(value),
        ExprKind::Builtin(builtin, values) => {
            builtin.row().is_constructor && values.iter().all(is_literal)
        }
        ExprKind::Record(fields) | ExprKind::Variant(_, fields) => {
            fields.iter().all(|(_, value)| is_literal(value))
        }
        ExprKind::List(values) => values.is_empty(),
        ExprKind::Map(entries) => entries.is_empty(),
        _ => false,
    }
}
