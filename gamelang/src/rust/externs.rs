//! The host's own items: an alias for each type, an adapter for each function, and code that
//! compiles only if each declaration matches its Rust item.
//!
//! The compiler never sees the host's types. It names the shape of the program's, and Rust's trait
//! solver picks the conversion. rustc quotes the line that fails, so each of these lines ends in a
//! comment that names the declaration.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Generator;
use super::names::{Case, Scope, identifier, snake};
use super::print::{Printer, docs};
use crate::externs::requirements::{Requirements, innermost};
use crate::externs::{kind_of, may_differ};
use crate::program::{Callee, EnumId, ExternId, Header, Local, RecordId, Type};

impl Generator<'_> {
    pub(super) fn externs(&self, out: &mut Printer) {
        let program = self.program;
        let describe = |ty| Some((program.type_header(&ty), program.host_path(&ty)?, ty));
        let mut types = Vec::from_iter(program.declared_types().filter_map(describe));
        if types.is_empty() && program.externs.is_empty() {
            return;
        }
        types.sort_by_key(|(header, ..)| header.span);
        out.section("The host's items");
        let requirements = Requirements::of(program);
        for (header, path, ty) in types {
            let (docs, name, path) = (docs(&header.docs), self.ty(&ty), host_path(path));
            let (blame, kind) = (self.blame(&ty), kind_of(program, &ty));
            out.blamed(&blame, quote! { #docs pub type #name = #path; });
            let stored = Some(kind).filter(|it| matches!(*it, "component" | "resource"));
            for required in requirements.functions(&ty).chain(stored).map(identifier) {
                let check = quote! { const _: fn() = gl::require::#required::<#name>; };
                out.blamed(&blame, check);
            }
            if kind == "component" {
                out.commented(&format!("gl::require_table!({name});"), &blame);
            }
            match ty {
                Type::Record(id) => self.require_fields(id, out),
                Type::Enum(id) => self.require_variants(id, out),
                _ => {}
            }
            out.line("");
        }
        for id in program.externs.ids() {
            self.adapter(id, out);
        }
    }

    /// Names the declaration of an extern type, and its place.
    pub(super) fn blame(&self, ty: &Type) -> String {
        let (header, kind) = (self.program.type_header(ty), kind_of(self.program, ty));
        self.label(&format!("{kind} {}", header.name), header)
    }

    /// The program's type as the runtime's conversions take it.
    pub(super) fn shape(&self, ty: &Type) -> TokenStream {
        let generic = |name, arguments: &[&Type]| {
            let arguments = arguments.iter().map(|argument| self.shape(argument));
            let name = self.names.library(name);
            quote!(#name<#(#arguments),*>)
        };
        match ty {
            Type::String => self.ty(ty),
            Type::Optional(inner) => generic("Option", &[inner]),
            Type::List(element) => generic("List", &[element]),
            Type::Map(key, _) if ty.is_set() => generic("Set", &[key]),
            Type::Map(key, value) => generic("Map", &[key, value]),
            _ if let Some(parts) = self.program.tuple_parts(ty)
                && !self.program.is_flat(ty) =>
            {
                let parts = parts.map(|it| self.shape(it));
                quote!((#(#parts),*))
            }
            _ => {
                let ty = self.ty(ty);
                quote!(gl::Same<#ty>)
            }
        }
    }

    /// Whether this field is the host's, and may have another type there than in the program.
    pub(super) fn is_converted_field(&self, owner: &Type, field: usize) -> bool {
        self.is_host_type(owner)
            && may_differ(self.program, &self.program.fields_of(owner)[field].ty)
    }

    /// Whether it is an extern type, or an optional or a collection of one.
    pub(super) fn wraps_host_type(&self, ty: &Type) -> bool {
        self.is_host_type(innermost(ty))
    }

    /// The same, where it may also be in a tuple.
    pub(super) fn needs_stand_in(&self, ty: &Type) -> bool {
        match self.program.tuple_parts(innermost(ty)) {
            Some(mut parts) => parts.any(|it| self.needs_stand_in(it)),
            None => self.wraps_host_type(ty),
        }
    }

    /// What prints in the place of `value`, a reference. The orphan rule lets no generated code
    /// implement `Show` for another crate's type, so names stand in for the host's values.
    pub(super) fn stand_in(&self, value: &TokenStream, ty: &Type) -> TokenStream {
        let held = self.free_local("held");
        let inner = |ty| self.stand_in(&quote!(#held), ty);
        match ty {
            _ if !self.needs_stand_in(ty) => value.clone(),
            _ if let Some(parts) = self.program.tuple_parts(ty) => {
                let positions = (0..).map(syn::Index::from);
                let parts = parts
                    .zip(positions)
                    .map(|(ty, at)| self.stand_in(&quote!(&#held.#at), ty));
                quote!({ let #held = #value; (#(#parts),*) })
            }
            Type::Optional(ty) => {
                let (option, inner) = (self.names.library("Option"), inner(ty));
                quote!(#option::as_ref(#value).map(|#held| #inner))
            }
            Type::List(ty) => {
                let inner = inner(ty);
                quote!(gl::each_element(#value, |#held| #inner))
            }
            Type::Map(_, ty) => {
                let inner = inner(ty);
                quote!(gl::each_value(#value, |#held| #inner))
            }
            Type::Enum(id) => {
                let (declared, names) = (&self.program.enums[*id], &self.names.enums[*id]);
                let (ty, unlisted) = (&names.name, &declared.header.name);
                let variants = names.variants.iter().map(|variant| &variant.name);
                let written = declared.variants.iter().map(|variant| &variant.header.name);
                quote!(match #value { #(#ty::#variants { .. } => #written,)* _ => #unlisted })
            }
            _ => {
                let name = self.program.type_name(ty);
                quote!(gl::named(#value, #name))
            }
        }
    }

    fn label(&self, declaration: &str, header: &Header) -> String {
        let span = header.span;
        let (file, line) = (self.sources.name(span.file), self.sources.line(span));
        format!("{file}:{line}: extern {declaration}")
    }

    fn require_fields(&self, id: RecordId, out: &mut Printer) {
        let (record, names) = (&self.program.records[id], &self.names.records[id]);
        let (owner, it) = (&names.name, self.free_local("it"));
        let kind = kind_of(self.program, &Type::Record(id));
        for (field, name) in record.fields.iter().zip(&names.fields) {
            let shape = match self.ty(&field.ty) {
                _ if may_differ(self.program, &field.ty) => self.shape(&field.ty),
                ty => quote!(gl::Same<#ty>),
            };
            let declaration = format!("{kind} {}.{}", record.header.name, field.header.name);
            out.blamed(
                &self.label(&declaration, &field.header),
                quote! { const _: fn(&#owner) = |#it| gl::require::field::<#shape, _>(&#it.#name); },
            );
        }
    }

    fn require_variants(&self, id: EnumId, out: &mut Printer) {
        let (declared, names) = (&self.program.enums[id], &self.names.enums[id]);
        let owner = &names.name;
        for (variant, names) in declared.variants.iter().zip(&names.variants) {
            let (name, fields) = (&names.name, &names.fields);
            let types = variant.fields.iter().map(|field| self.ty(&field.ty));
            let values: Vec<_> = (variant.fields.iter())
                .scan(Scope::default(), |scope, field| {
                    Some(self.claim_local(scope, &field.header.name))
                })
                .collect();
            let item = if fields.is_empty() {
                // Only a variant can take braces, so an associated constant does not pass for one.
                quote! { const _: [#owner; 2] = [#owner::#name, #owner::#name {}]; }
            } else {
                let fields = (fields.iter().zip(&values))
                    .map(|(field, value)| super::body::field(field, &quote!(#value)));
                quote! {
                    const _: fn(#(#types),*) -> #owner = |#(#values),*| #owner::#name { #(#fields),* };
                }
            };
            let declaration = format!("enum {}.{}", declared.header.name, variant.header.name);
            out.blamed(&self.label(&declaration, &variant.header), item);
        }
    }

    /// A function that takes and gives the program's types, and calls the host's.
    fn adapter(&self, id: ExternId, out: &mut Printer) {
        let declared = &self.program.externs[id];
        let (header, mut scope) = (&declared.header, Scope::default());
        let (callee, receiver, declaration) = match &declared.callee {
            Callee::Path(path) => (host_path(path), None, format!("fn {}", header.name)),
            Callee::Method(record) => {
                let owner = &self.program.records[*record].header.name;
                let (name, method) = (self.claim_local(&mut scope, owner), snake(&header.name));
                let ty = &self.names.records[*record].name;
                let mutable = (!declared.is_pure).then(|| quote!(mut));
                let kind = kind_of(self.program, &Type::Record(*record));
                let declaration = format!("{kind} {owner}.{}", header.name);
                let receiver = quote!(#name: &#mutable #ty,);
                (quote!(#name.#method), Some(receiver), declaration)
            }
        };
        let names: Vec<_> = (declared.parameters.iter())
            .map(|local| self.claim_local(&mut scope, &local.name))
            .collect();
        let [spare, returned] = ["spare", "returned"].map(|it| self.claim_local(&mut scope, it));
        // A statement for each keeps lines so short that rustc quotes them with their comments.
        let mut conversions = TokenStream::new();
        let (parameters, arguments): (Vec<_>, Vec<_>) = (declared.parameters.iter().zip(&names))
            .map(|(local, name)| self.adapt(local, name, &spare, &mut conversions))
            .unzip();
        let (docs, name) = (docs(&header.docs), &self.names.externs[id]);
        let (result, shape) = (self.ty(&declared.result), self.shape(&declared.result));
        out.blamed(
            &self.label(&declaration, header),
            quote! {
                #docs #[inline]
                fn #name(#receiver #(#parameters),*) -> gl::Called<#result> {
                    #conversions
                    let #returned = #callee(#(#arguments),*);
                    gl::from_host::<#shape, _>(#returned)
                }
            },
        );
        out.line("");
    }

    /// An adapter's parameter, and the argument that it makes of it.
    fn adapt(
        &self,
        local: &Local,
        name: &Ident,
        spare: &Ident,
        conversions: &mut TokenStream,
    ) -> (TokenStream, TokenStream) {
        let (ty, shape) = (self.ty(&local.ty), self.shape(&local.ty));
        let argument = match local.ty {
            _ if local.mutable && may_differ(self.program, &local.ty) => {
                conversions.extend(quote! { let mut #name = gl::edit::<#shape, _>(#name); });
                quote!(#name.lend())
            }
            _ if local.mutable => quote!(#name),
            _ if local.ty.is_number() || local.ty == Type::Boolean => quote!(#name),
            _ => {
                let borrow = self.traits.is_copy(&local.ty).then(|| quote!(&));
                conversions.extend(quote! {
                    let #spare = &mut gl::spare();
                    let #name = gl::give::<#shape, _>(#borrow #name, #spare);
                });
                quote!(#name)
            }
        };
        let ty = if local.mutable {
            quote!(&mut #ty)
        } else {
            self.parameter_type(&local.ty)
        };
        (quote!(#name: #ty), argument)
    }

    fn claim_local(&self, scope: &mut Scope, name: &str) -> Ident {
        scope.claim_within(name, Case::Local, &self.names.module)
    }
}

/// With a turbofish, a path can stand for a type and for a function alike.
fn host_path(path: &str) -> TokenStream {
    (path.replace("::<", "<").replace('<', "::<").parse())
        .expect("the checker has made sure that the text is a path and nothing more")
}
