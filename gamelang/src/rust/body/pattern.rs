//! `match`, and its patterns.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Member;

use super::Body;
use super::tokens::field;
use super::value::{Access, Form, Needs, Value, group};
use crate::program::{Arm, Expr, LocalId, Pattern, Type};
use crate::rust::names::identifier;

impl Body<'_> {
    pub(super) fn matching(&mut self, subject: &Expr, arms: &[Arm], ty: &Type) -> Value {
        let value = self.anchored(subject);
        let mut needs = value.needs;
        let (mut guards, mut after) = (Needs::default(), self.references.clone());
        let printed: Vec<_> = (arms.iter())
            .map(|arm| {
                self.scoped(|body| {
                    let pattern = body.pattern(&arm.pattern, &subject.ty, &mut Vec::new());
                    let guard = arm.guard.as_ref().map(|guard| body.condition(guard));
                    guards |= Needs::of(&guard);
                    let block = body.branch(&arm.body, ty, &mut needs, &mut after);
                    (pattern, guard.map(|guard| guard.owned()), block)
                })
            })
            .collect();
        self.join(after);
        let mut prelude = TokenStream::new();
        let mut value = self.shielded(value, &subject.ty, guards);
        if value.needs.shares && (needs.writes || needs.game == Access::Exclusive) {
            value = self.hoist(&value, "subject", &mut prelude);
        }
        // Rust would move what is not `Copy` out of the subject.
        let mut bound = arms.iter().flat_map(|arm| arm.pattern.bound());
        let takes_part = bound.any(|local| !self.is_copy(&self.local(local).ty));
        let value = group(if takes_part {
            value.owned()
        } else {
            value.place()
        });
        let tokens = match (arms, printed.as_slice()) {
            ([first, second], [(pattern, None, then), (_, None, otherwise)])
                if matches!((&first.pattern, &second.pattern), (Pattern::Present(inner), Pattern::Null) if is_irrefutable(inner))
                    || matches!(second.pattern, Pattern::Any) =>
            {
                let is_empty = second.body.statements.is_empty() && second.body.value.is_none();
                let otherwise =
                    (!is_empty || *ty != Type::Nothing).then(|| quote!(else #otherwise));
                quote!(if let #pattern = #value #then #otherwise)
            }
            _ => {
                let arms = printed.iter().map(|(pattern, guard, body)| {
                    let guard = guard.iter();
                    quote!(#pattern #(if #guard)* => #body)
                });
                quote!(match #value { #(#arms)* })
            }
        };
        self.value(tokens, ty, needs | guards).after(prelude)
    }

    /// `bound` holds the locals of this arm so far, since alternatives bind the same ones.
    fn pattern(&mut self, pattern: &Pattern, ty: &Type, bound: &mut Vec<LocalId>) -> TokenStream {
        match (pattern, ty) {
            (Pattern::Bind(local), _) => {
                if !bound.contains(local) {
                    bound.push(*local);
                    self.declare(*local, Form::Place);
                }
                let name = &self.locals[local].0;
                let mutable = self.local(*local).mutable.then(|| quote!(mut));
                quote!(#mutable #name)
            }
            (Pattern::Int(number), _) => {
                let number = proc_macro2::Literal::i64_unsuffixed(*number);
                quote!(#number)
            }
            (Pattern::Boolean(value), _) => quote!(#value),
            (Pattern::Null, _) => self.library("None"),
            (Pattern::Present(inner), Type::Optional(held)) => {
                let (some, inner) = (self.library("Some"), self.pattern(inner, held, bound));
                quote!(#some(#inner))
            }
            (Pattern::Variant(variant, fields), Type::Enum(id)) => {
                let names = &self.generator.names.enums[*id];
                let (choice, name) = (self.generator.ty(ty), &names.variants[*variant].name);
                let fields = self.field_patterns(fields, ty, *variant, bound);
                quote!(#choice::#name #fields)
            }
            (Pattern::Record(axes), _) if ty.is_vector() => {
                let name = self.generator.ty(ty);
                let axes = axes.iter().map(|(axis, it)| {
                    field(
                        &identifier(ty.axes()[*axis]),
                        &self.pattern(it, &Type::Int, bound),
                    )
                });
                quote!(#name { #(#axes),* })
            }
            (Pattern::Record(fields), _)
                if let Some(types) = self.generator.program.tuple_parts(ty) =>
            {
                let parts = types.enumerate().map(|(at, ty)| {
                    let part = fields.iter().find(|it| it.0 == at);
                    self.pattern(part.map_or(&Pattern::Any, |it| &it.1), ty, bound)
                });
                quote!((#(#parts),*))
            }
            (Pattern::Record(fields), _) => {
                let name = self.generator.ty(ty);
                let fields = self.field_patterns(fields, ty, 0, bound);
                quote!(#name #fields)
            }
            (Pattern::Or(alternatives), _) => {
                let alternatives = alternatives.iter().map(|it| self.pattern(it, ty, bound));
                quote!(#(#alternatives)|*)
            }
            (Pattern::Any, _) => quote!(_),
            _ => unreachable!("{pattern:?} does not match a {ty:?}"),
        }
    }

    fn field_patterns(
        &mut self,
        fields: &[(usize, Pattern)],
        ty: &Type,
        variant: usize,
        bound: &mut Vec<LocalId>,
    ) -> TokenStream {
        let (program, members) = (self.generator.program, self.generator.members(ty, variant));
        let declared = match ty {
            Type::Enum(id) => Vec::from_iter(&program.enums[*id].variants[variant].fields),
            _ => program.fields_of(ty),
        };
        let fields = fields.iter().filter(|it| !matches!(it.1, Pattern::Any));
        let patterns = Vec::from_iter(
            fields.map(|(at, it)| (*at, self.pattern(it, &declared[*at].ty, bound))),
        );
        match (&members[..], &patterns[..]) {
            ([], _) => TokenStream::new(),
            ([Member::Unnamed(_)], []) => quote!((_)),
            ([Member::Unnamed(_)], [(_, held)]) => quote!((#held)),
            _ => {
                let rest = (patterns.len() < members.len()).then(|| quote!(..));
                let fields = patterns
                    .iter()
                    .map(|(at, pattern)| field(&members[*at], pattern));
                quote!({ #(#fields,)* #rest })
            }
        }
    }
}

fn is_irrefutable(pattern: &Pattern) -> bool {
    match pattern {
        Pattern::Record(fields) => fields.iter().all(|(_, it)| is_irrefutable(it)),
        _ => matches!(pattern, Pattern::Bind(_) | Pattern::Any),
    }
}
