//! Values as text.

use proc_macro2::TokenStream;
use quote::quote;

use super::Body;
use super::value::{Needs, Value};
use crate::program::{Expr, Piece, Type};
use crate::source::Span;

impl Body<'_> {
    pub(super) fn format(&mut self, pieces: &[Piece], span: Span) -> Value {
        let mut template = String::new();
        let mut exprs = Vec::new();
        for piece in pieces {
            match piece {
                Piece::Text(text) => template.push_str(&text.replace('{', "{{").replace('}', "}}")),
                Piece::Value {
                    value,
                    width,
                    zero_padded,
                    precision,
                } => {
                    let width = width.filter(|width| *width > 0);
                    let zero = if *zero_padded && width.is_some() {
                        "0"
                    } else {
                        ""
                    };
                    let width = width.map(|width| width.to_string()).unwrap_or_default();
                    let precision = precision
                        .map(|digits| format!(".{digits}"))
                        .unwrap_or_default();
                    let format = format!("{zero}{width}{precision}");
                    template.push_str(&if format.is_empty() {
                        "{}".to_owned()
                    } else {
                        format!("{{:{format}}}")
                    });
                    exprs.push(value);
                }
            }
        }
        let values = self.operands(exprs.iter().copied());
        let needs = Needs::of(&values) | Needs::FAULTS;
        let shown: Vec<_> = values
            .into_iter()
            .zip(exprs)
            .map(|(value, expr)| self.shown(value, expr))
            .collect();
        let text = self.library("Text");
        self.value(
            self.or_fault(
                &quote!(#text::format(format_args!(#template #(, #shown)*))),
                span,
            ),
            &Type::String,
            needs,
        )
    }

    pub(super) fn shown(&self, value: Value, expr: &Expr) -> TokenStream {
        let (shown, value) = (self.library("Shown"), self.anchor(value, expr).borrowed());
        if self.generator.wraps_host_type(&expr.ty) {
            let stand_in = self.generator.stand_in(&value, &expr.ty);
            return quote!(#shown(&#stand_in));
        }
        quote!(#shown(#value))
    }
}
