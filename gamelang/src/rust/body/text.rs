//! Values as text.

use proc_macro2::TokenStream;
use quote::quote;

use super::Body;
use super::value::{Needs, Value, group};
use crate::program::{Expr, Piece, Type};
use crate::source::Span;

impl Body<'_> {
    pub(super) fn format(&mut self, pieces: &[Piece], span: Span) -> Value {
        let (template, needs) = self.template(pieces);
        let text = self.or_fault(&quote!(gl::format!(#template)), span);
        self.value(text, &Type::String, needs | Needs::FAULTS)
    }

    /// The arguments of the runtime's `format!`.
    pub(super) fn template(&mut self, pieces: &[Piece]) -> (TokenStream, Needs) {
        let mut template = String::new();
        let mut exprs = Vec::new();
        for piece in pieces {
            match piece {
                Piece::Text(text) => template.push_str(&text.replace('{', "{{").replace('}', "}}")),
                Piece::Value { value, format } => {
                    let zero = if format.zeros { "0" } else { "" };
                    let width = (format.width > 0).then(|| format!("{zero}{}", format.width));
                    let precision = format.precision.map(|digits| format!(".{digits}"));
                    let flags = String::from_iter(width.into_iter().chain(precision));
                    let colon = if flags.is_empty() { "" } else { ":" };
                    template += &format!("{{{colon}{flags}}}");
                    exprs.push(value);
                }
            }
        }
        let values = self.operands(exprs.iter().copied());
        let needs = Needs::of(&values);
        let shown = values
            .into_iter()
            .zip(exprs)
            .map(|(value, expr)| self.shown(value, expr));
        (quote!(#template #(, #shown)*), needs)
    }

    /// A place that implements `Show`.
    pub(super) fn shown(&self, value: Value, expr: &Expr) -> TokenStream {
        let value = self.anchor(value, expr);
        match self.generator.needs_stand_in(&expr.ty) {
            true => group(self.generator.stand_in(&value.borrowed(), &expr.ty)),
            false => value.place(),
        }
    }
}
