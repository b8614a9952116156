//! What `defer` is lowered to. The protected code is a closure, so that its `?` ends only that.

use std::mem::replace;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use super::Body;
use super::control::Ending;
use super::value::{Needs, Value};
use crate::program::*;

impl Body<'_> {
    pub(super) fn protect(&mut self, body: &Block, cleanup: &Block, whole: &Expr) -> Value {
        let gives_value = whole.ty != Type::Nothing;
        let returned_outcome = replace(&mut self.returns_outcome, true);
        let (body, cleanup) = (
            self.statements(body, gives_value),
            self.statements(cleanup, false),
        );
        self.returns_outcome = returned_outcome;

        let (faults, leaves) = (body.needs.faults, body.needs.returns);
        let mut needs = Needs {
            returns: false,
            ..body.needs | cleanup.needs
        };
        let (ok, ty) = (self.library("Ok"), self.generator.ty(&whole.ty));
        let name = self.temporary(if faults { "outcome" } else { "result" });
        let code = body.print(match faults || leaves {
            true => Ending::Outcome(ok.clone()),
            false => Ending::Plain,
        });
        let code = match leaves && !faults {
            true => {
                let infallible = self.library("infallible");
                let code = closure_body(&code);
                quote!(#infallible(gl::attempt(|| #code));)
            }
            false if faults => {
                let code = closure_body(&code);
                quote!(gl::attempt(|| #code);)
            }
            false if gives_value => quote!({ #code };),
            false if code.is_empty() => code,
            false => quote!({ #code }),
        };
        let outcome = self.library("Outcome");
        let (mut prelude, result) = match (faults, gives_value) {
            (true, true) => (quote!(let #name: #outcome<#ty> = #code), quote!(#name)),
            (true, false) => (quote!(let #name: #outcome = #code), quote!(#name)),
            (false, true) => (quote!(let #name: #ty = #code), quote!(#name)),
            (false, false) => (code, quote!(())),
        };
        let tokens = if cleanup.needs.faults {
            needs |= Needs::EXCLUSIVE;
            let place = self.generator.source_place(whole.span);
            let outcome = if faults { result } else { quote!(#ok(#result)) };
            let cleanup = closure_body(&cleanup.print(Ending::Outcome(ok)));
            quote!(game.clean_up(#outcome, #place, |game| #cleanup)?)
        } else {
            let cleanup = cleanup.print(Ending::Plain);
            prelude.extend(quote!({ #cleanup }));
            if faults { quote!(#result?) } else { result }
        };
        self.value(tokens, &whole.ty, needs).after(prelude)
    }
}

/// The code, in braces unless it is one short expression.
fn closure_body(code: &TokenStream) -> TokenStream {
    let is_plain = |tree| match tree {
        TokenTree::Punct(sign) => sign.as_char() != ';',
        TokenTree::Group(group) => group.delimiter() != proc_macro2::Delimiter::Brace,
        _ => true,
    };
    match code.clone().into_iter().all(is_plain) && code.to_string().len() < 60 {
        true => code.clone(),
        false => quote!({ #code }),
    }
}
