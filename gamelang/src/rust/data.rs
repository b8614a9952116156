//! The program's constants, structs and enums, and the traits that tie them to the runtime.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Generator;
use super::body::Body;
use super::print::{Printer, docs};
use crate::program::{
    Builtin, ConstantId, Enum, EnumId, EnumKind, Expr, ExprKind, Field, Id, RecordId, Type, Unary,
};
use crate::schema::is_zero;

impl Generator<'_> {
    /// The declarations, in the order of the source.
    pub(super) fn data(&self, out: &mut Printer) {
        let program = self.program;
        let constants = program
            .constants
            .iter()
            .map(|(id, it)| (it.header.span, self.constant(id)));
        let records = program
            .records
            .iter()
            .map(|(id, it)| (it.header.span, self.record(id)));
        let enums = program
            .enums
            .iter()
            .map(|(id, it)| (it.header.span, self.enumeration(id)));
        let mut items: Vec<_> = constants
            .chain(records)
            .chain(enums)
            .filter(|(_, item)| !item.is_empty())
            .collect();
        items.sort_by_key(|(span, _)| *span);
        for (span, item) in items {
            out.marked(span, item);
        }
    }

    /// Whether the constant is a Rust `const`, and not a `static` built on first use.
    pub(super) fn is_inline_constant(&self, constant: ConstantId) -> bool {
        is_literal(&self.program.constants[constant].value)
    }

    /// One line of the runtime's macros for each thing that a type is.
    pub(super) fn data_impls(&self, out: &mut Printer) {
        let (program, name) = (self.program, &self.names.program);
        for (id, component) in program.components.iter() {
            let ty = self.component_type(id);
            let own = if self.is_host_type(&component.ty) {
                "extern "
            } else {
                ""
            };
            let previous = if component.keeps_previous {
                ", previous"
            } else {
                ""
            };
            let written = &component.header.name;
            self.line_about(
                &component.ty,
                out,
                &format!(
                    "gl::component!({name}, {}, {own}{ty}, {written:?}{previous});",
                    id.index()
                ),
            );
        }
        for (id, resource) in program.resources.iter() {
            let ty = self.resource_type(id);
            let own = if self.is_host_type(&Type::Record(resource.record)) {
                "extern "
            } else {
                ""
            };
            self.line_about(
                &Type::Record(resource.record),
                out,
                &format!(
                    "gl::resource!({name}, {}, {own}{ty}, {:?});",
                    id.index(),
                    resource.header.name
                ),
            );
        }
        for event in program.events.values() {
            out.line(&format!(
                "gl::event!({}, {});",
                self.names.event, self.names.records[event.record].name
            ));
        }
        program
            .records
            .ids()
            .for_each(|id| self.record_impls(id, out));
        program.enums.ids().for_each(|id| self.enum_impls(id, out));
        for state in program.states.values() {
            if let (Some((active, children)), Some(covered)) =
                (state.layout.children, state.layout.covered)
            {
                let record = &self.names.records[state.record];
                let (active, covered) = (&record.fields[active], &record.fields[covered]);
                let children = &self.names.enums[children].name;
                out.line(&format!(
                    "gl::stack!({}, {children}, {active}, {covered});",
                    record.name
                ));
            }
        }
        out.line("");
    }

    pub(super) fn is_host_type(&self, ty: &Type) -> bool {
        match ty {
            Type::Record(id) => self.program.records[*id].host_path.is_some(),
            Type::Enum(id) => matches!(self.program.enums[*id].kind, EnumKind::Host(_)),
            _ => false,
        }
    }

    pub(super) fn line_about(&self, ty: &Type, out: &mut Printer, line: &str) {
        if self.is_host_type(ty) {
            out.blamed_line(&self.blame(ty), line);
        } else {
            out.line(line);
        }
    }

    fn constant(&self, id: ConstantId) -> TokenStream {
        let constant = &self.program.constants[id];
        let (docs, name, ty) = (
            docs(&constant.header.docs),
            &self.names.constants[id],
            self.ty(&constant.value.ty),
        );
        let value = Body::constant(self, &constant.value);
        if self.is_inline_constant(id) {
            return quote! { #docs pub const #name: #ty = #value; };
        }
        let lazy = self.names.library("LazyLock");
        quote! { #docs pub static #name: #lazy<#ty> = #lazy::new(|| #value); }
    }

    fn record(&self, id: RecordId) -> TokenStream {
        let (record, names) = (&self.program.records[id], &self.names.records[id]);
        let (docs, name) = (docs(&record.header.docs), &names.name);
        if record.host_path.is_some() {
            return TokenStream::new();
        }
        let shape = if record.is_wrapper {
            let ty = self.ty(&record.fields[0].ty);
            quote!((pub #ty);)
        } else if record.fields.is_empty() {
            quote!(;)
        } else {
            self.fields(&record.fields, &names.fields, &quote!(pub))
        };
        let is_state =
            record.fields.iter().any(|field| field.header.synthetic) && self.is_state(id);
        let is_zero = |field: &Field| field.default.as_ref().is_some_and(is_zero);
        let derives_default = !is_state && record.fields.iter().all(is_zero);
        let derives = self.derives(&Type::Record(id), derives_default);
        let default = if is_state || derives_default {
            None
        } else {
            self.default_impl(id)
        };
        quote! { #docs #derives pub struct #name #shape #default }
    }

    fn is_state(&self, record: RecordId) -> bool {
        self.program
            .states
            .values()
            .any(|state| state.record == record)
    }

    /// Every resource has one. Another record has one if its defaults need no game.
    fn default_impl(&self, id: RecordId) -> Option<TokenStream> {
        let record = &self.program.records[id];
        let fields = record
            .fields
            .iter()
            .map(|field| field.default.clone())
            .collect::<Option<Vec<_>>>()?;
        let is_resource = self
            .program
            .resources
            .values()
            .any(|resource| resource.record == id);
        if !is_resource && !fields.iter().all(is_literal) {
            return None;
        }
        let fields = fields.into_iter().enumerate().collect();
        let value = Body::constant(
            self,
            &Expr::new(
                ExprKind::Record(fields),
                Type::Record(id),
                record.header.span,
            ),
        );
        let (default, name) = (self.names.library("Default"), &self.names.records[id].name);
        Some(quote! { impl #default for #name { fn default() -> Self { #value } } })
    }

    fn enumeration(&self, id: EnumId) -> TokenStream {
        let (it, names) = (&self.program.enums[id], &self.names.enums[id]);
        let name = &names.name;
        match &it.kind {
            EnumKind::Direction | EnumKind::Host(_) => return TokenStream::new(),
            EnumKind::Plain | EnumKind::Wrapping => {}
        }
        let variants = it
            .variants
            .iter()
            .zip(&names.variants)
            .map(|(variant, names)| {
                let (docs, name) = (docs(&variant.header.docs), &names.name);
                let shape = match variant.fields.as_slice() {
                    [] => TokenStream::new(),
                    [held] if it.kind == EnumKind::Wrapping => {
                        let ty = self.ty(&held.ty);
                        quote!((#ty))
                    }
                    fields => self.fields(fields, &names.fields, &TokenStream::new()),
                };
                quote!(#docs #name #shape)
            });
        let (docs, derives) = (docs(&it.header.docs), self.derives(&Type::Enum(id), false));
        quote! { #docs #derives pub enum #name { #(#variants),* } }
    }

    fn fields(&self, fields: &[Field], names: &[Ident], visibility: &TokenStream) -> TokenStream {
        let fields = fields.iter().zip(names).map(|(field, name)| {
            let (docs, ty) = (docs(&field.header.docs), self.ty(&field.ty));
            quote!(#docs #visibility #name: #ty)
        });
        quote!({ #(#fields),* })
    }

    fn derives(&self, ty: &Type, derives_default: bool) -> TokenStream {
        let copy = self.traits.is_copy(ty).then(|| quote!(Copy,));
        let default = derives_default.then(|| quote!(Default,));
        let order = self.is_key(ty).then(|| quote!(, Eq, PartialOrd, Ord, Hash));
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
        self.traits.is_ordered(ty) && (is_flat_enum || self.instances.keys.contains(ty))
    }

    fn record_impls(&self, id: RecordId, out: &mut Printer) {
        let (record, names) = (&self.program.records[id], &self.names.records[id]);
        if record.host_path.is_some() {
            return;
        }
        if record.fields.iter().any(|it| self.wraps_host_type(&it.ty)) {
            return out.item(self.show_with_stand_ins(id));
        }
        let shown: Vec<_> = if record.is_wrapper {
            vec!["0".to_owned()]
        } else {
            let is_shown = |field: &Field| !field.header.synthetic || !self.is_state(id);
            (record.fields.iter().zip(&names.fields))
                .filter(|(field, _)| is_shown(field))
                .map(|(_, name)| name.to_string())
                .collect()
        };
        out.line(&format!(
            "gl::record!({}, {:?}, [{}]);",
            names.name,
            record.header.name,
            shown.join(", ")
        ));
        self.key_impl(&Type::Record(id), out);
    }

    /// What `gl::record!` does, for a record that holds values of the host.
    fn show_with_stand_ins(&self, id: RecordId) -> TokenStream {
        let (record, names) = (&self.program.records[id], &self.names.records[id]);
        let fields = (record.fields.iter().zip(&names.fields))
            .filter(|(field, _)| !field.header.synthetic || !self.is_state(id))
            .map(|(field, name)| {
                let value = if record.is_wrapper {
                    quote!(&self.0)
                } else {
                    quote!(&self.#name)
                };
                if !self.wraps_host_type(&field.ty) {
                    return value;
                }
                let stand_in = self.stand_in(&value, &field.ty);
                quote!(&#stand_in)
            });
        let (name, written, out) = (&names.name, &record.header.name, self.free_local("out"));
        quote! {
            impl gl::Show for #name {
                fn show(&self, #out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    gl::show_fields(#out, #written, &[#(#fields),*])
                }
            }
        }
    }

    fn enum_impls(&self, id: EnumId, out: &mut Printer) {
        let (it, names) = (&self.program.enums[id], &self.names.enums[id]);
        if matches!(it.kind, EnumKind::Direction | EnumKind::Host(_)) {
            return;
        }
        let variants = || it.variants.iter().zip(&names.variants);
        let shown: Vec<_> = variants()
            .map(|(it, names)| format!("{} {:?}", names.name, it.header.name))
            .collect();
        out.line(&format!(
            "gl::choice!({}, [{}]);",
            names.name,
            shown.join(", ")
        ));
        self.key_impl(&Type::Enum(id), out);
        for (variant, variant_names) in variants().filter(|_| it.kind == EnumKind::Wrapping) {
            let Some(Type::Record(held)) = variant.fields.first().map(|field| &field.ty) else {
                continue;
            };
            let cause = if self.is_state(*held) {
                "InactiveState"
            } else {
                "MissingComponent"
            };
            out.line(&format!(
                "gl::variant!({}::{}({}), {}, {}, {cause}({:?}));",
                names.name,
                variant_names.name,
                self.names.records[*held].name,
                variant_names.getter,
                variant_names.mutable_getter,
                self.program.records[*held].header.name,
            ));
        }
    }

    fn key_impl(&self, ty: &Type, out: &mut Printer) {
        if self.instances.keys.contains(ty) && self.traits.is_ordered(ty) {
            out.line(&format!("gl::key!({});", self.ty(ty)));
        }
    }
}

/// Whether it is written out in full, so that Rust can hold it in a `const`.
fn is_literal(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Int(_)
        | ExprKind::Float(_)
        | ExprKind::Boolean(_)
        | ExprKind::String(_)
        | ExprKind::Null => true,
        ExprKind::Unary(Unary::ToOptional, value) => is_literal(value),
        ExprKind::Builtin(Builtin::Vec2 | Builtin::Vec3, values) => values.iter().all(is_literal),
        ExprKind::Record(fields) | ExprKind::Variant(_, fields) => {
            fields.iter().all(|(_, value)| is_literal(value))
        }
        ExprKind::List(values) => values.is_empty(),
        ExprKind::Map(entries) => entries.is_empty(),
        _ => false,
    }
}
