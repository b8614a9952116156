//! A module for each library, with its types and constants under their own names.
//!
//! All other code lies outside these modules, and imports each item under a name that is unique.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Generator;
use super::names::{Case, Module, Scope};
use super::print::Printer;
use crate::program::{Header, Type};
use crate::source::LibraryId;

impl Generator<'_> {
    /// `items` are the definitions of all the libraries.
    pub(super) fn libraries(&self, items: &[(&Header, TokenStream)], out: &mut Printer) {
        let mut scope = Scope::default();
        ["archetypes", "program", "tests"]
            .into_iter()
            .for_each(|it| scope.insert(it.to_owned()));
        let mut imports = TokenStream::new();
        out.section("Libraries");
        out.block("pub(super) mod libraries", |out| {
            for (library, module) in &self.names.modules {
                let name = scope.claim(library, Case::Snake);
                let items =
                    Vec::from_iter(items.iter().filter(|it| it.0.library() == Some(library)));
                let is_prelude =
                    |it: &Header| self.sources.library(it.span.file) == LibraryId::PRELUDE;
                let visibility = if items.iter().any(|it| is_prelude(it.0)) {
                    "pub(in super::super)"
                } else {
                    "pub"
                };
                out.block(&format!("{visibility} mod {name}"), |out| {
                    out.item(quote! { use super::super::*; });
                    items
                        .iter()
                        .for_each(|(header, item)| out.marked(header.span, item.clone()));
                    self.archetypes_of(library, out);
                });
                let renamed = module
                    .items
                    .iter()
                    .map(|(unique, own)| renamed(own, unique));
                imports.extend(quote! { use self::libraries::#name::{#(#renamed),*}; });
            }
        });
        out.item(imports);
    }

    fn archetypes_of(&self, library: &str, out: &mut Printer) {
        let mut scope = Scope::default();
        let all = self.program.archetypes.iter();
        let own = all.filter(|(_, it)| it.header.library() == Some(library));
        let own = Vec::from_iter(own.map(|(id, it)| {
            renamed(
                &self.names.archetypes[id],
                &scope.claim(&it.header.name, Case::Camel),
            )
        }));
        if !own.is_empty() {
            out.item(quote! { pub mod archetypes { pub use super::super::super::archetypes::{#(#own),*}; } });
        }
    }

    /// The type of a field of `owner`, whose module may hide the names of the program's types.
    pub(super) fn field_type(&self, owner: &Header, ty: &Type) -> TokenStream {
        let plain = self.ty(ty);
        let hides_it = |module: &Module| {
            let text = plain.to_string();
            let mut words = text.split(|it| !unicode_ident::is_xid_continue(it));
            words.any(|word| {
                module
                    .items
                    .iter()
                    .any(|(unique, own)| own == word && unique != word)
            })
        };
        match self.names.module_of(owner).is_some_and(hides_it) {
            true => self.type_under(&quote!(super::super::), ty),
            false => plain,
        }
    }
}

fn renamed(item: &Ident, name: &Ident) -> TokenStream {
    if item == name {
        quote!(#item)
    } else {
        quote!(#item as #name)
    }
}
