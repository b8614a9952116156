//! Building records, variants, collections and entities.

use quote::quote;
use syn::Member;

use super::Body;
use super::tokens::field;
use super::value::{Needs, Value, group};
use crate::program::*;
use crate::rust::types::tuple;

impl Body<'_> {
    pub(super) fn construct(
        &mut self,
        variant: Option<usize>,
        fields: &[(usize, Expr)],
        ty: &Type,
    ) -> Value {
        let (generator, name) = (self.generator, self.generator.ty(ty));
        if generator.program.is_tuple(ty) {
            let values = Vec::from_iter(fields.iter().map(|(_, part)| self.expr(part)));
            let parts = values.iter().map(Value::owned);
            return (self.value(quote!((#(#parts),*)), ty, Needs::of(&values)))
                .loose_if(values.iter().any(|it| it.is_loose));
        }
        // The name of a state's or a stop's record says all that its variant's would.
        if let (Some(_), [(_, state)]) = (variant, fields)
            && !self.is_const
            && matches!(state.kind, ExprKind::Record(_))
            && matches!((ty, &state.ty), (Type::Enum(id), Type::Record(record))
                if generator.program.enums[*id].kind == EnumKind::Wrapping && (generator.is_state(*record) || generator.frames.is_stop(&state.ty)))
        {
            let state = self.expr(state);
            return self
                .value(quote!(#state.into()), ty, state.needs)
                .loose_if(true);
        }
        let members = generator.members(ty, variant.unwrap_or(0));
        let mut written = Vec::from_iter(fields);
        if let (Type::Record(id), 2.., false) = (ty, fields.len(), self.is_const)
            && generator.has_literal_default(*id)
        {
            let own = Vec::from_iter(fields.iter().filter(|it| !generator.is_default(*id, it)));
            if own.len() + 2 <= fields.len() {
                written = own;
            }
        }
        let path = match (ty, variant) {
            (Type::Enum(id), Some(variant)) => {
                let variant = &generator.names.enums[*id].variants[variant].name;
                quote!(#name::#variant)
            }
            _ => name,
        };
        let values = Vec::from_iter(written.iter().map(|(_, value)| self.expr(value)));
        let tokens = match (&members[..], &values[..]) {
            ([], _) => path,
            (_, []) => quote!(#path::default()),
            ([Member::Unnamed(_)], [value]) => {
                let value = value.owned();
                quote!(#path(#value))
            }
            _ => {
                let default = self.library("Default");
                let rest = (written.len() < fields.len()).then(|| quote!(..#default::default()));
                let given = written.iter().zip(&values);
                let given =
                    given.map(|((position, _), value)| field(&members[*position], &value.owned()));
                group(quote!(#path { #(#given,)* #rest }))
            }
        };
        self.value(tokens, ty, Needs::of(&values))
    }

    pub(super) fn list(&mut self, exprs: &[Expr], ty: &Type) -> Value {
        let values: Vec<_> = exprs.iter().map(|value| self.expr(value)).collect();
        let (list, owned) = (self.library("List"), values.iter().map(Value::owned));
        let texts = exprs.iter().map(|it| match &it.kind {
            ExprKind::String(text) => Some(text),
            _ => None,
        });
        let tokens = match texts.collect::<Option<Vec<_>>>().as_deref() {
            Some([]) => quote!(#list::new()),
            Some(texts @ [_, _, ..]) => {
                let text = self.library("Text");
                quote!(#list::of([#(#texts),*].map(#text::literal)))
            }
            _ => quote!(#list::of([#(#owned),*])),
        };
        self.value(tokens, ty, Needs::of(&values))
            .loose_if(values.iter().all(|value| value.is_loose))
    }

    pub(super) fn map(&mut self, entries: &[(Expr, Expr)], ty: &Type) -> Value {
        let exprs = entries.iter().flat_map(|(key, value)| [key, value]);
        let values = Vec::from_iter(exprs.map(|it| self.expr(it)));
        let pairs = (values.chunks(2)).map(|pair| tuple(pair.iter().map(Value::owned).collect()));
        let map = self.library(if ty.is_set() { "Set" } else { "Map" });
        let tokens = if values.is_empty() {
            quote!(#map::new())
        } else {
            quote!(#map::from([#(#pairs),*]))
        };
        self.value(tokens, ty, Needs::of(&values)).loose_if(true)
    }

    pub(super) fn spawn(&mut self, components: &[(ComponentId, Expr)]) -> Value {
        let declared = &self.generator.program.components;
        let named = (components.iter()).map(|(id, it)| (it, &*declared[*id].header.name));
        self.on_game(named, |body, values| {
            let ids = components.iter().map(|it| it.0);
            let bundles = ids.clone().zip(values).map(|(id, it)| body.bundled(id, it));
            let bundle = tuple(bundles.collect());
            let starts = Vec::from_iter(ids.filter_map(|id| body.generator.starter(id)));
            if starts.is_empty() {
                quote!(game.spawn(#bundle))
            } else {
                quote!(game.spawn_and_start(#bundle, &[#(#starts),*]))
            }
        })
    }
}
