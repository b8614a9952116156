//! Building records, variants, collections and entities.

use quote::quote;

use super::Body;
use super::tokens::field;
use super::value::{Needs, Value, group};
use crate::program::{ComponentId, EnumKind, Expr, Type};
use crate::rust::types::tuple;

impl Body<'_> {
    pub(super) fn construct(
        &mut self,
        variant: Option<usize>,
        fields: &[(usize, Expr)],
        ty: &Type,
    ) -> Value {
        let (program, names, name) = (
            self.generator.program,
            &self.generator.names,
            self.generator.ty(ty),
        );
        let (path, names, is_positional) = match (ty, variant) {
            (Type::Enum(id), Some(variant)) => {
                let names = &names.enums[*id].variants[variant];
                let variant = &names.name;
                (
                    quote!(#name::#variant),
                    &names.fields,
                    program.enums[*id].kind == EnumKind::Wrapping,
                )
            }
            (Type::Record(id), None) => (
                name,
                &names.records[*id].fields,
                program.records[*id].is_wrapper,
            ),
            _ => unreachable!("a {ty:?} has no such constructor"),
        };
        let values: Vec<_> = fields.iter().map(|(_, value)| self.expr(value)).collect();
        let owned = values.iter().map(Value::owned);
        let tokens = if fields.is_empty() {
            path
        } else if is_positional {
            quote!(#path(#(#owned),*))
        } else {
            let fields = fields
                .iter()
                .zip(owned)
                .map(|((position, _), value)| field(&names[*position], &value));
            group(quote!(#path { #(#fields),* }))
        };
        self.value(tokens, ty, Needs::of(&values))
    }

    pub(super) fn list(&mut self, exprs: &[Expr], ty: &Type) -> Value {
        let values: Vec<_> = exprs.iter().map(|value| self.expr(value)).collect();
        let (list, owned) = (self.library("List"), values.iter().map(Value::owned));
        let tokens = if values.is_empty() {
            quote!(#list::new())
        } else {
            quote!(#list::of([#(#owned),*]))
        };
        self.value(tokens, ty, Needs::of(&values))
            .loose_if(values.iter().all(|value| value.is_loose))
    }

    pub(super) fn map(&mut self, entries: &[(Expr, Expr)], ty: &Type) -> Value {
        let values: Vec<_> = entries
            .iter()
            .flat_map(|(key, value)| [key, value])
            .map(|it| self.expr(it))
            .collect();
        let pairs = values
            .chunks(2)
            .map(|pair| tuple(pair.iter().map(Value::owned).collect()));
        let map = self.library("Map");
        let tokens = if values.is_empty() {
            quote!(#map::new())
        } else {
            quote!(#map::from([#(#pairs),*]))
        };
        self.value(tokens, ty, Needs::of(&values)).loose_if(true)
    }

    pub(super) fn spawn(&mut self, components: &[(ComponentId, Expr)]) -> Value {
        let declared = &self.generator.program.components;
        let named = components
            .iter()
            .map(|(component, value)| (value, declared[*component].header.name.as_str()));
        self.on_game(named, |body, values| {
            let bundles = components
                .iter()
                .zip(values)
                .map(|((component, _), value)| body.bundled(*component, value));
            let bundle = tuple(bundles.collect());
            let starts: Vec<_> = components
                .iter()
                .filter_map(|(component, _)| body.generator.starter(*component))
                .collect();
            if starts.is_empty() {
                quote!(game.spawn(#bundle))
            } else {
                quote!(game.spawn_and_start(#bundle, &[#(#starts),*]))
            }
        })
    }
}
