//! Tests of which state or variant a lent component is in, as a `match` that names what it finds.
//!
//! Inside an arm, `brain.state.as_diving().at(…)?.speed` is then simply `diving.speed`. The name
//! borrows from the component, so it is given up at the first statement that gets at the same
//! memory in another way, as a transition does.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::Body;
use super::leaving::block_leaves;
use super::place::Purpose;
use super::value::{Form, Needs, Value};
use crate::program::visit::{Usage, Visit, read};
use crate::program::{Block, Call, Expr, ExprKind, Place, Root, Step, Type};

/// A name for the state or variant at the end of a place.
#[derive(Clone)]
pub(super) struct Named {
    place: Place,
    name: Ident,
    ty: Type,
}

impl Body<'_> {
    /// The longest beginning of the place that has a name: its value, its type and its steps.
    pub(super) fn named_start(
        &self,
        place: &Place,
        purpose: Purpose,
    ) -> Option<(Value, Type, usize)> {
        let mut names = self.named.iter().rev();
        let Some(named) = names.find(|it| relation(place, &it.place) == Relation::Inside) else {
            return self.gathered_start(place);
        };
        let (name, needs) = (
            &named.name,
            if purpose == Purpose::Write {
                Needs::WRITES
            } else {
                Needs::default()
            },
        );
        let value = self
            .value(quote!(#name), &named.ty, needs)
            .in_form(Form::Reference);
        Some((value, named.ty.clone(), named.place.steps.len()))
    }

    /// Gives up the names that some code, which `visit` walks, would invalidate.
    pub(super) fn forget_named(&mut self, visit: impl Fn(&mut Overlap)) {
        self.named.retain(|named| {
            let mut overlap = Overlap {
                named: &named.place,
                found: false,
            };
            visit(&mut overlap);
            !overlap.found
        });
    }

    /// Prints one of several blocks, of which only one runs. `after` keeps the names that are
    /// still good behind all of them.
    pub(super) fn branch(
        &mut self,
        block: &Block,
        ty: &Type,
        needs: &mut Needs,
        after: &mut Vec<Named>,
    ) -> TokenStream {
        let before = self.named.clone();
        let tokens = self.block(block, ty, needs);
        if !block_leaves(block) {
            after.retain(|named| self.named.iter().any(|kept| kept.name == named.name));
        }
        self.named = before;
        tokens
    }

    /// The branches as a `match`, if each asks about the same enum of a lent component.
    pub(super) fn match_on_state(
        &mut self,
        branches: &[(Expr, Block)],
        otherwise: Option<&Block>,
        ty: &Type,
    ) -> Option<Value> {
        let tests = branches
            .iter()
            .map(|(condition, _)| self.variant_test(condition))
            .collect::<Option<Vec<_>>>()?;
        let subject = Place {
            steps: tests[0].0.steps[..tests[0].0.steps.len() - 1].to_vec(),
            ..tests[0].0.clone()
        };
        let is_sibling = |place: &Place| {
            place.steps.len() == subject.steps.len() + 1
                && relation(place, &subject) == Relation::Inside
        };
        if !tests.iter().all(|(place, _)| is_sibling(place)) {
            return None;
        }
        self.forget_named(|overlap| overlap.place(&subject, Usage::Read));
        let (value, Type::Enum(id)) = self.read_with_type(&subject) else {
            return None;
        };
        if value.needs.faults {
            return None;
        }
        let generator = self.generator;
        let (variants, names) = (
            &generator.program.enums[id].variants,
            &generator.names.enums[id],
        );
        let (mut needs, mut after, mut arms) = (value.needs, self.named.clone(), Vec::new());
        for ((place, variant), (_, block)) in tests.iter().zip(branches) {
            let [held] = variants[*variant].fields.as_slice() else {
                return None;
            };
            arms.push(self.scoped(|body| {
                let name = body.temporary(&variants[*variant].header.name);
                body.named.push(Named {
                    place: (*place).clone(),
                    name: name.clone(),
                    ty: held.ty.clone(),
                });
                let block = body.branch(block, ty, &mut needs, &mut after);
                body.named.pop();
                let (choice, variant) = (&names.name, &names.variants[*variant].name);
                (quote!(#choice::#variant(#name)), block)
            }));
        }
        let otherwise = otherwise.map(|block| self.branch(block, ty, &mut needs, &mut after));
        self.named = after;
        let subject = if self.is_lent_mutably(&subject) {
            value.borrowed_mutably()
        } else {
            value.borrowed()
        };
        let tokens = if let [(pattern, block)] = arms.as_slice() {
            let otherwise = otherwise.iter();
            quote!(if let #pattern = #subject #block #(else #otherwise)*)
        } else {
            let is_complete =
                (0..variants.len()).all(|variant| tests.iter().any(|test| test.1 == variant));
            let rest = otherwise
                .or_else(|| (!is_complete).then(|| quote!({})))
                .into_iter();
            let arms = arms
                .iter()
                .map(|(pattern, block)| quote!(#pattern => #block));
            quote!(match #subject { #(#arms)* #(_ => #rest)* })
        };
        Some(self.value(tokens, ty, needs))
    }

    fn variant_test<'e>(&self, condition: &'e Expr) -> Option<(&'e Place, usize)> {
        let ExprKind::Exists(place) = &condition.kind else {
            return None;
        };
        let Step::Variant(variant) = place.steps.last()? else {
            return None;
        };
        let is_in_row = matches!(place.root, Root::Component { .. }) && self.lent(place).is_some();
        is_in_row.then_some((&**place, *variant))
    }

    fn is_lent_mutably(&self, place: &Place) -> bool {
        let (
            Some(key),
            Root::Component {
                component, buffer, ..
            },
        ) = (self.key, &place.root)
        else {
            return false;
        };
        self.generator.instances.all[&key]
            .row
            .contains(&((*component, *buffer), true))
    }
}

/// Looks for a use of a named state's memory that does not go through its name.
pub(super) struct Overlap<'p> {
    named: &'p Place,
    found: bool,
}

impl Visit for Overlap<'_> {
    fn place(&mut self, place: &Place, usage: Usage) {
        self.found |= relation(place, self.named) == Relation::Overlapping;
        read::walk_place(self, place, usage);
    }

    /// A callee with `self` may borrow the whole component.
    fn call(&mut self, call: &Call) {
        self.found |= call.entity.is_some();
        read::walk_call(self, call);
    }
}

#[derive(PartialEq, Eq)]
enum Relation {
    Inside,
    Apart,
    Overlapping,
}

/// How `place` lies to `named`, which is in a component of `self`.
fn relation(place: &Place, named: &Place) -> Relation {
    let column = |place: &Place| match &place.root {
        Root::Component {
            entity,
            component,
            buffer,
        } if entity.is_self() => Some((*component, *buffer)),
        _ => None,
    };
    if column(place) != column(named) {
        return Relation::Apart;
    }
    for (position, step) in named.steps.iter().enumerate() {
        match (place.steps.get(position), step) {
            (Some(Step::Field(one)), Step::Field(other)) if one != other => return Relation::Apart,
            (Some(Step::Field(_)), Step::Field(_)) => {}
            (Some(Step::Variant(one)), Step::Variant(other)) if one == other => {}
            _ => return Relation::Overlapping,
        }
    }
    Relation::Inside
}
