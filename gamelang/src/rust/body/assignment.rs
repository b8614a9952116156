//! Writing to a place: assignments, and the methods that change a collection.

use proc_macro2::TokenStream;
use quote::quote;

use super::Body;
use super::operator::assigning_sign;
use super::place::Purpose;
use super::value::{Access, Form, Needs, Value};
use crate::program::*;
use crate::source::Span;

impl Body<'_> {
    pub(super) fn assign(
        &mut self,
        place: &Place,
        operator: Option<Binary>,
        expr: &Expr,
        span: Span,
    ) -> Value {
        let mut prelude = TokenStream::new();
        let value = self.expr(expr);
        let fixed = self.fix(place, value.needs, &mut prelude);
        let (tokens, needs) = match (operator, self.parent_map(&fixed)) {
            (None, Some((map, key))) => {
                let value = self.beside(value, expr, place, &map, &mut prelude);
                let (key, owned) = (key.owned(), value.owned());
                let set = self.or_fault(&quote!(#map.set(#key, #owned)), span);
                (set, map.needs | value.needs | Needs::FAULTS)
            }
            (None, None) => {
                // Rust evaluates the right side first.
                let target = self.walk(&fixed, Purpose::Write);
                let value = if value.needs.shares && fixed.indices.iter().any(Option::is_some) {
                    self.hoist(&value, "value", &mut prelude)
                } else {
                    value
                };
                let (place, owned) = (target.place(), value.owned());
                (quote!(#place = #owned), target.needs | value.needs)
            }
            (Some(operator), _) => {
                let target = self.walk(&fixed, Purpose::Write);
                let value = self.beside(value, expr, place, &target, &mut prelude);
                let (ty, right) = (&place.ty, (value, expr));
                self.update(target, ty, operator, right, span, &mut prelude)
            }
        };
        self.value(tokens, &Type::Nothing, needs | fixed.needs)
            .after(prelude)
    }

    pub(super) fn mutate(
        &mut self,
        method: Builtin,
        place: &Place,
        arguments: &[Expr],
        expr: &Expr,
    ) -> Value {
        let mut prelude = TokenStream::new();
        let values = self.operands(arguments);
        let later = Needs::of(&values);
        let fixed = self.fix(place, later, &mut prelude);
        let types = arguments.iter().map(|it| &it.ty);
        let method = overload(method, [&place.ty].into_iter().chain(types));
        let target = self.walk(&fixed, Purpose::Write);
        let ready = |(value, expr)| match arguments.len() > 1 && !later.is_inert() {
            true => self.hoist(&value, "value", &mut prelude),
            false => self.beside(value, expr, place, &target, &mut prelude),
        };
        let mut values = Vec::from_iter(values.into_iter().zip(arguments).map(ready));
        let needs = fixed.needs | target.needs | later;
        if method.signature().uses_game && target.needs.game != Access::None {
            // The list is taken out while the method has the game.
            let (list, reference) = (self.temporary("list"), target.borrowed_mutably());
            values.insert(0, self.value(quote!(#list), &place.ty, needs));
            let call = self.apply(method, &values, &place.ty, expr);
            prelude.extend(quote! { let mut #list = ::std::mem::take(#reference); #call; });
            let stored = target.place();
            return self
                .value(quote!(#stored = #list), &expr.ty, needs | call.needs)
                .after(prelude);
        }
        values.insert(0, target);
        let call = self.apply(method, &values, &place.ty, expr);
        let (mut tokens, needs) = (call.tokens, needs | call.needs);
        if self.is_converted(place) {
            let result = self.temporary("result");
            (prelude, tokens) = match expr.ty {
                Type::Nothing => (quote! { #prelude #tokens; }, quote!(())),
                _ => (quote! { #prelude let #result = #tokens; }, quote!(#result)),
            };
        }
        self.value(tokens, &expr.ty, needs).after(prelude)
    }

    /// A value that can be evaluated while `target` is borrowed, with nobody the wiser.
    fn beside(
        &mut self,
        value: Value,
        expr: &Expr,
        place: &Place,
        target: &Value,
        prelude: &mut TokenStream,
    ) -> Value {
        let is_direct =
            target.needs.game == Access::None && !target.needs.faults && !target.needs.acts;
        let fits = if is_direct {
            // Rust lets an owned argument read what the method is about to change.
            !value.needs.writes && (value.is_copy || self.is_plain(expr, place))
        } else if target.needs.writes {
            self.is_plain(expr, place)
        } else {
            value.needs.is_inert() && value.needs.game == Access::None
        };
        let is_borrowed_key =
            !value.is_copy || value.form == Form::Owned || self.is_plain(expr, place);
        if fits && is_borrowed_key && !value.needs.shares {
            value
        } else {
            self.hoist(&value, "value", prelude)
        }
    }

    /// `target operator= value`.
    fn update(
        &mut self,
        mut target: Value,
        ty: &Type,
        operator: Binary,
        (value, expr): (Value, &Expr),
        span: Span,
        prelude: &mut TokenStream,
    ) -> (TokenStream, Needs) {
        let needs = target.needs | value.needs;
        if matches!(ty, Type::String | Type::List(_)) {
            let more = value.coerced();
            let append = self.or_fault(&quote!(#target.append(#more)), span);
            return (append, needs | Needs::FAULTS);
        }
        if let Some(sign) = assigning_sign(operator, ty) {
            let (place, value) = (target.place(), value.owned());
            return (quote!(#place #sign #value), needs);
        }
        if let (Binary::WrappingAdd, ExprKind::Int(1)) = (operator, &expr.kind) {
            return (quote!(#target.increment()), needs);
        }
        if let (Binary::Add | Binary::Subtract, Type::Int) = (operator, ty) {
            let amount = value.owned();
            let change = match operator {
                Binary::Add => quote!(#target.increase(#amount)),
                _ => quote!(#target.decrease(#amount)),
            };
            return (self.or_fault(&change, span), needs | Needs::FAULTS);
        }
        if target.needs.game != Access::None || target.needs.faults {
            let (name, reference) = (self.temporary("place"), target.borrowed_mutably());
            target = Value::new(quote!(#name), true, target.needs).in_form(Form::Reference);
            if target.needs.acts {
                // A `let` would outlive the converted field that the place is in.
                let result =
                    self.checked_operation(operator, (ty, &target, None), (&value, expr), span);
                let tokens = quote!(match #reference { #name => *#name = #result });
                return (tokens, needs | result.needs);
            }
            prelude.extend(quote! { let #name = #reference; });
        }
        let place = target.place();
        let result = self.checked_operation(operator, (ty, &target, None), (&value, expr), span);
        (quote!(#place = #result), needs | result.needs)
    }
}
