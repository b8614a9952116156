//! Small pieces of Rust whose spelling needs no knowledge of the program.

use std::fmt::Debug;

use proc_macro2::{Delimiter, Ident, Literal, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

use super::value::group;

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

/// The name of a variant without fields, for the runtime's enum that has the same.
pub(in crate::rust) fn variant(value: &impl Debug) -> Ident {
    format_ident!("{}", format!("{value:?}"))
}

/// The block, with a hint that it seldom runs.
pub(super) fn seldom(block: TokenStream) -> TokenStream {
    let inside = block.into_iter().map(|tree| match tree {
        TokenTree::Group(braces) => braces.stream(),
        other => other.into(),
    });
    quote!({ ::std::hint::cold_path(); #(#inside)* })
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

/// The shortest literal that gives the same bits.
pub(in crate::rust) fn float(number: f32) -> TokenStream {
    match number {
        f32::INFINITY => quote!(f32::INFINITY),
        f32::NEG_INFINITY => quote!(f32::NEG_INFINITY),
        _ if number.is_nan() => quote!(f32::NAN),
        _ => suffixed(&format!("{number:?}"), ""),
    }
}

/// The same for a `Double`, with its type.
pub(super) fn double(number: f64) -> TokenStream {
    match number {
        f64::INFINITY => quote!(f64::INFINITY),
        f64::NEG_INFINITY => quote!(f64::NEG_INFINITY),
        _ if number.is_nan() => quote!(f64::NAN),
        _ => suffixed(&format!("{number:?}"), "f64"),
    }
}

/// A number's literal, with its type after it unless that is empty.
pub(super) fn suffixed(number: &str, ty: &str) -> TokenStream {
    let digits = number.trim_start_matches('-');
    let text = format!("{digits}{}{ty}", if ty.is_empty() { "" } else { "_" });
    let literal: Literal = text.parse().expect("a finite number prints as a literal");
    if digits.len() < number.len() {
        group(quote!(-#literal))
    } else {
        quote!(#literal)
    }
}

/// `name: value`, or only the name where that says the same.
pub(in crate::rust) fn field(name: &impl ToTokens, value: &TokenStream) -> TokenStream {
    let mut trees = value.clone().into_iter();
    match (trees.next(), trees.next()) {
        (Some(TokenTree::Ident(only)), None) if only == name.to_token_stream().to_string() => {
            quote!(#name)
        }
        _ => quote!(#name: #value),
    }
}
