//! `while` and `for`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::Body;
use super::control::Ending;
use super::value::{Form, Needs, group};
use crate::program::{Block, Expr, ExprKind, LocalId, Type, Walk};

impl Body<'_> {
    pub(super) fn while_loop(&mut self, condition: &Expr, block: &Block) -> (TokenStream, Needs) {
        let test = self.expr(condition);
        let printed = self.statements(block, false);
        let needs = test.needs | printed.needs;
        let inside = printed.print(Ending::Plain);
        let test = group(test.owned());
        let head = if matches!(condition.kind, ExprKind::Boolean(true)) {
            quote!(loop)
        } else {
            quote!(while #test)
        };
        (quote! { #head { #inside } }, needs)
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
                let (name, printed) = (
                    self.declare(*local, Form::Place),
                    self.statements(block, false),
                );
                let needs = start.needs | end.needs | printed.needs;
                let (start, end, inside) =
                    (start.owned(), end.owned(), printed.print(Ending::Plain));
                let range = if *inclusive {
                    quote!(#start..=#end)
                } else {
                    quote!(#start..#end)
                };
                (quote! { for #name in #range { #inside } }, needs)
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
        let first = first.map(|local| {
            if is_map {
                return self.element(local);
            }
            let name = self.declare(local, Form::Place);
            quote!(#name)
        });
        let pattern = self.element(element);
        let printed = self.statements(block, false);
        let needs = value.needs | printed.needs;
        let skip = skips_the_dead
            .then(|| self.skip_the_dead(element))
            .flatten();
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
        let inside = printed.print(Ending::Plain);
        (quote! { for #head { #skip #inside } }, needs)
    }
}
