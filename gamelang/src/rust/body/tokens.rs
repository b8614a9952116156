//! Spellings that depend on the Rust that has been printed, not on the program behind it.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

/// `Ok(value)`, or the outcome itself where the value has only just been taken out of one.
pub(super) fn succeeding(ok: &TokenStream, value: &TokenStream) -> TokenStream {
    let trees: Vec<_> = value.clone().into_iter().collect();
    match trees.as_slice() {
        [outcome @ .., TokenTree::Punct(last)] if last.as_char() == '?' => quote!(#(#outcome)*),
        _ => quote!(#ok(#value)),
    }
}

/// `|parameter| body`, or the function that the body only hands its parameter to.
pub(super) fn closure(parameter: &TokenStream, body: &TokenStream) -> TokenStream {
    match body.clone().into_iter().collect::<Vec<_>>().as_slice() {
        [TokenTree::Ident(function), TokenTree::Group(arguments)]
            if arguments.stream().to_string().trim_end_matches([' ', ','])
                == parameter.to_string() =>
        {
            quote!(#function)
        }
        _ => quote!(|#parameter| #body),
    }
}

pub(super) fn starts_with_minus(tokens: &TokenStream) -> bool {
    match tokens.clone().into_iter().next() {
        Some(TokenTree::Punct(first)) => first.as_char() == '-',
        Some(TokenTree::Group(first)) => {
            first.delimiter() == Delimiter::None && starts_with_minus(&first.stream())
        }
        _ => false,
    }
}

pub(super) fn ends_with_cast(tokens: &TokenStream) -> bool {
    match tokens.clone().into_iter().collect::<Vec<_>>().as_slice() {
        [.., TokenTree::Ident(keyword), TokenTree::Ident(_)] => keyword == "as",
        [.., TokenTree::Group(last)] => {
            last.delimiter() == Delimiter::None && ends_with_cast(&last.stream())
        }
        _ => false,
    }
}
