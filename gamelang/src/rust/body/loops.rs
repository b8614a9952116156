//! `while` and `for`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::Body;
use super::value::{Form, Needs, group};
use crate::program::{Block, Expr, ExprKind, LocalId, Type, Walk};

impl Body<'_> {
    pub(super) fn while_loop(&mut self, condition: &Expr, block: &Block) -> (TokenStream, Needs) {
        let value = self.expr(condition);
        let test = group(value.owned());
        let head = match condition.kind {
            ExprKind::Boolean(true) => quote!(loop),
            _ => quote!(while #test),
        };
        (self.statements(block, false)).in_loop(block, &head, None, value.needs)
    }

    pub(super) fn for_loop(&mut self, walk: &Walk, block: &Block) -> (TokenStream, Needs) {
        match walk {
            Walk::Range {
                local,
                start,
                end,
                inclusive,
            } => {
                let (start, end) = (self.anchored(start), self.expr(end));
                let (name, needs) = (self.declare(*local, Form::Place), start.needs | end.needs);
                let (start, end) = (start.owned(), end.owned());
                let head = match inclusive {
                    true => quote!(for #name in #start..=#end),
                    false => quote!(for #name in #start..#end),
                };
                self.statements(block, false)
                    .in_loop(block, &head, None, needs)
            }
            Walk::List {
                index,
                element,
                list,
            } => self.walk_collection(list, *index, *element, block, false),
            Walk::Entities {
                index,
                element,
                list,
            } => (self.walk_query(list, *index, *element, block))
                .unwrap_or_else(|| self.walk_collection(list, *index, *element, block, true)),
            Walk::Map { key, map, .. } if map.ty.is_set() => {
                self.walk_collection(map, None, *key, block, false)
            }
            Walk::Map { key, value, map } => {
                self.walk_collection(map, Some(*key), *value, block, false)
            }
        }
    }

    /// The pattern for a loop's or a rule's variable, which Rust hands over by reference.
    pub(super) fn element(&mut self, local: LocalId) -> TokenStream {
        if self.is_copy(&self.local(local).ty) {
            let name = self.declare(local, Form::Place);
            return quote!(&#name);
        }
        self.declare(local, Form::Reference).into_token_stream()
    }

    fn walk_collection(
        &mut self,
        collection: &Expr,
        first: Option<LocalId>,
        element: LocalId,
        block: &Block,
        skips_the_dead: bool,
    ) -> (TokenStream, Needs) {
        let value = self.anchored(collection);
        let is_map = matches!(collection.ty, Type::Map(..));
        let first = first.map(|local| match is_map {
            true => self.element(local),
            false => self.declare(local, Form::Place).into_token_stream(),
        });
        let pattern = self.element(element);
        let printed = self.statements(block, false);
        let needs = value.needs;
        let skip = skips_the_dead.then(|| self.skip_the_dead(element));
        let value = if self.is_settled(collection) {
            value
        } else {
            self.shielded(value, &collection.ty, printed.needs)
        };
        let head = match first {
            None => quote!(#pattern in #value.iter()),
            Some(key) if is_map => quote!((#key, #pattern) in #value.iter()),
            Some(index) => quote!((#index, #pattern) in (0_i32..).zip(#value.iter())),
        };
        printed.in_loop(block, &quote!(for #head), skip.flatten(), needs)
    }
}
