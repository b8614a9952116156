//! The host's own types, under the names that the program gives them.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Generator;
use super::names::identifier;
use super::print::docs;
use crate::program::Header;

impl Generator<'_> {
    pub(super) fn host_alias(&self, header: &Header, name: &Ident, path: &str) -> TokenStream {
        let (docs, path) = (docs(&header.docs), host_path(path));
        quote! { #docs pub type #name = #path; }
    }
}

/// The checker has made sure that the text is a path and nothing more.
pub(super) fn host_path(path: &str) -> TokenStream {
    let segments = path.split("::").map(str::trim).map(|segment| {
        let name = segment.strip_prefix("r#").unwrap_or(segment);
        (!name.is_empty()).then(|| identifier(name))
    });
    quote!(#(#segments)::*)
}
