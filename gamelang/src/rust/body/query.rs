//! `query` and `near`, and the loops over them that take components along.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::Body;
use super::value::{Access, Form, Needs, Value};
use crate::program::*;
use crate::rust::loops::{Deaths, Loop, column_of};
use crate::rust::types::tuple;

/// A name for a copy of a component that a loop has taken along.
pub(super) struct Gathered {
    element: LocalId,
    column: Column,
    name: Ident,
    is_near: bool,
}

impl<'a> Body<'a> {
    pub(super) fn query(&mut self, filter: FilterId, near: Option<&Near>) -> Value {
        let Some(near) = near else {
            let filter = self.generator.names.filter(filter);
            return Value::new(quote!(game.query(#filter)), false, Needs::EXCLUSIVE);
        };
        self.search(&quote!(near), filter, near)
    }

    pub(super) fn view(&self, query: &Expr) -> Value {
        let ExprKind::Query(filter, None) = query.kind else {
            unreachable!("only a plain query has a view")
        };
        let filter = self.generator.names.filter(filter);
        Value::new(quote!(game.members(#filter)), false, Needs::EXCLUSIVE)
    }

    /// The loop, unless it is one over a list like any other.
    pub(super) fn walk_query(
        &mut self,
        list: &Expr,
        index: Option<LocalId>,
        element: LocalId,
        block: &Block,
    ) -> Option<(TokenStream, Needs)> {
        let (generator, plan) = (self.generator, self.loop_plan(element));
        let (rows, is_near) = match &list.unviewed().kind {
            ExprKind::Query(filter, Some(near)) => {
                let types = generator.gathered_types(&plan.gathered);
                let method = quote!(neighbours::<#types, _, _>);
                let found = self.scoped(|body| body.search(&method, *filter, near));
                (found.closed(), true)
            }
            ExprKind::Query(filter, None) if !plan.gathered.is_empty() => {
                let types = generator.gathered_types(&plan.gathered);
                let filter = generator.names.filter(*filter);
                let rows = match plan.sieve {
                    Some(Ok(_)) => quote!(game.rounds::<#types>(#filter)),
                    _ => quote!(game.gather::<#types>(#filter)),
                };
                (Value::new(rows, false, Needs::EXCLUSIVE), false)
            }
            _ => return None,
        };
        let sieve = plan.sieve.iter().flatten().next().map(|sieve| {
            let rounds = self.temporary("rounds");
            (
                rounds,
                sieve.price,
                self.scoped(|body| body.sieve(sieve, &plan.gathered, list.span)),
            )
        });
        let index = index.map(|local| self.declare(local, Form::Place));
        let (entity, outer) = (self.declare(element, Form::Place), self.gathered.len());
        let names = Vec::from_iter(plan.gathered.iter().map(|&column| {
            let owner = &self.local(element).name;
            let name = self.temporary(&format!("{owner} {}", generator.column_name(column)));
            self.gathered.push(Gathered {
                element,
                column,
                name: name.clone(),
                is_near,
            });
            quote!(#name)
        }));
        let printed = self.statements(block, false);
        self.gathered.truncate(outer);

        let values = if names.is_empty() {
            quote!(_)
        } else {
            tuple(names)
        };
        if let Some((rounds, price, (sieve, needs))) = sieve {
            let (some, index) = (
                self.library("Some"),
                index.map_or(quote!(_), |it| quote!(#it)),
            );
            let head = quote!(while let #some((#index, (#entity, #values))) = #rounds.next(#sieve));
            let pay = price.map(|(steps, span)| {
                let steps = Literal::i32_unsuffixed(steps);
                let paid = self.or_fault(&quote!(#rounds.pay_for_skipped(game, #steps)), span);
                quote!(#paid;)
            });
            let skip = self.skip_the_dead(element);
            let (code, needs) =
                printed.in_loop(block, &head, Some(quote!(#pay #skip)), rows.needs | needs);
            return Some((quote! { let mut #rounds = #rows; #code #pay }, needs));
        }
        let head = match index {
            Some(index) => {
                quote!((#index, &(#entity, #values)) in (0_i32..).zip(#rows.iter()))
            }
            None => quote!(&(#entity, #values) in #rows.iter()),
        };
        Some(printed.in_loop(
            block,
            &quote!(for #head),
            self.skip_the_dead(element),
            rows.needs,
        ))
    }

    /// Whether an `if` picks a few among all pairs of entities, as a test for collisions does. Unless
    /// rustc is told, it may lay the long branch out in the middle of the short loop.
    pub(super) fn is_seldom_taken(&self, condition: &Expr, test: Needs, branch: Needs) -> bool {
        (self.gathered.last()).is_some_and(|copy| !copy.is_near)
            && (test.game, branch.game) == (Access::None, Access::Exclusive)
            && !matches!(condition.kind, ExprKind::Binary(Binary::NotEqual, ..))
    }

    /// What a loop over entities begins each round with. Where it is needed, so is `game`.
    pub(super) fn skip_the_dead(&self, element: LocalId) -> Option<TokenStream> {
        let entity = &self.locals[&element].0;
        match self.loop_plan(element).deaths {
            Deaths::None => None,
            Deaths::Marked => Some(quote! { if game.has_died(#entity) { continue; } }),
            Deaths::Any => Some(quote! { if !game.is_alive(#entity) { continue; } }),
        }
    }

    /// The beginning of the place, if a loop has a copy of it: its value, its type and its steps.
    pub(super) fn gathered_start(&self, place: &Place) -> Option<(Value, Type, usize)> {
        let mut copies = self.gathered.iter();
        let copy = copies.find(|it| column_of(place, it.element) == Some(it.column))?;
        let (name, root) = (&copy.name, self.root_type(place));
        let tokens = match copy.column.1 {
            Buffer::Current => quote!(#name),
            Buffer::Previous => quote!(#name.0),
        };
        let value = self.value(tokens, &root, Needs::default());
        Some((value.in_form(Form::Place), root, 0))
    }

    fn loop_plan(&self, element: LocalId) -> &'a Loop {
        let (function, _) = self.key.expect("only a function has loops");
        self.generator.loops.get(function, element)
    }

    fn search(&mut self, method: &TokenStream, filter: FilterId, near: &Near) -> Value {
        let filter = self.generator.names.filter(filter);
        let ty = self.generator.component_type(near.component);
        let name = self.generator.free_local("it");
        let mut found = self.on_game(
            [(&near.at, "at"), (&near.radius, "radius")],
            |_, values| quote!(game.#method(#(#values,)* #filter, |#name: &#ty| #name.0)),
        );
        found.is_copy = false;
        found
    }
}
