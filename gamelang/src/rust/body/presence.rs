//! Asking whether a place is there.

use proc_macro2::TokenStream;
use quote::quote;

use super::Body;
use super::place::Purpose;
use super::value::{Needs, Value};
use crate::program::{Place, Root, Step, Type};

impl Body<'_> {
    pub(super) fn exists(&mut self, place: &Place) -> Value {
        let mut prelude = TokenStream::new();
        let ty = self.root_type(place);
        let (tokens, needs) = match &place.root {
            Root::Component {
                entity,
                component,
                buffer,
            } if self.lent(place).is_none() => {
                let column = self.generator.column_type((*component, *buffer));
                let entity = self.handle(entity, &mut prelude);
                let (handle, name) = (
                    entity.owned(),
                    &self.generator.program.components[*component].header.name,
                );
                let test = if place.steps.iter().any(can_be_absent) {
                    self.holds(
                        &quote!(game.find::<#column>(#handle)),
                        name,
                        &ty,
                        &place.steps,
                    )
                } else {
                    quote!(game.has::<#column>(#handle))
                };
                (test, entity.needs | Needs::SHARED)
            }
            Root::Resource(resource) if self.lent(place).is_none() => {
                let (global, name) = (
                    self.generator.ty(&ty),
                    &self.generator.program.resources[*resource].header.name,
                );
                (
                    self.holds(
                        &quote!(game.find_resource::<#global>()),
                        name,
                        &ty,
                        &place.steps,
                    ),
                    Needs::SHARED,
                )
            }
            _ => {
                let (root, ty, taken) = self.read_start(place);
                let root = root.closed();
                if !root.needs.is_inert() && !place.steps.iter().any(can_be_absent) {
                    prelude = quote! { let _ = &#root; };
                }
                (
                    self.reaches(root.tokens, &ty, &place.steps[taken..]),
                    root.needs,
                )
            }
        };
        self.value(tokens, &Type::Boolean, needs).after(prelude)
    }

    /// Whether an optional reference holds something from which the steps lead somewhere.
    fn holds(
        &mut self,
        optional: &TokenStream,
        name: &str,
        ty: &Type,
        steps: &[Step],
    ) -> TokenStream {
        if !steps.iter().any(can_be_absent) {
            return quote!(#optional.is_some());
        }
        self.scoped(|body| {
            let name = body.temporary(name.rsplit('.').next().unwrap_or(name));
            let rest = body.reaches(quote!(#name), ty, steps);
            quote!(#optional.is_some_and(|#name| #rest))
        })
    }

    fn reaches(&mut self, from: TokenStream, ty: &Type, steps: &[Step]) -> TokenStream {
        let Some((step, rest)) = steps.split_first() else {
            return quote!(true);
        };
        let next = self.step_type(ty, step);
        if let Step::Field(field) = step {
            let field = self.field_name(ty, *field);
            return self.reaches(quote!(#from.#field), &next, rest);
        }
        let name = self.generator.program.type_name(&next);
        self.holds(
            &self.optional_step(&from, ty, step, Purpose::Read),
            &name,
            &next,
            rest,
        )
    }
}

fn can_be_absent(step: &Step) -> bool {
    !matches!(step, Step::Field(_))
}
