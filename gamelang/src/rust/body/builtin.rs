//! Built-in functions and methods, as their rows in the table define them.

use gamelang_builtins::Overload;
use gamelang_builtins::table::{Passing, Signature, Ty};
use proc_macro2::{Group, Literal, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, quote};

use super::Body;
use super::place::Purpose;
use super::tokens::{closure, succeeding};
use super::value::{Form, Needs, Value, group};
use crate::program::*;
use crate::rust::names::identifier;
use crate::source::Span;

impl Body<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], expr: &Expr) -> Value {
        match (builtin, arguments) {
            (Builtin::Print, [value]) => return self.print(value),
            (Builtin::Abs, [number]) if expr.ty == Type::Int && self.ranges.can_negate(number) => {
                let number = self.anchored(number);
                return self.value(quote!(#number.abs()), &expr.ty, number.needs);
            }
            _ => {}
        }
        let overload = overload(builtin, arguments.iter().map(|it| &it.ty));
        let signature = overload.signature();
        let borrows = (signature.parameters.iter()).any(|it| it.passing != Passing::Owned);
        let mut values = match borrows {
            true => self.operands(arguments),
            false => arguments.iter().map(|it| self.expr(it)).collect(),
        };
        for ((value, argument), parameter) in
            values.iter_mut().zip(arguments).zip(signature.parameters)
        {
            let is_generic = (parameter.ty, parameter.passing) == (Ty::Element, Passing::Owned);
            if parameter.ty == Ty::Action {
                value.tokens = match argument.kind {
                    ExprKind::Int(action) => self.generator.action_name(action as usize),
                    _ => quote!(#value as usize),
                };
            } else if parameter.passing == Passing::Str {
                let text = match &argument.kind {
                    ExprKind::String(text) => quote!(#text),
                    _ => quote!(#value.as_str()),
                };
                *value = Value::new(text, true, value.needs).in_form(Form::Reference);
            } else if is_generic || signature.is_receiver(parameter) {
                *value = self.anchor(value.clone(), argument);
            }
            if borrows {
                *value = self.shielded(value.clone(), &argument.ty, own_needs(overload));
            }
        }
        let mut prelude = TokenStream::new();
        if signature.uses_game && !borrows {
            let named = values.into_iter().map(|value| (value, "value"));
            values = self.before_game(named.collect(), &mut prelude);
        }
        let first = arguments.first().map_or(&Type::Nothing, |it| &it.ty);
        let mut call = self.apply(overload, &values, first, expr);
        call.needs |= Needs::of(&values);
        call.is_loose = builtin == Builtin::SetOf && values[0].is_loose;
        call.after(prelude)
    }

    /// The overload's body, with the values in place of its parameters. It has only its own needs.
    pub(super) fn apply(
        &self,
        overload: Overload,
        values: &[Value],
        first: &Type,
        expr: &Expr,
    ) -> Value {
        let signature = overload.signature();
        let body: TokenStream = (signature.body.parse()).expect("the VM compiles it too");
        let is_operation = body.clone().into_iter().any(|token| match token {
            TokenTree::Punct(sign) => !".:?".contains(sign.as_char()),
            other => other.to_string() == "as",
        });
        let mut tokens = self.substitute(body, signature, values, expr.span);
        if is_operation {
            tokens = group(tokens);
        }
        if signature.result == Ty::Optional(&Ty::Element) {
            tokens = flattened(tokens, first);
        }
        self.value(tokens, &expr.ty, own_needs(overload))
    }

    pub(super) fn rule(&mut self, rule: &Rule, ty: &Type) -> Value {
        let mut prelude = TokenStream::new();
        let (pattern, result) =
            self.scoped(|body| (body.element(rule.element), body.anchored(&rule.body)));
        let form = forms::RULES.iter().find(|it| it.0 == rule.kind);
        let method = identifier(form.expect("each kind is listed").1);
        let (ok, outcome, owned) = (self.library("Ok"), self.library("Outcome"), result.owned());
        let apply = |list: Value| match result.needs.faults {
            true => {
                let rule = closure(&pattern, &succeeding(&quote!(#outcome::Ok), &owned));
                quote!(#list.#method(#rule)?)
            }
            false => quote!(infallible(#list.#method(|#pattern| #ok(#owned)))),
        };
        let (tokens, needs) = match &rule.list {
            Argument::Value(list) => {
                let value = self.anchored(list);
                let value = self.shielded(value, &list.ty, result.needs);
                let (needs, tokens) = (value.needs, apply(value));
                match rule.kind {
                    RuleKind::MinBy | RuleKind::MaxBy => (flattened(tokens, &list.ty), needs),
                    _ => (tokens, needs),
                }
            }
            Argument::Place(place) => {
                let fixed = self.fix(place, result.needs, &mut prelude);
                let source = self.walk(&fixed, Purpose::Read);
                let target = self.walk(&fixed, Purpose::Write);
                let (needs, stored) = (fixed.needs | source.needs | target.needs, target.place());
                let sorted = apply(self.shielded(source, &place.ty, result.needs));
                (quote!(#stored = #sorted), needs)
            }
        };
        self.value(tokens, ty, needs | result.needs).after(prelude)
    }

    pub(super) fn test_command(
        &mut self,
        command: TestCommand,
        arguments: &[Expr],
        span: Span,
    ) -> Value {
        let arguments = arguments.iter().map(|argument| (argument, "value"));
        let mut value = self.on_game(arguments, |body, values| {
            let (method, input) = match command {
                TestCommand::Step => return quote!(game.step(#(#values),*)),
                TestCommand::TakeFaults => return quote!(game.take_faults()),
                TestCommand::SkipEvents => return quote!(game.skip_events()),
                TestCommand::NextEvent => return quote!(game.next_event()),
                TestCommand::Heard(event) => {
                    let record = body.generator.program.events[EventId::new(event)].record;
                    let ty = body.generator.ty(&Type::Record(record));
                    return quote!(game.heard::<#ty>());
                }
                TestCommand::MovePointer => return quote!(game.move_pointer(#(#values),*)),
                TestCommand::SetPointer => return quote!(game.set_pointer(#(#values),*)),
                TestCommand::TypeText => return quote!(game.type_text(#(#values),*)),
                TestCommand::SetLevel(input) => (quote!(set_level), Some(input)),
                TestCommand::Tap(input) => (quote!(tap), Some(input)),
                TestCommand::SaveAndLoad => (quote!(save_and_load), None),
            };
            let input = input.map(|it| body.generator.input_name(it));
            let values = input.iter().chain(values);
            body.or_fault(&quote!(game.#method(#(#values),*)), span)
        });
        value.needs |= Needs::FAULTS;
        value
    }

    fn substitute(
        &self,
        body: TokenStream,
        signature: &Signature,
        values: &[Value],
        span: Span,
    ) -> TokenStream {
        let is_sign = |token: &TokenTree, signs: &str| matches!(token, TokenTree::Punct(it) if signs.contains(it.as_char()));
        let (mut done, mut is_member) = (TokenStream::new(), false);
        let mut rest = body.into_iter().peekable();
        while let Some(token) = rest.next() {
            match &token {
                TokenTree::Group(inner) => {
                    let within = self.substitute(inner.stream(), signature, values, span);
                    done.append(Group::new(inner.delimiter(), within));
                }
                TokenTree::Ident(name) if !is_member => {
                    let name = name.to_string();
                    let mut arguments = signature.parameters.iter().zip(values);
                    done.extend(match arguments.find(|(it, _)| it.name == name) {
                        Some((_, value)) if rest.peek().is_some_and(|it| is_sign(it, ".")) => {
                            quote!(#value)
                        }
                        Some((it, value)) if it.passing == Passing::Owned => value.owned(),
                        // A map takes any form of its key, so Rust would not dereference one.
                        Some((it, value)) if it.ty == Ty::Key => value.borrowed(),
                        Some((_, value)) => value.coerced(),
                        None if name == "dt" => self.generator.names.dt.to_token_stream(),
                        None if name == "tick_rate" => {
                            Literal::i32_unsuffixed(self.generator.program.settings.tick_rate)
                                .to_token_stream()
                        }
                        None if name.starts_with(char::is_uppercase) => self.library(&name),
                        None => quote!(#token),
                    });
                }
                _ if is_sign(&token, "?") => done = self.or_fault(&done, span),
                _ => done.append(token.clone()),
            }
            is_member = is_sign(&token, ".:");
        }
        done
    }

    fn print(&mut self, expr: &Expr) -> Value {
        let (mut prelude, value) = (TokenStream::new(), self.anchored(expr));
        let value = self
            .before_game(vec![(value, "value")], &mut prelude)
            .remove(0);
        let (needs, shown) = (value.needs | Needs::EXCLUSIVE, self.shown(value, expr));
        let wrapper = self.library("Shown");
        let call = quote!(game.print(#wrapper(&#shown).to_string()));
        self.value(call, &Type::Nothing, needs).after(prelude)
    }
}

fn own_needs(overload: Overload) -> Needs {
    let signature = overload.signature();
    let game = match overload.builtin.row().effect {
        Some(effect) if effect.acts() => Needs::EXCLUSIVE,
        _ if signature.uses_game => Needs::SHARED,
        _ => Needs::default(),
    };
    Needs {
        faults: signature.faults(),
        ..game
    }
}

/// An optional element of a collection, which is one optional even if the elements are optional.
fn flattened(optional: TokenStream, collection: &Type) -> TokenStream {
    match collection {
        Type::List(element) | Type::Map(_, element) if matches!(**element, Type::Optional(_)) => {
            quote!(#optional.flatten())
        }
        _ => optional,
    }
}
