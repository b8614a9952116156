//! Statements.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use super::Body;
use super::control::{Ending, lifetime};
use super::expression::has_blocks;
use super::tokens::{succeeding, variant};
use super::value::{Access, Form, Needs, Value};
use crate::program::*;
use crate::source::Span;

impl Body<'_> {
    pub(super) fn statement(&mut self, statement: &Statement) -> (TokenStream, Needs) {
        match &statement.kind {
            StatementKind::Let { local, value } => self.declaration(*local, value),
            StatementKind::Evaluate(expr) => self.scoped(|body| body.evaluate(expr)),
            StatementKind::While { condition, body } => {
                self.scoped(|it| it.while_loop(condition, body))
            }
            StatementKind::For { walk, body } => self.scoped(|it| it.for_loop(walk, body)),
            StatementKind::Borrow(borrow) => self.scoped(|it| it.borrow(borrow)),
            StatementKind::Contain(call, recovery) if !recovery.statements.is_empty() => {
                self.scoped(|it| it.recover(call, recovery, statement.span))
            }
            _ => {
                let value = self.scoped(|body| body.simple_statement(statement));
                match statement.kind {
                    StatementKind::Contain(..) if is_spent(&value.tokens) => {
                        sequence(&value, &quote!())
                    }
                    _ => sequence(&value, &quote! { #value; }),
                }
            }
        }
    }

    /// An expression whose value is dropped.
    pub(super) fn evaluate(&mut self, expr: &Expr) -> (TokenStream, Needs) {
        use ExprKind::{Call, CallHost, Mutate, Spawn, Test};
        let value = self.open(expr);
        let is_call = matches!(
            expr.kind,
            Call(_) | CallHost { .. } | Spawn(_) | Mutate(..) | Test(..)
        );
        let is_move = matches!(expr.kind, ExprKind::Unary(Unary::Move, _));
        let tokens = match expr.ty {
            Type::Nothing | Type::Never if has_blocks(expr) => quote! { #value },
            _ if is_move => quote! { ::std::mem::drop(#value); },
            _ if is_spent(&value.tokens) => TokenStream::new(),
            Type::Nothing | Type::Never => quote! { #value; },
            _ if is_call => quote! { #value; },
            _ => {
                let (ty, owned) = (self.generator.ty(&expr.ty), value.owned());
                quote! { let _: #ty = #owned; }
            }
        };
        sequence(&value, &tokens)
    }

    /// What an entity stores for a component's value.
    pub(super) fn bundled(&self, component: ComponentId, value: &TokenStream) -> TokenStream {
        let previous = &self.generator.names.previous;
        if self.generator.program.components[component].keeps_previous {
            quote!(#previous::with(#value))
        } else {
            value.clone()
        }
    }

    fn declaration(&mut self, id: LocalId, expr: &Expr) -> (TokenStream, Needs) {
        let mut value = self.scoped(|body| body.open(expr));
        if value.needs.shares {
            value = value.closed();
        }
        let local = self.local(id);
        let name = self.declare(id, Form::Place);
        let mutable = local.mutable.then(|| quote!(mut));
        let ty = self.generator.ty(&local.ty);
        let annotation = value.is_loose.then(|| quote!(: #ty));
        let (prelude, owned) = (&value.prelude, value.owned());
        let statement = quote! { #prelude let #mutable #name #annotation = #owned; };
        (statement, value.needs)
    }

    fn simple_statement(&mut self, statement: &Statement) -> Value {
        let generator = self.generator;
        match &statement.kind {
            StatementKind::Assign {
                place,
                operator,
                value,
            } => self.assign(place, *operator, value, statement.span),
            StatementKind::Break(label) | StatementKind::Continue(label) => {
                let label = lifetime(label);
                let tokens = match statement.kind {
                    StatementKind::Break(_) => quote!(break #label),
                    _ => quote!(continue #label),
                };
                self.value(tokens, &Type::Never, Needs::ACTS)
            }
            StatementKind::Return(value) => self.leave(value.as_ref(), true),
            StatementKind::Leave(value) => self.leave(value.as_ref(), false),
            StatementKind::Raise {
                event,
                value,
                target,
            } => {
                let record = generator.program.events[*event].record;
                let ty = &generator.names.event;
                let name = &generator.names.records[record].name;
                let target = target.iter().map(|it| (it, "target"));
                let arguments = [(value, "event")].into_iter().chain(target);
                self.on_game(arguments, |_, values| match values {
                    [event, target] => quote!(game.raise_to(#ty::#name(#event), #target)),
                    event => quote!(game.raise(#ty::#name(#(#event)*))),
                })
            }
            StatementKind::Despawn { entity, death } => {
                self.on_game([(entity, "handle")], |_, entity| match death {
                    Death::Despawned => quote!(game.despawn(#(#entity)*)),
                    _ => quote!(game.end(#(#entity)*)),
                })
            }
            StatementKind::Add {
                component,
                value,
                entity,
                timing,
            } => self.add(*component, value, entity, *timing),
            StatementKind::Remove {
                component,
                variant,
                entity,
            } => self.remove(*component, *variant, entity),
            StatementKind::Defer { moment, unit, call } => self.defer(*moment, *unit, call),
            StatementKind::Contain(call, _) => self.contain(call, statement.span),
            StatementKind::Install { value, .. } => {
                self.on_game([(value, "machine")], |_, it| quote!(game.install(#(#it)*)))
            }
            StatementKind::Fail(failure, reason) => self.fail(*failure, reason, statement.span),
            StatementKind::Trace(note, text) => {
                let place = generator.source_place(statement.span);
                let note = variant(note);
                self.on_game(
                    [(text, "text")],
                    |_, text| quote!(game.trace(gl::Note::#note, #(#text,)* #place)),
                )
            }
            StatementKind::Spend(spend) => self.spend(spend, statement.span),
            StatementKind::Settle => {
                self.value(quote!(game.settle()), &Type::Nothing, Needs::EXCLUSIVE)
            }
            StatementKind::Let { .. }
            | StatementKind::Evaluate(_)
            | StatementKind::While { .. }
            | StatementKind::For { .. }
            | StatementKind::Borrow(_) => unreachable!("it is not a simple statement"),
            StatementKind::Sugar(never) => match *never {},
        }
    }

    fn spend(&mut self, spend: &Spend, span: Span) -> Value {
        let method = match (spend.account, &spend.rounds) {
            (Account::Round, _) => quote!(round),
            (Account::Steps, None) => quote!(spend),
            (Account::Steps, Some(_)) => quote!(spend_each),
            (Account::Kept, None) => quote!(keep),
            (Account::Kept, Some(_)) => quote!(keep_each),
            (Account::Accumulated, None) => quote!(accumulate),
            (Account::Accumulated, Some(_)) => quote!(accumulate_each),
            (Account::Moved, _) => quote!(copy_each),
        };
        let ends = spend.rounds.iter().flatten().zip(["start", "end"]);
        let mut value = self.on_game(ends.chain([(&spend.amount, "amount")]), |body, values| {
            let call = match values {
                [start, end, amount] => quote!(game.#method(#start..#end, #amount)),
                amount => quote!(game.#method(#(#amount)*)),
            };
            body.or_fault(&call, span)
        });
        value.needs |= Needs::FAULTS;
        value
    }

    /// A method of `game` that changes it. Each argument comes with a name for its `let`.
    pub(super) fn on_game<'e>(
        &mut self,
        arguments: impl IntoIterator<Item = (&'e Expr, &'e str)>,
        call: impl FnOnce(&Self, &[TokenStream]) -> TokenStream,
    ) -> Value {
        let mut prelude = TokenStream::new();
        let values = arguments.into_iter().map(|it| (self.expr(it.0), it.1));
        let values = Vec::from_iter(values);
        let values = self.before_game(values, &mut prelude);
        let tokens = call(self, &Vec::from_iter(values.iter().map(Value::owned)));
        Value::new(tokens, true, Needs::of(&values) | Needs::EXCLUSIVE).after(prelude)
    }

    /// A `return` from the function, which may move a local out, or from a closure.
    fn leave(&mut self, expr: Option<&Expr>, may_move: bool) -> Value {
        let mut value = expr.map(|expr| self.open(expr));
        if let Some(value) = value
            .as_mut()
            .filter(|it| may_move && it.form == Form::Place)
            && (expr.and_then(Expr::plain_local)).is_some_and(|local| self.local(local).mutable)
        {
            value.form = Form::Owned;
        }
        let (ok, owned) = (self.library("Ok"), value.as_ref().map(Value::owned));
        let tokens = match owned {
            Some(owned) if self.returns_outcome => {
                let outcome = succeeding(&ok, &owned);
                quote!(return #outcome)
            }
            None if self.returns_outcome => quote!(return #ok(())),
            owned => quote!(return #owned),
        };
        let mut needs = Needs::of(&value);
        needs.returns = true;
        self.value(tokens, &Type::Never, needs)
            .after(value.map(|value| value.prelude).unwrap_or_default())
    }

    fn add(
        &mut self,
        component: ComponentId,
        value: &Expr,
        entity: &Expr,
        timing: Timing,
    ) -> Value {
        let start = self.option(self.generator.starter(component));
        let arguments = [(value, "component"), (entity, "handle")];
        self.on_game(arguments, |body, values| {
            let (bundle, entity) = (body.bundled(component, &values[0]), &values[1]);
            match timing {
                Timing::Now => quote!(game.add_now(#bundle, #entity, #start)),
                _ => quote!(game.add(#bundle, #entity, #start)),
            }
        })
    }

    fn option(&self, value: Option<TokenStream>) -> TokenStream {
        let some = self.library("Some");
        value.map_or(self.library("None"), |value| quote!(#some(#value)))
    }

    fn remove(&mut self, component: ComponentId, variant: Option<usize>, entity: &Expr) -> Value {
        let generator = self.generator;
        let bundle = generator.bundle_type(component);
        let ty = generator.component_type(component);
        let switch = self.temporary("switch");
        self.on_game([(entity, "handle")], |_, values| {
            let entity = &values[0];
            match (variant, &generator.program.components[component].ty) {
                (Some(variant), Type::Enum(id)) => {
                    let getter = &generator.names.enums[*id].variants[variant].getter;
                    quote!(game.remove_if::<#ty, #bundle>(#entity, |#switch| #switch.#getter().is_some()))
                }
                _ => quote!(game.remove::<#bundle>(#entity)),
            }
        })
    }

    fn defer(&mut self, moment: Moment, unit: UnitId, call: &Call) -> Value {
        let mut prelude = TokenStream::new();
        let (turn, entity, needs) = self.deferred(call, &mut prelude);
        let entity = self.option(entity.as_ref().map(Value::owned));
        let unit = self.generator.names.unit(unit);
        let tokens = match moment {
            Moment::Queue => quote!(game.queue_turn(#unit, #entity, #turn)),
            _ => quote!(game.turn_after_unit(#unit, #entity, #turn)),
        };
        Value::new(tokens, true, needs | Needs::EXCLUSIVE).after(prelude)
    }

    fn contain(&mut self, call: &Call, span: Span) -> Value {
        let value = self.call(call, &Type::Nothing, span);
        // The callee's outcome is the value without its `?`.
        let mut outcome = Vec::from_iter(value.tokens.clone());
        if !matches!(outcome.pop(), Some(TokenTree::Punct(last)) if last.as_char() == '?') {
            return value;
        }
        let needs = Needs {
            game: Access::Exclusive,
            // The way to a `mut` argument that is moved out and back may fault.
            faults: !value.prelude.is_empty(),
            ..value.needs
        };
        Value::new(quote!(game.contain(|game| #(#outcome)*)), true, needs).after(value.prelude)
    }

    /// A contained call, with the block that runs after its fault.
    fn recover(&mut self, call: &Call, recovery: &Block, span: Span) -> (TokenStream, Needs) {
        let (tokens, faults, mut arguments) = self.invocation(call, span);
        if !faults {
            let value = self.finish_call(tokens, false, arguments, &Type::Nothing);
            let call = (!is_spent(&value.tokens)).then(|| quote!(#value;));
            return sequence(&value, &quote!(#call));
        }
        let outcome = self.with_stores(tokens, &mut arguments);
        let (error, stop) = (self.library("Err"), self.temporary("stop"));
        let recovery = self.statements(recovery, false);
        let needs = arguments.needs | recovery.needs | Needs::EXCLUSIVE;
        let recovery = recovery.print(Ending::Plain);
        let value = Value::new(outcome, true, needs).after(arguments.prelude);
        let test = quote!(if let #error(#stop) = #value { game.report(#stop); #recovery });
        sequence(&value, &test)
    }

    fn fail(&mut self, failure: Failure, reason: &Expr, span: Span) -> Value {
        let (cause, value) = (variant(&failure), self.expr(reason));
        let reason = if let ExprKind::String(text) = &reason.kind {
            quote!(#text)
        } else {
            value.coerced()
        };
        let (error, place) = (self.library("Err"), self.generator.source_place(span));
        let tokens = quote!(return #error(gl::fail(gl::Cause::#cause, #reason, #place)));
        Value::new(tokens, true, value.needs | Needs::FAULTS)
    }
}

/// A statement after its prelude, whose copies must not outlive it.
fn sequence(value: &Value, statement: &TokenStream) -> (TokenStream, Needs) {
    let (prelude, needs) = (&value.prelude, value.needs);
    match needs.shares && !prelude.is_empty() {
        true => (quote!({ #prelude #statement }), needs),
        false => (quote!(#prelude #statement), needs),
    }
}

/// Whether nothing is left of an expression but a name or `()`, its work being in the prelude.
fn is_spent(tokens: &TokenStream) -> bool {
    let mut trees = tokens.clone().into_iter();
    match (trees.next(), trees.next()) {
        (Some(TokenTree::Ident(_)), None) => true,
        (Some(TokenTree::Group(group)), None) => group.stream().is_empty(),
        _ => false,
    }
}
